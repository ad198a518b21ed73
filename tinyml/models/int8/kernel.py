"""The 8-bit kernel model."""

from tinyml.core import zeros
from tinyml.models import Stage
from tinyml.ops import integer_ops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer


class ByteKernelModel(Stage):
    """As the float kernel model, with K read from a curve of x.z, or of |x - z|^2 if `squared`.

    The arrays are vectors, starts, index, coefs, biases, the curve's low and shift, the curve,
    and the unit.
    """

    kind = 25
    types = "biHhiihf"

    def __init__(self, sizes: "list[int]", arrays: "list[Buffer]") -> None:
        Stage.__init__(self, sizes, arrays)
        self.ops = integer_ops()
        self.unit = arrays[7][0]
        self.values = zeros("i", sizes[2])
        self.scratch = 4 * sizes[2]

    def apply(self, row: "Buffer") -> "Buffer":
        arrays, sizes = self.arrays, self.sizes
        values: Buffer = self.ops.kernel_values(
            arrays[0], row, sizes[0], sizes[4], arrays[5], arrays[6], self.values
        )
        return values

    def output(self, state: "Buffer", m: int) -> int:
        arrays = self.arrays
        total: int = self.ops.weighted(arrays[3], arrays[2], state, arrays[1][m], arrays[1][m + 1])
        bias: int = arrays[4][m]
        return total + bias
