"""The stage that listens: it measures each frame of a sound once, and slides a window over them.

Its row is the latest frames' levels, in signed bytes. They are floored `depth` below the loudest,
and each band's mean is taken off. So neither the volume nor the microphone's tone counts. Before
the first sample there is silence. spotter.py turns the rows' scores into words.
"""

from tinyml.core.buffers import packed, rounded, zeros
from tinyml.ops.twins import fastest
from tinyml.signal.levels import Levels
from tinyml.models.buffered import BufferedStream
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Layout
    from tinyml.ops import levels as ops
    from tinyml.ops import samples as sample_ops
    from tinyml.signal.series import Series
else:
    ops = fastest("levels")
    sample_ops = fastest("samples")

MIN_SIZE, MAX_SIZE = 4, 4096  # of the transform
MAX_BANDS = MAX_FRAMES = 255
MAX_AVERAGED = 16


class Listening(BufferedStream):
    """Its sizes, in the order of a file:

    rate        the samples in a second
    size        the points of the transform, a power of two
    width       the samples in a frame. Frames do not overlap.
    n_frames    the frames in a window
    stride      the frames from one window to the next
    depth       the levels from a window's peak down to its floor
    n_averaged  the windows whose scores are averaged
    pause       the windows under the threshold that must come between two words
    background  the number of the class that is no word

    `edges` has the first bin of each band, and then the bin after the last band.
    """

    kind = 14
    takes_recordings = True

    def __init__(self, sizes: "list[int]", edges: "Ints", threshold: float) -> None:
        self.sizes = sizes
        self.rate, self.size, self.width, self.n_frames, self.stride, self.depth = sizes[:6]
        self.n_averaged, self.pause, self.background = sizes[6:]
        self.edges = edges
        self.threshold = rounded(threshold)
        self.n_bands = len(edges) - 1
        self.bands = Levels(self.size, self.width, edges)
        self.levels = zeros("H", self.n_frames * self.n_bands)  # the oldest frame's first
        self.row = zeros("b", len(self.levels))
        BufferedStream.__init__(self, 1, len(self.row), self.width, False)
        self.due = self.width
        self.length = self.n_frames * self.width
        self.step = self.stride * self.width

    def reset(self) -> None:
        BufferedStream.reset(self)
        for k in range(len(self.levels)):
            self.levels[k] = 0
        self.wait = self.stride  # the frames until the next window

    def look(self) -> "list[float] | None":
        return list(self.row) if self.advance() else None

    def advance(self) -> bool:
        """Take the frame that is due. Returns whether that has put a new window in `row`."""
        newest = self.n_outputs - self.n_bands
        sample_ops.move(self.levels, self.n_bands, newest)
        self.bands.put(self.samples, 0, self.levels, newest)
        self.samples.length = 0
        self.wait -= 1
        if self.wait > 0:
            return False
        self.wait = self.stride
        self.window(self.levels, 0, self.row)
        return True

    def window(self, levels: "Ints", first: int, row: "Ints") -> None:
        """Fill the row from frame `first` on."""
        ops.fill_window(levels, first * self.n_bands, self.n_frames, self.n_bands, self.depth, row)

    def levels_of(self, sound: "Series", margin: int) -> "Ints":
        """Those of a recording's whole frames, between two silences of `margin` frames."""
        count = sound.length // self.width
        levels = zeros("H", (count + 2 * margin) * self.n_bands)
        for frame in range(count):
            self.bands.put(sound, frame * self.width, levels, (margin + frame) * self.n_bands)
        return levels

    def windows_of(self, sound: "Series", spacing: int) -> "list[Ints]":
        """The rows that a recording would give, from silence to silence, every `spacing` frames."""
        levels, rows = self.levels_of(sound, self.n_frames), []
        for first in range(1, len(levels) // self.n_bands - self.n_frames, spacing):
            rows.append(zeros("b", self.n_outputs))
            self.window(levels, first, rows[-1])
        return rows

    def fresh(self) -> "Listening":
        return Listening(self.sizes, self.edges, self.threshold)

    def record(self) -> Record:
        sizes = [1, self.n_outputs] + self.sizes
        return Record(self.kind, sizes, [self.edges, packed("f", [self.threshold])])

    def check(self) -> None:
        edges = self.edges
        require(edges[0] > 0 and edges[-1] <= self.size // 2 + 1, "spectrum")
        require(all(edges[band] < edges[band + 1] for band in range(self.n_bands)), "spectrum")

    def nbytes(self) -> int:
        spectrum = 8 * self.size + 6 * self.n_bands + 12
        return spectrum + 2 * self.width + 3 * self.n_outputs + 4


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 11, "listening")
    n_channels, n_outputs, rate, size, width, n_frames, stride, depth, n_averaged = sizes[:9]
    require(MIN_SIZE <= size <= MAX_SIZE and size & (size - 1) == 0, "spectrum")
    require(size // 2 < width <= size, "spectrum")
    require(n_channels == 1 and rate > 0 and 0 < stride <= n_frames <= MAX_FRAMES, "listening")
    require(0 < depth < 128 and 0 < n_averaged <= MAX_AVERAGED, "listening")
    require(n_outputs % n_frames == 0 and n_outputs // n_frames <= MAX_BANDS, "listening")
    return [("H", n_outputs // n_frames + 1), ("f", 1)]


def from_record(record: Record) -> Listening:
    edges, (threshold,) = record.arrays
    return Listening(record.sizes[2:], edges, threshold)
