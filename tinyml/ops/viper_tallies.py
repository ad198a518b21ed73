"""tallies.py in machine code. viper.py says how such code is written.

A 16-bit sample with its top bit flipped is the sample plus 32768, which has no sign.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import micropython, ptr16, ptr32

MAX_RUN = 8192


@micropython.viper
def totals(values: ptr16, start: int, stop: int, out: ptr32) -> int:
    sign = 32768
    before = values[start - 1 if start else 0] ^ sign
    low = high = values[start] ^ sign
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
    out[1] = low - sign
    out[2] = high - sign
    out[3] = steps
    return 0


@micropython.viper
def spread(values: ptr16, start: int, stop: int, centre: int, out: ptr32) -> int:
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
    out[1] = lower
    out[2] = crossings
    return 0
