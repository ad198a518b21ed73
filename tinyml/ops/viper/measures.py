"""measures.py in machine code.

A 16-bit sample with its top bit flipped is the sample plus 32768, which has no sign. The
constants of the reference are written out as numbers.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr16

_int = int  # in viper `int` is a cast


@micropython.viper
def swing(values: ptr16, start: int, stop: int) -> int:
    sign = 32768  # flipping it puts the samples in order
    end = int(values) + stop + stop
    values = ptr16(int(values) + start + start)
    low = high = values[0] ^ sign
    while int(values) ^ end:
        start = values[0] ^ sign  # from here on it is the sample, since it has a register
        if (start - low | high - start) >> 31:  # one test for most samples, which lie between
            if start < low:
                low = start
            else:
                high = start
        values = ptr16(2 + int(values))
    return high - low


@micropython.viper
def greatest(values: ptr16, start: int, stop: int) -> int:
    sign = 32768
    end = int(values) + stop + stop
    values = ptr16(int(values) + start + start)
    high = 0
    while int(values) ^ end:
        start = values[0] ^ sign  # from here on it is the sample, since it has a register
        if start > high:
            high = start
        values = ptr16(int(values) + 2)
    return high - sign


@micropython.viper
def inner_swing(values: ptr16, start: int, stop: int) -> int:
    if stop - start < 4:
        return 0
    sign = 32768
    end = int(values) + stop + stop
    values = ptr16(int(values) + start + start)
    low = lowest = sign + sign
    high = highest = 0
    while int(values) ^ end:
        start = values[0] ^ sign  # from here on it is the sample, since it has a register
        if (start - low | high - start) >> 31:  # one test for most samples, which lie between
            if start < low:
                low = start
                if start < lowest:
                    low = lowest
                    lowest = start
            if start > high:
                high = start
                if start > highest:
                    high = highest
                    highest = start
        values = ptr16(2 + int(values))
    return high - low


@micropython.viper
def next_spike(values: object, first: int, length: int, stretch: int, ratio: int) -> int:
    while first < length:
        start = first - (stretch >> 1)
        stop = first + stretch + (stretch >> 1)
        if start < 0:
            start = 0
        if stop > length:
            stop = length
        if int(swing(values, start, stop)) > ratio * int(inner_swing(values, start, stop)):
            break
        first += stretch
    return first


@micropython.viper
def hears(trigger: object, series: object, floors: object, pace: int) -> bool:
    measure = inner_swing
    if not trigger.mends:
        measure = swing
    stop = int(series.length)
    start = stop - int(trigger.span)
    if start < 0:
        start = 0
    margin = int(trigger.margin)
    moves = False
    c = 0
    for channel in series.channels:
        own = measure(channel, start, stop)
        scaled = int(own) << 8
        floor = int(floors[c])
        parts = pace
        if 4 * scaled > margin * floor:
            if own > trigger.levels[c]:
                moves = True
                if pace == 16:
                    parts = 0
        if parts:
            if 4 * scaled < floor:
                parts = 4
            floors[c] = _int(floor + (scaled - floor) // parts)
        c += 1
    return moves


@micropython.viper
def magnitudes(channels: object, length: int, out: ptr16) -> bool:
    sign = 32768
    most = (sign - 1) * sign
    for k in range(length):
        rest = 0
        for channel in channels:
            value = (ptr16(channel)[k] ^ sign) - sign
            rest += value * value  # under 2**31, since it was under 2**30
            if rest > most:
                return False
        root = 0  # found a bit at a time, which leaves rest = square - root^2
        bit = sign << 13
        while bit:
            value = root + bit
            root >>= 1
            if rest >= value:
                rest -= value
                root += bit
            bit >>= 2
        out[k] = root + 1 if rest > root else root
    return True
