"""MicroPython's twin of integer.py, compiled to machine code. Get it from `twins.integer_ops`.

The module stands in for an `IntegerOps`, so that no call pays for a `self`.

Viper's pointers read without a sign. A byte b is (b ^ 128) - 128, and a 32-bit value, which is
always within 2**30, takes its sign from bit 30. Viper refuses the annotation None, so a function
with nothing to return returns 0.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints as ptr8
    from tinyml.core.hints import Ints as ptr16
    from tinyml.core.hints import Ints as ptr32
    from tinyml.core.hints import T

    class micropython:
        @staticmethod
        def viper(function: T) -> T:
            """MicroPython's compiler acts on this name itself, so there is nothing to import."""
            return function


@micropython.viper
def row_sums(
    rows: ptr8, at: int, index: ptr16, query: ptr8, width: int, out: ptr32, n: int, how: int
) -> int:
    for r in range(n):
        k = index[at + r] * width if how & 2 else at + r * width
        total = 0
        j = 0
        if how & 1:
            while j < width:
                gap = (rows[k + j] ^ 128) - (query[j] ^ 128)
                total += gap * gap
                j += 1
        else:
            while j < width:
                total += ((rows[k + j] ^ 128) - 128) * ((query[j] ^ 128) - 128)
                j += 1
        out[r] = total
    return 0


@micropython.viper
def look_up(values: ptr32, n: int, table: ptr16, at: int, low: int, shift: int) -> int:
    sign = 1
    sign <<= 30  # too big for a constant on a 32-bit port
    for r in range(n):
        position = (values[r] & (sign - 1)) - (values[r] & sign) - low
        position = position >> shift if position > 0 else 0
        if position > 4095:
            position = 4095
        knot = at + (position >> 4)
        left = (table[knot] ^ 32768) - 32768
        right = (table[knot + 1] ^ 32768) - 32768
        values[r] = left + ((right - left) * (position & 15) >> 4)
    return 0


@micropython.viper
def take(row: object, out: ptr8, width: int) -> int:
    for j in range(width):
        value = int(row[j])  # type: ignore[index]  # TypeError, unless it is an integer
        if value < -128 or value > 127:
            return 0
        out[j] = value
    return 1


@micropython.viper
def layer(
    weights: ptr8, at: int, biases: ptr32, unit: int, row: ptr8, width: int, out: ptr32, n: int
) -> int:
    for r in range(n):
        total = biases[unit + r]
        j = 0
        while j < width:
            total += ((weights[at + j] ^ 128) - 128) * ((row[j] ^ 128) - 128)
            j += 1
        out[r] = total
        at += width
    return 0


@micropython.viper
def _narrow(sums: ptr32, n: int, out: ptr8) -> int:
    for j in range(n):
        out[j] = sums[j]
    return 0


def activate(
    sums: "ptr32", n: int, table: "ptr16", at: int, low: int, shift: int, out: "ptr8"
) -> None:
    look_up(sums, n, table, at, low, shift)
    _narrow(sums, n, out)


def kernel_values(
    rows: "ptr8",
    query: "ptr8",
    width: int,
    squared: int,
    low: int,
    shift: int,
    table: "ptr16",
    out: "ptr32",
) -> "ptr32":
    row_sums(rows, 0, out, query, width, out, len(out), squared)
    look_up(out, len(out), table, 0, low, shift)
    return out


@micropython.viper
def weighted(coefs: ptr16, index: ptr16, values: ptr32, start: int, stop: int) -> int:
    total = 0
    while start < stop:
        value = ((values[index[start]] & 65535) ^ 32768) - 32768  # a table's, so 16-bit
        total += ((coefs[start] ^ 32768) - 32768) * value
        start += 1
    return total


@micropython.viper
def nearest(
    rows: ptr8, n: int, query: ptr8, width: int, metric: int, k: int, found: ptr32, far: ptr32
) -> int:
    for r in range(k):
        far[r] = 0x3FFFFFFF
    for r in range(n):
        total = 0
        bound = far[k - 1]
        at = r * width
        j = 0
        if metric == 0:
            while j < width and total < bound:
                gap = (rows[at + j] ^ 128) - (query[j] ^ 128)
                total += gap * gap
                j += 1
        while j < width and total < bound:
            gap = (rows[at + j] ^ 128) - (query[j] ^ 128)
            if gap < 0:
                gap = 0 - gap
            if metric == 1:
                total += gap
            elif metric == 2:
                total = gap if gap > total else total
            elif gap:
                total += 1
            j += 1
        if total < bound:
            at = k - 1
            while at > 0 and total < far[at - 1]:
                found[at] = found[at - 1]
                far[at] = far[at - 1]
                at -= 1
            found[at] = r
            far[at] = total
    return 0
