"""The reference for a query against many rows, which is most of a prediction."""

from math import exp

from tinyml.core.buffers import as_bytes, view, zeros
from tinyml.core.kernels import LINEAR, RBF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinyml.core.hints import Floats, Ints, Row, Values
    from tinyml.core.kernels import Kernel
    from tinyml.ops.integer import IntegerOps

BLOCK = 32  # rows of bytes to a call of `row_sums`
SQUARED, INDEXED = 1, 2  # the bits of its `how`


class Rows:
    """`count` rows of `width` numbers, from `data[start]` on, and a query against all of them.

    Each operation returns its `count` results: in `out`, unless a twin finds a new list faster.
    """

    def __init__(self, data: "Floats", width: int, count: int, start: int = 0) -> None:
        self.data = data
        self.width = width
        self.count = count
        self.start = start
        self.index: Sequence[int] | None = None

    def select(self, index: "Sequence[int] | None", count: int) -> None:
        """From now on, work on the rows `index[:count]`; with None, on the first `count`."""
        self.index = index
        self.count = count

    def changed(self, i: int) -> None:
        """Tell a twin that its copy of row i is out of date."""

    def row(self, i: int) -> "Row":
        """Row i of the data, whatever is selected."""
        at = self.start + i * self.width
        return tuple(view(self.data, at, at + self.width))

    def numbers(self) -> "Sequence[int]":
        """Those of the selected rows."""
        return range(self.count) if self.index is None else view(self.index, 0, self.count)

    def dots(self, query: "Row", out: "Floats") -> "Floats":
        """row . query, for each row."""
        data = self.data
        for n, i in enumerate(self.numbers()):
            k = self.start + i * self.width
            total = 0.0
            for value in query:
                total += data[k] * value
                k += 1
            out[n] = total
        return out

    def gaussians(self, query: "Row", gamma: float, out: "Floats") -> "Floats":
        """exp(-gamma |row - query|^2), for each row."""
        data = self.data
        for n, i in enumerate(self.numbers()):
            k = self.start + i * self.width
            total = 0.0
            for value in query:
                value -= data[k]  # subtract first: expanding the square cancels
                total += value * value
                k += 1
            out[n] = exp(-gamma * total)
        return out

    def kernel_values(self, kernel: "Kernel", query: "Row", out: "Floats") -> "Floats":
        """K(row, query), for each row."""
        if kernel.kind == RBF:
            return self.gaussians(query, kernel.gamma, out)
        values = self.dots(query, out)
        if kernel.kind != LINEAR:
            for n in range(self.count):
                values[n] = kernel.of_dot(values[n])
        return values

    def diagonal(self, kernel: "Kernel", i: int) -> float:
        """K(row i, row i)."""
        if kernel.kind == RBF:
            return 1  # not 1.0: SMO keeps this diagonal in bytes
        return kernel.of_dot(sum([value * value for value in self.row(i)]))


class ByteRows(Rows):
    """Rows of bytes. A query that is bytes too takes the integer loops."""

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


class Sums:
    """Sum m has the terms from `starts[m]` up to `starts[m + 1]`."""

    def __init__(self, starts: "Sequence[int]", index: "Sequence[int]", coefs: "Values") -> None:
        self.starts = starts
        self.index = index
        self.coefs = coefs

    def total(self, m: int, values: "Values") -> float:
        """The sum of coefs[t] * values[index[t]] over the terms t of sum m."""
        index, coefs = self.index, self.coefs
        total = 0.0
        for t in range(self.starts[m], self.starts[m + 1]):
            total += coefs[t] * values[index[t]]
        return total
