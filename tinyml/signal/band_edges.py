"""Where bands of frequency begin and end, as bins of a transform of `size` points.

Bin k is at k / size cycles a sample. The bands share the bins up to size / 2, and each has one at
least, so there may be up to size / 2 of them.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values

LOWEST_CYCLES = 2  # in a frame. The taper blurs what is slower, so the first band takes it all.
LOWEST_HZ = 60
MEL_KNEE_HZ = 700  # mels are even in log(frequency + 700 Hz)


def log_edges(size: int, n_bands: int, width: int) -> "list[int]":
    """Bands that are even in log-frequency, for frames of `width` samples."""
    lowest = min(LOWEST_CYCLES * size / width, size / 4)
    return _whole_bins([1.0] + _geometric(lowest, size / 2, n_bands)[1:], size)


def mel_edges(size: int, n_bands: int, rate: float) -> "list[int]":
    """Bands that are even in mels, for `rate` samples a second."""
    steps = _geometric(LOWEST_HZ + MEL_KNEE_HZ, rate / 2 + MEL_KNEE_HZ, n_bands)
    return _whole_bins([(step - MEL_KNEE_HZ) / rate * size for step in steps], size)


def _geometric(first: float, last: float, n_steps: int) -> "list[float]":
    return [first * (last / first) ** (i / n_steps) for i in range(n_steps + 1)]


def _whole_bins(wanted: "Values", size: int) -> "list[int]":
    """The nearest bins, moved as little as leaves no band empty. The last band ends at the top."""
    end = size // 2 + 1
    n_bands = len(wanted) - 1
    edges = []
    edge = 0
    for band in range(n_bands):
        edge = min(max(int(wanted[band] + 0.5), edge + 1), end - (n_bands - band))
        edges.append(edge)
    return edges + [end]
