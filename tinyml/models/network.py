"""The feed-forward network."""

from tinyml.core.activations import RELU, activate
from tinyml.core.buffers import zeros
from tinyml.ops.rows import Rows
from tinyml.ops.twins import rows_of
from tinyml.models.stage import MAX_WIDTH, Model, Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Layout, Values

MAX_HIDDEN_LAYERS = 64


def n_weights(widths: "list[int]") -> int:
    """With the biases. `widths` runs from the inputs to the outputs."""
    return sum([(n_in + 1) * n_out for n_in, n_out in zip(widths, widths[1:])])


class NetworkModel(Model):
    """`weights` holds each unit's weights and then its bias, layer after layer.

    `widths` runs from the inputs to the outputs, and `activation` follows every layer but the
    last. While the weights are still `changing`, no twin may keep a copy of them.
    """

    kind = 18

    def __init__(
        self, widths: "list[int]", activation: int, weights: "Floats", changing: bool = False
    ) -> None:
        self.n_inputs = widths[0]
        self.hidden = widths[1:-1]
        self.n_outputs = widths[-1]
        self.activation = activation
        self.weights = weights
        self.layers: list[Rows] = []  # each with a row for each unit
        self.signals = [zeros("f", width) for width in widths[1:]]
        at = 0
        for n_in, n_out in zip(widths, widths[1:]):
            make = Rows if changing else rows_of
            self.layers.append(make(weights, n_in + 1, n_out, at))
            at += (n_in + 1) * n_out

    def resize(self, n_outputs: int) -> None:
        """Use only that many of the output units that it was made with."""
        self.n_outputs = n_outputs
        self.layers[-1].select(None, n_outputs)

    def apply(self, row: "Values") -> "Values":
        for units, out in zip(self.layers, self.signals):
            row = sums = units.dots(tuple(row) + (1.0,), out)
            if units is not self.layers[-1]:
                activate(self.activation, sums, units.count)
        return row

    def record(self) -> Record:
        sizes = [self.n_inputs, self.n_outputs, self.activation] + self.hidden
        return Record(self.kind, sizes, [self.weights])

    def nbytes(self) -> int:
        return 4 * (len(self.weights) + sum(self.hidden) + self.n_outputs)


def _widths(sizes: "list[int]") -> "list[int]":
    n_inputs, n_outputs, _, *hidden = sizes
    return [n_inputs] + hidden + [n_outputs]


def layout(sizes: "list[int]") -> "Layout":
    require(3 <= len(sizes) <= 3 + MAX_HIDDEN_LAYERS, "network")
    _, _, activation, *_ = sizes
    widths = _widths(sizes)
    require(activation <= RELU and min(widths) > 0 and max(widths) <= MAX_WIDTH, "network")
    return [("f", n_weights(widths))]


def from_record(record: Record) -> NetworkModel:
    _, _, activation, *_ = record.sizes
    (weights,) = record.arrays
    return NetworkModel(_widths(record.sizes), activation, weights)
