"""The rows on which a model is quantised, and what every kind needs in order to round them."""

from math import floor

from tinyml.core.buffers import FLOAT_TINY, rounded, view, zeros
from tinyml.core.statistics import extremes
from tinyml.models.int8.limits import MAX_LOW, N_KNOTS
from tinyml.models.rounding import spanning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values
    from tinyml.matrix import Matrix
    from tinyml.models.rounding import Rounding


class Sample:
    """The rows that the model will meet, whether they are bytes already, and the largest sum."""

    def __init__(self, rows: "Matrix", in_bytes: bool, room: int) -> None:
        self.rows = rows
        self.in_bytes = in_bytes
        self.room = room

    def grid(self, per_column: bool, centred: bool = True, more: "Values" = ()) -> "Rounding":
        """A rounding that spans the rows, and the flat rows `more`."""
        d = self.rows.n_features
        if self.in_bytes:
            return spanning([-127] * d, [127] * d, True)
        lows, highs = [], []
        for j in range(d):
            ends = extremes(self.rows.data, j, self.rows.n_rows * d, d)
            both = ends + (extremes(more, j, len(more), d) if len(more) else ends)
            highs.append(max(both) if centred else max(map(abs, both)))
            lows.append(min(both) if centred else -highs[-1])
        return spanning(lows, highs, per_column)


def nearest(value: float) -> int:
    return floor(value + 0.5)


def levels_of(grid: "Rounding", data: "Values", count: int) -> "Ints":
    """The first `count` flat rows, in bytes."""
    d = grid.n_inputs
    levels = zeros("b", count * d)
    for at in range(0, count * d, d):
        levels[at : at + d] = grid.apply(tuple(view(data, at, at + d)))
    return levels


class Curve:
    """The `low` and `shift` of a curve that covers some sums, and the sum at each of its knots."""

    def __init__(self, least: float, greatest: float) -> None:
        self.low = max(min(floor(least), MAX_LOW), -MAX_LOW)
        self.shift = 0
        while (4095 << self.shift) < greatest - self.low and self.shift < 18:
            self.shift += 1
        self.sums = [self.low + (16 * knot << self.shift) for knot in range(N_KNOTS)]
        self.half_step = 0.5 * ((1 << self.shift) - 1)  # what the shift drops, on average


def checked_unit(unit: float) -> float:
    if not FLOAT_TINY < unit < 1e38:
        raise ValueError("the model's numbers are too large or too small to quantize")
    return rounded(unit)
