"""The linear model."""

from tinyml.ops.vectors import dot
from tinyml.models.stage import Model, Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Layout, Row, Values


class LinearModel(Model):
    """Output m is w_m . x + b_m. `weights` holds each w_m followed by its b_m."""

    kind = 16

    def __init__(self, n_inputs: int, n_outputs: int, weights: "Floats") -> None:
        self.n_inputs = n_inputs
        self.n_outputs = n_outputs
        self.weights = weights

    def apply(self, row: "Values") -> "Row":
        return tuple(row) + (1.0,)

    def output(self, shared: "Values", m: int) -> float:
        return dot(self.weights, m * len(shared), shared)

    def coefficients(self) -> "list[list[float]]":
        """Each w_m."""
        d = self.n_inputs
        starts = range(0, self.n_outputs * (d + 1), d + 1)
        return [list(self.weights[at : at + d]) for at in starts]

    def intercepts(self) -> "list[float]":
        """Each b_m."""
        d = self.n_inputs
        return [self.weights[m * (d + 1) + d] for m in range(self.n_outputs)]

    def record(self) -> Record:
        return Record(self.kind, [self.n_inputs, self.n_outputs], [self.weights])

    def nbytes(self) -> int:
        return 4 * len(self.weights)


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 2, "model")
    n_inputs, n_outputs = sizes
    return [("f", n_outputs * (n_inputs + 1))]


def from_record(record: Record) -> LinearModel:
    n_inputs, n_outputs = record.sizes
    (weights,) = record.arrays
    return LinearModel(n_inputs, n_outputs, weights)
