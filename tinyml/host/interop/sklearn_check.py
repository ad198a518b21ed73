"""Checking a converted model against the scikit-learn estimator that it came from."""

import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from tinyml.core.checks import plain
from tinyml.core.hints import Cell
from tinyml.models.cells import as_cell
from tinyml.models.head import NO_LINK, PAIRS
from tinyml.models.predictor import Predictor
from tinyml.host.interop import agreement
from tinyml.host.interop.origins import check_digits
from tinyml.host.interop.sklearn_rows import dense, derived_rows
from tinyml.host.interop.sklearn_tables import as_table, derived_table

TIED_VOTES = agreement.TIED_VOTES + " So does scikit-learn with break_ties=True."
TIED_NEIGHBOURS = (
    "Of neighbours that are tied in distance, tinyml takes the earlier row, and scikit-learn any."
    " If there are no such ties, the cause is single precision: centre the features beforehand."
)
ON_THE_BOUNDARY = "Their scores agree, so those rows lie on the boundary, where rounding decides."
SCORES_BY_PAIR = (
    "the converted model's decision_function gives a score for each class, where its source,"
    " with decision_function_shape='ovo', gives one for each pair of classes"
)


def disagreements(model: Predictor, estimator: Any, sources: Sequence[Any], X: Any) -> list[str]:
    """How `model` departs from `estimator`, whose steps are `sources`, on X or on derived rows."""
    final = sources[-1]
    found = [SCORES_BY_PAIR] if _scores_by_pair(model, final) else []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as that derived rows have no column names
        try:
            rows = _rows(model, sources, X)
            theirs = _answers(model, estimator, final, rows)
        except (AttributeError, ValueError) as error:  # as from another version's pickle
            if X is not None:
                raise
            return [*found, f"the converted model is unchecked, since its source fails: {error}"]
        try:
            difference, cause = _difference(model, final, rows, theirs)
        except ValueError as error:
            difference, cause = "only the source has an answer", f"tinyml says: {error}"
    if difference:
        if X is not None and not model.takes_all_digits:
            check_digits(rows)
        found.append(agreement.warning(difference, cause, derived=X is None))
    return found


def _rows(model: Predictor, sources: Sequence[Any], X: Any) -> Any:
    if X is None:
        count = agreement.affordable_rows(model.nbytes() // 4)
        if model.takes_cells:
            return derived_table(model.stages, count)
        return derived_rows(sources, count)
    if hasattr(X, "shape"):  # a DataFrame keeps its names, and an array its precision
        return dense(X)
    if model.takes_cells:
        return as_table(list(X), model.column_names)
    return import_module("numpy").array(list(X))


def _votes_by_pair(model: Predictor) -> bool:
    return model.head is not None and model.head.rule == PAIRS


def _scores_by_pair(model: Predictor, final: Any) -> bool:
    return _votes_by_pair(model) and final.decision_function_shape == "ovo"


def _answers(model: Predictor, estimator: Any, final: Any, rows: Any) -> dict[str, list[object]]:
    """What the source gives, by the name of each method that is worth comparing."""
    methods = ["predict" if model.model else "transform"]
    if hasattr(final, "decision_function") and not _scores_by_pair(model, final):
        methods.append("decision_function")
    if model.head and model.head.link != NO_LINK:
        methods.append("predict_proba")
    as_array = import_module("numpy").asarray
    return {name: as_array(dense(getattr(estimator, name)(rows))).tolist() for name in methods}


def _are_finite(rows: list[list[float]]) -> bool:
    """An encoding may leave text and gaps."""
    return not any(cell is None or isinstance(cell, str) for row in _cells(rows) for cell in row)


def _cells(rows: Any) -> list[list[Cell]]:
    """With numbers to four digits, since a scaler's differ by rounding."""
    cells = [[as_cell(cell) for cell in row] for row in rows]
    return [[float(f"{c:.4g}") if isinstance(c, float) else c for c in row] for row in cells]


def _difference(
    model: Predictor, final: Any, rows: Any, theirs: dict[str, list[object]]
) -> tuple[str, str]:
    """The plainest way in which the answers differ, if any, and its cause."""
    if "transform" in theirs:
        ours = model.transformed(rows)
        if model.stages[-1].takes_cells and not _are_finite(ours):
            return "" if _cells(ours) == _cells(theirs["transform"]) else "rows differ", ""
        features = agreement.compare_values(ours, theirs["transform"], "rows")
        return features, agreement.ROUNDING
    if model.head:
        answers = agreement.compare_labels(model.answers(rows), theirs["predict"])
    else:
        answers = agreement.compare_values(model.answers(rows), theirs["predict"], "predictions")
    scores = ""
    for name, what in (("decision_function", "scores"), ("predict_proba", "probabilities")):
        if name in theirs and not scores:
            scores = agreement.compare_scores(plain(getattr(model, name)(rows)), theirs[name], what)

    if hasattr(final, "n_neighbors"):
        return answers, TIED_NEIGHBOURS
    if _votes_by_pair(model) and not final.break_ties and not scores:
        return answers, TIED_VOTES
    if type(final).__name__ in ("OneClassSVM", "IsolationForest") and not scores:
        return answers, ON_THE_BOUNDARY
    return answers or scores, agreement.ROUNDING
