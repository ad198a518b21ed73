"""A first layer's two products through lanes, for rows of pixels, counts or flags.

The weights or deltas are rounded about as finely as a 32-bit float would round the result. Each
method answers None for values too large or small for that, and `dist` then serves.
"""

from itertools import compress, starmap
from math import frexp, hypot, ldexp, sqrt
from operator import mul

from tinyml.ops.cpython.lanes import Lanes, in_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Floats, Ints, Row

TILE = 256


class Grid:
    """Rows, each with a 1 for the bias, as whole numbers: their values times `scale`."""

    def __init__(self, rows: "list[Row]", levels: "dict[float, int]") -> None:
        self.scale, self.width = levels[1.0], len(rows[0]) + 1
        self.levels = [(*map(levels.__getitem__, row), self.scale) for row in rows]
        self.longest = max(starmap(hypot, self.levels))
        self.top = max(map(abs, levels.values()))
        self.narrow = max(self.longest, self.top * sqrt(TILE)) <= 512
        self.lanes = Lanes("i" if self.narrow else "q", self.width)
        self.packed = list(map(self.lanes.pack, self.levels))

    def _power(self, length: float, reach: float) -> "int | None":
        """The step for vectors up to `length` long, whose partners are up to `reach` long."""
        if not 1e-200 < length < 1e200:
            return None
        return frexp(1.001 * length * (reach if self.narrow else 1.0))[1] - 31

    def forward(self, numbers: "Ints", weights: "Buffer", n_out: int) -> "list[float] | None":
        """Each of these rows' sum for each unit. The lanes run across the units."""
        width, flat = self.width, weights[: self.width * n_out]
        power = self._power(
            longest(flat[j * width : j * width + width] for j in range(n_out)), self.longest
        )
        if power is None:
            return None
        steps, lanes = in_steps(flat, power), Lanes(self.lanes.typecode, n_out)
        by_input = [lanes.pack(steps[i::width]) for i in range(width)]
        sums = lanes.unpack(*[combination(self.levels[r], by_input) for r in numbers])
        unit = ldexp(1.0 / self.scale, power)
        return [unit * total for total in sums.tolist()]

    def added(self, numbers: "Ints", deltas: "Floats", gradient: "Floats") -> "list[float] | None":
        """The gradient plus that of these rows. The lanes run across the inputs."""
        n_out, rows = len(deltas) // len(numbers), [self.packed[r] for r in numbers]
        power = self._power(
            longest(deltas[j::n_out] for j in range(n_out)), self.top * sqrt(len(rows))
        )
        if power is None:
            return None
        steps = in_steps(deltas, power).tolist()
        sums = self.lanes.unpack(*[combination(steps[j::n_out], rows) for j in range(n_out)])
        unit = ldexp(1.0 / self.scale, power)
        return [old + unit * total for old, total in zip(gradient, sums.tolist())]


def longest(vectors: "Data") -> float:
    return max(starmap(hypot, vectors))


def combination(factors: "Data", numbers: "list[int]") -> int:
    """A factor of 0 costs nothing."""
    total: int = sum(map(mul, compress(numbers, factors), filter(None, factors)))
    return total
