"""The feed-forward network."""

from tinyml.core import zeros
from tinyml.core.activations import activate
from tinyml.models import Stage
from tinyml.ops.portable import rows_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data


class NetworkModel(Stage):
    """Each unit's weights and then its bias, layer after layer. The last layer is linear.

    The sizes after the first two are the hidden units' activation and the hidden layers' widths.
    """

    kind = 18
    types = "f"

    def __init__(self, sizes: "list[int]", arrays: "list[Buffer]") -> None:
        Stage.__init__(self, sizes, arrays)
        self.wire()

    def wire(self, plain: bool = False) -> None:
        """Find the layers. While the weights keep changing, a twin's copy would not pay."""
        from tinyml.ops.portable import Rows

        self.layers = []
        at, width, weights = 0, self.sizes[0] + 1, self.arrays[0]
        for count in self.sizes[3:] + self.sizes[1:2]:
            rows = (
                Rows(weights, width, count, at)
                if plain
                else rows_of(weights, "f", width, count, at)
            )
            self.layers.append((rows, zeros("f", count)))
            at += width * count
            width = count + 1
        self.scratch = 4 * (sum(self.sizes[3:]) + self.sizes[1])

    def apply(self, row: "Data") -> "Data":
        for rows, out in self.layers:
            row = rows.dots(tuple(row) + (1.0,), out)
            if rows is not self.layers[-1][0]:
                activate(self.sizes[2], row, rows.count)
        return row
