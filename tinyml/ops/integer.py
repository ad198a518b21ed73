"""The reference for the loops of 8-bit models. They use small integers, and allocate nothing.

Rows and queries are signed bytes, tables and coefficients 16-bit, and results 32-bit. Callers keep
every sum below 2**30 and every position in range: the machine code checks nothing.
"""

from tinyml.core.buffers import SMALL_INT_MAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Protocol

    from tinyml.core.hints import Ints, Values

    # A loop that needs most of a model's fields takes the model, since on a board each argument
    # makes a call dearer. The classes in models/int8/ say what the fields are.

    class NetworkFields(Protocol):
        widths: list[int]
        weights: Ints
        biases: Ints
        lows: list[int]
        shifts: list[int]
        knots: Ints
        sums: Ints
        levels: Ints

    class KernelFields(Protocol):
        n_inputs: int
        n_vectors: int
        squared: int
        vectors: Ints
        low: int
        shift: int
        knots: Ints
        values: Ints


class IntegerOps:
    """Each model has its own, since a twin may keep a copy of that model's numbers."""

    part = "integer"  # the file of viper/ that stands in for it on a board

    def row_sums(
        self,
        rows: "Ints",
        at: int,
        index: "Sequence[int]",
        query: "Ints",
        width: int,
        out: "Ints",
        n: int,
        how: int,
    ) -> None:
        """For n rows from rows[at] on, row . query; with bit 0 of `how`, |row - query|^2.

        With bit 1, `at` is a position in `index`, which lists the rows.
        """
        for r in range(n):
            k = index[at + r] * width if how & 2 else at + r * width
            total = 0
            if how & 1:
                for j in range(width):
                    gap = rows[k + j] - query[j]
                    total += gap * gap
            else:
                for j in range(width):
                    total += rows[k + j] * query[j]
            out[r] = total

    def look_up(self, values: "Ints", n: int, table: "Ints", at: int, low: int, shift: int) -> None:
        """Pass n values through the curve whose 257 knots start at table[at], 16 places apart."""
        for r in range(n):
            position = min(max(values[r] - low, 0) >> shift, 4095)
            knot = at + (position >> 4)
            values[r] = table[knot] + ((table[knot + 1] - table[knot]) * (position & 15) >> 4)

    def take(self, row: "Sequence[int]", out: "Ints", width: int) -> int:
        """Copy a user's row, and return 1 if it is all signed bytes. Both have `width` items."""
        try:
            for j in range(width):
                if type(row[j]) is not int or not -128 <= row[j] <= 127:
                    return 0
                out[j] = row[j]
        except TypeError:  # it has no order, as a set has none
            return 0
        return 1

    def layer(
        self,
        weights: "Ints",
        at: int,
        biases: "Ints",
        unit: int,
        row: "Ints",
        width: int,
        out: "Ints",
        n: int,
    ) -> None:
        """The sums of n units, whose weights start at `at` and whose biases start at `unit`."""
        self.row_sums(weights, at, out, row, width, out, n, 0)
        for j in range(n):
            out[j] += biases[unit + j]

    def activate(
        self, sums: "Ints", n: int, table: "Ints", at: int, low: int, shift: int, out: "Ints"
    ) -> None:
        """`look_up`, into bytes."""
        self.look_up(sums, n, table, at, low, shift)
        for j in range(n):
            out[j] = sums[j]

    def network_sums(self, model: "NetworkFields", row: "Ints") -> "Ints":
        """The sums of the last layer. A curve has 257 knots."""
        widths, sums = model.widths, model.sums
        at = unit = 0
        for depth in range(len(widths) - 1):
            width, count = widths[depth], widths[depth + 1]
            if depth:
                h, row = depth - 1, model.levels
                low, shift = model.lows[h], model.shifts[h]
                self.activate(sums, width, model.knots, 257 * h, low, shift, row)
            self.layer(model.weights, at, model.biases, unit, row, width, sums, count)
            at += width * count
            unit += count
        return sums

    def kernel_values(self, model: "KernelFields", row: "Ints") -> "Values":
        """Each vector's sum, through the curve. The result is in a form that suits `weighted`."""
        out, n = model.values, model.n_vectors
        self.row_sums(model.vectors, 0, out, row, model.n_inputs, out, n, model.squared)
        self.look_up(out, n, model.knots, 0, model.low, model.shift)
        return out

    def weighted(
        self, coefs: "Ints", index: "Ints", values: "Sequence[Any]", start: int, stop: int
    ) -> int:
        """The sum of coefs[t] * values[index[t]] for t from `start` up to `stop`."""
        total = 0
        for t in range(start, stop):
            total += coefs[t] * values[index[t]]
        return total

    def largest(self, values: "Values", n: int, floor: float) -> int:
        """Where the first of the largest of n values is, or -1 if none is above `floor`."""
        best = -1
        for r in range(n):
            if values[r] > floor:
                best, floor = r, values[r]
        return best

    def nearest(
        self,
        rows: "Ints",
        n: int,
        query: "Ints",
        width: int,
        metric: int,
        k: int,
        found: "Ints",
        far: "Ints",
    ) -> None:
        """The k <= n nearest rows, in order, and how far they are.

        That is the gaps' sum of squares (metric 0), sum (1), largest (2) or number (3).
        """
        for r in range(k):
            far[r] = SMALL_INT_MAX
        for r in range(n):
            total, bound = 0, far[k - 1]
            for j in range(width):
                gap = abs(rows[r * width + j] - query[j])
                if metric == 2:
                    total = max(total, gap)
                else:
                    total += gap * gap if metric == 0 else gap if metric == 1 else min(gap, 1)
                if total >= bound:
                    break
            if total < bound:
                at = k - 1
                while at and total < far[at - 1]:
                    found[at], far[at] = found[at - 1], far[at - 1]
                    at -= 1
                found[at], far[at] = r, total
