"""Cross-validation."""

from tinyml._estimators.folds import GroupKFold, KFold, StratifiedKFold
from tinyml._estimators.holdout import indexable, take
from tinyml.core import sequence
from tinyml.core.labels import column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Progress

SCORINGS = ("accuracy", "r2", "neg_mean_squared_error", "f1", "f1_macro", "f1_micro", "f1_weighted")


def clone(estimator: "Data") -> "Data":
    """An unfitted estimator with the same parameters."""
    params = estimator.get_params(False)
    if "steps" in params:
        params["steps"] = [(name, type(s)(**s.get_params())) for name, s in params["steps"]]
    return type(estimator)(**params)


def final_step(estimator: "Data") -> "Data":
    if hasattr(estimator, "param_grid"):
        estimator = estimator.estimator
    return estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator


class Folds:
    """The data of a cross-validation. Raw samples are cut into windows once, before the folds."""

    def __init__(self, estimator: "Data", X: "Data", y: "Data", groups: "Data", cv: "Data") -> None:
        if not hasattr(estimator, "_predictor"):
            raise ValueError("the estimator must be one of tinyml's, not %r" % (estimator,))
        X = indexable(X)
        n, final = sequence(X)[1], final_step(estimator)
        y = indexable(column(y, n))
        groups = None if groups is None else indexable(column(groups, n, "groups"))
        if hasattr(estimator, "steps") and hasattr(estimator.steps[0][1], "push"):
            X, y, ends = estimator.steps[0][1]._predictor()._window.cut(X, y, groups)
            groups = groups and take(groups, ends)
        self.X, self.y, self.square = X, y, getattr(final, "kernel", "") == "precomputed"
        if not (self.square or _takes_objects(final)):
            from tinyml._estimators._inputs import as_matrix

            self.X = as_matrix(X)  # once, and so that an error names the row's own number
        if cv is None or isinstance(cv, (int, float, str)):
            count: Data = 5 if cv is None else cv
            if groups:
                cv = GroupKFold(max(2, min(5, len(set(groups)))) if cv is None else count)
            else:
                cv = (StratifiedKFold if final._ROLE == "classifier" else KFold)(count)
        self.splits = list(cv.split(X, y, groups) if hasattr(cv, "split") else cv)

    def part(self, rows: "Data", train: "Data") -> "tuple[Data, Data]":
        X = take(self.X, rows)
        return [take(row, train) for row in X] if self.square else X, take(self.y, rows)

    def fitted(self, estimator: "Data", train: "Data", progress: "Progress") -> "Data":
        X, y = self.part(train, train)
        return clone(estimator).fit(X, y, progress=progress)


def _takes_objects(final: "Data") -> bool:
    function = getattr(final, "kernel", getattr(final, "metric", ""))
    return function in ("edit", "words", "equal") or not isinstance(function, str)


def checked_scoring(scoring: "Data", estimator: "Data") -> "Data":
    if scoring is None:
        return "r2" if final_step(estimator)._ROLE == "regressor" else "accuracy"
    if isinstance(scoring, str) and scoring not in SCORINGS:
        raise ValueError("scoring must be a function or one of %s" % ", ".join(SCORINGS))
    return scoring


def named_score(scoring: str, y: "Data", predicted: "Data") -> float:
    from tinyml.core import scoring as scores

    if scoring[:2] == "f1":
        from tinyml.metrics import f1_score

        score: float = f1_score(y, predicted, average=scoring[3:] or "binary")
        return score
    if scoring[0] == "n":
        return -scores.mean_squared_error(y, predicted)
    return (scores.r2_score if scoring == "r2" else scores.accuracy_score)(y, predicted)


def score_of(fitted: "Data", X: "Data", y: "Data", scoring: "Data") -> float:
    if isinstance(scoring, str):
        return named_score(scoring, y, fitted.predict(X))
    return float(scoring(fitted, X, y))


def cross_val_score(
    estimator: "Data",
    X: "Data",
    y: "Data" = None,
    *,
    groups: "Data" = None,
    scoring: "Data" = None,
    cv: "Data" = None,
    n_jobs: "int | None" = None,
    progress: "Progress" = None,
) -> "list[float]":
    """Each fold's score, from a fresh copy of the estimator fitted on the other folds.

    `cv` is a number of folds, a splitter, or a list of (train, test) rows. A number keeps each of
    the `groups` within one fold; without groups it is stratified for a classifier.
    """
    folds, scoring = Folds(estimator, X, y, groups, cv), checked_scoring(scoring, estimator)
    scores = []
    for train, test in folds.splits:
        X, y = folds.part(test, train)
        scores.append(score_of(folds.fitted(estimator, train, progress), X, y, scoring))
    return scores
