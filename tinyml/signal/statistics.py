"""Six statistics of each channel of a series."""

from math import sqrt

from tinyml.core.buffers import zeros
from tinyml.core.statistics import extremes, moments
from tinyml.ops.twins import fastest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values
    from tinyml.ops import measures as ops
    from tinyml.signal.series import Series
else:
    ops = fastest("measures")

N_STATISTICS = 6


def statistics(series: "Series") -> "list[float]":
    """The mean, population deviation, minimum, maximum, mean absolute step and mean crossings.

    A series of one sample has no step, and 0 for their mean.
    """
    of_channel = _of_integers if series.integer else _of_floats
    row: list[float] = []
    for values in series.channels:
        row += of_channel(values, series.length)
    return row


def _of_floats(values: "Values", n: int) -> "list[float]":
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


def _of_integers(values: "Values", n: int) -> "list[float]":
    """From exact sums, which are taken in runs too short to overflow.

    Write the sum of the n samples as n centre + rest, with 0 <= rest < n. An integer is above the
    mean if it is above `centre`, and with squares = sum (x - centre)^2 the variance is
    (n squares - rest^2) / n^2.
    """
    sums, run = zeros("i", 4), ops.MAX_RUN
    total, low, high, steps = 0, 32767, -32768, 0
    for start in range(0, n, run):
        ops.totals(values, start, min(start + run, n), sums)
        total, steps = total + sums[0], steps + sums[3]
        low, high = min(low, sums[1]), max(high, sums[2])
    centre, rest = total // n, total % n
    squares = crossings = 0
    for start in range(0, n, run):
        ops.spread(values, start, min(start + run, n), centre, sums)
        squares += (sums[0] << 16) + sums[1]
        crossings += sums[2]
    deviation = sqrt(n * squares - rest * rest) / n
    return [total / n, deviation, float(low), float(high), steps / max(n - 1, 1), float(crossings)]
