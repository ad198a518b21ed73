"""The k nearest neighbours' vote, and their mean."""

from tinyml._estimators.neighbors import Neighbors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Label


class KNeighborsClassifier(Neighbors):
    """The vote of the `n_neighbors` nearest rows.

    A row farther than `reject_distance` from all of them is called `unknown_label`. "auto" sets
    that distance from the stored rows. The other `settings` are KNeighborsRegressor's.
    """

    _PARAMS = Neighbors._PARAMS + (
        " reject_distance:None|auto|nonnegative unknown_label:None|label max_classes:2..1024"
    )
    _DERIVED = "n_samples_fit_ reject_distance_"

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        reject_distance: "float | str | None" = None,
        unknown_label: "Label | None" = None,
        max_classes: int = 16,
        **settings: "Data",
    ) -> None:
        Neighbors.__init__(self, n_neighbors, **settings)
        self.reject_distance, self.unknown_label = reject_distance, unknown_label
        self.max_classes = max_classes

    def predict_proba(self, X: "Data") -> "Data":
        """Each class's share of the vote; all zero for a rejected row."""
        return self._predictor().predict_proba(X)

    def forget(self, label: "Label") -> None:
        """Remove a class and its rows. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)


class KNeighborsRegressor(Neighbors):
    """The mean target of the `n_neighbors` nearest rows.

    `metric` may be "edit" or "words" for strings, or a function of two objects. With a `capacity`
    the rows are copied to a store of that size, and `when_full` says which one a new row displaces.
    """

    _ROLE = "regressor"
