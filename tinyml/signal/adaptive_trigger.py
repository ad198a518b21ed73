"""Telling movement from rest, in channels that differ in their units and whose noise changes.

A channel moves if its swing is above both its own level and `margin` / 4 times its floor. The floor
is a running mean of its swings outside events. Where the trigger `mends`, a swing leaves out the
greatest sample and the least, so that no lone glitch is movement.
"""

from tinyml.core.buffers import rounded
from tinyml.ops import measures
from tinyml.ops.measures import FLOOR_UNIT
from tinyml.ops.twins import fastest
from tinyml.signal.trigger import Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.ops import measures as integer_measures
    from tinyml.signal.series import Series
else:
    integer_measures = fastest("measures")

MAX_MARGIN = 32  # quarters. With 16-bit samples, no product reaches 2**30.


class AdaptiveTrigger(Trigger):
    """It has a level for each channel, of which `level` is the least."""

    def __init__(
        self,
        levels: "Sequence[float]",
        hop: int,
        lead: int,
        tail: int,
        pause: int,
        margin: int,
        mends: bool,
    ) -> None:
        Trigger.__init__(self, min(levels), hop, lead, tail, pause)
        self.levels = [rounded(level) for level in levels]
        self.margin = margin
        self.mends = mends

    def set_level(self, level: float) -> None:
        Trigger.set_level(self, level)
        self.levels = [self.level] * len(self.levels)

    def hears(self, series: "Series", floors: "list[float]", pace: int) -> bool:
        """Whether a look at the end of the series moves. Then the floors follow, at this pace."""
        ops = integer_measures if series.integer else measures
        moves: bool = ops.hears(self, series, floors, pace)
        return moves

    def stands_out(self, event: "Series", floors: "list[float]") -> bool:
        """Whether some channel passes its floor by twice what noise may, so that it is no fluke."""
        swings = [look(event, c, 0, event.length, False) for c in range(len(floors))]
        return any(
            2 * FLOOR_UNIT * swing > (self.margin - 2) * floor
            for swing, floor in zip(swings, floors)
        )


def look(series: "Series", c: int, start: int, stop: int, mends: bool) -> float:
    """Channel c's swing from `start` to `stop`, as far as the series has those samples."""
    ops = integer_measures if series.integer else measures
    start, stop = max(start, 0), min(stop, series.length)
    swing: float = (ops.inner_swing if mends else ops.swing)(series.channels[c], start, stop)
    return swing
