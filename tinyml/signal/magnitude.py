"""The Euclidean length of each sample, which does not change when the sensor is turned."""

from math import sqrt

from tinyml.core.buffers import FLOAT_MAX, packed, view, zeros
from tinyml.ops.twins import fastest
from tinyml.signal.series import Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values
    from tinyml.ops import measures as ops
else:
    ops = fastest("measures")


def with_magnitude(series: Series, alone: bool) -> Series:
    """The series with its magnitude as a last channel, or as the only one.

    That of integers is rounded to integers. But if it passes 16 bits, the result is of floats.
    """
    n = series.length
    others = [] if alone else list(series.channels)
    if series.integer:
        rounded = packed("h", view(series.channels[0], 0, n))  # sooner made than zeros
        if ops.magnitudes(series.channels, n, rounded):
            return Series(others + [rounded], n, True)
        others = [packed("f", iter(view(channel, 0, n))) for channel in others]
    return Series(others + [_magnitudes(series)], n, False)


def _magnitudes(series: Series) -> "Values":
    found = zeros("f", series.length)
    for k in range(series.length):
        # Summed in order of size, so that not even the rounding depends on the order of the axes.
        length = sqrt(sum(sorted([channel[k] * channel[k] for channel in series.channels])))
        if length > FLOAT_MAX:
            raise ValueError("a sample's magnitude overflows a 32-bit float")
        found[k] = length
    return found
