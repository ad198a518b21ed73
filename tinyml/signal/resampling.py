"""Bringing n samples to m points, for any n and m from 1 up.

Draw the samples as n steps of equal width, and divide the same span into m equal cells. A point is
the mean height over a box about the middle of its cell. The box is as wide as a cell or as a step,
whichever is wider, and the first and last steps go on past the ends. So a long series is averaged,
which keeps fast wiggles from passing for slow ones, and a short one is interpolated linearly.

To keep positions whole, a step is 2m wide. A cell is then 2n wide, and a box 2 max(n, m).
"""

from math import floor

from tinyml.core.buffers import zeros
from tinyml.ops.twins import twin_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from tinyml.core.hints import Ints, Values
    from tinyml.signal.series import Series

    Height = TypeVar("Height", int, float)

MAX_LEVEL = 65535
MAX_EXPONENT = 100
FAR = 2.0**100  # scaled samples stop here, since infinity has no floor

# Within these, no number in the twin reaches 2**30.
TWIN_MAX_COUNT = 8192  # of samples, and of points
TWIN_MAX_EXPONENT = 14

twin = twin_of("resampling")


def suits_twin(series: "Series", m: int, exponent: int) -> bool:
    counts_fit = series.length <= TWIN_MAX_COUNT and m <= TWIN_MAX_COUNT
    return series.integer and counts_fit and abs(exponent) <= TWIN_MAX_EXPONENT


def box_width(n: int, m: int) -> int:
    return 2 * max(n, m)


def box_area(height: "Callable[[int], Height]", n: int, m: int, point: int) -> "Height":
    """The area under the steps within this point's box. Step i has `height(i)`."""
    step, width = 2 * m, box_width(n, m)
    left = (2 * point + 1) * n - width // 2
    right = left + width
    i = left // step
    area: Height = 0
    while left < right:
        edge = (i + 1) * step
        if edge > right:
            edge = right
        area += (edge - left) * height(0 if i < 0 else i if i < n else n - 1)
        left = edge
        i += 1
    return area


def resample(series: "Series", channel: int, m: int) -> "list[float]":
    """The channel at m points, in its own units."""
    samples, n = series.channels[channel], series.length
    first, width = samples[0], box_width(n, m)  # sums about the first sample keep their digits
    areas: Values
    if twin and suits_twin(series, m, 0):
        areas = zeros("i", m)
        twin.box_areas(samples, n, 0, areas, 0, m, 1)
    else:
        areas = [box_area(lambda i: samples[i] - first, n, m, point) for point in range(m)]
    return [first + area / width for area in areas]


def resample_levels(series: "Series", channel: int, exponent: int, out: "Ints", m: int) -> None:
    """Write the channel at m points, as whole levels, to out[channel * m] and on.

    A sample x is at the level floor(x * 2**exponent), counted from the first sample's and held
    within MAX_LEVEL of it. A point is rounded down too. Scaling by a power of two is exact, so the
    levels are the same from integers and from floats, in single precision and in double.
    """
    samples, n = series.channels[channel], series.length
    start, width = channel * m, box_width(n, m)
    if twin and suits_twin(series, m, exponent):
        twin.box_areas(samples, n, exponent, out, start, m, width)
        return
    scale = 2.0**exponent
    first = floor(min(max(samples[0] * scale, -FAR), FAR))

    def level(i: int) -> int:
        scaled = samples[i] * scale
        rise = floor(-FAR if scaled < -FAR else FAR if scaled > FAR else scaled) - first
        return -MAX_LEVEL if rise < -MAX_LEVEL else MAX_LEVEL if rise > MAX_LEVEL else rise

    for point in range(m):
        out[start + point] = box_area(level, n, m, point) // width
