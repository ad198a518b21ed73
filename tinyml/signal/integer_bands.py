"""What bands.py finds, for 16-bit samples and in integers. Its loops are in ops/fixed_spectrum.py.

The samples, less the least of them, are multiplied by a `gain` that makes them fill 16 bits, so a
quiet signal keeps as many digits as a loud one. The taper has 14 bits more. Dropping `shift` bits,
where 4^shift >= size * width, then keeps each part of the transform near or under 2^28 and each
power near or under 2^29, whatever the samples are.
"""

from tinyml.core.buffers import zeros
from tinyml.ops.twins import fastest
from tinyml.ops.vectors import scratch
from tinyml.signal.fourier import bit_reversed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values
    from tinyml.ops import fixed_spectrum as ops
else:
    ops = fastest("fixed_spectrum")

FULL_SCALE = 65535


class IntegerBands:
    """Has the methods of `FloatBands`. It keeps the taper of the latest width."""

    def __init__(self, size: int, width: int, edges: "Ints") -> None:
        self.size = size
        self.edges = edges
        self.places = bit_reversed(size // 2)
        self.sines = scratch("H", size // 2 + 1)
        ops.fill_sines(self.sines, size // 2 + 1, 0, size)
        self.taper = scratch("H", size)
        self.points = scratch("i", size)
        self.powers = scratch("i", len(edges) - 1)
        self.ends = zeros("i", 2)
        self.low = self.gain = 0
        self._set_width(width)

    def extent(self, samples: "Values", start: int, stop: int) -> "tuple[float, float]":
        ops.find_ends(samples, start, stop, self.ends)
        return self.ends[0], self.ends[1] - self.ends[0]

    def begin(self, width: int, low: float, spread: float) -> float:
        if width != self.width:
            self._set_width(width)
        self.low = int(low)
        self.gain = FULL_SCALE // int(spread)
        top = self.gain * spread  # what a d of 1 has become
        return self.unit / top / top

    def _set_width(self, width: int) -> None:
        self.width = 0  # in case of Ctrl-C
        ops.fill_taper(self.taper, width)
        self.shift = 1
        while 1 << 2 * self.shift < self.size * width:
            self.shift += 1
        self.unit = (16 << 2 * self.shift) / (3 * self.size * width)
        self.width = width

    def measure(self, samples: "Values", start: int) -> "Values":
        points, size = self.points, self.size
        ops.load(
            points,
            size,
            self.places,
            samples,
            start,
            self.low,
            self.gain,
            self.taper,
            self.width,
            self.shift,
        )
        ops.transform(points, size, self.sines)
        ops.sum_bands(points, size, self.sines, self.edges, self.powers, len(self.powers))
        return self.powers
