"""Finding an integer model that stands for a float one. Each kind of model has a module here.

A feature x is near centre + step * q for a byte q. An output is near unit * its integer.
"""

from math import floor

from tinyml.core import packed
from tinyml.core.statistics import extremes
from tinyml.models.rounding import Rounding, spanning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data
    from tinyml.matrix import Matrix


class Calibration:
    """The rows that the model will meet, whether they are bytes already, and the largest sum."""

    def __init__(self, rows: "Matrix", in_bytes: bool, room: int) -> None:
        self.rows, self.in_bytes, self.room = rows, in_bytes, room

    def grid(self, per_column: bool, centred: bool = True, more: "Data" = ()) -> Rounding:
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


def levels_of(grid: Rounding, data: "Buffer", count: int) -> "Buffer":
    """The first `count` flat rows, in bytes."""
    from tinyml.core import view, zeros

    d = grid.sizes[0]
    levels = zeros("b", count * d)
    for at in range(0, count * d, d):
        levels[at : at + d] = grid.apply(tuple(view(data, at, at + d)))
    return levels


def knots(low: float, high: float) -> "tuple[list[int], list[int]]":
    """The low and shift of a curve that covers these sums, and the sum at each of its knots."""
    start, shift = max(min(floor(low), (1 << 28) - 1), 1 - (1 << 28)), 0
    while (4095 << shift) < high - start and shift < 18:
        shift += 1
    return [start, shift], [start + (16 * knot << shift) for knot in range(257)]


def unit_array(unit: float) -> "Buffer":
    if not 1e-37 < unit < 1e38:
        raise ValueError("the model's numbers are too large or too small to quantize")
    return packed("f", [unit])


def to_integers(model: "Data", calibration: Calibration) -> "tuple[Rounding, Data]":
    if model.sizes[0] > 8192:
        raise ValueError("an 8-bit model takes up to 8192 features, not %d" % model.sizes[0])
    convert: Data
    if model.kind == 17:
        from tinyml.solvers.quantizing.kernel import convert
    elif model.kind == 19:
        from tinyml.solvers.quantizing.neighbors import convert
    elif model.kind == 20:
        from tinyml.solvers.quantizing.trees import convert
    else:
        from tinyml.solvers.quantizing.dense import convert
    result: tuple[Rounding, Data] = convert(model, calibration)
    return result
