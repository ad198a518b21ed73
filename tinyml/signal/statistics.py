"""Six statistics of each channel of a series."""

from math import sqrt

from tinyml.core.buffers import packed, view
from tinyml.core.statistics import moments
from tinyml.ops.twins import fastest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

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
    if series.integer:
        return of_integers(series.channels, series.length)
    row: list[float] = []
    for values in series.channels:
        row += _of_floats(view(values, 0, series.length), series.length)
    return row


def _of_floats(values: "Values", n: int) -> "list[float]":
    mean, variance = moments(values, 0, n, 1)
    origin, middle = values[0], 0.0  # far from 0, the mean itself rounds onto a sample
    for value in values:
        middle += value - origin
    middle /= n
    before, was_above = origin, middle < 0
    steps, crossings = 0.0, 0
    for value in values:
        steps += abs(value - before)
        if (value - origin > middle) != was_above:
            was_above = not was_above
            crossings += 1
        before = value
    return [mean, sqrt(variance), min(values), max(values), steps / max(n - 1, 1), float(crossings)]


def of_integers(channels: "Sequence[Values]", n: int) -> "list[float]":
    """From exact sums, which are taken in runs too short to overflow.

    Write the sum of the n samples as n centre + rest, with 0 <= rest < n. An integer is above the
    mean if it is above `centre`, and with squares = sum (x - centre)^2 the variance is
    (n squares - rest^2) / n^2.
    """
    row, at = [0.0] * (N_STATISTICS * len(channels)), 0
    sums, starts = packed("i", (0, 0, 0, 0)), range(0, n, ops.MAX_RUN)
    for values in channels:
        total, low, high, steps = 0, 32767, -32768, 0
        for start in starts:
            ops.totals(values, start, n, sums)
            total, steps = total + sums[0], steps + sums[3]
            if sums[1] < low:
                low = sums[1]
            if sums[2] > high:
                high = sums[2]
        centre, rest = total // n, total % n
        squares = crossings = 0
        for start in starts:
            ops.spread(values, start, n, centre, sums)
            squares += (sums[0] << 16) + sums[1]
            crossings += sums[2]
        row[at] = total / n
        row[at + 1] = sqrt(n * squares - rest * rest) / n
        row[at + 2] = low + 0.0
        row[at + 3] = high + 0.0
        row[at + 4] = steps / (n - 1 or 1)
        row[at + 5] = crossings + 0.0
        at += N_STATISTICS
    return row
