"""The reference for the loops of 8-bit models. They use small integers, and allocate nothing.

Rows and queries are signed bytes, tables and coefficients 16-bit, and results 32-bit. Callers keep
every sum below 2**30 and every position in range: the viper twin checks nothing.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Ints


def row_sums(
    rows: "Ints", at: int, index: "Data", query: "Ints", width: int, out: "Ints", n: int, how: int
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


def look_up(values: "Ints", n: int, table: "Ints", at: int, low: int, shift: int) -> None:
    """Pass n values through the curve whose 257 knots start at table[at], 16 positions apart."""
    for r in range(n):
        position = min(max(values[r] - low, 0) >> shift, 4095)
        knot = at + (position >> 4)
        values[r] = table[knot] + ((table[knot + 1] - table[knot]) * (position & 15) >> 4)


def take(row: "Data", out: "Ints", width: int) -> int:
    """Copy a user's row, and return 1 if it is all signed bytes."""
    for j in range(width):
        if type(row[j]) is not int or not -128 <= row[j] <= 127:
            return 0
        out[j] = row[j]
    return 1


def layer(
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
    row_sums(weights, at, None, row, width, out, n, 0)
    for j in range(n):
        out[j] += biases[unit + j]


def activate(
    sums: "Ints", n: int, table: "Ints", at: int, low: int, shift: int, out: "Ints"
) -> None:
    """`look_up`, into bytes."""
    look_up(sums, n, table, at, low, shift)
    for j in range(n):
        out[j] = sums[j]


def kernel_values(
    rows: "Ints", query: "Ints", width: int, squared: int, place: "Ints", table: "Ints", out: "Ints"
) -> "Ints":
    """Each row's sum, through the curve whose low and shift are `place`."""
    row_sums(rows, 0, None, query, width, out, len(out), squared)
    look_up(out, len(out), table, 0, place[0], place[1])
    return out


def weighted(coefs: "Ints", index: "Ints", values: "Ints", start: int, stop: int) -> int:
    """The sum of coefs[t] * values[index[t]] for t from `start` up to `stop`."""
    total = 0
    for t in range(start, stop):
        total += coefs[t] * values[index[t]]
    return total


def nearest(
    rows: "Ints", n: int, query: "Ints", width: int, metric: int, k: int, found: "Ints", far: "Ints"
) -> None:
    """The k <= n nearest rows, in order, and how far they are.

    That is the sum of squares (metric 0), the sum (1), the largest (2) or the number (3) of gaps.
    """
    for r in range(k):
        far[r] = 0x3FFFFFFF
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
