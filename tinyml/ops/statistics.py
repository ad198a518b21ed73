"""The reference for six statistics of each channel of a series."""

from math import sqrt

from tinyml.core.buffers import view
from tinyml.core.statistics import moments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values
    from tinyml.ops.measures import Latest


def statistics(series: "Latest") -> "list[float]":
    """The mean, population deviation, minimum, maximum, mean absolute step and mean crossings.

    A series of one sample has no step, and 0 for their mean.
    """
    of_channel = _of_integers if series.integer else _of_floats
    row: list[float] = []
    for values in series.channels:
        row += of_channel(view(values, 0, series.length), series.length)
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


def _of_integers(values: "Values", n: int) -> "list[float]":
    """From exact sums of 16-bit samples.

    Write the sum of the n samples as n centre + rest, with 0 <= rest < n. An integer is above the
    mean if it is above `centre`, and with squares = sum (x - centre)^2 the variance is
    (n squares - rest^2) / n^2.
    """
    total = sum(values)
    centre, rest = total // n, total % n
    before, crossings = values[0], 0
    squares: float = 0
    steps: float = 0
    for value in values:
        squares += (value - centre) * (value - centre)
        steps += abs(value - before)
        if (value > centre) != (before > centre):
            crossings += 1
        before = value
    deviation, low, high = sqrt(n * squares - rest * rest) / n, min(values), max(values)
    return [total / n, deviation, float(low), float(high), steps / max(n - 1, 1), float(crossings)]
