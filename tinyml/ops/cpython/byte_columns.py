"""CPython's twin of byte_columns.py, which keeps the selected rows in lanes."""

from tinyml.ops import byte_columns as reference
from tinyml.ops.cpython.lanes import Columns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints

N_POSITIONS = 4096  # of a curve


class ByteColumns(reference.ByteColumns):
    def use_curve(self, squared: bool, knots: "Ints", low: int, shift: int) -> None:
        super().use_curve(squared, knots, low, shift)
        self.curve = list(range(N_POSITIONS))
        self.ops.look_up(self.curve, N_POSITIONS, knots, 0, 0, 0)

    def select(self, index: "Ints | None", count: int) -> None:
        rows, width = () if index is None else index[:count], self.width
        levels = [level for i in rows for level in self.levels[i * width : (i + 1) * width]]
        self.lanes = Columns("i", levels, [0] * width, [self.norms[i] for i in rows])

    def column(self, j: int, out: "Floats") -> "Floats":
        lanes, query = self.lanes, self.levels[j * self.width : (j + 1) * self.width]
        sums = lanes.unpack(
            lanes.distances(query, self.norms[j]) if self.squared else lanes.dots(query)
        )
        if not self.knots:
            return list(sums)
        curve, low, shift = self.curve, self.low, self.shift
        places = [(total - low) >> shift for total in sums]
        return [curve[0 if p < 0 else p if p < N_POSITIONS else -1] for p in places]
