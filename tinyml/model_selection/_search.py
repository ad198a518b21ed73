"""Choosing parameters by cross-validation. The two searches differ only in what they try."""

from math import isnan

from tinyml.core.arrays import results
from tinyml.core.checks import plain
from tinyml.core.delay import delayed
from tinyml.core.params import check_integer, check_that, is_function
from tinyml.base.estimator import COMMON_ATTRIBUTES, Estimator, Learner
from tinyml.model_selection._candidates import Candidate, results_table, try_all
from tinyml.model_selection._folds import Folds, check_estimator, pinned, steps_of
from tinyml.model_selection._trials import SOLE_NAME, Evaluator, is_several, scorers_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from typing_extensions import Self

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Callback, Column, Label, Scores, Table
    from tinyml.models.predictor import Predictor
    from tinyml.model_selection._candidates import Params
    from tinyml.model_selection._folds import CV
    from tinyml.model_selection._trials import Scorings
    from tinyml.pipeline import _chain

    Refit: TypeAlias = bool | str | Callable[[dict[str, Array[Label]]], int]
else:
    _chain = delayed("tinyml.pipeline._chain")

SCALARS = (bool, int, float, str, type(None))


class BaseSearchCV(Learner):
    """A subclass supplies `_combinations`."""

    _IS_SINGLE = False
    _PARAMS: "tuple[str, ...]" = (
        "estimator",
        "scoring",
        "refit",
        "cv",
        "n_jobs",
        "verbose",
        "pre_dispatch",
        "error_score",
        "return_train_score",
    )
    _N_REQUIRED = 2
    _ATTRIBUTES = (
        "best_estimator_",
        "best_index_",
        "best_params_",
        "best_score_",
        "cv_results_",
        "n_splits_",
    )
    _results: "dict[str, Any] | None" = None  # the fitted attributes, which change at once
    best_estimator_: "Any"
    best_index_: int
    best_params_: "dict[str, Any]"
    best_score_: float
    classes_: "Array[Label]"
    cv_results_: "dict[str, Array[Label]]"
    n_splits_: int

    estimator: "Estimator"
    scoring: "Scorings"
    refit: "Refit"
    cv: "CV"
    error_score: "float | str"
    return_train_score: bool

    def fit(
        self,
        X: "Table",
        y: "Column | None" = None,
        progress: "Callback | None" = None,
        groups: "Column | None" = None,
    ) -> "Self":
        """Score every candidate. If `progress` asks to stop, those complete by then compete."""
        self._check_params()
        evaluator = Evaluator(self.scoring, self.return_train_score, self.error_score)
        candidates = self._candidates()
        for candidate in candidates:
            if isinstance(candidate.estimator, Estimator):
                candidate.estimator._check_params()

        cv = pinned(self.cv)

        def folds_for(estimator: "Estimator") -> Folds:
            return Folds(estimator, X, y, groups, cv, progress)

        self._choose(try_all(candidates, evaluator, folds_for, progress), X, y)
        return self

    def predict(self, X: "Table") -> "Array[Label]":
        """That of `best_estimator_`."""
        return self._ask("predict", X)

    def decision_function(self, X: "Table") -> "Array[Label]":
        """That of `best_estimator_`."""
        return self._ask("decision_function", X)

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """That of `best_estimator_`."""
        return self._ask("predict_proba", X)

    def transform(self, X: "Table") -> "Array[list[float]]":
        """That of `best_estimator_`."""
        return self._ask("transform", X)

    def score(self, X: "Table", y: "Column | None" = None) -> float:
        """That of `best_estimator_`, by the score that chose it."""
        best, name = self._best(), self._deciding_score()
        if name is None:
            raise ValueError("scoring has several scores, and refit names none of them")
        return float(scorers_for(self.scoring)[name](best, X, y))

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        """The neediest candidate's, and a copy of X for the folds."""
        shape = n_samples, n_features, n_classes
        most = max([own.estimator.memory_needed(*shape) for own in self._candidates()])
        return most + 8 * n_samples * n_features

    def _combinations(self) -> "list[Params]":
        raise NotImplementedError

    def _candidates(self) -> "list[Candidate]":
        return [Candidate(self.estimator, params) for params in self._combinations()]

    def _check_params(self) -> None:
        check_estimator(self.estimator)
        refit, names = self.refit, sorted(scorers_for(self.scoring))
        if is_several(self.scoring):
            holds = refit is False or is_function(refit)
            check_that(holds, "refit", refit, "False or a function", *names)
        else:  # scripts also name their only score here
            holds = isinstance(refit, (bool, str)) or is_function(refit)
            check_that(holds, "refit", refit, "True or False or a function")

    def _deciding_score(self) -> "str | None":
        if not is_several(self.scoring):
            return SOLE_NAME
        return self.refit if isinstance(self.refit, str) else None

    def _choose(self, candidates: "list[Candidate]", X: "Table", y: "Column | None") -> None:
        table, name = results_table(candidates), self._deciding_score()
        shown = {key: _column(key, table[key], X, y) for key in table}
        found: dict[str, object] = {"cv_results_": shown, "best_estimator_": None}
        found["n_splits_"] = len(candidates[0].figures)
        index = None
        if not isinstance(self.refit, (bool, str)):
            index = plain(self.refit(shown))
            check_integer("the result of refit", index, 0, len(candidates) - 1)
        elif name is not None:
            index = table["rank_test_" + name].index(1)
            found["best_score_"] = score = table["mean_test_" + name][index]
            if isnan(score):
                raise ValueError(
                    "every candidate scored NaN: training diverged, and the data needs scaling, "
                    "or the score is undefined on a fold"
                )
        if index is not None:
            best = candidates[index]
            found["best_index_"], found["best_params_"] = index, best.params
            if self.refit:
                best.estimator.fit(X, y)
                found["best_estimator_"] = best.estimator
        self._results = found
        self._publish()

    def _best(self) -> "Estimator":
        best: Estimator | None = self._results["best_estimator_"] if self._results else None
        if best is None:
            raise RuntimeError(
                "this %s is not fitted: call fit first, with refit=True" % type(self).__name__
            )
        return best

    def _ask(self, method: str, X: "Table") -> "Array[Label]":
        """The best estimator answers; or if it lacks the method, its model, as once loaded."""
        best = self._best()
        answerer = best if hasattr(best, method) else self._predictor()
        return results.result(getattr(answerer, method)(X), X)

    def _predictor(self) -> "Predictor":
        best = self._best()
        if isinstance(best, Estimator):
            return best._predictor()
        return _chain.Chain(steps_of(best), "a " + type(best).__name__)

    def _steps(self) -> "list[Estimator]":
        is_refitted = self._results and self._results["best_estimator_"] is not None
        return steps_of(self._best() if is_refitted else self.estimator)

    def _gives_numpy(self) -> bool:
        return any(step._gives_numpy() for step in self._steps())

    def _attribute(self, name: str) -> object:
        if self._results is None:
            return None if name == "best_estimator_" else Learner._attribute(self, name)
        if name in COMMON_ATTRIBUTES:
            return getattr(self._results["best_estimator_"], name, None)
        return self._results[name] if name in self._results else Learner._attribute(self, name)


def _column(name: str, entries: "Scores", *given: object) -> "Label":
    """One of `cv_results_`. A parameter's values may be lists themselves, which are no rows."""
    if name.startswith("param"):
        is_flat = name != "params" and all(isinstance(entry, SCALARS) for entry in entries)
        return results.result(entries, *given) if is_flat else entries
    return (results.result if name.startswith("rank_") else results.scores)(entries, *given)
