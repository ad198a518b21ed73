"""MicroPython's twin of the loops in signal/resampling.py, for 16-bit samples."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import micropython, ptr16, ptr32


@micropython.viper
def box_areas(
    samples: ptr16, n: int, exponent: int, out: ptr32, start: int, m: int, divisor: int
) -> int:
    """Write the area under the levels in each box, over the divisor and rounded down."""
    up = exponent if exponent > 0 else 0
    down = up - exponent
    first = (samples[0] ^ 0x8000) - 0x8000 << up >> down
    step = m << 1
    half = n if n > m else m
    for point in range(m):
        left = (2 * point + 1) * n - half
        right = left + 2 * half
        i = left // step
        area = 0
        while left < right:
            edge = (i + 1) * step
            if edge > right:
                edge = right
            at = 0 if i < 0 else i if i < n else n - 1
            rise = ((samples[at] ^ 0x8000) - 0x8000 << up >> down) - first
            if rise > 65535:
                rise = 65535
            elif rise < -65535:
                rise = -65535
            area += (edge - left) * rise
            left = edge
            i += 1
        out[start + point] = area // divisor
    return 0
