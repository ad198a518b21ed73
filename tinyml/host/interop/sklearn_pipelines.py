"""Converting a whole scikit-learn estimator, step by step. scikit-learn is never imported."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from tinyml.core.hints import Label, Table
from tinyml.core.labels import checked_label
from tinyml.core.platform import warn
from tinyml.models.affine import Affine
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stage
from tinyml.host.interop.assembly import Converted, Refusal, assemble
from tinyml.host.interop.origins import origin_before
from tinyml.host.interop.sklearn_check import disagreements
from tinyml.host.interop.sklearn_steps import CONVERTERS
from tinyml.host.interop.sklearn_tables import TABLE_CONVERTERS, convert_columns
from tinyml.host.interop.sklearn_trees import convert_trees


def from_sklearn(estimator: Any, X: Table | None = None) -> Predictor:
    """A model that predicts as a fitted scikit-learn estimator, pipeline or search does.

    It can be saved and quantised. ValueError names each step that cannot be converted.
    It warns if the two disagree on the sample rows X, or without those on rows that it derives
    from the model. Real rows make the better check.

    The two disagree if any label differs, as it may on a tie. They also do if a prediction or a
    feature differs by over 0.1% of its standard deviation, or a score or a probability by over 1%
    of that and over 0.01.

    The check misses what happens only on other rows, and what a board or `quantize` adds. A network
    or linear model with no scaler does not record where its data lay. Made-up rows can then miss
    lost digits, or for a linear model raise a false alarm.
    """
    sources: list[Any] = []
    steps: list[Converted] = []
    problems = []
    for source in _steps_of(estimator):
        try:
            convert = _converter_for(source)
            only_scaled = all(isinstance(step.stage, Affine) for step in steps)
            if convert is convert_trees and only_scaled:
                steps = [convert_trees(source, scalers=sources)]
            else:
                steps.append(convert(source))
            if steps[-1].stage.takes_cells and not all(step.stage.takes_cells for step in steps):
                raise Refusal("after a numeric transform")
            sources.append(source)
        except Refusal as why:
            problems.append(f"{type(source).__name__} ({why})")
    if problems:
        raise ValueError("cannot convert " + ", ".join(problems))
    if not steps:
        raise ValueError("cannot convert a Pipeline that has no steps")
    final = steps[-1]
    stages, names = [step.stage for step in steps], getattr(sources[0], "feature_names_in_", ())
    stages = [*origin_before(stages[0], sources[0]), *stages]
    model = assemble(
        stages, _classes(sources[-1]), final.rule, final.link, names, final.temperature
    )
    for message in disagreements(model, estimator, sources, X):
        warn(message)
    return model


def _steps_of(estimator: Any) -> Iterator[Any]:
    """The estimators that a row passes through, out of any searches and pipelines."""
    estimator = getattr(estimator, "best_estimator_", estimator)
    if type(estimator).__name__ != "Pipeline":
        yield estimator
        return
    for _, step in estimator.steps:
        if step not in (None, "passthrough"):
            yield from _steps_of(step)


def _converter_for(source: Any) -> Callable[[Any], Converted]:
    name = type(source).__name__
    converters = CONVERTERS | TABLE_CONVERTERS
    converters["ColumnTransformer"] = partial(convert_columns, stages_of=_stages_of)
    if name not in converters or not type(source).__module__.startswith("sklearn."):
        raise Refusal("no counterpart")
    if not any(attribute.endswith("_") for attribute in vars(source)):
        raise Refusal("not fitted")
    if _has_several_labels(source):
        raise Refusal("several labels a row")
    return converters[name]


def _stages_of(transformer: Any) -> list[Stage]:
    return [_converter_for(source)(source).stage for source in _steps_of(transformer)]


def _has_several_labels(source: Any) -> bool:
    """Some classifiers list the classes of each output. Others only note what y looked like."""
    if hasattr(source, "_label_binarizer"):
        return bool(source._label_binarizer.y_type_ == "multilabel-indicator")
    return isinstance(getattr(source, "classes_", None), list)


def _classes(source: Any) -> list[Label]:
    if type(source).__name__ in ("OneClassSVM", "IsolationForest"):
        return [-1, 1]
    if type(source).__name__ == "KMeans":
        return list(range(len(source.cluster_centers_)))
    return [checked_label(label) for label in getattr(source, "classes_", [])]
