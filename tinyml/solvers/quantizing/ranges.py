"""The range of a column that is worth a byte's levels: all of it, unless it has glitches.

A column's bulk is its values without a few at each end. If the whole range is over CROWDED widths
of the bulk, it ends REACH widths beyond the bulk. So a glitch saturates, apart from all the rest.
"""

from tinyml.core.statistics import extremes
from tinyml.solvers.quantizing.sample import N_PROBES, PRIME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values

CROWDED, REACH = 16, 2
FEWEST = 5  # values, below which none can be called unusual
SETTLED = 20  # rows, after which a range is trusted against a newcomer
GROWTH = 0.5  # of a range's width


def usual_range(data: "Values", j: int, n: int, d: int) -> "tuple[float, float]":
    """That of column j among n flat rows."""
    least, greatest = extremes(data, j, n * d, d)
    values = [data[i * PRIME % n * d + j] for i in range(min(n, N_PROBES))]
    different = set(values)  # so that a code such as 9999 counts once, however often it comes
    values = sorted(different if len(different) >= FEWEST else values)
    end = max(len(values) // 25, min(len(values) // FEWEST, 3))
    low, high = values[end], values[-1 - end]
    width = high - low
    if 0 < CROWDED * width < greatest - least:
        return max(least, low - REACH * width), min(greatest, high + REACH * width)
    return least, greatest


def extended(low: float, high: float, least: float, greatest: float) -> "tuple[float, float]":
    """A range that has met a few more values, from `least` to `greatest`.

    One that would crowd it out moves it only a little. So a glitch costs few levels, and yet a
    lasting change is soon followed.
    """
    width = high - low
    if 0 < CROWDED * width < low - least:
        least = low - GROWTH * width
    if 0 < CROWDED * width < greatest - high:
        greatest = high + GROWTH * width
    return min(low, least), max(high, greatest)
