"""statistics.py in machine code.

A loop covers a run of at most 8,192 samples from `start` on, so that no sum reaches 2**30. Python's
own numbers then add up the runs. A 16-bit sample with its top bit flipped has no sign.

A float is its 24 digits times 2 ** (exponent - 150). A channel's floats are taken as integers, in
units of a quarter of the largest one's last digit. So they too have exact sums.
"""

from array import array
from math import ldexp, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr16, ptr32

# As objects, so that viper's arithmetic on them is Python's.
_ZERO, _ONE, _TO_FLOAT, _HALF_WORD, _LIMB = 0, 1, 0.0, 65536, 16384
_FOUR_SUMS, _NINE_SUMS = bytes(16), bytes(36)
_SIX_ZEROS = [0.0] * 6


@micropython.viper
def _totals(values: ptr16, start: int, stop: int, out: ptr32) -> int:
    """The sum, the minimum, the maximum, and the sum of the absolute steps."""
    if stop > start + 8192:
        stop = start + 8192
    sign = 32768
    before = values[start - 1 if start else 0] ^ sign
    low = high = values[0 + start] ^ sign
    total = steps = 0
    end = int(values) + stop + stop
    values = ptr16(int(values) + start + start)
    offset = (stop - start) * sign
    while int(values) ^ end:
        start = values[0] ^ sign  # from here on it is the sample, since it has a register
        total = start + total
        if start > before:
            steps = start - before + steps
            if start > high:
                high = start
        else:
            steps = before - start + steps
        if start < low:
            low = start
        before = start
        values = ptr16(int(values) + 2)
    out[0] = total - offset
    ptr32(4 + int(out))[0] = low - sign
    ptr32(8 + int(out))[0] = high - sign
    ptr32(12 + int(out))[0] = steps
    return 0


@micropython.viper
def _spread(values: ptr16, start: int, stop: int, centre: int, out: ptr32) -> int:
    """The sum of (value - centre)^2, as 65536 out[0] + out[1]; and the steps across `centre`."""
    if stop > start + 8192:
        stop = start + 8192
    sign = 32768
    half = 65535
    centre += sign
    was_above = centre - (values[start - 1 if start else 0] ^ sign) >> 16  # -1 if so, and else 0
    upper = lower = crossings = 0
    end = int(values) + stop + stop
    values = ptr16(int(values) + start + start)
    while int(values) ^ end:
        start = centre - (values[0] ^ sign)  # from here on it is the deviation, then its square
        if (start >> 16) ^ was_above:
            was_above = start >> 16
            crossings += 1
        start = start * start  # which may take all 32 bits, so its halves are summed apart
        upper = (start >> 16 & half) + upper
        lower = (start & half) + lower
        values = ptr16(int(values) + 2)
    out[0] = upper
    ptr32(4 + int(out))[0] = lower
    ptr32(8 + int(out))[0] = crossings
    return 0


@micropython.viper
def _of_integers(values: object, n: object, sums: object, row: object, at: int) -> int:
    total = steps = squares = crossings = _ZERO
    low = high = values[0]
    start = 0
    while start < int(n):
        _totals(values, start, n, sums)
        total += sums[0]
        steps += sums[3]
        if sums[1] < low:
            low = sums[1]
        if sums[2] > high:
            high = sums[2]
        start += 8192
    centre = total // n
    rest = total % n
    start = 0
    while start < int(n):
        _spread(values, start, n, centre, sums)
        squares += sums[0] * _HALF_WORD + sums[1]
        crossings += sums[2]
        start += 8192
    zero = _TO_FLOAT
    row[at] = total / n
    row[at + 1] = sqrt(n * squares - rest * rest) / n
    row[at + 2] = low + zero
    row[at + 3] = high + zero
    row[at + 4] = steps / (n - _ONE or _ONE)
    row[at + 5] = crossings + zero
    return 0


@micropython.viper
def _extremes(values: ptr32, n: int, out: ptr32) -> int:
    """The places of the least and the greatest. Returns the largest exponent, or at least 1."""
    size_bits = 0x3FFFFFFF
    size_bits = size_bits + size_bits + 1
    low = size_bits
    high = 0 - size_bits
    for k in range(n):
        bits = values[0 + k]
        rank = 0 - (bits & size_bits) if bits >> 31 else bits
        if rank < low:
            low = rank
            out[0] = k
        if rank > high:
            high = rank
            ptr32(4 + int(out))[0] = k
    top = (high if high > 0 - low else 0 - low) >> 23
    return top if top else 1


@micropython.viper
def _float_sums(values: ptr32, start: int, stop: int, top: int, centre: int, out: ptr32) -> int:
    """The sums of value - centre, of the absolute steps and of the squares; and the crossings.

    Each sum is in limbs of 14 bits, the highest first: two for each, but four for the squares.
    """
    if stop > start + 8192:
        stop = start + 8192
    low_23 = 0x7FFFFF
    limb = 16383
    total_1 = total_0 = steps_1 = steps_0 = crossings = before = 0
    squares_3 = squares_2 = squares_1 = squares_0 = 0
    k = start - 1 if start else 0
    first = k
    while k < stop:
        bits = values[0 + k]
        exponent = bits >> 23 & 255
        gap = (bits & low_23) + (low_23 + 1 if exponent else bits & low_23)
        gap = gap << 2 >> (top - exponent if top - exponent < 30 else 30)
        gap = (0 - gap if bits >> 31 else gap) - centre
        if k > first:
            size = gap - before if gap > before else before - gap
            steps_1 += size >> 14
            steps_0 += size & limb
            crossings += ((0 - gap) ^ (0 - before)) >> 30 & 1
        if k >= start:
            total_1 += gap >> 14
            total_0 += gap & limb
            size = gap if gap > 0 else 0 - gap
            upper = size >> 14
            size &= limb
            squares_0 += size * size
            squares_1 += 2 * upper * size + (squares_0 >> 14)
            squares_2 += upper * upper + (squares_1 >> 14)
            squares_3 += squares_2 >> 14
            squares_0 &= limb
            squares_1 &= limb
            squares_2 &= limb
        before = gap
        k += 1
    out[0] = total_1
    ptr32(4 + int(out))[0] = total_0
    ptr32(8 + int(out))[0] = steps_1
    ptr32(12 + int(out))[0] = steps_0
    ptr32(16 + int(out))[0] = squares_3
    ptr32(20 + int(out))[0] = squares_2
    ptr32(24 + int(out))[0] = squares_1
    ptr32(28 + int(out))[0] = squares_0
    ptr32(32 + int(out))[0] = crossings
    return 0


@micropython.viper
def _of_floats(values: object, n: object, sums: object, row: object, at: int) -> int:
    top = int(_extremes(values, n, sums))
    row[at + 2] = values[sums[0]]
    row[at + 3] = values[sums[1]]
    total = _ZERO
    start = 0
    while start < int(n):
        _float_sums(values, start, n, top, 0, sums)
        total += sums[0] * _LIMB + sums[1]
        start += 8192
    centre = total // n
    rest = total % n + _TO_FLOAT
    limb = _LIMB + _TO_FLOAT
    steps = squares = crossings = _TO_FLOAT
    start = 0
    while start < int(n):
        _float_sums(values, start, n, top, centre, sums)
        steps += sums[2] * limb + sums[3]
        squares += ((sums[4] * limb + sums[5]) * limb + sums[6]) * limb + sums[7]
        crossings += sums[8]
        start += 8192
    unit = top - 152
    row[at] = ldexp(total / n, unit)
    row[at + 1] = ldexp(sqrt(abs(squares - rest * rest / n) / n), unit)
    row[at + 4] = ldexp(steps / (n - _ONE or _ONE), unit)
    row[at + 5] = crossings
    return 0


@micropython.viper
def statistics(series: object) -> object:
    of_channel = _of_integers
    blank = _FOUR_SUMS  # which fit one block of the heap, and that is found soonest
    if not series.integer:
        of_channel = _of_floats
        blank = _NINE_SUMS
    sums: object = array("i", blank)  # type: ignore[assignment]
    row: object = _SIX_ZEROS * len(series.channels)  # type: ignore[assignment]
    at = 0
    for values in series.channels:
        of_channel(values, series.length, sums, row, at)
        at += 6
    return row
