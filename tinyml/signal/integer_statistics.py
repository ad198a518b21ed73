"""The statistics of statistics.py for 16-bit samples, from exact sums.

Write the sum of the n samples as n centre + rest, with 0 <= rest < n. An integer is above the mean
if it is above `centre`, and with squares = sum (x - centre)^2 the variance is
(n squares - rest^2) / n^2. The sums are taken in runs too short to overflow, and the runs are added
in Python's own integers.
"""

from math import sqrt

from tinyml.core.buffers import zeros
from tinyml.ops.twins import fastest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values
    from tinyml.ops import measures as ops
    from tinyml.signal.series import Series
else:
    ops = fastest("measures")


def statistics(series: "Series") -> "list[float]":
    row: list[float] = []
    sums = zeros("i", 4)
    n = series.length
    runs = [(start, min(start + ops.MAX_RUN, n)) for start in range(0, n, ops.MAX_RUN)]
    for values in series.channels:
        row += _of_channel(values, n, runs, sums)
    return row


def _of_channel(
    values: "Values", n: int, runs: "list[tuple[int, int]]", sums: "Ints"
) -> "list[float]":
    total, low, high, steps = 0, 32767, -32768, 0
    for start, stop in runs:
        ops.totals(values, start, stop, sums)
        total, steps = total + sums[0], steps + sums[3]
        low, high = min(low, sums[1]), max(high, sums[2])
    centre, rest = total // n, total % n
    squares = crossings = 0
    for start, stop in runs:
        ops.spread(values, start, stop, centre, sums)
        squares += (sums[0] << 16) + sums[1]
        crossings += sums[2]
    deviation = sqrt(n * squares - rest * rest) / n
    return [total / n, deviation, float(low), float(high), steps / max(n - 1, 1), float(crossings)]
