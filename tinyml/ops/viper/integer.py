"""The twin of integer.py. The module stands in for an `IntegerOps`, so no call pays for a `self`.

Machine code takes heap, so the loops that can be used without these are parts of their own:
integer_io.py and integer_search.py.
"""

from tinyml.ops.viper.integer_io import take as take

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Assembled, micropython, ptr8, ptr16, ptr32
    from tinyml.ops.hints import Boxed as object


thumb: "Assembled | None" = None  # twins.py puts thumb/integer.py here, or False if it cannot run


@micropython.viper
def _add_sums(
    row: ptr8,
    value: int,
    at: int,
    index: ptr16,
    query: ptr8,
    width: int,
    out: ptr32,
    n: int,
    how: int,
) -> int:
    """Add `row_sums` to `out`. Each pass over the rows takes 8 columns, or else 4, 2 or 1."""
    squared = how & 1
    indexed = how & 2
    first = int(row)
    if indexed:
        index = ptr16(int(index) + at + at)
    else:
        first += at
    bias = 0 if squared else 128
    q1 = q2 = q3 = q4 = q5 = q6 = q7 = 0
    left = width
    while left:
        two = left >> 1
        four = left >> 2
        eight = left >> 3
        size = 1
        q0 = (query[0] ^ 128) - bias
        mass = q0
        if two:
            size = 2
            q1 = (query[1] ^ 128) - bias
            mass += q1
        if four:
            size = 4
            q2 = (query[2] ^ 128) - bias
            q3 = (query[3] ^ 128) - bias
            mass += q2 + q3
        if eight:
            size = 8
            q4 = (query[4] ^ 128) - bias
            q5 = (query[5] ^ 128) - bias
            q6 = (query[6] ^ 128) - bias
            q7 = (query[7] ^ 128) - bias
            mass += q4 + q5 + q6 + q7
        mass *= bias  # what reading each of a row's bytes as 128 more adds to its product
        row = ptr8(first)
        listed = index
        cell = out
        end = int(out) + (n << 2)
        while int(cell) ^ end:
            if indexed:
                row = ptr8(listed[0] * width + first)
                listed = ptr16(int(listed) + 2)
            if squared:
                value = (row[0] ^ 128) - q0
                total = value * value + cell[0]
                if two:
                    value = (row[1] ^ 128) - q1
                    total = value * value + total
                if four:
                    value = (row[2] ^ 128) - q2
                    total = value * value + total
                    value = (row[3] ^ 128) - q3
                    total = value * value + total
                if eight:
                    value = (row[4] ^ 128) - q4
                    total = value * value + total
                    value = (row[5] ^ 128) - q5
                    total = value * value + total
                    value = (row[6] ^ 128) - q6
                    total = value * value + total
                    value = (row[7] ^ 128) - q7
                    total = value * value + total
                value = total
            else:
                value = cell[0] - mass
                value = (row[0] ^ 128) * q0 + value
                if two:
                    value = (row[1] ^ 128) * q1 + value
                if four:
                    value = (row[2] ^ 128) * q2 + value
                    value = (row[3] ^ 128) * q3 + value
                if eight:
                    value = (row[4] ^ 128) * q4 + value
                    value = (row[5] ^ 128) * q5 + value
                    value = (row[6] ^ 128) * q6 + value
                    value = (row[7] ^ 128) * q7 + value
            cell[0] = value
            cell = ptr32(int(cell) + 4)
            row = ptr8(int(row) + width)
        first += size
        query = ptr8(int(query) + size)
        left -= size
    return 0


@micropython.viper
def _fill(cell: ptr32, value: int, step: int, n: int) -> int:
    end = int(cell) + (n << 2)
    while int(cell) ^ end:
        cell[0] = value
        value += step
        cell = ptr32(int(cell) + 4)
    return 0


@micropython.viper
def row_sums(
    rows: object, at: int, index: object, query: object, width: int, out: object, n: int, how: int
) -> int:
    if not thumb:
        _fill(out, 0, 0, n)
        _add_sums(rows, 0, at, index, query, width, out, n, how)
        return 0
    if not n:
        return 0
    cells = ptr32(out)
    if how & 2:
        listed = ptr16(int(ptr16(index)) + at + at)
        for r in range(n):
            cells[r] = listed[r] * width
    else:
        _fill(out, at, width, n)
    cells[n - 1] = -1 - cells[n - 1]
    thumb.sums(rows, query, out, (width - 1) << 1 | how & 1)
    return 0


@micropython.viper
def layer(
    weights: object,
    at: int,
    biases: ptr32,
    unit: int,
    row: object,
    width: int,
    out: object,
    n: int,
) -> int:
    row_sums(weights, at, out, row, width, out, n, 0)
    sums = ptr32(out)
    for r in range(n):
        sums[r] = biases[unit + r] + sums[r]
    return 0


@micropython.viper
def look_up(values: ptr32, n: int, table: ptr16, at: int, low: int, shift: int) -> int:
    sign = 1
    sign <<= 30  # too big for a constant on a 32-bit port
    digits = sign - 1
    curve = int(table) + at + at
    end = int(values) + (n << 2)
    while int(values) ^ end:
        n = values[0]  # from here on `n`, which has a register, is the position
        n = (n & digits) - (n & sign) - low
        n = n >> shift if n > 0 else 0
        if n >> 12:
            n = 4095
        table = ptr16((n >> 4 << 1) + curve)
        left = table[0] ^ 32768
        n = (((table[1] ^ 32768) - left) * (n & 15) >> 4) + left - 32768
        values[0] = n
        values = ptr32(int(values) + 4)
    return 0


@micropython.viper
def activate(
    sums: object, n: int, table: object, at: int, low: object, shift: object, out: ptr8
) -> int:
    look_up(sums, n, table, at, low, shift)
    values = ptr32(sums)
    for j in range(n):
        out[j] = values[j]
    return 0


@micropython.viper
def network_sums(model: object, row: object) -> object:
    sums = model.sums
    widths = model.widths
    width = int(widths[0])
    at = unit = 0
    for depth in range(int(len(widths)) - 1):  # noqa: RUF046  # `len` gives an object
        if depth:
            h = depth - 1
            row = model.levels
            activate(sums, width, model.knots, 257 * h, model.lows[h], model.shifts[h], row)
        count = int(widths[depth + 1])
        layer(model.weights, at, model.biases, unit, row, width, sums, count)
        at += width * count
        unit += count
        width = count
    return sums


@micropython.viper
def kernel_values(model: object, row: object) -> object:
    out = model.values
    n = model.n_vectors
    row_sums(model.vectors, 0, out, row, model.n_inputs, out, n, model.squared)
    look_up(out, n, model.knots, 0, model.low, model.shift)
    return out


@micropython.viper
def weighted(coefs: ptr16, index: ptr16, values: ptr32, start: int, stop: int) -> int:
    end = int(coefs) + stop + stop
    coefs = ptr16(int(coefs) + start + start)
    index = ptr16(int(index) + start + start)
    total = 0
    while int(coefs) ^ end:
        value = ((values[index[0]] & 65535) ^ 32768) - 32768  # a table's, so 16-bit
        total = ((coefs[0] ^ 32768) - 32768) * value + total
        coefs = ptr16(int(coefs) + 2)
        index = ptr16(int(index) + 2)
    return total
