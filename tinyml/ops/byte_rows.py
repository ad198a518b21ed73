"""A twin of rows.py for rows of bytes: a query that is bytes too takes the integer loops."""

from math import exp

from tinyml.core.buffers import packed, zeros
from tinyml.ops.rows import Rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml.core.hints import Floats, Ints, Row
    from tinyml.ops.integer import IntegerOps

MAX_WIDTH = 8192  # of a row whose sums cannot overflow
BLOCK = 32  # rows to a call
SQUARED, INDEXED = 1, 2  # the bits of `row_sums`'s `how`


def as_bytes(query: "Row") -> "Ints | None":
    """The query as a buffer of bytes. None if it is not bytes, or if its sums may overflow."""
    whole = tuple(map(int, query))
    if whole == tuple(query) and min(whole) >= -128 and max(whole) < 128:
        return packed("b", whole) if len(whole) <= MAX_WIDTH else None
    return None


class ByteRows(Rows):
    def __init__(self, data: "Any", width: int, count: int, start: int, ops: "IntegerOps") -> None:
        Rows.__init__(self, data, width, count, start)
        self.levels: Ints = data  # the same buffer, as the integers that it holds
        self.ops = ops

    def dots(self, query: "Row", out: "Floats") -> "Floats":
        levels = as_bytes(query)
        if levels is None:
            return Rows.dots(self, query, out)
        return self._sums(levels, 0, 0.0, out)

    def gaussians(self, query: "Row", gamma: float, out: "Floats") -> "Floats":
        levels = as_bytes(query)
        if levels is None:
            return Rows.gaussians(self, query, gamma, out)
        return self._sums(levels, SQUARED, -gamma, out)

    def _sums(self, query: "Ints", how: int, factor: float, out: "Floats") -> "Floats":
        row_sums, sums = self.ops.row_sums, zeros("i", BLOCK)
        for first in range(0, self.count, BLOCK):
            n = min(BLOCK, self.count - first)
            if self.index is None:
                at = self.start + first * self.width
                row_sums(self.levels, at, sums, query, self.width, sums, n, how)
            else:
                row_sums(self.levels, first, self.index, query, self.width, sums, n, how | INDEXED)
            for r in range(n):
                out[first + r] = exp(factor * sums[r]) if how else sums[r] + 0.0
        return out
