"""What makes a user's class a transform."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Column, Table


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
