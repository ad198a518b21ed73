"""What makes a user's class a classifier, a regressor or a transform."""

from tinyml.core.scoring import accuracy_score, r2_score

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


class RegressorMixin:
    """For a class with `predict`. It gets a `score`."""

    _estimator_type = "regressor"
    predict: "Callable[..., Column]"

    def score(self, X: "Table", y: "Column") -> float:
        """R^2."""
        return r2_score(y, self.predict(X))


class TransformerMixin:
    """For a class with `fit` and `transform`. It gets a `fit_transform`."""

    fit: "Callable[..., object]"
    transform: "Callable[..., Table]"

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> "Table":
        """`fit`, and then `transform` the same rows."""
        if y is None:
            self.fit(X)
        else:
            self.fit(X, y)
        return self.transform(X)
