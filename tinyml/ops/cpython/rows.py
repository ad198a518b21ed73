"""CPython's twin of rows.py."""

from itertools import repeat
from math import dist, exp, hypot
from operator import itemgetter, mul

from tinyml.ops import rows as reference
from tinyml.ops.cpython.gaussians import in_lanes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinyml.core.hints import Floats, Row, Values
    from tinyml.core.kernels import Kernel
    from tinyml.ops.cpython.gaussians import OnGrid, Rounded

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


class Rows(reference.Rows):
    def __init__(self, data: "Floats", width: int, count: int, start: int = 0) -> None:
        super().__init__(data, width, count, start)
        self.every = self.chosen = tuples(data, start, width, count)
        self.products: Dots | None = None
        self.lanes: OnGrid | Rounded | None = None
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
