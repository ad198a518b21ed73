"""The stage that turns a row into signed bytes."""

from tinyml.core.buffers import FLOAT_TINY, packed, zeros
from tinyml.core.checks import TRANSFORMED, checked_row
from tinyml.ops.twins import fastest
from tinyml.models.stage import Record, Transform, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints, Layout, Values


class Rounding(Transform):
    """floor((x - centre) / scale + 1/2) for each column, saturating at -128 and 127."""

    kind = 4
    typecode = "b"
    limit = 128
    checks_rows = True
    wide: "Rounding | None" = None  # what takes its place before a model that rejects far rows

    def __init__(self, centres: "Floats", scales: "Floats") -> None:
        self.n_inputs = self.n_outputs = len(centres)
        self.centres = centres
        self.scales = scales
        self.round_row = fastest("rounding").round_row
        self.grid = centres, scales, zeros("f", 5), len(centres), self.limit
        self.levels = zeros(self.typecode, len(centres))  # for a caller that uses them at once

    def apply(self, row: "Values") -> "Ints":
        return self.checked(row, TRANSFORMED)

    def checked(self, row: object, number: int) -> "Ints":
        levels = self.levels[:]
        if not self.round_row(row, self.grid, levels):  # it is of another type, or has a fault
            self.round_row(checked_row(row, self.n_inputs, number), self.grid, levels)
        return levels

    def record(self) -> Record:
        return Record(self.kind, [self.n_inputs, self.n_outputs], [self.centres, self.scales])

    def check(self) -> None:
        require(min(self.scales) > 0, "scaler")

    def nbytes(self) -> int:
        return 8 * self.n_inputs


def spanning(lows: "Values", highs: "Values", per_column: bool) -> Rounding:
    """The rounding that maps each range onto -127..127, or all of them by the widest one's step."""
    steps = [high / 254 - low / 254 for low, high in zip(lows, highs)]
    if not per_column:
        steps = [max(steps)] * len(steps)
    centres = packed("f", [0.5 * low + 0.5 * high for low, high in zip(lows, highs)])
    return Rounding(centres, packed("f", [step if step > FLOAT_TINY else 1 for step in steps]))


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 2, "scaler")
    n_inputs, n_outputs = sizes
    require(n_inputs == n_outputs, "scaler")
    return [("f", n_inputs), ("f", n_inputs)]


def from_record(record: Record) -> Rounding:
    centres, scales = record.arrays
    return Rounding(centres, scales)
