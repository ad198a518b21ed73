"""The stage that turns a camera's frame into the signed bytes that a model learns from.

    frame    the camera's bytes, row by row: one for each pixel, or red, green and blue
    picture  the mean of each square of factor x factor pixels; in grey, if there is one channel
    levels   (pixel - mean) * 32 / deviation, by the picture's own mean and deviation

So neither the light nor the exposure counts. All of it is in integers, and the same everywhere.
"""

from tinyml.core.buffers import FLOAT_TINY, packed, zeros
from tinyml.core.checks import TRANSFORMED, checked_row, sequence
from tinyml.ops.twins import fastest
from tinyml.models.stage import Record, Transform, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml.core.hints import Floats, Ints, Layout, Values

MAX_VALUES = 1 << 14  # of a picture, whose squares then add up to a small integer
MAX_FRAME_PIXELS = 1 << 20
LEVELS_PER_DEVIATION = 32
UNIT_GAIN = 4096
SHRUNK = 1 / 512  # a power of two, after which no difference of floats times 255 overflows


class Picture(Transform):
    """Its row is a picture or a frame, and its length tells which. A picture may hold any numbers.

    `span` is (0, 0); or where brightness counts, the values that become the bytes 0 and 255. A
    level is then its byte less 128, and nothing is standardised.
    """

    kind = 15
    typecode = "b"
    checks_rows = True

    def __init__(
        self, frame_height: int, frame_width: int, factor: int, n_channels: int, span: "Floats"
    ) -> None:
        self.frame_height = frame_height
        self.frame_width = frame_width
        self.factor = factor
        self.height = frame_height // factor
        self.width = frame_width // factor
        self.n_channels = n_channels
        self.n_inputs = self.n_outputs = self.height * self.width * n_channels
        self.span = span
        self.standardises = span[0] == span[1]
        self.takes_bytes = self.standardises or (span[0] == 0 and span[1] == 255)
        self.ops = fastest("pixels")
        self.pixels = zeros("B", 3 * self.height * self.width)
        self.blank = zeros("b", self.n_outputs)  # a copy is quicker to make than new zeros

    def apply(self, row: "Values") -> "Ints":
        return self.checked(row, TRANSFORMED)

    def checked(self, row: object, number: int) -> "Ints":
        levels = self.blank[:]
        self.write_levels(row, number, levels)
        return levels

    def write_levels(self, row: object, number: int, levels: "Ints") -> None:
        pixels, centre, gain = self._as_bytes(row, number), 128, UNIT_GAIN
        if self.standardises:
            n = self.n_inputs
            centre = (self.ops.total(pixels, n) + n // 2) // n
            gain = _gain_for(self.ops.squares(pixels, n, centre) // n)
        self.ops.to_levels(pixels, levels, centre, gain)

    def from_frame(self, frame: "Ints", number: int = 0) -> "Ints":
        """A buffer that starts with the picture of a frame, and holds it until the next."""
        n_pixels = self.height * self.width
        for n_channels in (self.n_channels, 3):
            if len(frame) == self.frame_height * self.frame_width * n_channels:
                if self.factor > 1:
                    line = self.frame_width * n_channels
                    plan = (self.height, self.width, n_channels, self.factor, line)
                    self.ops.shrink(frame, self.pixels, plan)
                    frame = self.pixels
                if n_channels > self.n_channels:
                    self.ops.to_grey(frame, self.pixels, n_pixels)
                    frame = self.pixels
                return frame
        raise self._wrong_length(len(frame), number)

    def _as_bytes(self, row: "Any", number: int) -> "Ints":
        """A buffer that starts with the row's picture."""
        if not _is_bytes(row):
            values = checked_row(row, sequence(row, "a picture")[1], number)
            if not all(0 <= x <= 255 and x == int(x) for x in values):
                return self._stretched(values, number)
            row = packed("B", [int(x) for x in values])
        pixels: Ints = row if len(row) == self.n_inputs else self.from_frame(row, number)
        return pixels if self.takes_bytes else self._stretched(pixels[: self.n_inputs], number)

    def _stretched(self, values: "Values", number: int) -> "Ints":
        """The bytes that run from 0 to 255 over `span`, or else over the picture's own values."""
        if len(values) != self.n_inputs:
            raise self._wrong_length(len(values), number)
        low, high = (min(values), max(values)) if self.standardises else self.span
        width = max(high * SHRUNK - low * SHRUNK, FLOAT_TINY)
        above = [min(max(x, low), high) * SHRUNK - low * SHRUNK for x in values]
        return packed("B", [int(x * 255 / width + 0.5) for x in above])

    def _wrong_length(self, length: int, number: int) -> ValueError:
        wanted = "3 bytes" if self.n_channels == 3 else "1 or 3 bytes"
        return ValueError(
            "row %d has %d values, expected a frame of %d x %d pixels with %s each, or %d numbers"
            % (number, length, self.frame_width, self.frame_height, wanted, self.n_inputs)
        )

    def record(self) -> Record:
        sizes = [self.frame_height, self.frame_width, self.factor, self.n_channels]
        return Record(self.kind, [self.n_inputs, self.n_outputs] + sizes, [self.span])

    def check(self) -> None:
        low, high = self.span
        require(low < high or low == high == 0, "picture")

    def nbytes(self) -> int:
        return len(self.pixels) + len(self.blank) + 8


def _is_bytes(row: "Any") -> bool:
    """Whether machine code may read it as it lies. Monty lacks two of the types."""
    name = type(row).__name__
    return name in ("bytearray", "bytes") or (name == "memoryview" and len(bytes(row[:1])) == 1)


def _gain_for(variance: int) -> int:
    """The deviation is in sixteenths, and at least 1, so that a flat picture stays flat."""
    square, deviation, bit = 256 * (variance + 1), 0, 2048
    while bit:
        if (deviation + bit) * (deviation + bit) <= square:
            deviation += bit
        bit >>= 1
    return 16 * LEVELS_PER_DEVIATION * UNIT_GAIN // deviation


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 6, "picture")
    n_inputs, n_outputs, height, width, factor, n_channels = sizes
    require(factor > 0 and n_channels in (1, 3) and height * width <= MAX_FRAME_PIXELS, "picture")
    n_values = (height // factor) * (width // factor) * n_channels
    require(n_inputs == n_outputs == n_values <= MAX_VALUES, "picture")
    return [("f", 2)]


def from_record(record: Record) -> Picture:
    _, _, height, width, factor, n_channels = record.sizes
    (span,) = record.arrays
    return Picture(height, width, factor, n_channels, span)
