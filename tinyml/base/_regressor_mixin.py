"""What makes a user's class a regressor."""

from tinyml.core.scoring import r2_score

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Column, Table


class RegressorMixin:
    """For a class with `predict`. It gets a `score`."""

    _estimator_type = "regressor"
    predict: "Callable[..., Column]"

    def score(self, X: "Table", y: "Column") -> float:
        """R^2."""
        return r2_score(y, self.predict(X))
