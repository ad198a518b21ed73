"""The reference for the operations that prediction needs."""

from math import exp

from tinyml.core import view
from tinyml.ops import FAST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Row


class Rows:
    """`count` rows of `width` numbers, from `data[start]` on, and a query against all of them.

    Each operation returns its `count` results: in `out`, unless a twin finds a new list faster.
    """

    def __init__(self, data: "Buffer", width: int, count: int, start: int = 0) -> None:
        self.data = data
        self.width = width
        self.count = count
        self.start = start
        self.index: Buffer | None = None

    def select(self, index: "Buffer | None", count: int) -> None:
        """From now on, work on the rows `index[:count]`; with None, on the first `count`."""
        self.index = index
        self.count = count

    def changed(self, row: int = -1) -> None:
        """Tell a twin that its copy of a row, or of all rows, is out of date."""

    def row(self, i: int) -> "Row":
        """Row i of the data, whatever is selected."""
        at = self.start + i * self.width
        return tuple(view(self.data, at, at + self.width))

    def numbers(self) -> "Data":
        return range(self.count) if self.index is None else view(self.index, 0, self.count)

    def dots(self, query: "Row", out: "Buffer") -> "Buffer":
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

    def gaussians(self, query: "Row", gamma: float, out: "Buffer") -> "Buffer":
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

    def kernel_values(self, kernel: "Data", query: "Row", out: "Buffer") -> "Buffer":
        """K(row, query), for each row."""
        if kernel[0] == 2:  # RBF
            return self.gaussians(query, kernel[1], out)
        values = self.dots(query, out)
        if kernel[0]:
            from tinyml.core.kernels import of_dot

            for n in range(self.count):
                values[n] = of_dot(kernel, values[n])
        return values

    def diagonal(self, kernel: "Data", i: int) -> float:
        """K(row i, row i)."""
        if kernel[0] == 2:
            return 1  # not 1.0: SMO keeps this diagonal in bytes
        from tinyml.core.kernels import of_dot

        return of_dot(kernel, sum([value * value for value in self.row(i)]))


class Sums:
    """Sum m has the terms from `starts[m]` up to `starts[m + 1]`."""

    def __init__(self, starts: "Buffer", index: "Buffer", coefs: "Buffer") -> None:
        self.starts = starts
        self.index = index
        self.coefs = coefs

    def total(self, m: int, values: "Buffer") -> float:
        """The sum of coefs[t] * values[index[t]] over the terms t of sum m."""
        index, coefs = self.index, self.coefs
        total: float = 0  # an integer, which integer terms keep so
        for t in range(self.starts[m], self.starts[m + 1]):
            total += coefs[t] * values[index[t]]
        return total


def rows_of(data: "Buffer", typecode: str, width: int, count: int, start: int = 0) -> Rows:
    """The fastest `Rows` for this typecode."""
    if typecode == "b":
        from tinyml.ops.byte_rows import ByteRows

        return ByteRows(data, width, count, start)
    return Rows(data, width, count, start)


def sums_of(starts: "Buffer", index: "Buffer", coefs: "Buffer") -> Sums:
    return Sums(starts, index, coefs)


if FAST and not TYPE_CHECKING:
    from tinyml.ops.cpython import rows_of, sums_of  # noqa: F401
