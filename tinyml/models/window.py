"""The stage that turns a stream of sensor samples into rows of features."""

from math import sqrt

from tinyml.core import checked_row, zeros
from tinyml.core.statistics import extremes, moments
from tinyml.models import Stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data


class Window(Stage):
    """A ring of the last `length` samples, summarised once it is full and every `step` after.

    For each channel: the mean, the population deviation, the minimum, the maximum, the mean
    absolute step, and the number of steps that cross the mean.
    """

    kind = 1

    def __init__(self, sizes: "list[int]", arrays: "list[Buffer]") -> None:
        Stage.__init__(self, sizes, arrays)
        self.ring = zeros("f", sizes[0] * sizes[2])
        self.scratch = 4 * len(self.ring)
        self.reset()

    def reset(self) -> None:
        self.at, self.due = 0, self.sizes[2]

    def push(self, sample: "Data", number: int = 0) -> "list[float] | None":
        channels, ring = self.sizes[0], self.ring
        for channel, value in enumerate(checked_row(sample, channels, number)):
            ring[self.at + channel] = value
        self.at = (self.at + channels) % len(ring)
        self.due -= 1
        if self.due:
            return None
        self.due = self.sizes[3]
        row: list[float] = []
        for channel in range(channels):
            mean, variance = moments(ring, channel, len(ring), channels)
            low, high = extremes(ring, channel, len(ring), channels)
            oldest = self.at + channel
            before, steps, crossings = ring[oldest], 0.0, 0.0
            for at in range(oldest + channels, oldest + len(ring), channels):
                value = ring[at % len(ring)]
                steps += abs(value - before)
                crossings += (value > mean) != (before > mean)
                before = value
            row += [mean, sqrt(variance), low, high, steps / (self.sizes[2] - 1), crossings]
        return row

    def cut(self, X: "Data", y: "Data" = None, series: "Data" = None) -> "Data":
        from tinyml.models._recordings import cut

        return cut(self, X, y, series)
