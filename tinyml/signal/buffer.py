"""A sensor's latest samples, in buffers of a fixed size."""

from tinyml.core.buffers import zeros
from tinyml.core.checks import checked_row
from tinyml.core.platform import IN_MONTY
from tinyml.ops.twins import fastest
from tinyml.signal.series import Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values
    from tinyml.ops import samples as ops
else:
    ops = fastest("samples")

holds_integers = ops.holds_integers
take_one = ops.take_one

SEQUENCES, NUMBERS = (list, tuple), (int, float)


class SampleBuffer(Series):
    """A series with room for `capacity` samples. They are appended, and the oldest are dropped.

    Samples that come in arrays of integers are held in 16 bits. The first that comes in another
    form, or does not fit, turns the buffers into floats, and they stay so until `clear`.
    Where it `takes_lists`, `take_one` also holds lists and tuples of integers in 16 bits.
    """

    channels: "list[Floats]"

    def __init__(self, n_channels: int, capacity: int, integer: bool = not IN_MONTY) -> None:
        self.n_channels = n_channels
        self.capacity = capacity
        self.has_floats = False  # whether any has come since `clear`
        self.takes_lists = False
        Series.__init__(self, [], 0, False)
        self._hold(integer)

    def clear(self) -> None:
        self.length = 0
        self.has_floats = False

    def append(self, sample: object, number: int) -> None:
        """Check sample `number`, and append it. If the buffers are full, it displaces another."""
        if holds_integers(sample) and len(sample) == self.n_channels:
            values = sample
        else:
            values = checked_row(sample, self.n_channels, number)
        if self.length == self.capacity:
            self.keep(self.capacity - 1)
        if self.has_floats:
            self._put(values, 0)
        else:
            self.extend(values, 0, 1)

    def extend(self, block: "Values", first: int, count: int) -> None:
        """Append `count` samples, for which there is room, from a checked, interleaved block."""
        taken = self._extend_integers(block, first, count)
        if taken < count:
            self._extend_floats(block, first + taken, count - taken)

    def _extend_integers(self, block: "Values", first: int, count: int) -> int:
        """Returns how many it could hold in 16 bits."""
        if self.has_floats or not holds_integers(block):
            return 0
        if not self.integer:
            self._hold(True)
        return ops.take(self, block, first, count)

    def _extend_floats(self, block: "Values", first: int, count: int) -> None:
        if self.integer or not self.channels:
            self._hold(False)
        self.has_floats = True
        for k in range(first, first + count):
            self._put(block, k * self.n_channels)

    def keep(self, count: int) -> None:
        """Drop all but the latest `count` samples."""
        start = self.length - count
        if start > 0:
            ops.move_all(self, start, count)
            self.length = count

    def _put(self, block: "Values", at: int) -> None:
        """Append one sample as floats, from the block's number `at` on."""
        for channel in self.channels:
            channel[self.length] = block[at]
            at += 1
        self.length += 1

    def _hold(self, integer: bool) -> None:
        """Move the samples to new buffers, of 16-bit integers or of floats."""
        if not self.length:  # so that a board need not hold both at once
            self.channels, self.integer = [], False
        typecode = "h" if integer else "f"
        channels = [zeros(typecode, self.capacity) for _ in range(self.n_channels)]
        for new, old in zip(channels, self.channels):
            for k in range(self.length):
                new[k] = old[k]
        self.channels, self.integer = channels, integer
