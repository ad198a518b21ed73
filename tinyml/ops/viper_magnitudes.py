"""magnitudes.py in machine code. viper.py says how such code is written."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr16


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
