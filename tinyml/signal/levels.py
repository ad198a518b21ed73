"""How loud one frame of a sound is in each band, as small integers on a logarithmic scale.

The frame, less its least sample, is doubled until it fills 16 bits. integer_bands.py finds its
powers, and the doublings are taken off their logarithms again. Floats are rounded only once they
have been doubled, or halved. So they may have any unit, and whole numbers give the same levels in
either type. A constant frame is silence, and has the level 0.
"""

from tinyml.core.buffers import packed
from tinyml.ops.twins import fastest
from tinyml.signal.integer_bands import FULL_SCALE, IntegerBands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values
    from tinyml.ops import fixed_spectrum
    from tinyml.ops import levels as ops
    from tinyml.signal.series import Series
else:
    fixed_spectrum = fastest("fixed_spectrum")
    ops = fastest("levels")

MAX_DOUBLINGS = 64
PER_DOUBLING = 16  # levels, since the power doubles twice
LEAST = -32768  # of 16-bit samples


class Levels(IntegerBands):
    def put(self, sound: "Series", start: int, levels: "Ints", at: int) -> None:
        """Those of the frame from sample `start` on go to levels[at] and after it."""
        samples, n_bands = sound.channels[0], len(self.powers)
        if sound.integer:
            doublings = self._fit_integers(samples, start)
        else:
            samples, doublings = self._fit_floats(samples[start : start + self.width])
            start = 0
        offset = PER_DOUBLING * (MAX_DOUBLINGS - doublings)
        ops.put_levels(self.measure(samples, start), n_bands, offset, levels, at)

    def _fit_integers(self, samples: "Values", start: int) -> int:
        """Set the gain. Returns its doublings."""
        fixed_spectrum.find_ends(samples, start, start + self.width, self.ends)
        spread, doublings = self.ends[1] - self.ends[0], 0
        while spread and spread << doublings + 1 <= FULL_SCALE:
            doublings += 1
        self.low, self.gain = self.ends[0], 1 << doublings
        return doublings if spread else MAX_DOUBLINGS

    def _fit_floats(self, frame: "Values") -> "tuple[Ints, int]":
        """The frame as 16-bit integers that need no gain, and its doublings."""
        low, high, gain, doublings = min(frame), max(frame), 1.0, 0
        while high * gain - low * gain > FULL_SCALE:
            gain, doublings = gain / 2, doublings - 1
        while 2 * (high * gain - low * gain) <= FULL_SCALE and doublings < MAX_DOUBLINGS:
            gain, doublings = gain * 2 if high > low else gain, doublings + 1
        self.low, self.gain = LEAST, 1
        return packed("h", [int(x * gain - low * gain) + LEAST for x in frame]), doublings
