"""The lookup table."""

from tinyml._estimators import Learner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Label, Layout


class LookupTable(Learner):
    """The label of the first stored row or key that matches exactly, and else `unknown_label`."""

    _PARAMS = "unknown_label:None|label"
    # It is the nearest neighbour, within a distance of zero.
    n_neighbors = 1
    reject_distance = 0
    metric = "equal"
    p = 2
    weights = "uniform"
    algorithm = "auto"
    leaf_size = 8
    capacity = None

    def __init__(self, unknown_label: "Label | None" = None) -> None:
        self.unknown_label = unknown_label

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml._estimators._indexing import layout

        return layout(self, n, d, k, False)

    def _train(self, job: "Data") -> "Data":
        from tinyml._estimators._indexing import train

        return train(self, job)
