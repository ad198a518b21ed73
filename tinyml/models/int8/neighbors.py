"""The 8-bit nearest-neighbour model."""

from tinyml.core import zeros
from tinyml.models import Stage
from tinyml.ops import integer_ops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer


def _root(n: int) -> int:
    """The square root, rounded down."""
    root, bit = 0, 1 << 14
    while bit:
        if (root + bit) * (root + bit) <= n:
            root += bit
        bit >>= 1
    return root


class ByteNeighborsModel(Stage):
    """The k nearest rows' votes, each of up to 128; or their mean targets, rounded down.

    The arrays are the rows, their class numbers or targets, the reject distance and the unit.
    """

    kind = 26

    def __init__(self, sizes: "list[int]", arrays: "list[Buffer]") -> None:
        Stage.__init__(self, sizes, arrays)
        self.ops = integer_ops()
        self.types = "bHif" if not sizes[6] else "bhif"
        self.unit = arrays[3][0]
        self.found, self.far = zeros("i", sizes[3]), zeros("i", sizes[3])
        self.totals = zeros("i", sizes[1])
        self.scratch = 8 * sizes[3] + 4 * sizes[1]

    def apply(self, row: "Buffer") -> "Buffer":
        width, m, n, k, metric, weighted, regresses = self.sizes
        rows, targets, reject, _ = self.arrays
        found, far, totals = self.found, self.far, self.totals
        self.ops.nearest(rows, n, row, width, metric, k, found, far)
        for c in range(m):
            totals[c] = 0
        if 0 <= reject[0] < far[0]:
            return totals
        total = 0
        for r in range(k):
            weight = 128
            if weighted and far[r] != far[0]:
                weight = 128 * far[0] // far[r] if metric else 128 * _root(far[0]) // _root(far[r])
            total += weight
            if regresses:
                for c in range(m):
                    totals[c] += weight * targets[found[r] * m + c]
            else:
                totals[targets[found[r]]] += weight
        for c in range(m * regresses):
            totals[c] //= total
        return totals
