"""The stage that turns a row into signed bytes."""

from math import floor

from tinyml.core import packed
from tinyml.models import Stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Row, Values


class Rounding(Stage):
    """floor((x - centre) / scale + 1/2) for each column, saturating at -128 and 127."""

    kind = 4
    types = "ff"

    def apply(self, row: "Row") -> "Buffer":
        places = ((x - centre) / scale + 0.5 for x, centre, scale in zip(row, *self.arrays))
        return packed("b", [-128 if x < -128.0 else floor(x) if x < 128.0 else 127 for x in places])


def spanning(lows: "Values", highs: "Values", per_column: bool) -> Rounding:
    """The rounding that maps each range onto -127..127, or all of them by the widest one's step."""
    steps = [high / 254 - low / 254 for low, high in zip(lows, highs)]
    steps = steps if per_column else [max(steps)] * len(steps)
    centres = packed("f", [0.5 * low + 0.5 * high for low, high in zip(lows, highs)])
    return Rounding(
        [len(steps)] * 2, [centres, packed("f", [s if s > 1e-37 else 1 for s in steps])]
    )
