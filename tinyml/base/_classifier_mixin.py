"""What makes a user's class a classifier."""

from tinyml.core.scoring import accuracy_score

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Column, Table


class ClassifierMixin:
    """For a class with `predict`. It gets a `score`, and stratified folds."""

    _estimator_type = "classifier"
    predict: "Callable[..., Column]"

    def score(self, X: "Table", y: "Column") -> float:
        """The accuracy."""
        return accuracy_score(y, self.predict(X))
