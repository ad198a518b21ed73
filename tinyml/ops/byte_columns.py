"""Columns of kernel values between rows of bytes, all in integers."""

from tinyml.core.buffers import packed, view, zeros
from tinyml.ops.twins import fastest, integer_ops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints

DOTS, SQUARED, INDEXED = 0, 1, 2  # the bits of `row_sums`'s `how`


def as_integers(buffer: "Floats") -> "Ints":
    """A buffer of integers, which a Matrix or a solver has declared as floats."""
    return buffer  # type: ignore[return-value]


class ByteColumns:
    """Dot products among n flat rows; after `use_curve`, a kernel. `norms` has each row . row."""

    def __init__(self, data: "Floats", width: int, n: int) -> None:
        self.levels = as_integers(data)
        self.width = width
        self.norms = zeros("i", n)
        self.one = zeros("i", 1)
        self.ops = integer_ops()
        self.loops = fastest("fixed_loops")
        self.index: Ints | None = None
        self.count = n
        self.knots: Ints | None = None
        self.squared = False
        self.low = self.shift = 0
        self._against(0, SQUARED)

    def _against(self, level: int, how: int) -> None:
        """Fill `norms` with each row's sum against a row that is `level` throughout."""
        norms, query = self.norms, packed("b", [level] * self.width)
        self.ops.row_sums(self.levels, 0, norms, query, self.width, norms, len(norms), how)

    def variance(self) -> float:
        """That of all the bytes. It is taken about the byte nearest their mean: nothing cancels."""
        n_cells = len(self.norms) * self.width
        self._against(1, DOTS)
        mean = sum(self.norms, 0.0) / n_cells
        centre = round(mean)
        self._against(centre, SQUARED)
        variance = sum(self.norms, 0.0) / n_cells - (mean - centre) ** 2
        self._against(0, SQUARED)  # the norms again, whose room was borrowed
        return variance

    def use_curve(self, squared: bool, knots: "Ints", low: int, shift: int) -> None:
        """Pass each dot product, or else each `squared` distance, through this curve."""
        self.squared, self.knots, self.low, self.shift = squared, knots, low, shift

    def select(self, index: "Ints | None", count: int) -> None:
        """From now on a column has the rows `index[:count]`. With None, there are no columns."""
        self.index, self.count = index, count

    def column(self, j: int, out: "Floats") -> "Floats":
        sums, index, width, n = as_integers(out), self.index, self.width, self.count
        assert index is not None
        query = view(self.levels, j * width, (j + 1) * width)
        self.ops.row_sums(self.levels, 0, index, query, width, sums, n, INDEXED)
        if self.squared:
            self.loops.distances(sums, self.norms, index, n, self.norms[j])
        if self.knots:
            self.ops.look_up(sums, n, self.knots, 0, self.low, self.shift)
        return out

    def diagonal(self, i: int) -> int:
        if not self.knots:
            return self.norms[i]
        if self.squared:
            return self.knots[0]
        self.one[0] = self.norms[i]
        self.ops.look_up(self.one, 1, self.knots, 0, self.low, self.shift)
        return self.one[0]
