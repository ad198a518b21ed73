"""The 8-bit network. With no hidden layer it is the 8-bit linear model."""

from tinyml.core import zeros
from tinyml.models import Stage
from tinyml.ops import integer_ops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer


class DenseModel(Stage):
    """A unit's sum is weights . inputs + bias. A hidden layer's curve turns sums into bytes.

    The arrays are the weights, the biases, each curve's low and shift, the curves, and the unit.
    """

    kind = 24
    types = "biihf"

    def __init__(self, sizes: "list[int]", arrays: "list[Buffer]") -> None:
        Stage.__init__(self, sizes, arrays)
        self.ops = integer_ops()
        self.unit = arrays[4][0]
        self.widths = sizes[2:] + sizes[1:2]
        widest = max(self.widths)
        self.sums, self.levels = zeros("i", widest), zeros("b", widest)
        self.scratch = 5 * widest

    def apply(self, row: "Buffer") -> "Buffer":
        weights, biases, ranges, curves, _ = self.arrays
        sums, width = self.sums, self.sizes[0]
        at = unit = layer = 0
        for count in self.widths:
            if layer:
                low, shift = ranges[2 * layer - 2], ranges[2 * layer - 1]
                row = self.levels
                self.ops.activate(sums, width, curves, 257 * layer - 257, low, shift, row)
            self.ops.layer(weights, at, biases, unit, row, width, sums, count)
            at, unit, layer = at + width * count, unit + count, layer + 1
            width = count
        return sums
