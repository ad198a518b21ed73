"""CPython's twin of rows.py."""

from array import array
from itertools import chain, repeat, starmap
from math import dist, exp, hypot
from operator import itemgetter, mul

from tinyml.ops import rows as reference
from tinyml.ops.cpython.lanes import Columns, grid_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinyml.core.hints import Floats, Row, Values
    from tinyml.core.kernels import Kernel

# `dist` is four times as fast as sum(map(mul)), and x.z = (|x|^2 + |z|^2 - |x - z|^2) / 2.
# That loses as many digits as the two lengths are apart, so it is kept to this ratio.
LENGTH_RATIO = 1e5
NARROW = 8  # below this width the plain sum is no slower, and exact on small examples


def tuples(data: "Values", start: int, width: int, count: int) -> "list[Row]":
    """`count` rows of `width` numbers, from `data[start]` on."""
    return list(zip(*[iter(data[start : start + width * count])] * width))


class Dots:
    """Dot products of a query with fixed rows."""

    def __init__(self, rows: "list[Row]") -> None:
        self.rows = rows
        lengths = [hypot(*row) for row in rows]
        self.halves = [0.5 * length * length for length in lengths]
        self.longest = max(lengths, default=0.0)

    def __call__(self, query: "Row") -> "list[float]":
        length, longest = hypot(*query), self.longest
        if len(query) < NARROW or not longest / LENGTH_RATIO < length < longest * LENGTH_RATIO:
            return [sum(map(mul, row, query)) for row in self.rows]
        own = 0.5 * length * length
        apart = map(dist, self.rows, repeat(query))
        return [half + own - 0.5 * d * d for half, d in zip(self.halves, apart)]


class OnGrid:
    """RBF kernels of pixels, counts, flags or bytes. Lanes find all the squared distances at once.

    It answers None for a query that is off the grid, and `dist` then serves.
    """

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
        square = round(hypot(*query) ** 2 * self.area)
        columns, table, factor = self.columns, self.table, self.factor
        if square > self.limit:
            return None
        apart = columns.unsigned(columns.distances(levels, square))
        return [table[own] for own in apart] if table else [exp(factor * own) for own in apart]


def in_lanes(rows: "list[Row]", gamma: float) -> OnGrid | None:
    """None unless the rows lie on a grid, and there are enough of them for lanes to pay."""
    if len(rows) < 64 or len(rows[0]) < 12 or not gamma:
        return None
    levels = grid_of(chain.from_iterable(rows), rows[0] + rows[-1])
    return OnGrid(rows, levels, gamma) if levels else None


class Rows(reference.Rows):
    def __init__(self, data: "Floats", width: int, count: int, start: int = 0) -> None:
        super().__init__(data, width, count, start)
        self.every = self.chosen = tuples(data, start, width, count)
        self.products: Dots | None = None
        self.lanes: OnGrid | None = None
        self.gamma, self.steady, self.selected = -1.0, True, False

    def select(self, index: "Sequence[int] | None", count: int) -> None:
        super().select(index, count)
        self.chosen = self.every if index is None else [self.every[i] for i in index[:count]]
        self.products, self.selected = None, False

    def changed(self, i: int) -> None:
        self.every[i] = super().row(i)
        self.products, self.lanes, self.steady = None, None, False

    def row(self, i: int) -> "Row":
        return self.every[i]

    def dots(self, query: "Row", out: "Floats") -> "Floats":
        if self.products is None:
            self.products = Dots(self.chosen)
        return self.products(query)

    def gaussians(self, query: "Row", gamma: float, out: "Floats") -> "Floats":
        if self.steady and gamma != self.gamma:
            self.lanes, self.gamma, self.selected = in_lanes(self.every, gamma), gamma, False
        if self.lanes:
            if not self.selected:
                self.lanes.select(self.numbers())
                self.selected = True
            values = self.lanes(query)
            if values:
                return values
        if 1e-5 < gamma < 100.0:  # a power costs less than a call, and here is exact enough
            base = exp(-gamma)
            return [base ** (d * d) for d in map(dist, self.chosen, repeat(query))]
        gamma = -gamma
        return [exp(gamma * d * d) for d in map(dist, self.chosen, repeat(query))]

    def diagonal(self, kernel: "Kernel", i: int) -> float:
        return float(super().diagonal(kernel, i))  # CPython is slow to mix integers with floats


class Sums(reference.Sums):
    def __init__(self, starts: "Sequence[int]", index: "Sequence[int]", coefs: "Values") -> None:
        super().__init__(starts, index, coefs)
        self.terms: dict[int, tuple[list[float], Callable[[Values], Values]]] = {}

    def total(self, m: int, values: "Values") -> float:
        if m not in self.terms:
            start, stop = self.starts[m], self.starts[m + 1]
            index = list(self.index[start:stop])
            in_order = index == list(range(len(index)))
            # The repeat makes itemgetter return a tuple even for a single term.
            gather = itemgetter(slice(None)) if in_order else itemgetter(*index, index[0])
            self.terms[m] = list(self.coefs[start:stop]), gather
        coefs, pick = self.terms[m]
        total: float = sum(map(mul, coefs, pick(values)))
        return total
