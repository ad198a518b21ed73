"""The candidates of a search: their parameters, their trials, and the table of their results."""

from math import isnan

from tinyml.core.buffers import INFINITY, numbered
from tinyml.core.checks import plain, sequence
from tinyml.core.platform import ON_BOARD
from tinyml.core.summaries import deviation, mean
from tinyml.ops.sorting import sort_rows
from tinyml.base._clone import clone
from tinyml.base.estimator import WINDOW
from tinyml.base.nesting import set_on
from tinyml.metrics._scorers import LABELS, Scorer, get_scorer
from tinyml.model_selection._folds import steps_of
from tinyml.model_selection._trials import now, own_score, seconds_since

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import TypeAlias

    from tinyml.core.hints import Callback, Scores
    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._folds import Folds, Split
    from tinyml.model_selection._trials import Evaluator

    Grid: TypeAlias = Mapping[str, object]  # each name has a list of values, or a distribution
    Params: TypeAlias = dict[str, object]


def each_grid(grids: "Grid | Sequence[Grid]", argument: str) -> "list[Params]":
    """The dicts in a search's `argument`, which is one or a list of them."""
    found = []
    for grid in grids if isinstance(grids, (list, tuple)) else [grids]:
        if not isinstance(grid, dict):
            raise ValueError("%s must be a dict of lists, or a list of such dicts" % argument)
        found.append(grid)
    if not found:
        raise ValueError("%s has nothing to try" % argument)
    return found


def choices(grid: "Params", name: str, argument: str) -> "Sequence[object]":
    """The values that a grid lists for one name."""
    values = plain(sequence(grid[name], "%s[%r]" % (argument, name))[0])
    return values if isinstance(values, range) else list(values)


class Combinations:
    """All `count` of them, by number: grid after grid, the names in order and the last fastest."""

    def __init__(self, grids: "list[Params]", argument: str) -> None:
        self.grids = [{name: choices(grid, name, argument) for name in grid} for grid in grids]
        self.counts = []
        for grid in self.grids:
            size = 1
            for values in grid.values():
                size *= len(values)
            self.counts.append(size)
        self.count = sum(self.counts)
        if not self.count:
            raise ValueError("%s has nothing to try" % argument)

    def numbered(self, number: int) -> "Params":
        at = 0
        while number >= self.counts[at]:
            number -= self.counts[at]
            at += 1
        grid, stride, params = self.grids[at], self.counts[at], {}
        for name in sorted(grid):
            stride //= len(grid[name])
            params[name] = grid[name][number // stride]
            number %= stride
        return params

    def every(self) -> "list[Params]":
        return [self.numbered(number) for number in range(self.count)]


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

    def folds_key(self) -> str:
        """How it makes rows from raw samples, or if it takes X unchecked. Like ones share folds."""
        steps = steps_of(self.estimator)
        unchecked = "" if all(step._IS_NUMERIC for step in steps) else "unchecked"
        return unchecked + (repr(steps[0]) if steps[0]._ROLE == WINDOW else "")

    def all_but_k(self) -> "list[tuple[str, object]] | None":
        """Its parameters other than k, if those that share them can share a neighbour search."""
        final = self.final()
        if not hasattr(final, "_answers_by_k") or final.get_params()["algorithm"] == "lsh":
            return None
        names = [name for name in sorted(self.params) if not name.endswith("n_neighbors")]
        return [(name, self.params[name]) for name in names]


def try_all(
    candidates: "list[Candidate]",
    evaluator: "Evaluator",
    folds_for: "Callable[[Estimator], Folds]",
    progress: "Callback | None",
) -> "list[Candidate]":
    """Give each its figures. Returns those that have them: all, unless `progress` asks to stop."""

    def watchdog(count: int) -> None:
        if progress:
            progress(count)

    kept: dict[str, Folds] = {}
    scorers = evaluator.scorers.values()
    by_k = evaluator.sides == ("test",) and all(map(_needs_only_predict, scorers))
    for candidate in candidates:
        if candidate.figures:
            continue
        key = candidate.folds_key()
        if key not in kept:
            if ON_BOARD:  # which has no room to keep them all
                kept.clear()
            kept[key] = folds_for(candidate.estimator)
        shared = candidate.all_but_k() if by_k else None
        alike = [] if shared is None else [c for c in candidates if c.all_but_k() == shared]
        for split in kept[key].splits:
            if len(alike) > 1:
                _try_by_k(alike, evaluator, kept[key], split, watchdog)
            else:
                trial = evaluator.trial(candidate.estimator, kept[key], split, watchdog)
                candidate.figures.append(trial.figures)
        if progress and progress(0):
            break
    return [candidate for candidate in candidates if candidate.figures]


def _needs_only_predict(scorer: object) -> bool:
    return scorer is own_score or (isinstance(scorer, Scorer) and scorer.methods == LABELS)


def _try_by_k(
    alike: "list[Candidate]",
    evaluator: "Evaluator",
    folds: "Folds",
    split: "Split",
    progress: "Callback",
) -> None:
    """One search a row, for the largest k. Every smaller k votes on the start of its result."""
    train, test = split
    ks, start = [candidate.final().get_params()["n_neighbors"] for candidate in alike], now()
    fitted = folds.fitted(alike[ks.index(max(ks))].estimator, train, progress)
    fit_time, start = seconds_since(start), now()
    X, y = folds.part(test, train)
    neighbors = fitted._steps()[-1]
    assert hasattr(neighbors, "_answers_by_k")
    answers = fitted._predictor().for_each_row(X, lambda row: neighbors._answers_by_k(row, ks))
    times = {"fit_time": fit_time, "score_time": seconds_since(start)}
    usual = get_scorer("accuracy" if folds.classifies else "r2")
    for candidate, own in zip(alike, zip(*answers)):
        figures = dict(times)
        for name, scorer in evaluator.scorers.items():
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
                table["split%d_%s" % (fold, name)] = list(scores)
        table["mean_" + name] = [mean(own) for own in by_fold]
        table["std_" + name] = [deviation(own) for own in by_fold]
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
