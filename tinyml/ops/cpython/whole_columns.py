"""CPython's short cuts over all rows of a flat buffer. Each takes a column at a time.

Their references take a row or a cell at a time: core/statistics.py, models/affine.py and
solvers/bayes/gaussian.py.
"""

from array import array
from collections.abc import Iterable, Sequence
from math import dist, fsum, hypot
from struct import pack

from tinyml.core.buffers import FLOAT_MAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values


def moments(data: "Values", start: int, stop: int, step: int) -> tuple[float, float]:
    column = tuple(data[start:stop:step])
    mean = fsum(column) / len(column)
    return mean, dist(column, (mean,) * len(column)) ** 2 / len(column)


def scaled(
    data: "Values", n: int, centres: "Values", scales: "Values", low: float
) -> "Floats | None":
    """(x - centre) / scale + low for n rows; or None, if a result may overflow."""
    d = len(centres)
    out = array("f", [0.0]) * (n * d)
    for j, (centre, scale) in enumerate(zip(centres, scales)):
        column = [(x - centre) / scale + low for x in data[j : n * d : d]]
        if not hypot(*column) < FLOAT_MAX:
            return None
        out[j::d] = array("f", pack("%df" % n, *column))  # which is quicker than from a list
    return out


def write_tallies(tallies: "Sequence[Floats]", data: "Floats", d: int, ids: Iterable[int]) -> None:
    """Each class's, to the last bit as if its rows had come one at a time."""
    by_class = [data[:0] for _ in tallies]
    for i, c in enumerate(ids):
        by_class[c] += data[i * d : i * d + d]
    for tally, rows in zip(tallies, by_class):
        for j in range(d if rows else 0):
            first, offset, squares, count = rows[j], 0.0, 0.0, 0.0
            for x in rows[j::d]:
                count += 1.0
                gap = x - first - offset
                step = gap / count
                offset += step
                squares += gap * (gap - step)
            tally[j], tally[d + j], tally[2 * d + j] = first, offset, squares
