"""The reference for the levels of a sound, and for a window of them. It allocates nothing.

A level counts eighths of a doubling in power, so a step is 0.38 dB.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values


def put_levels(powers: "Values", n_bands: int, offset: int, levels: "Ints", at: int) -> None:
    """levels[at + b] = offset + 8 log2(1 + powers[b]), on straight lines between powers of two."""
    for band in range(n_bands):
        value, doublings = int(powers[band]) + 1, 0
        while value >> doublings > 1:
            doublings += 1
        top = value >> doublings - 3 if doublings > 3 else value << 3 - doublings  # from 8 to 15
        levels[at + band] = offset + 8 * doublings + top - 8


def fill_window(
    levels: "Ints", start: int, n_frames: int, n_bands: int, depth: int, row: "Ints"
) -> None:
    """The frames from levels[start] on, floored `depth` below their peak, less each band's mean."""
    count, peak = n_frames * n_bands, 0
    for k in range(start, start + count):
        if levels[k] > peak:
            peak = levels[k]
    floor = peak - depth
    for k in range(count):
        row[k] = levels[start + k] - floor if levels[start + k] > floor else 0
    for band in range(n_bands):
        total = 0
        for frame in range(n_frames):
            total += row[frame * n_bands + band]
        mean = total // n_frames
        for frame in range(n_frames):
            row[frame * n_bands + band] -= mean
