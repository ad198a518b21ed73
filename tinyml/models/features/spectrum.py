"""The logarithms of a series' power in bands of frequency, by Welch's method.

Each channel is cut into `n_frames` stretches in order. A stretch's power in a band is the mean
over overlapping frames, as signal/bands.py measures them, so a steady tone gives the same numbers
however long it lasts. With `spread` the channel's greatest sample less its least, an output is

    ln(power + floor) + 2 ln(spread)

since the powers are in units of spread^2. The floor is too, so the samples' unit only adds a
constant to the outputs, and integers and floats agree where a band is all but empty.

A `clip` is a sound that is known by its course, as a word is. The silence at its ends is left out,
and the mean of a channel's outputs is taken from each, so that its loudness does not count.
solvers/sensors/spectrum_design.py chooses the sizes and the bands.
"""

from math import log

from tinyml.signal.bands import FloatBands
from tinyml.signal.integer_bands import IntegerBands
from tinyml.models.features.feature import Feature
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Layout, Values
    from tinyml.signal.series import Series

MIN_SIZE, MAX_SIZE = 4, 4096  # of the transform
MAX_PADDING = 4  # of size / width, which bounds the work for each sample
MAX_BANDS = MAX_FRAMES = 256
MAX_FLOOR_BITS = 22  # under a lower floor, the integers' rounding would show
CONSTANT_SPREAD = 1 / 1024  # stands for a spread of 0, which has no logarithm
MOST_NOISE = 1 / 4  # of a clip's loudest block. Its quietest is taken for noise, up to this.
SILENCE = 1 / 16  # of the way from the noise to the loudest block
SOUND_RATE = 7000  # samples a second from which a series is sound. Accelerometers stop short of it.


class Spectrum(Feature):
    """Its outputs go channel by channel, then stretch by stretch, then from the lowest band up.

    size        the points of the transform, a power of two
    width       the samples in a frame, unless the series has fewer
    edges       the first bin of each band, and then the bin after the last band
    floor_bits  the floor is 2^-floor_bits
    """

    kind = 49

    def __init__(
        self,
        n_channels: int,
        size: int,
        width: int,
        edges: "Ints",
        n_frames: int,
        floor_bits: int,
        clip: bool,
    ) -> None:
        self.n_bands = len(edges) - 1
        self.n_inputs = n_channels
        self.n_outputs = n_channels * n_frames * self.n_bands
        self.size = size
        self.width = width
        self.hop = (width + 1) // 2  # the most samples from one frame to the next
        self.edges = edges
        self.n_frames = n_frames
        self.floor_bits = floor_bits
        self.clip = clip
        self.floats = FloatBands(size, edges)
        self.integers = IntegerBands(size, width, edges)

    def extract(self, series: "Series") -> "list[float]":
        bands = self.integers if series.integer else self.floats
        row: list[float] = []
        for samples in series.channels:
            if self.clip:
                start, stop = _without_silence(bands, samples, series.length, self.hop)
                levels = self._levels(bands, samples, start, stop)
                mean = sum(levels) / len(levels)
                for at in range(len(levels)):  # in place, since a board allocates each float
                    levels[at] -= mean
                row += levels
            else:
                row += self._levels(bands, samples, 0, series.length)
        return row

    def _levels(
        self, bands: "FloatBands | IntegerBands", samples: "Values", start: int, stop: int
    ) -> "list[float]":
        """The logarithms for samples[start:stop]."""
        floor = 1 / (1 << self.floor_bits)
        low, spread = bands.extent(samples, start, stop)
        if not spread:
            return [log(floor) + 2 * log(CONSTANT_SPREAD)] * (self.n_frames * self.n_bands)

        # The frames are evenly spaced from the first sample to the last. Each stretch has `count`.
        width = min(stop - start, self.width)
        travel = stop - start - width
        count = ceiling(ceiling(travel, self.hop) + 1, self.n_frames)
        n_steps = max(count * self.n_frames - 1, 1)

        unit = bands.begin(width, low, spread) / count
        levels: list[float] = [0] * (self.n_frames * self.n_bands)  # sums of powers, at first
        for frame in range(count * self.n_frames):
            at = frame // count * self.n_bands
            for power in bands.measure(samples, start + frame * travel // n_steps):
                levels[at] += power
                at += 1
        offset = 2 * log(spread)
        for at in range(len(levels)):
            levels[at] = log(levels[at] * unit + floor) + offset
        return levels

    def record(self) -> Record:
        sizes = [
            self.size,
            self.width,
            self.n_bands,
            self.n_frames,
            self.floor_bits,
            int(self.clip),
        ]
        return Record(self.kind, [self.n_inputs, self.n_outputs] + sizes, [self.edges])

    def check(self) -> None:
        edges = self.edges
        require(edges[0] > 0 and edges[-1] <= self.size // 2 + 1, "spectrum")
        require(all(edges[band] < edges[band + 1] for band in range(self.n_bands)), "spectrum")

    def nbytes(self) -> int:
        for_floats = 14 * self.size + 4 * self.n_bands
        for_integers = 8 * self.size + 4 * self.n_bands + 10
        return 2 * len(self.edges) + for_floats + for_integers


def ceiling(dividend: int, divisor: int) -> int:
    return (dividend + divisor - 1) // divisor


def _without_silence(
    bands: "FloatBands | IntegerBands", samples: "Values", length: int, block: int
) -> "tuple[int, int]":
    """From the first block that is not silent to the end of the last, judged by their spreads."""
    bounds = [block * i for i in range(max(length // block, 1))] + [length]
    spreads = [bands.extent(samples, bounds[i], bounds[i + 1])[1] for i in range(len(bounds) - 1)]
    loudest = max(spreads)
    noise = min(min(spreads), loudest * MOST_NOISE)
    least_heard = noise + (loudest - noise) * SILENCE
    heard = [i for i, spread in enumerate(spreads) if spread >= least_heard]
    return bounds[heard[0]], bounds[heard[-1] + 1]


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 8, "spectrum")
    n_channels, n_outputs, size, width, n_bands, n_frames, floor_bits, clip = sizes
    require(MIN_SIZE <= size <= MAX_SIZE and size & (size - 1) == 0, "spectrum")
    require(size // MAX_PADDING <= width <= size, "spectrum")
    require(0 < n_bands <= MAX_BANDS and 0 < n_frames <= MAX_FRAMES, "spectrum")
    require(n_outputs == n_channels * n_frames * n_bands, "spectrum")
    require(floor_bits <= MAX_FLOOR_BITS and clip < 2, "spectrum")
    return [("H", n_bands + 1)]


def from_record(record: Record) -> Spectrum:
    n_channels, _, size, width, _, n_frames, floor_bits, clip = record.sizes
    (edges,) = record.arrays
    return Spectrum(n_channels, size, width, edges, n_frames, floor_bits, bool(clip))
