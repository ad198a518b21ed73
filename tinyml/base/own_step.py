"""A user's own step or estimator, behind the interface of tinyml's."""

from tinyml.core.checks import sequence
from tinyml.core.scoring import accuracy_score, r2_score
from tinyml.base.estimator import CLASSIFIER, REGRESSOR, TRANSFORMER, Estimator
from tinyml.base.nesting import method_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Self

    from tinyml.core.hints import Callback, Column, Table


class OwnStep(Estimator):
    """It keeps nothing of its own: what is learned is in `inner`, which has `fit`."""

    _IS_NUMERIC = False

    def __init__(self, inner: object) -> None:
        self.inner = inner
        self._ROLE = _role_of(inner)
        for name in ("predict", "predict_proba", "decision_function", "transform"):
            if hasattr(inner, name):  # Monty has no `__getattr__` to pass them on
                setattr(self, name, getattr(inner, name))

    def fit(
        self, X: "Table", y: "Column | None" = None, progress: "Callback | None" = None
    ) -> "Self":
        method_of(self.inner, "fit")(X, y)
        return self

    def fit_transform(self, X: "Table", y: "Column | None") -> "Table":
        if hasattr(self.inner, "fit_transform"):
            return method_of(self.inner, "fit_transform")(X, y)
        return method_of(self.fit(X, y).inner, "transform")(X)

    def score(self, X: "Table", y: "Column") -> float:
        """Its own. If it has none: R^2 where it predicts fractions, and else the accuracy."""
        if hasattr(self.inner, "score"):
            return float(self.inner.score(X, y))
        answers = method_of(self.inner, "predict")(X)
        values = list(sequence(y, "y")[0]) + list(sequence(answers, "the answers")[0])
        regresses = any(isinstance(value, float) and value % 1 for value in values)
        return r2_score(y, answers) if regresses else accuracy_score(y, answers)

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        raise ValueError("the memory that a %s needs is unknown" % type(self.inner).__name__)

    def _takes_objects(self) -> bool:
        return True

    def _attribute(self, name: str) -> object:
        if name == "inner":  # as while it is being copied
            raise AttributeError(name)
        return getattr(self.inner, name)

    def _publish(self) -> None:
        pass


def _role_of(inner: object) -> int:
    """As in scikit-learn, one that predicts is no classifier unless it says so."""
    if isinstance(inner, Estimator):  # a search
        return inner._steps()[-1]._ROLE
    if not hasattr(inner, "predict"):
        return TRANSFORMER
    kind = getattr(inner, "_estimator_type", None)
    if hasattr(inner, "__sklearn_tags__"):
        kind = inner.__sklearn_tags__().estimator_type
    return CLASSIFIER if kind == "classifier" else REGRESSOR


def bare(step: Estimator) -> object:
    """The object that the user gave."""
    return step.inner if isinstance(step, OwnStep) else step
