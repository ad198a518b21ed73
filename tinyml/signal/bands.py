"""The power of one frame of samples in bands of frequency, in floats.

A frame is `width` samples x of a channel whose values lie from `low` to `low + spread`:

    d[i] = (x[i] - low) / spread            from 0 to 1, whatever the offset and the unit
    w[i] = sin(pi (i + 1/2) / width)^2      Hann's taper, whose sum is width / 2
    y[i] = (d[i] - mean) w[i]               where mean = sum(d w) / (width / 2)

Y is the Fourier transform of y, padded with zeros to `size` points. Band b has the bins k from
edges[b] to just before edges[b + 1], and its power is

    2 sum(|Y[k]|^2) / (size * 3 width / 8)

The squares of w sum to 3 width / 8, so the powers of all the bins sum to about the variance of d,
however wide the frame is.
"""

from math import pi, sin

from tinyml.ops.vectors import scratch
from tinyml.signal.fourier import bit_reversed, fft

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values


class FloatBands:
    """Call `begin` for a channel, and then `measure` for each of its frames."""

    def __init__(self, size: int, edges: "Ints") -> None:
        self.size = size
        self.edges = edges
        self.places = bit_reversed(size)
        self.taper = scratch("f", size)
        self.real = scratch("f", size)
        self.imag = scratch("f", size)
        self.powers = scratch("f", len(edges) - 1)

    def extent(self, samples: "Values", start: int, stop: int) -> "tuple[float, float]":
        """The least of samples[start:stop], and how far above it the greatest is."""
        low = high = samples[start]
        for i in range(start, stop):
            if samples[i] < low:
                low = samples[i]
            elif samples[i] > high:
                high = samples[i]
        return low, high - low

    def begin(self, width: int, low: float, spread: float) -> float:
        """Returns the power that a 1 from `measure` stands for. The spread is above 0."""
        self.width, self.low, self.spread = width, low, spread
        for i in range(width):
            self.taper[i] = sin(pi * (i + 0.5) / width) ** 2
        return 16 / (3 * self.size * width)

    def measure(self, samples: "Values", start: int) -> "Values":
        """Each band's power in the frame from samples[start] on, valid until the next call."""
        real, imag, taper, places = self.real, self.imag, self.taper, self.places
        for i in range(self.size):
            real[i] = imag[i] = 0.0
        mean = 0.0
        for i in range(self.width):
            real[places[i]] = (samples[start + i] - self.low) / self.spread
            mean += real[places[i]] * taper[i]
        mean /= self.width / 2
        for i in range(self.width):
            real[places[i]] = (real[places[i]] - mean) * taper[i]
        fft(real, imag, self.size)
        for band in range(len(self.powers)):
            power = 0.0
            for k in range(self.edges[band], self.edges[band + 1]):
                power += real[k] * real[k] + imag[k] * imag[k]
            self.powers[band] = power
        return self.powers
