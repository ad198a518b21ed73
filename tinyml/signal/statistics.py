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
    origin, middle = values[first], 0.0  # far from 0, the mean itself rounds onto a sample
    for at in range(channel, size, stride):
        middle += values[at] - origin
    middle /= ring.length
    before, steps, crossings = origin, 0.0, 0.0
    for at in range(first + stride, first + size, stride):
        value = values[at % size]
        steps += abs(value - before)
        crossings += (value - origin > middle) != (before - origin > middle)
        before = value
    return [mean, sqrt(variance), low, high, steps / (ring.length - 1), crossings]
