"""The stage that every scaler makes."""

from tinyml.core import checked_row
from tinyml.models import Stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Row


class Affine(Stage):
    """(x - centre) / scale + low for each column; with the size `clip`, held in [low, high]."""

    kind = 2
    types = "fff"

    def apply(self, row: "Row") -> "Row":
        centres, scales, (low, high) = self.arrays
        values = [(x - centre) / scale + low for x, centre, scale in zip(row, centres, scales)]
        if self.sizes[2]:
            values = [min(max(value, low), high) for value in values]
        return checked_row(values, len(values), -1)
