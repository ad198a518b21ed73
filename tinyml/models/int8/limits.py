"""What keeps every sum of an 8-bit model a small integer, and the curves that they pass through.

A curve has 257 knots, 16 positions apart. A sum's position is (sum - low) >> shift.
"""

from tinyml.core.buffers import SMALL_INT_MAX
from tinyml.models.head import PAIRS
from tinyml.models.stage import Model, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.models.head import Head

MAX_INPUTS = 8192  # of any sum
N_KNOTS = 257
MAX_LOW = (1 << 28) - 1  # either side of 0


def room_under(head: "Head | None") -> int:
    """The largest output that a model may give. A tie between pairs adds up k - 1 of them."""
    if head and head.rule == PAIRS:
        return SMALL_INT_MAX // max(len(head.classes) - 1, 1)
    return SMALL_INT_MAX


def check_curve(low: int, shift: int) -> None:
    require(abs(low) <= MAX_LOW and 0 <= shift < 30, "curve")


class SummingModel(Model):
    """An 8-bit model whose outputs are weighted sums, and so might overflow."""

    integer = True

    def largest_output(self) -> int:
        """A bound on the size of an output, whatever the bytes."""
        raise NotImplementedError
