"""RBF kernels through lanes, which find all the squared distances at once.

Each class answers None for a query that it cannot take, and `dist` then serves.
"""

from array import array
from itertools import chain, repeat, starmap
from math import dist, exp, frexp, hypot, ldexp, sqrt
from operator import mul
from struct import pack

from tinyml.ops.cpython.lanes import Columns, FixedPoint, grid_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Row


class OnGrid:
    """Exact, for rows of pixels, counts, flags or bytes. Their lanes are narrow."""

    def __init__(self, rows: "list[Row]", levels: "dict[float, int]", gamma: float) -> None:
        self.level, self.factor = levels.__getitem__, -gamma / levels[1.0] ** 2
        self.area, self.width = levels[1.0] ** 2, len(rows[0])
        self.squares = [round(length * length * self.area) for length in starmap(hypot, rows)]
        # A query's square is at most `limit`. As (1 + sqrt 2)^2 < 6, that bounds every distance.
        self.limit = 2 * max(self.squares)
        reach = 3 * self.limit
        self.typecode = "h" if reach < 1 << 16 else "i" if reach < 1 << 31 else "q"
        self.flat = array(self.typecode, list(map(self.level, chain.from_iterable(rows))))
        self.base = [levels[low] for low in map(min, zip(*rows))]
        self.table = [
            exp(self.factor * square) for square in range(reach + 1 if reach < 1 << 16 else 0)
        ]

    def select(self, numbers: "Data") -> None:
        d, flat = self.width, self.flat
        chosen = array(self.typecode, b"".join([flat[i * d : i * d + d] for i in numbers]))
        self.columns = Columns(self.typecode, chosen, self.base, [self.squares[i] for i in numbers])

    def __call__(self, query: "Row") -> "list[float] | None":
        try:
            levels = list(map(self.level, query))
        except KeyError:
            return None
        square, columns, table, factor = (
            round(hypot(*query) ** 2 * self.area),
            self.columns,
            self.table,
            self.factor,
        )
        if square > self.limit:
            return None
        apart = columns.read(columns.distances(levels, square), self.typecode.upper()).tolist()
        return [table[own] for own in apart] if table else [exp(factor * own) for own in apart]


class Rounded:
    """For any rows, rounded to multiples of 2**power. That costs about what a 32-bit float does."""

    def __init__(self, rows: "list[Row]", power: int, gamma: float) -> None:
        self.power, self.base, self.width = power, exp(-gamma), len(rows[0])
        self.scale, self.limit = ldexp(1.0, -power), ldexp(1.0, 24 + power)
        offset = FixedPoint(1, power).offset
        raised = [value + offset for row in rows for value in row]
        self.data = pack("<%dd" % len(raised), *raised)
        lengths = map(dist, zip(*[iter(raised)] * self.width), repeat((offset,) * self.width))
        self.squares = [length * length for length in lengths]

    def select(self, numbers: "Data") -> None:
        d, count = self.width, len(numbers)
        flat = array("q", b"".join([self.data[8 * d * i : 8 * d * (i + 1)] for i in numbers]))
        offsets, self.lanes = (
            FixedPoint(count, self.power).offsets,
            FixedPoint(count, 2 * self.power),
        )
        self.columns = [int.from_bytes(flat[j::d], "little") - offsets for j in range(d)]
        self.start = self.lanes.rows([self.squares[i] for i in numbers])[0] + self.lanes.offsets

    def __call__(self, query: "Row") -> "list[float] | None":
        if not hypot(*query) < self.limit:
            return None
        lanes, scale, base = self.lanes, self.scale, self.base
        levels = [round(value * scale) for value in query]
        start, offset = self.start + lanes.ones * round(hypot(*levels) ** 2), lanes.offset
        apart = start - (sum(map(mul, levels, self.columns)) << 1)
        return [base ** (square - offset) for square in lanes.read(apart, "d").tolist()]


def in_lanes(rows: "list[Row]", gamma: float) -> OnGrid | Rounded | None:
    """None unless there are enough rows for lanes to pay, and they are exact enough."""
    if len(rows) < 64 or len(rows[0]) < 12:
        return None
    if levels := grid_of(chain.from_iterable(rows), rows[0] + rows[-1]):
        return OnGrid(rows, levels, gamma)
    power = frexp(max(starmap(hypot, rows)))[1] - 24
    if 1e-5 < gamma < 100.0 and ldexp(sqrt(gamma), power) < 5e-7 and power > -200:
        return Rounded(rows, power, gamma)
    return None
