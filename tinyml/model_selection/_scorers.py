"""What `scoring` may name. A greater score is always better."""

from tinyml.core.delay import delayed
from tinyml.core.scoring import accuracy_score, mean_squared_error, r2_score
from tinyml.base.estimator import REGRESSOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from tinyml.core.hints import Column, Table
    from tinyml.base.estimator import Learner
    from tinyml import metrics

    Scoring: TypeAlias = str | Callable[..., float]  # or of (estimator, X, y)
else:
    metrics = delayed("tinyml.metrics")

SCORERS: "dict[str, Callable[[Column, Column], float]]" = {
    "accuracy": accuracy_score,
    "f1": lambda y, predicted: metrics.f1_score(y, predicted),
    "f1_macro": lambda y, predicted: metrics.f1_score(y, predicted, average="macro"),
    "f1_micro": lambda y, predicted: metrics.f1_score(y, predicted, average="micro"),
    "f1_weighted": lambda y, predicted: metrics.f1_score(y, predicted, average="weighted"),
    "neg_mean_squared_error": lambda y, predicted: -mean_squared_error(y, predicted),
    "r2": r2_score,
}


def checked_scoring(scoring: "Scoring | None", estimator: "Learner") -> "Scoring":
    if scoring is None:
        return "r2" if estimator._steps()[-1]._ROLE == REGRESSOR else "accuracy"
    if isinstance(scoring, str) and scoring not in SCORERS:
        raise ValueError("scoring must be a function or one of %s" % ", ".join(sorted(SCORERS)))
    return scoring


def score_of(fitted: "Learner", X: "Table", y: "Column", scoring: "Scoring") -> float:
    if isinstance(scoring, str):
        return SCORERS[scoring](y, fitted.predict(X))
    return float(scoring(fitted, X, y))
