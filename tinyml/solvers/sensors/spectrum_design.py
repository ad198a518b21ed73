"""Choosing a spectrum's frames and bands. It needs no examples, only their length and rate.

A band's edges are bins of a transform of `size` points, and bin k is at k / size cycles a sample.
The bands share the bins up to size / 2, and each has one at least.
"""

from tinyml.core.buffers import SMALL_INT_MAX, packed
from tinyml.core.params import check_integer, check_positive
from tinyml.models.features.spectrum import (
    MAX_BANDS,
    MAX_FLOOR_BITS,
    MAX_FRAMES,
    MAX_PADDING,
    MAX_SIZE,
    MIN_SIZE,
    SOUND_RATE,
    Spectrum,
    ceiling,
)
from tinyml.models.stage import MAX_WIDTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values

SOUND_FRAME_SECONDS = 0.02  # at least
SOUND_FRAMES = 8
CLIP_FLOOR_BITS = 18  # high enough to hide a room's hiss
MOTION_WIDTH = 512  # at most
MOTION_BANDS = 8
LOWEST_CYCLES = 2  # in a frame. The taper blurs what is slower, so the first band takes it all.
LOWEST_HZ = 60
MEL_KNEE_HZ = 700  # mels are even in log(frequency + 700 Hz)


def design(
    n_channels: int,
    length: int,
    rate: "float | None" = None,
    n_bands: "int | None" = None,
    n_frames: "int | None" = None,
) -> Spectrum:
    """A spectrum for series of about `length` samples, taken `rate` times a second.

    Sound gets mel bands and several frames, and is then a clip. Anything else gets bands that are
    even in log-frequency, and one frame. `n_bands` and `n_frames` are chosen where they are None.
    """
    check_integer("n_channels", n_channels, 1, MAX_WIDTH)
    check_integer("length", length, 1, SMALL_INT_MAX)
    check_positive("rate", rate, None)
    check_integer("n_bands", n_bands, 1, MAX_BANDS, None)
    check_integer("n_frames", n_frames, 1, MAX_FRAMES, None)
    n_channels, length = int(n_channels), int(length)
    sound_rate = float(rate) if rate and rate >= SOUND_RATE else 0.0

    if sound_rate:
        widest = size_for(SOUND_FRAME_SECONDS * sound_rate)
        n_frames = int(n_frames or min(SOUND_FRAMES, max(length // widest, 1)))
    else:
        widest = MOTION_WIDTH
        n_frames = int(n_frames or 1)
    width = min(ceiling(2 * length, n_frames + 1), widest)  # of frames that overlap by half
    usual = mel_bands(sound_rate) if sound_rate else MOTION_BANDS
    n_bands = int(n_bands or min(usual, max(width // 3, 1)))
    if n_channels * n_frames * n_bands > MAX_WIDTH:
        raise ValueError(
            "%d channels of %d frames of %d bands are over %d features"
            % (n_channels, n_frames, n_bands, MAX_WIDTH)
        )

    size = size_for(max(width, 2 * n_bands))
    width = max(width, size // MAX_PADDING)
    if sound_rate:
        edges = mel_edges(size, n_bands, sound_rate)
    else:
        edges = log_edges(size, n_bands, width)
    clip = sound_rate > 0 and n_frames > 1
    floor_bits = CLIP_FLOOR_BITS if clip else MAX_FLOOR_BITS
    return Spectrum(n_channels, size, width, packed("H", edges), n_frames, floor_bits, clip)


def size_for(width: float) -> int:
    """The smallest transform that holds so many samples, or else the largest."""
    size = MIN_SIZE
    while size < min(width, MAX_SIZE):
        size *= 2
    return size


def mel_bands(rate: float) -> int:
    """More where there is more to hear, so that speech keeps about as many."""
    return 16 if rate < 12000 else 20 if rate < 24000 else 32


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
