"""The twin of pixels.py."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr8


@micropython.viper
def shrink(frame: ptr8, out: ptr8, plan: object) -> int:
    width = int(plan[1])
    n_channels = int(plan[2])
    factor = int(plan[3])
    line = int(plan[4])
    area = factor * factor
    run = factor * n_channels
    k = 0
    for y in range(int(plan[0])):
        for x in range(width):
            for c in range(n_channels):
                start = y * factor * line + x * run + c
                total = area >> 1
                for _ in range(factor):
                    at = start
                    end = start + run
                    while at ^ end:
                        total = frame[at] + total
                        at = n_channels + at
                    start += line
                out[k] = total // area
                k += 1
    return 0


@micropython.viper
def to_grey(colours: ptr8, out: ptr8, n: int) -> int:
    for k in range(n):
        out[k] = (19595 * colours[0] + 38470 * colours[1] + 7471 * colours[2] + 32768) >> 16
        colours = ptr8(int(colours) + 3)
    return 0


@micropython.viper
def total(pixels: ptr8, n: int) -> int:
    found = 0
    for k in range(n):
        found = pixels[k] + found
    return found


@micropython.viper
def squares(pixels: ptr8, n: int, centre: int) -> int:
    found = 0
    for k in range(n):
        gap = pixels[k] - centre
        found = gap * gap + found
    return found


@micropython.viper
def to_levels(pixels: ptr8, out: object, centre: int, gain: int) -> int:
    levels = ptr8(out)
    least = 0
    least -= 127
    for k in range(int(len(out))):  # noqa: RUF046
        level = ((pixels[k] - centre) * gain + 2048) >> 12
        if level > 127:
            level = 127
        elif level < least:
            level = least
        levels[k] = level
    return 0
