"""levels.py in machine code."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import micropython, ptr8, ptr16, ptr32


@micropython.viper
def put_levels(powers: ptr32, n_bands: int, offset: int, levels: ptr16, at: int) -> int:
    for band in range(n_bands):
        value = powers[band] + 1
        doublings = 0
        while value >> doublings > 1:
            doublings += 1
        top = value >> doublings - 3 if doublings > 3 else value << 3 - doublings
        levels[at + band] = offset + 8 * doublings + top - 8
    return 0


@micropython.viper
def fill_window(
    levels: ptr16, start: int, n_frames: int, n_bands: int, depth: int, row: ptr8
) -> int:
    levels = ptr16(int(levels) + start + start)
    count = n_frames * n_bands
    peak = 0
    for k in range(count):
        if levels[k] > peak:
            peak = levels[k]
    floor = peak - depth
    for band in range(n_bands):
        total = 0
        k = band
        while k < count:
            height = levels[k] - floor if levels[k] > floor else 0
            row[k] = height
            total += height
            k += n_bands
        mean = total // n_frames
        while k > band:
            k -= n_bands
            row[k] = row[k] - mean
    return 0
