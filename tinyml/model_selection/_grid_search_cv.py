"""Choosing parameters by cross-validation."""

from math import isnan, sqrt

from tinyml.core.checks import plain, sequence
from tinyml.core.params import check_flag
from tinyml.core.platform import ON_BOARD
from tinyml.base.estimator import COMMON_ATTRIBUTES, WINDOW, Learner
from tinyml.model_selection._folds import Folds, clone
from tinyml.model_selection._scorers import SCORERS, checked_scoring, score_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, TypeAlias

    from typing_extensions import Self

    from tinyml.core.hints import Callback, Column, Label, Scores, Table
    from tinyml.models.predictor import Predictor
    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._folds import CV, Split
    from tinyml.model_selection._scorers import Scoring

    Grid: TypeAlias = Mapping[str, object]  # each name has a list of values

RESULTS = ("best_index_", "best_params_", "best_score_", "cv_results_", "n_splits_")


class Candidate:
    """One combination of parameters, an unfitted estimator that has them, and its folds' scores."""

    def __init__(self, estimator: Learner, params: "dict[str, object]") -> None:
        self.params = params
        self.estimator = clone(clone(estimator).set_params(**params))
        self.final = self.estimator._steps()[-1]
        self.scores: list[float] = []

    def mean(self) -> float:
        return sum(self.scores) / len(self.scores)

    def deviation(self) -> float:
        mean = self.mean()
        variance = sum([(score - mean) ** 2 for score in self.scores]) / len(self.scores)
        return variance if isnan(variance) else sqrt(variance)

    def family(self) -> "list[tuple[str, object]] | None":
        """Its parameters other than k, if those that share them can share a neighbour search."""
        if (
            not hasattr(self.final, "_answers_by_k")
            or self.final.get_params()["algorithm"] == "lsh"
        ):
            return None
        names = [name for name in sorted(self.params) if not name.endswith("n_neighbors")]
        return [(name, self.params[name]) for name in names]


def _cutting(estimator: Learner) -> str:
    """How it makes rows from raw samples, if it does. Those that do so alike share their folds."""
    first = estimator._steps()[0]
    return repr(first) if first._ROLE == WINDOW else ""


class GridSearchCV(Learner):
    """Tries each combination of some parameters, and scores it by cross-validation.

    estimator   the estimator or pipeline to try them on
    param_grid  a dict from each parameter's name to its values, or a list of such dicts
    scoring     a score's name, a function of (estimator, X, y), or None for the estimator's own
    refit       whether to fit the best on all rows, as `best_estimator_`
    cv          a number of folds, a splitter, a list of (train, test) rows, or None for 5 folds
    n_jobs      accepted and ignored

    Ties go to the first. A candidate that diverges scores NaN. Once fitted, it predicts and is
    saved as `best_estimator_`.
    """

    _PARAMS = ("estimator", "param_grid", "scoring", "refit", "cv", "n_jobs")
    _N_REQUIRED = 2
    _ATTRIBUTES = RESULTS + ("best_estimator_",)
    _results: "dict[str, Any] | None" = (
        None  # all the fitted attributes, so that they change at once
    )
    best_estimator_: "Any"
    best_index_: int
    best_params_: "dict[str, Any]"
    best_score_: float
    classes_: "list[Label]"
    cv_results_: "dict[str, list[Any]]"
    n_splits_: int

    def __init__(
        self,
        estimator: Learner,
        param_grid: "Grid | Sequence[Grid]",
        *,
        scoring: "Scoring | None" = None,
        refit: bool = True,
        cv: "CV" = None,
        n_jobs: "int | None" = None,
    ) -> None:
        self.estimator = estimator
        self.param_grid = param_grid
        self.scoring = scoring
        self.refit = refit
        self.cv = cv
        self.n_jobs = n_jobs
        self._publish()

    def fit(
        self,
        X: "Table",
        y: "Column | None" = None,
        progress: "Callback | None" = None,
        groups: "Column | None" = None,
    ) -> "Self":
        """Score every candidate. If `progress` asks to stop, those complete by then compete."""
        self._check_params()
        usual = Folds(self.estimator, X, y, groups, self.cv, progress)
        folds = {_cutting(self.estimator): usual}
        scoring, candidates = checked_scoring(self.scoring, self.estimator), self._candidates()
        for candidate in candidates:
            candidate.estimator._check_params()

        def watchdog(count: int) -> None:
            if progress:
                progress(count)

        for candidate in candidates:
            if candidate.scores:
                continue
            family = candidate.family() if isinstance(scoring, str) else None
            kin = [candidate] if family is None else [c for c in candidates if c.family() == family]
            cutting = _cutting(candidate.estimator)
            own = folds.get(cutting) or Folds(candidate.estimator, X, y, groups, self.cv, progress)
            if not ON_BOARD:  # which has no room to keep them all
                folds[cutting] = own
            for split in own.splits:
                if len(kin) > 1:
                    _score_by_k(kin, own, split, str(scoring), watchdog)
                else:
                    _score(candidate, own, split, scoring, watchdog)
            if progress and progress(0):
                break
        self._choose([candidate for candidate in candidates if candidate.scores], X, y)
        return self

    def decision_function(self, X: "Table") -> "Scores":
        """That of `best_estimator_`."""
        by_pair = getattr(self._best()._steps()[-1], "decision_function_shape", "") == "ovo"
        return self._predictor()._decisions(X, by_pair)

    def predict_proba(self, X: "Table") -> "list[list[float]]":
        """That of `best_estimator_`."""
        return self._predictor().predict_proba(X)

    def score(self, X: "Table", y: "Column") -> float:
        """That of `best_estimator_`, by the search's own `scoring`."""
        if self.scoring is None:
            return Learner.score(self, X, y)
        return score_of(self._best(), X, y, checked_scoring(self.scoring, self.estimator))

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        """The neediest candidate's, and a copy of X for the folds."""
        shape = n_samples, n_features, n_classes
        most = max([own.estimator.memory_needed(*shape) for own in self._candidates()])
        return most + 8 * n_samples * n_features

    def _check_params(self) -> None:
        check_flag("refit", self.refit)

    def _candidates(self) -> "list[Candidate]":
        """Every combination, with the names in order and the last varying fastest."""
        found, grids = [], self.param_grid
        for grid in grids if isinstance(grids, (list, tuple)) else [grids]:
            if not isinstance(grid, dict):
                raise ValueError("param_grid must be a dict of lists, or a list of such dicts")
            partial: list[list[tuple[str, object]]] = [[]]
            for name in sorted(grid):
                values, _ = sequence(grid[name], "param_grid[%r]" % name)
                partial = [start + [(name, value)] for start in partial for value in plain(values)]
            found += [Candidate(self.estimator, dict(items)) for items in partial]
        if not found:
            raise ValueError("param_grid has nothing to try")
        return found

    def _choose(self, candidates: "list[Candidate]", X: "Table", y: "Column | None") -> None:
        means = [candidate.mean() for candidate in candidates]
        sound = [mean for mean in means if not isnan(mean)]
        if not sound:
            raise ValueError("training diverged for every candidate; scale the data")
        index = means.index(max(sound))
        best = candidates[index]
        table: dict[str, Sequence[object]] = {
            "params": [candidate.params for candidate in candidates],
            "mean_test_score": means,
            "std_test_score": [candidate.deviation() for candidate in candidates],
            "rank_test_score": [1 + sum([not own <= mean for own in sound]) for mean in means],
        }
        for fold, scores in enumerate(zip(*[candidate.scores for candidate in candidates])):
            table["split%d_test_score" % fold] = list(scores)
        self._results = {
            "best_estimator_": best.estimator.fit(X, y) if self.refit else None,
            "best_index_": index,
            "best_params_": best.params,
            "best_score_": means[index],
            "cv_results_": table,
            "n_splits_": len(best.scores),
        }
        self._publish()

    def _best(self) -> Learner:
        best: Learner | None = self._results["best_estimator_"] if self._results else None
        if best is None:
            raise RuntimeError("this GridSearchCV is not fitted: call fit first, with refit=True")
        return best

    def _predictor(self) -> "Predictor":
        return self._best()._predictor()

    def _steps(self) -> "list[Estimator]":
        return self.estimator._steps()

    def _attribute(self, name: str) -> object:
        if self._results is None:
            return None if name == "best_estimator_" else Learner._attribute(self, name)
        if name in COMMON_ATTRIBUTES:
            return getattr(self._results["best_estimator_"], name, None)
        return self._results[name] if name in self._results else Learner._attribute(self, name)


def _score(
    candidate: Candidate, folds: Folds, split: "Split", scoring: "Scoring", progress: "Callback"
) -> None:
    train, test = split
    X, y = folds.part(test, train)
    try:
        score = score_of(folds.fitted(candidate.estimator, train, progress), X, y, scoring)
    except ValueError as error:
        if "diverged" not in str(error):
            raise
        score = float("nan")
    candidate.scores.append(score)


def _score_by_k(
    kin: "list[Candidate]", folds: Folds, split: "Split", scoring: str, progress: "Callback"
) -> None:
    """One search a row, for the largest k. Every smaller k votes on the start of its result."""
    train, test = split
    X, y = folds.part(test, train)
    ks = [candidate.final.get_params()["n_neighbors"] for candidate in kin]
    fitted = folds.fitted(kin[ks.index(max(ks))].estimator, train, progress)
    neighbors: Any = fitted._steps()[-1]
    answers = fitted._predictor()._each(X, lambda row: neighbors._answers_by_k(row, ks))
    for candidate, own in zip(kin, zip(*answers)):
        candidate.scores.append(SCORERS[scoring](y, own))
