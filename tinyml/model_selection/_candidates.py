"""The candidates of a search: trying them on the folds, and the table of their results."""

from math import isnan

from tinyml.core.buffers import INFINITY, numbered
from tinyml.core.platform import ON_BOARD
from tinyml.ops.sorting import sort_rows
from tinyml.base._clone import clone
from tinyml.base.estimator import WINDOW
from tinyml.base.nesting import set_on
from tinyml.metrics._get_scorer import LABELS, get_scorer
from tinyml.metrics._make_scorer import Scorer
from tinyml.model_selection._clock import now, seconds_since
from tinyml.model_selection._folds import steps_of
from tinyml.model_selection._score_list import deviation, mean, score_list
from tinyml.model_selection._scorers import own_score

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinyml.core.hints import Callback, Scores
    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._folds import Folds, Split
    from tinyml.model_selection._grids import Params
    from tinyml.model_selection._trials import Judge


class Candidate:
    """One combination of parameters, an unfitted estimator that has them, and its results."""

    def __init__(self, estimator: "Estimator", params: "Params") -> None:
        self.params = params
        self.estimator = clone(estimator)
        set_on(self.estimator, params)
        self.estimator = clone(self.estimator)  # a parameter may be a step, which stays the user's
        self.figures: list[dict[str, float]] = []  # those of each fold's `Trial`

    def final(self) -> "Estimator":
        return steps_of(self.estimator)[-1]

    def cutting(self) -> str:
        """How it makes rows from raw samples, or if it takes X unchecked. Like ones share folds."""
        steps = steps_of(self.estimator)
        unchecked = "" if all(step._IS_NUMERIC for step in steps) else "unchecked"
        return unchecked + (repr(steps[0]) if steps[0]._ROLE == WINDOW else "")

    def family(self) -> "list[tuple[str, object]] | None":
        """Its parameters other than k, if those that share them can share a neighbour search."""
        final = self.final()
        if not hasattr(final, "_answers_by_k") or final.get_params()["algorithm"] == "lsh":
            return None
        names = [name for name in sorted(self.params) if not name.endswith("n_neighbors")]
        return [(name, self.params[name]) for name in names]


def try_all(
    candidates: "list[Candidate]",
    judge: "Judge",
    folds_for: "Callable[[Estimator], Folds]",
    progress: "Callback | None",
) -> "list[Candidate]":
    """Give each its figures. Returns those that have them: all, unless `progress` asks to stop."""

    def watchdog(count: int) -> None:
        if progress:
            progress(count)

    kept: dict[str, Folds] = {}
    by_k = judge.sides == ("test",) and all(map(_needs_only_predict, judge.scorers.values()))
    for candidate in candidates:
        if candidate.figures:
            continue
        family = candidate.family() if by_k else None
        kin = [candidate] if family is None else [c for c in candidates if c.family() == family]
        cutting = candidate.cutting()
        if cutting not in kept:
            if ON_BOARD:  # which has no room to keep them all
                kept.clear()
            kept[cutting] = folds_for(candidate.estimator)
        for split in kept[cutting].splits:
            if len(kin) > 1:
                _try_by_k(kin, judge, kept[cutting], split, watchdog)
            else:
                candidate.figures.append(
                    judge.trial(candidate.estimator, kept[cutting], split, watchdog).figures
                )
        if progress and progress(0):
            break
    return [candidate for candidate in candidates if candidate.figures]


def _needs_only_predict(scorer: object) -> bool:
    return scorer is own_score or (isinstance(scorer, Scorer) and scorer.methods == LABELS)


def _try_by_k(
    kin: "list[Candidate]", judge: "Judge", folds: "Folds", split: "Split", progress: "Callback"
) -> None:
    """One search a row, for the largest k. Every smaller k votes on the start of its result."""
    train, test = split
    ks, start = [candidate.final().get_params()["n_neighbors"] for candidate in kin], now()
    fitted = folds.fitted(kin[ks.index(max(ks))].estimator, train, progress)
    fit_time, start = seconds_since(start), now()
    X, y = folds.part(test, train)
    neighbors = fitted._steps()[-1]
    assert hasattr(neighbors, "_answers_by_k")
    answers = fitted._predictor().for_each_row(X, lambda row: neighbors._answers_by_k(row, ks))
    times = {"fit_time": fit_time, "score_time": seconds_since(start)}
    usual = get_scorer("accuracy" if folds.classifies else "r2")
    for candidate, own in zip(kin, zip(*answers)):
        figures = dict(times)
        for name, scorer in judge.scorers.items():
            scorer = usual if scorer is own_score else scorer
            assert isinstance(scorer, Scorer)
            figures["test_" + name] = scorer.score(fitted, X, y, {"predict": list(own)})
        candidate.figures.append(figures)


def results_table(candidates: "list[Candidate]") -> "dict[str, Scores]":
    """A search's `cv_results_`: columns with an entry for each candidate."""
    table: dict[str, Scores] = {"params": [candidate.params for candidate in candidates]}
    for name in sorted({name for candidate in candidates for name in candidate.params}):
        table["param_" + name] = [candidate.params.get(name) for candidate in candidates]
    for name in candidates[0].figures[0]:
        by_fold = [[figures[name] for figures in candidate.figures] for candidate in candidates]
        if name not in ("fit_time", "score_time"):
            for fold, scores in enumerate(zip(*by_fold)):
                table["split%d_%s" % (fold, name)] = score_list(list(scores))
        table["mean_" + name] = score_list([mean(own) for own in by_fold])
        table["std_" + name] = score_list([deviation(own) for own in by_fold])
        if name.startswith("test_"):
            table["rank_" + name] = _ranks(table["mean_" + name])
    return table


def _ranks(scores: "Sequence[float]") -> "list[int]":
    """1 for the highest. Equal scores share the better rank, and NaN comes last."""
    losses = [INFINITY if isnan(score) else -score for score in scores]
    order, ranks = numbered(len(losses)), [0] * len(losses)
    sort_rows(order, 0, len(losses), losses, 0, 1)
    for place, i in enumerate(order):
        is_tied = place > 0 and losses[i] == losses[order[place - 1]]
        ranks[i] = ranks[order[place - 1]] if is_tied else place + 1
    return ranks
