"""The stage that principal component analysis makes."""

from tinyml.core.checks import TRANSFORMED, checked_row
from tinyml.ops.vectors import dot
from tinyml.models.stage import Record, Transform, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Layout, Row, Values


class Projection(Transform):
    """Output m is w_m . (x - centres). `weights` holds each w_m in turn."""

    kind = 8

    def __init__(self, centres: "Floats", weights: "Floats") -> None:
        self.n_inputs = len(centres)
        self.n_outputs = len(weights) // len(centres)
        self.centres = centres
        self.weights = weights

    def apply(self, row: "Values") -> "Row":
        gaps = [x - centre for x, centre in zip(row, self.centres)]  # first, or digits would cancel
        values = [dot(self.weights, at, gaps) for at in range(0, len(self.weights), len(gaps))]
        return checked_row(values, len(values), TRANSFORMED)

    def record(self) -> Record:
        return Record(self.kind, [self.n_inputs, self.n_outputs], [self.centres, self.weights])

    def nbytes(self) -> int:
        return 4 * (len(self.centres) + len(self.weights))


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 2, "projection")
    n_inputs, n_outputs = sizes
    return [("f", n_inputs), ("f", n_outputs * n_inputs)]


def from_record(record: Record) -> Projection:
    centres, weights = record.arrays
    return Projection(centres, weights)
