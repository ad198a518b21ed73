"""MicroPython's twin of byte_layers.py, compiled to machine code.

Only a function's first three variables get registers, so those are the ones that its inner loop
uses. Loops take eight weights at a time, since a constant offset costs nothing. Byte 2 of a weight
is its top one, as every chip with an emitter is little-endian.

A 64-bit port reads a 32-bit value without its sign. The low 32 bits of sums and products are right
all the same, and `value << spare >> spare` restores the sign, where `spare` is the bits above them.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import T

    class ptr8:
        """Viper's pointer, made from a buffer or an address. It checks no bounds."""

        def __init__(self, address: object) -> None: ...
        def __int__(self) -> int: ...  # type: ignore[empty-body]
        def __getitem__(self, index: int) -> int: ...  # type: ignore[empty-body]
        def __setitem__(self, index: int, value: int) -> None: ...

    ptr16 = ptr32 = ptr8

    class micropython:
        @staticmethod
        def viper(function: T) -> T:
            """MicroPython's compiler acts on this name itself, so there is nothing to import."""
            return function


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
def forward(w: ptr8, x: ptr32, total: int, width: int, sums: ptr32, n: int) -> int:
    first = int(x)
    eights = first + 4 * (width & -8)
    end = first + 4 * width
    total = 0
    while int(x) != end:
        total += x[0]
        x = ptr32(int(x) + 4)
    start = -128 * total  # which makes up for reading each weight 128 too high
    for unit in range(n):
        total = start
        x = ptr32(first)
        while int(x) != eights:
            total += w[2] * x[0]
            total += w[6] * x[1]
            total += w[10] * x[2]
            total += w[14] * x[3]
            total += w[18] * x[4]
            total += w[22] * x[5]
            total += w[26] * x[6]
            total += w[30] * x[7]
            w = ptr8(int(w) + 32)
            x = ptr32(int(x) + 32)
        while int(x) != end:
            total += w[2] * x[0]
            w = ptr8(int(w) + 4)
            x = ptr32(int(x) + 4)
        sums[unit] = total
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
    sums[target] = sums[target] + 512
    return 512 - sums[target]


@micropython.viper
def backward(w: ptr8, e: ptr32, total: int, width: int, n: int, inputs: ptr32, out: ptr32) -> int:
    spare = int(SPARE_BITS)
    column = int(w)
    stride = 4 * width
    first = int(e)
    end = first + 4 * n
    for j in range(width - 1):
        total = 0
        if inputs[j]:
            w = ptr8(column)
            e = ptr32(first)
            while int(e) != end:
                total += (w[2] - 128) * e[0]
                w = ptr8(int(w) + stride)
                e = ptr32(int(e) + 4)
            total = (total << spare >> spare) + 64 >> 7
            most = 1023 if inputs[j] < 127 else 0
            total = -1023 if total < -1023 else total if total < most else most
        out[j] = total
        column += 4
    return 0


@micropython.viper
def descend(w: ptr32, x: ptr32, step: int, width: int, errors: ptr32, n: int) -> int:
    rate = step
    spare = int(SPARE_BITS)
    own = int(w)
    first = int(x)
    eights = first + 4 * (width & -8)
    end = first + 4 * width
    for unit in range(n):
        step = (errors[unit] << spare >> spare) * rate + 512 >> 10
        if step:
            w = ptr32(own)
            x = ptr32(first)
            bits = 0  # of all the new weights, to tell at once whether any is out of range
            while int(x) != eights:
                w[0] = w[0] + step * x[0]
                w[1] = w[1] + step * x[1]
                w[2] = w[2] + step * x[2]
                w[3] = w[3] + step * x[3]
                w[4] = w[4] + step * x[4]
                w[5] = w[5] + step * x[5]
                w[6] = w[6] + step * x[6]
                w[7] = w[7] + step * x[7]
                bits = w[0] | w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7] | bits
                w = ptr32(int(w) + 32)
                x = ptr32(int(x) + 32)
            while int(x) != end:
                w[0] = w[0] + step * x[0]
                bits |= w[0]
                w = ptr32(int(w) + 4)
                x = ptr32(int(x) + 4)
            if bits >> 24:
                w = ptr32(own)
                for j in range(width):
                    if w[j] >> 24:
                        w[j] = 0 if w[j] >> 31 else 0xFFFFFF
        own += 4 * width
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
