"""Six statistics of one channel of a window."""

from math import sqrt

from tinyml.core.statistics import extremes, moments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.signal.ring import Ring

N_STATISTICS = 6


def statistics(ring: "Ring", channel: int) -> "list[float]":
    """The mean, population deviation, minimum, maximum, mean absolute step and mean crossings."""
    values, stride, size = ring.values, ring.n_channels, len(ring.values)
    mean, variance = moments(values, channel, size, stride)
    low, high = extremes(values, channel, size, stride)
    first = ring.oldest + channel
    before, steps, crossings = values[first], 0.0, 0.0
    for at in range(first + stride, first + size, stride):
        value = values[at % size]
        steps += abs(value - before)
        crossings += (value > mean) != (before > mean)
        before = value
    return [mean, sqrt(variance), low, high, steps / (ring.length - 1), crossings]
