"""RBF kernels through lanes, which find all the squared distances at once.

Each class answers None for a query that it cannot take, and `dist` then serves.
"""

from array import array
from itertools import chain, repeat, starmap
from math import dist, exp, floor, frexp, hypot, ldexp, sqrt
from operator import mul
from struct import pack, unpack

from tinyml.ops.cpython.lanes import Columns, grid_of, rounder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Row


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

    def select(self, numbers: "Sequence[int]") -> None:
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
        apart = columns.unsigned(columns.distances(levels, square))
        return [table[own] for own in apart] if table else [exp(factor * own) for own in apart]


class Rounded:
    """For any rows, rounded to multiples of 2**power, in 48-bit lanes.

    Rows and queries are shorter than 2**23 such steps, so their squared distances fit. The top 32
    bits of each are enough.
    """

    def __init__(self, rows: "list[Row]", power: int, gamma: float) -> None:
        self.width, self.base = len(rows[0]), exp(-ldexp(gamma, 2 * power + 16))
        self.scale, self.limit = ldexp(1.0, -power), ldexp(0.999, 23 + power)
        # This sum's lowest 32 bits are the number of steps, plus 2**23.
        offset = rounder(power) + ldexp(1.0, 23 + power)
        raised = [value + offset for row in rows for value in row]
        self.data = pack("<%dd" % len(raised), *raised)
        lengths = map(dist, zip(*[iter(raised)] * self.width), repeat((offset,) * self.width))
        self.squares = [round((length * self.scale) ** 2) + (1 << 15) for length in lengths]

    def select(self, numbers: "Sequence[int]") -> None:
        d, count = self.width, len(numbers)
        flat = array("H", b"".join([self.data[8 * d * i : 8 * d * (i + 1)] for i in numbers]))
        self.ones, self.form = (
            int.from_bytes(b"\1\0\0\0\0\0" * count, "little"),
            "<" + "2xI" * count,
        )
        self.size, self.columns, lanes = 6 * count, [], array("H", bytes(6 * count))
        for j in range(d):
            lanes[0::3], lanes[1::3] = flat[4 * j :: 4 * d], flat[4 * j + 1 :: 4 * d]
            self.columns.append(int.from_bytes(lanes, "little") - (self.ones << 23))
        squares = b"".join([self.squares[i].to_bytes(6, "little") for i in numbers])
        self.start = int.from_bytes(squares, "little")

    def __call__(self, query: "Row") -> "list[float] | None":
        if not hypot(*query) < self.limit:
            return None
        scale, base = self.scale, self.base
        levels = [floor(value * scale + 0.5) for value in query]
        start = self.start + self.ones * round(hypot(*levels) ** 2)
        apart = start - (sum(map(mul, levels, self.columns)) << 1)
        return [base**top for top in unpack(self.form, apart.to_bytes(self.size, "little"))]


def in_lanes(rows: "list[Row]", gamma: float) -> OnGrid | Rounded | None:
    """None unless there are enough rows for lanes to pay, and they are exact enough."""
    if len(rows) < 64 or len(rows[0]) < 12 or not gamma:
        return None
    if levels := grid_of(chain.from_iterable(rows), rows[0] + rows[-1]):
        return OnGrid(rows, levels, gamma)
    power = frexp(1e-6 / sqrt(gamma))[1] - 1  # a kernel value then errs by some 1e-7
    if max(starmap(hypot, rows)) < ldexp(0.999, 23 + power):
        return Rounded(rows, power, gamma)
    return None
