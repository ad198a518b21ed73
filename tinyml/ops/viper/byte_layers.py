"""MicroPython's twin of byte_layers.py, compiled to machine code.

Only a function's first two variables get registers, so those are the ones that its inner loop uses.
A loop takes eight inputs at a time through all the units, since a constant subscript is cheap. Byte
2 of a weight is its top one, as every chip with an emitter is little-endian.

A 64-bit port reads a 32-bit value without its sign. The low 32 bits of sums and products are right
all the same, and `value << spare >> spare` restores the sign, where `spare` is the bits above them.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import micropython, ptr8, ptr16, ptr32


@micropython.viper
def _spare_bits() -> int:
    bit = 1
    bit <<= 31
    return 32 if bit > 0 else 0


SPARE_BITS = _spare_bits()


@micropython.viper
def widen(rows: ptr8, at: int, out: ptr32, width: int) -> int:
    for j in range(width):
        out[j] = (rows[at + j] ^ 128) - 128
    return 0


@micropython.viper
def forward(w: ptr8, total: int, x: ptr32, width: int, sums: ptr32, n: int) -> int:
    for unit in range(n):
        sums[unit] = 0
    column = int(w)
    stride = width << 2
    end = int(sums) + (n << 2)
    x1 = x2 = x3 = x4 = x5 = x6 = x7 = 0
    while width:
        eight = width >> 3
        excess = x0 = x[0]
        if eight:
            x1 = x[1]
            x2 = x[2]
            x3 = x[3]
            x4 = x[4]
            x5 = x[5]
            x6 = x[6]
            x7 = x[7]
            excess += x1 + x2 + x3 + x4 + x5 + x6 + x7
        excess <<= 7  # what reading each weight as 128 more adds to a sum
        w = ptr8(column)
        cell = sums
        while int(cell) ^ end:
            total = cell[0] - excess
            total = w[2] * x0 + total
            if eight:
                total = w[6] * x1 + total
                total = w[10] * x2 + total
                total = w[14] * x3 + total
                total = w[18] * x4 + total
                total = w[22] * x5 + total
                total = w[26] * x6 + total
                total = w[30] * x7 + total
            cell[0] = total
            cell = ptr32(int(cell) + 4)
            w = ptr8(int(w) + stride)
        size = 8 if eight else 1
        column += size << 2
        x = ptr32(int(x) + (size << 2))
        width -= size
    return 0


@micropython.viper
def rectify(sums: ptr32, n: int, out: ptr32) -> int:
    spare = int(SPARE_BITS)
    for unit in range(n):
        level = (sums[unit] << spare >> spare) + 64 >> 7
        out[unit] = 0 if level < 0 else level if level < 127 else 127
    return 0


@micropython.viper
def output_errors(sums: ptr32, n: int, target: int, powers: ptr16) -> int:
    spare = int(SPARE_BITS)
    top = 0 if n == 1 else sums[0] << spare >> spare
    for unit in range(n):
        score = sums[unit] << spare >> spare
        if score > top:
            top = score
    total = 0
    if n == 1:
        gap = top + 128 >> 8
        total = powers[gap if gap < 127 else 127]
    for unit in range(n):
        gap = top - (sums[unit] << spare >> spare) + 128 >> 8
        sums[unit] = powers[gap if gap < 127 else 127]
        total += sums[unit]
    for unit in range(n):
        sums[unit] = 0 - (512 * sums[unit] + (total >> 1)) // total
    if n == 1:
        error = (sums[0] << spare >> spare) + 512 * target
        sums[0] = error
        return 512 + error if error < 0 else 512 - error
    sums[0 + target] = sums[0 + target] + 512
    return 512 - sums[0 + target]


@micropython.viper
def backward(w: ptr8, e: ptr32, width: int, n: int, inputs: ptr32, out: ptr32) -> int:
    spare = int(SPARE_BITS)
    column = int(w)
    stride = width << 2
    first = int(e)
    end = first + (n << 2)
    for j in range(width - 1):
        total = 0
        if inputs[j]:
            w = ptr8(column)
            e = ptr32(first)
            while int(e) ^ end:
                total = (w[2] - 128) * e[0] + total
                w = ptr8(int(w) + stride)
                e = ptr32(int(e) + 4)
            total = (total << spare >> spare) + 64 >> 7
            most = 1023 if inputs[j] < 127 else 0
            total = -1023 if total < -1023 else total if total < most else most
        out[j] = total
        column += 4
    return 0


@micropython.viper
def descend(w: ptr32, step: int, x: ptr32, width: int, errors: ptr32, n: int) -> int:
    spare = int(SPARE_BITS)
    for unit in range(n):  # `step` comes as the rate
        errors[unit] = (errors[unit] << spare >> spare) * step + 512 >> 10
    column = int(w)
    stride = width << 2
    end = int(errors) + (n << 2)
    x1 = x2 = x3 = x4 = x5 = x6 = x7 = 0
    while width:
        eight = width >> 3
        size = 8 if eight else 1
        x0 = x[0]
        if eight:
            x1 = x[1]
            x2 = x[2]
            x3 = x[3]
            x4 = x[4]
            x5 = x[5]
            x6 = x[6]
            x7 = x[7]
        w = ptr32(column)
        cell = errors
        while int(cell) ^ end:
            step = cell[0]
            if step:
                w[0] = step * x0 + w[0]
                if eight:
                    w = ptr32(4 + int(w))
                    w[0] = step * x1 + w[0]
                    w = ptr32(4 + int(w))
                    w[0] = step * x2 + w[0]
                    w = ptr32(4 + int(w))
                    w[0] = step * x3 + w[0]
                    w = ptr32(4 + int(w))
                    w[0] = step * x4 + w[0]
                    w = ptr32(4 + int(w))
                    w[0] = step * x5 + w[0]
                    w = ptr32(4 + int(w))
                    w[0] = step * x6 + w[0]
                    w = ptr32(4 + int(w))
                    w[0] = step * x7 + w[0]
                    w = ptr32(int(w) - 28)
                    step = w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7]
                else:
                    step = 0
                if (w[0] | step) >> 24:  # one of them is out of range
                    for j in range(size):
                        if w[j] >> 24:
                            w[j] = 0 if w[j] >> 31 else 0xFFFFFF
            cell = ptr32(int(cell) + 4)
            w = ptr32(int(w) + stride)
        column += size << 2
        x = ptr32(int(x) + (size << 2))
        width -= size
    return 0


@micropython.viper
def count_of(ids: ptr16, n: int, c: int) -> int:
    count = 0
    for slot in range(n):
        if ids[slot] == c:
            count += 1
    return count


@micropython.viper
def place_of(ids: ptr16, n: int, c: int, skip: int) -> int:
    for slot in range(n):
        if ids[slot] == c:
            if skip == 0:
                return slot
            skip -= 1
    return -1
