"""A twin of portable.py for rows of bytes: a query that is bytes too takes the integer loops."""

from math import exp

from tinyml.core import packed, zeros
from tinyml.ops import integer_ops
from tinyml.ops.portable import Rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Row

_row_sums = integer_ops().row_sums


def as_bytes(query: "Data", width: int) -> "Data":
    """The query as a buffer of bytes. None if it is not bytes, or if its sums may overflow."""
    whole = tuple(map(int, query))
    if whole == tuple(query) and min(whole) >= -128 and max(whole) < 128 and width <= 8192:
        return packed("b", whole)
    return None


class ByteRows(Rows):
    def dots(self, query: "Row", out: "Buffer") -> "Buffer":
        return self._sums(query, 0, 0.0, out) or Rows.dots(self, query, out)

    def gaussians(self, query: "Row", gamma: float, out: "Buffer") -> "Buffer":
        return self._sums(query, 1, -gamma, out) or Rows.gaussians(self, query, gamma, out)

    def _sums(self, query: "Data", squared: int, factor: float, out: "Buffer") -> "Data":
        query, index, sums = as_bytes(query, self.width), self.index, zeros("i", 32)
        if query is None:
            return None
        for first in range(0, self.count, 32):
            n = min(32, self.count - first)
            if index is None:
                at = self.start + first * self.width
                _row_sums(self.data, at, sums, query, self.width, sums, n, squared)
            else:
                _row_sums(self.data, first, index, query, self.width, sums, n, squared | 2)
            for r in range(n):
                out[first + r] = exp(factor * sums[r]) if squared else sums[r] + 0.0
        return out
