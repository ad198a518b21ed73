"""The twin of rounding.py. It reads each float's bits, and so does no float arithmetic.

A float is its 24 digits times 2 ** (exponent - 150).
"""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.ops.hints import Assembled, micropython, ptr8, ptr16, ptr32
    from tinyml.ops.hints import Boxed as object

thumb: "Assembled | None" = None  # twins.py puts thumb/rounding.py here, or False if it cannot run

# A global is found sooner than a builtin.
_type: "Callable[[object], type]" = type
_len = len
_list: type = list
_tuple: type = tuple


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
    centres, scales, cell, _, bound = grid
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
def _round_or_refuse(row: object, grid: object, out: object) -> int:
    try:
        return int(_round(0, 0, row, grid, out))
    except (TypeError, ValueError, OverflowError):
        return 0


@micropython.viper
def round_row(row: object, grid: object, out: object) -> int:
    centres, scales, work, width, limit = grid
    kind = _type(row)
    if not (kind is _list or kind is _tuple or kind is array) or _len(row) != width:
        return 0
    if not thumb or kind is array or int(limit) >> 8:
        return int(_round_or_refuse(row, grid, out))
    cell = ptr32(work)
    cell[0] = int(ptr32(centres))
    cell = ptr32(int(cell) + 4)
    cell[0] = int(ptr32(scales))
    cell = ptr32(int(cell) + 4)
    cell[0] = int(ptr8(out))
    return int(thumb.byte_levels(row, (1.0, 1), work, width) or _round_or_refuse(row, grid, out))
