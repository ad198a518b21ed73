"""The stage that turns a row into signed bytes."""

from tinyml.core import packed
from tinyml.models import Stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Row


class Rounding(Stage):
    """floor((x - centre) / scale + 1/2) for each column, saturating at -128 and 127."""

    kind = 4
    types = "ff"

    def apply(self, row: "Row") -> "Buffer":
        levels = []
        for x, centre, scale in zip(row, self.arrays[0], self.arrays[1]):
            x = (x - centre) / scale + 128.5
            levels.append(int(x) - 128 if 0.0 < x < 256.0 else 127 if x > 0.0 else -128)
        return packed("b", levels)
