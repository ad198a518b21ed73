"""Six statistics of each channel of a series."""

from math import sqrt

from tinyml.core.delay import delayed
from tinyml.core.statistics import extremes, moments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values
    from tinyml.signal import integer_statistics
    from tinyml.signal.series import Series
else:
    integer_statistics = delayed("tinyml.signal.integer_statistics")

N_STATISTICS = 6


def statistics(series: "Series") -> "list[float]":
    """The mean, population deviation, minimum, maximum, mean absolute step and mean crossings.

    A series of one sample has no step, and 0 for their mean.
    """
    if series.integer:
        return integer_statistics.statistics(series)
    row: list[float] = []
    for values in series.channels:
        row += _of_channel(values, series.length)
    return row


def _of_channel(values: "Values", n: int) -> "list[float]":
    mean, variance = moments(values, 0, n, 1)
    low, high = extremes(values, 0, n, 1)
    origin, middle = values[0], 0.0  # far from 0, the mean itself rounds onto a sample
    for k in range(n):
        middle += values[k] - origin
    middle /= n
    before, steps, crossings = origin, 0.0, 0.0
    for k in range(1, n):
        value = values[k]
        steps += abs(value - before)
        crossings += (value - origin > middle) != (before - origin > middle)
        before = value
    return [mean, sqrt(variance), low, high, steps / max(n - 1, 1), crossings]
