"""The 8-bit convolutional network."""

from tinyml.core.buffers import packed, rounded, zeros
from tinyml.ops.twins import fastest
from tinyml.models.convolutional import layers_of, sizes_of
from tinyml.models.int8.limits import MAX_INPUTS, SummingModel
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.filters import Filters
    from tinyml.core.hints import Ints, Layout

MAX_HIDDEN_SUM = 1 << 29
MAX_LAYER_WEIGHTS = 1 << 22
WORK_HEAD = 8  # the cells in which machine code keeps a layer's plan


class ByteConvolutionalModel(SummingModel):
    """A filter's sum on a patch is weights . patch + bias. An output adds them over the patches.

    Hidden layer h makes the levels sum >> shifts[h], held from 0 to 127. A layer's `weights` lie
    tap by tap, so that a loop reads an input once for all filters, and skips it if it is 0. Each is
    kept as 128 more than it is, since a chip reads unsigned bytes more quickly.
    """

    kind = 31

    def __init__(
        self, layers: "list[Filters]", weights: "Ints", biases: "Ints", shifts: "Ints", unit: float
    ) -> None:
        self.n_inputs = layers[0].n_inputs
        self.n_outputs = layers[-1].count
        self.layers = layers
        self.weights = weights
        self.biases = biases
        self.shifts = shifts
        self.unit = rounded(unit)
        plan = packed("i", [])
        for layer, shift in zip(layers, list(shifts) + [0]):
            plan += packed("i", _plan_of(layer) + [shift])
        made = [layer.n_outputs for layer in layers[:-1]]
        even, odd = zeros("b", max(made[0::2] + [1])), zeros("b", max(made[1::2] + [1]))
        work = zeros("i", WORK_HEAD + max([layer.count + layer.n_taps for layer in layers]))
        self.network = (plan, len(layers), weights, biases, even, odd, work)
        self.sums = zeros("i", self.n_outputs)
        self.filter_sums = fastest("byte_filters").filter_sums

    def apply(self, row: "Ints") -> "Ints":
        self.filter_sums(row, self.network, self.sums)
        return self.sums

    def _largest_sums(self) -> "list[int]":
        """For each layer, a bound on the size of a filter's sum on one patch."""
        found, at, first = [], 0, 0
        for layer in self.layers:
            stop, largest = at + layer.n_taps * layer.count, 0
            for j in range(layer.count):
                mass = sum(abs(self.weights[w] - 128) for w in range(at + j, stop, layer.count))
                largest = max(largest, 128 * mass + abs(self.biases[first + j]))
            found.append(largest)
            at, first = stop, first + layer.count
        return found

    def largest_output(self) -> int:
        return self.layers[-1].n_patches * self._largest_sums()[-1]

    def record(self) -> Record:
        arrays = [self.weights, self.biases, self.shifts]
        return Record(self.kind, sizes_of(self.layers), arrays + [packed("f", [self.unit])])

    def check(self) -> None:
        require(self.unit > 0, "unit")
        for shift, largest in zip(self.shifts, self._largest_sums()):
            require(0 <= shift < 30, "shift")
            require(largest <= MAX_HIDDEN_SUM, "sum")

    def nbytes(self) -> int:
        plan, _, weights, biases, even, odd, work = self.network
        words = len(plan) + len(biases) + len(self.shifts) + len(work) + len(self.sums) + 1
        return len(weights) + len(even) + len(odd) + 4 * words


def _plan_of(layer: "Filters") -> "list[int]":
    """As ops/byte_filters.py describes it, but for the shift. A step that is never taken is 0."""
    _, width, n_channels = layer.shape
    line = width * n_channels
    down = layer.stride * line if layer.n_down > 1 else 0
    across = layer.stride * n_channels if layer.n_across > 1 else 0
    return [layer.rows, layer.run, line, layer.count, layer.n_down, layer.n_across, down, across]


def fits_bytes(layer: "Filters") -> bool:
    return layer.n_taps <= MAX_INPUTS and layer.n_taps * layer.count <= MAX_LAYER_WEIGHTS


def layout(sizes: "list[int]") -> "Layout":
    layers = layers_of(sizes)
    require(all(map(fits_bytes, layers)), "network")
    n_weights = sum([layer.n_taps * layer.count for layer in layers])
    n_filters = sum([layer.count for layer in layers])
    return [("B", n_weights), ("i", n_filters), ("i", len(layers) - 1), ("f", 1)]


def from_record(record: Record) -> ByteConvolutionalModel:
    weights, biases, shifts, (unit,) = record.arrays
    return ByteConvolutionalModel(layers_of(record.sizes), weights, biases, shifts, unit)
