"""The twin of rounding.py. It reads each float's bits, and so does no float arithmetic.

A float is its 24 digits times 2 ** (exponent - 150).
"""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr8, ptr16, ptr32

_PLAIN_ROWS: "tuple[type, ...]" = (list, tuple, array)


@micropython.viper
def _exact_level(cell: ptr32, centres: ptr32, scales: ptr32, j: int) -> int:
    """The level in column j of the float in `cell`, or one beyond 16 bits. Top bits guess it.

    What is left of the gap after so many steps is small, so their low 30 bits give that exactly.
    """
    low_23 = 0x7FFFFF
    step = scales[0 + j]
    power = step >> 23
    step &= low_23
    if power:
        step += low_23 + 1
    else:
        power = 1
    top = power
    gap = rest = 0  # x - centre, in units of 2 ** (top - 155) and of 2 ** (power - 151)
    for term in range(2):
        bits = cell[0] if term else centres[0 + j]
        exponent = bits >> 23 & 255
        digits = bits & low_23
        if exponent:
            digits += low_23 + 1
        else:
            exponent = 1
        if bits >> 31:
            digits = 0 - digits
        shift = exponent - top
        if shift > 0:
            gap >>= shift if shift < 30 else 30
            top = exponent
            shift = 0
        gap = (digits << 5 >> (0 - shift if shift > -30 else 30)) - gap
        shift = exponent - power + 1
        if shift < 0:
            digits >>= 0 - shift if shift > -30 else 30
        else:
            digits <<= shift if shift < 30 else 30
        rest = digits - rest
    half = 1 << 29
    while top > power and (gap + (half >> 1)) >> 29 == 0:
        gap += gap
        top -= 1
    top -= power
    coarse = step << 5 >> top if top < 30 else 0
    if not coarse:
        return gap
    level = gap // coarse
    if (level + 65536) >> 17:
        return level
    rest = ((rest + step - level * 2 * step + half) & (half - 1 + half)) - half
    return rest // (step + step) + level


@micropython.viper
def _round(value: int, shift: int, row: object, grid: object, out: object) -> int:
    """Most levels are plain from 16 bits of the scale. The others go to `_exact_level`."""
    centres, scales, cell, width, bound = grid
    if len(row) != width:
        return 0
    limit = int(bound)
    bits = ptr32(cell)
    middles = ptr32(centres)
    steps = ptr32(scales)
    levels = ptr8(out)
    low_23 = 0x7FFFFF
    one = low_23 + 1
    doubt = limit + 8  # how far the bits that are dropped could move a remainder
    j = 0
    for x in row:
        cell[0] = x  # TypeError, unless it is a number
        value = steps[j]
        step = (value & low_23 | one) >> 8
        top = (value >> 23) + 13  # the largest exponent that fits
        unfit = (top - 32) >> 7
        gap = step >> 1

        value = middles[j]
        shift = top - (value >> 23 & 255)
        if shift < 0:
            unfit = 1
        elif shift < 29:
            shift = (value & low_23 | one) << 5 >> shift
            gap = shift + gap if value >> 31 else gap - shift

        value = bits[0]
        shift = value >> 23 & 255
        if shift == 255:
            return 0
        shift = top - shift
        if shift < 0:
            unfit = 1
        elif shift < 29:
            shift = (value & low_23 | one) << 5 >> shift
            gap = gap - shift if value >> 31 else shift + gap

        value = gap // step
        shift = gap - value * step
        if unfit or shift < doubt or shift + doubt > step:
            value = int(_exact_level(cell, centres, scales, j))
        if value >= limit:
            value = limit - 1
        elif value + limit < 0:
            value = 0 - limit
        if limit >> 8:
            ptr16(levels)[j] = value
        else:
            levels[j] = value
        j += 1
    return 1


@micropython.viper
def round_row(row: object, grid: object, out: object) -> int:
    try:
        return int(_round(0, 0, row, grid, out)) if type(row) in _PLAIN_ROWS else 0
    except (TypeError, ValueError, OverflowError):
        return 0
