"""The 8-bit network. With no hidden layer it is the 8-bit linear model."""

from tinyml.core.buffers import packed, rounded, view, zeros
from tinyml.ops.twins import integer_ops
from tinyml.models.int8.limits import MAX_INPUTS, N_KNOTS, SummingModel, check_curve
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Layout

MAX_HIDDEN_SUM = 1 << 29


class ByteNetworkModel(SummingModel):
    """A unit's sum is weights . inputs + bias. A hidden layer's curve turns sums into bytes.

    `widths` runs from the inputs to the outputs. Hidden layer h has the curve whose knots start
    at knots[257 h], with lows[h] and shifts[h].
    """

    kind = 24

    def __init__(
        self,
        widths: "list[int]",
        weights: "Ints",
        biases: "Ints",
        lows: "list[int]",
        shifts: "list[int]",
        knots: "Ints",
        unit: float,
    ) -> None:
        self.n_inputs = widths[0]
        self.n_outputs = widths[-1]
        self.widths = widths
        self.weights = weights
        self.biases = biases
        self.lows = lows
        self.shifts = shifts
        self.knots = knots
        self.unit = rounded(unit)
        self.ops = integer_ops()
        self.sums = zeros("i", max(widths[1:]))
        self.levels = zeros("b", len(self.sums))

    def apply(self, row: "Ints") -> "Ints":
        return self.ops.network_sums(self, row)

    def _largest_sums(self) -> "list[int]":
        """For each layer, a bound on the size of its units' sums."""
        found, at, unit = [], 0, 0
        for width, count in zip(self.widths, self.widths[1:]):
            largest = 0
            for _ in range(count):
                mass = sum(map(abs, view(self.weights, at, at + width)))
                largest = max(largest, 128 * mass + abs(self.biases[unit]))
                at += width
                unit += 1
            found.append(largest)
        return found

    def largest_output(self) -> int:
        return self._largest_sums()[-1]

    def record(self) -> Record:
        sizes = [self.n_inputs, self.n_outputs] + self.widths[1:-1]
        curves = packed("i", [part for curve in zip(self.lows, self.shifts) for part in curve])
        unit = packed("f", [self.unit])
        return Record(self.kind, sizes, [self.weights, self.biases, curves, self.knots, unit])

    def check(self) -> None:
        require(self.unit > 0, "unit")
        for low, shift in zip(self.lows, self.shifts):
            check_curve(low, shift)
        if self.lows:
            require(-128 <= min(self.knots) <= max(self.knots) < 128, "curve")
            require(max(self._largest_sums()[:-1]) <= MAX_HIDDEN_SUM, "sum")

    def nbytes(self) -> int:
        curves = 8 * len(self.lows) + 2 * len(self.knots)
        return len(self.weights) + 4 * len(self.biases) + curves + 4 + 5 * len(self.sums)


def _widths(sizes: "list[int]") -> "list[int]":
    n_inputs, n_outputs, *hidden = sizes
    return [n_inputs] + hidden + [n_outputs]


def layout(sizes: "list[int]") -> "Layout":
    widths = _widths(sizes)
    n_hidden = len(widths) - 2
    require(n_hidden <= 64 and min(widths) > 0 and max(widths[:-1]) <= MAX_INPUTS, "network")
    n_weights = sum([n_in * n_out for n_in, n_out in zip(widths, widths[1:])])
    curves = [("i", 2 * n_hidden), ("h", N_KNOTS * n_hidden)]
    return [("b", n_weights), ("i", sum(widths[1:]))] + curves + [("f", 1)]


def from_record(record: Record) -> ByteNetworkModel:
    weights, biases, curves, knots, (unit,) = record.arrays
    lows, shifts = list(curves)[0::2], list(curves)[1::2]
    return ByteNetworkModel(_widths(record.sizes), weights, biases, lows, shifts, knots, unit)
