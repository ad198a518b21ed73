"""swings.py in machine code, for 16-bit samples. viper.py says how such code is written."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import micropython, ptr16


@micropython.viper
def swing(values: ptr16, start: int, stop: int) -> int:
    sign = 32768  # flipping it puts the samples in order
    end = int(values) + stop + stop
    values = ptr16(int(values) + start + start)
    low = high = values[0] ^ sign
    while int(values) ^ end:
        start = values[0] ^ sign  # from here on it is the sample, since it has a register
        if start < low:
            low = start
        if start > high:
            high = start
        values = ptr16(int(values) + 2)
    return high - low
