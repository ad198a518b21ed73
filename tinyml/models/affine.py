"""The stage that every scaler makes."""

from tinyml.core.buffers import packed, rounded
from tinyml.core.checks import TRANSFORMED, checked_row
from tinyml.models.stage import Record, Transform, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Layout, Row, Values


class Affine(Transform):
    """(x - centre) / scale + low for each column; with `clip`, held between low and high."""

    kind = 2

    def __init__(
        self,
        centres: "Floats",
        scales: "Floats",
        low: float = 0.0,
        high: float = 0.0,
        clip: bool = False,
    ) -> None:
        self.n_inputs = self.n_outputs = len(centres)
        self.centres = centres
        self.scales = scales
        self.low = rounded(low)
        self.high = rounded(high)
        self.clip = clip

    def apply(self, row: "Values") -> "Row":
        low, columns = self.low, zip(row, self.centres, self.scales)
        values = [(x - centre) / scale + low for x, centre, scale in columns]
        if self.clip:
            values = [min(max(value, low), self.high) for value in values]
        return checked_row(values, len(values), TRANSFORMED)

    def record(self) -> Record:
        arrays = [self.centres, self.scales, packed("f", [self.low, self.high])]
        return Record(self.kind, [self.n_inputs, self.n_outputs, int(self.clip)], arrays)

    def check(self) -> None:
        require(min(self.scales) > 0 and self.low <= self.high, "scaler")

    def nbytes(self) -> int:
        return 8 * self.n_inputs + 8


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 3, "scaler")
    n_inputs, n_outputs, clip = sizes
    require(n_inputs == n_outputs and clip < 2, "scaler")
    return [("f", n_inputs), ("f", n_inputs), ("f", 2)]


def from_record(record: Record) -> Affine:
    _, _, clip = record.sizes
    centres, scales, (low, high) = record.arrays
    return Affine(centres, scales, low, high, bool(clip))
