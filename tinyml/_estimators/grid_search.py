"""Choosing parameters by cross-validation."""

from math import sqrt

from tinyml._estimators import Learner
from tinyml._estimators._params import check
from tinyml._estimators.validation import (
    Folds,
    checked_scoring,
    clone,
    final_step,
    named_score,
    score_of,
)
from tinyml.core import sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Progress


def _candidates(param_grid: "Data") -> "list[dict[str, Data]]":
    """Every combination, with the names in order and the last varying fastest."""
    found = []
    for grid in param_grid if isinstance(param_grid, (list, tuple)) else [param_grid]:
        if not isinstance(grid, dict):
            raise ValueError("param_grid must be a dict of lists, or a list of such dicts")
        partial: list[list[tuple[str, Data]]] = [[]]
        for name in sorted(grid):
            values = sequence(grid[name], "param_grid[%r]" % name)[0]
            values = values.tolist() if hasattr(values, "tolist") else values
            partial = [start + [(name, value)] for start in partial for value in values]
        found += [dict(items) for items in partial]
    if not found:
        raise ValueError("param_grid has nothing to try")
    return found


def _family(estimator: "Data", params: "dict[str, Data]", scoring: "Data") -> "Data":
    """The parameters other than k, if candidates that share them can share a search; else None."""
    final = final_step(estimator)
    if hasattr(final, "kneighbors") and final.algorithm != "lsh" and isinstance(scoring, str):
        return [(name, params[name]) for name in sorted(params) if not name.endswith("n_neighbors")]
    return None


def _scores_by_k(
    fitted: "Data", X: "Data", y: "Data", ks: "list[int]", scoring: str
) -> "list[float]":
    """One search a row, for the largest k. Every smaller k votes on the start of its result."""
    predictor = fitted._predictor()
    model, head = predictor._model, predictor._head
    answers: list[list[Data]] = [[] for _ in ks]
    for i, row in enumerate(X):
        nearest = model.find(predictor._features(row, i), model.nearest)
        for k, own in zip(ks, answers):
            totals = model.vote(min(k, nearest.count), nearest)
            own.append(head.label(model, totals) if head else list(totals[: model.sizes[1]]))
    return [named_score(scoring, y, own) for own in answers]


class GridSearchCV(Learner):
    """Tries each combination in `param_grid`, and with `refit` fits the best on all rows.

    Ties go to the first. A candidate that diverges scores NaN. Once fitted, it predicts and is
    saved as `best_estimator_`.
    """

    _PARAMS = "estimator:any param_grid:any scoring:any refit:bool cv:any n_jobs:any"
    best_estimator_: "Data" = None

    def __init__(
        self,
        estimator: "Data",
        param_grid: "Data",
        *,
        scoring: "Data" = None,
        refit: bool = True,
        cv: "Data" = None,
        n_jobs: "int | None" = None,
    ) -> None:
        self.estimator, self.param_grid, self.scoring = estimator, param_grid, scoring
        self.refit, self.cv, self.n_jobs = refit, cv, n_jobs

    def fit(
        self, X: "Data", y: "Data" = None, progress: "Progress" = None, groups: "Data" = None
    ) -> "GridSearchCV":
        """If `progress` asks to stop, the candidates that are complete by then compete."""
        check(self)
        folds, scoring = Folds(self.estimator, X, y, groups, self.cv), self._scoring()
        candidates = _candidates(self.param_grid)
        estimators = [clone(clone(self.estimator).set_params(**params)) for params in candidates]
        for estimator in estimators:
            for _, step in getattr(estimator, "steps", [("", estimator)]):
                check(step)
        families = [_family(e, params, scoring) for e, params in zip(estimators, candidates)]
        table: list[list[float]] = [[] for _ in candidates]
        for c, family in enumerate(families):
            if table[c]:
                continue
            kin = [c] if family is None else [o for o, own in enumerate(families) if own == family]
            group = [estimators[other] for other in kin]
            own_folds = folds
            if any(name.endswith("__length") or name.endswith("__step") for name in candidates[c]):
                own_folds = Folds(group[0], X, y, groups, self.cv)  # its windows are its own
            for split in own_folds.splits:
                for other, score in zip(kin, self._try(group, own_folds, split, progress)):
                    table[other].append(score)
            if progress and progress(0):
                break
        self._choose([(p, e, row) for p, e, row in zip(candidates, estimators, table) if row], X, y)
        return self

    def decision_function(self, X: "Data") -> "Data":
        self._predictor()
        return self.best_estimator_.decision_function(X)

    def predict_proba(self, X: "Data") -> "Data":
        return self._predictor().predict_proba(X)

    def score(self, X: "Data", y: "Data") -> float:
        """By the search's own `scoring`."""
        if self.scoring is None:
            return Learner.score(self, X, y)
        self._predictor()
        return score_of(self.best_estimator_, X, y, self._scoring())

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        """The neediest candidate's, and a copy of X for the folds."""
        models = [clone(self.estimator).set_params(**p) for p in _candidates(self.param_grid)]
        most: int = max([model.memory_needed(n_samples, n_features, n_classes) for model in models])
        return most + 8 * n_samples * n_features

    def _scoring(self) -> "Data":
        return checked_scoring(self.scoring, self.estimator)

    def _predictor(self) -> "Data":
        if not self.best_estimator_:
            raise RuntimeError("this GridSearchCV is not fitted: call fit first, with refit=True")
        return self.best_estimator_._predictor()

    def _try(
        self, group: "Data", folds: Folds, split: "Data", progress: "Progress"
    ) -> "list[float]":
        X, y = folds.part(split[1], split[0])
        watchdog = progress and (lambda count: progress(count) and None)
        if len(group) > 1:
            ks = [final_step(estimator).n_neighbors for estimator in group]
            fitted = folds.fitted(group[ks.index(max(ks))], split[0], watchdog)
            return _scores_by_k(fitted, X, y, ks, self._scoring())
        try:
            return [score_of(folds.fitted(group[0], split[0], watchdog), X, y, self._scoring())]
        except ValueError as error:
            if "diverged" not in str(error):
                raise
            return [float("nan")]

    def _choose(self, results: "list[Data]", X: "Data", y: "Data") -> None:
        params, estimators, table = [list(part) for part in zip(*results)]
        means = [sum(row) / len(row) for row in table]
        sound = [mean for mean in means if mean == mean]
        if not sound:
            raise ValueError("training diverged for every candidate; scale the data")
        best = means.index(max(sound))
        self.best_estimator_ = estimators[best].fit(X, y) if self.refit else None
        self.best_index_, self.best_params_, self.best_score_ = best, params[best], means[best]
        self.n_splits_ = len(table[0])
        spreads = [sum([(s - m) ** 2 for s in row]) / len(row) for row, m in zip(table, means)]
        self.cv_results_: dict[str, list[Data]] = {
            "params": params,
            "mean_test_score": means,
            "std_test_score": [sqrt(spread) if spread == spread else spread for spread in spreads],
            "rank_test_score": [1 + sum([not own <= mean for own in sound]) for mean in means],
        }
        for fold, scores in enumerate(zip(*table)):
            self.cv_results_["split%d_test_score" % fold] = list(scores)
        for name in ("classes_", "n_features_in_", "converged_"):
            setattr(self, name, getattr(self.best_estimator_, name, None))
