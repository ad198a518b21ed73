"""Telling movement from rest.

Every `hop` samples a trigger takes a look at the last SPAN_HOPS hops. Their swing is the widest
range, greatest less least, that any channel has there. A swing above `level` is movement. No offset
changes a swing, so gravity does not matter, nor how the sensor lies after a gesture.
"""

from tinyml.core.buffers import rounded
from tinyml.ops import measures
from tinyml.ops.twins import fastest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops import measures as integer_measures
    from tinyml.signal.series import Series
else:
    integer_measures = fastest("measures")

SPAN_HOPS = 4


class Trigger:
    """The numbers by which events are cut from a stream. All but `level` count samples.

    level  the swing that movement exceeds
    hop    from one look to the next; a look covers `span`
    lead   what an event keeps up to the end of its first look that saw movement
    tail   what it keeps from the start of its last such look
    pause  the rest that parts two events
    """

    def __init__(self, level: float, hop: int, lead: int, tail: int, pause: int) -> None:
        self.level = rounded(level)
        self.hop = hop
        self.span = SPAN_HOPS * hop
        self.lead = lead
        self.tail = tail
        self.pause = pause

    def set_level(self, level: float) -> None:
        self.level = rounded(level)

    def least_capacity(self) -> int:
        """The samples that a stream must be able to hold."""
        return max(self.lead, self.span) + 2 * self.hop

    def sees_movement(self, series: "Series") -> bool:
        """In a look at the end of the series. On integers it allocates nothing."""
        return swing(series, series.length - self.span, series.length) > self.level


def swing(series: "Series", start: int, stop: int) -> float:
    """That of the samples from `start` to `stop`, as far as the series has them."""
    ops = integer_measures if series.integer else measures
    start, stop = max(start, 0), min(stop, series.length)
    widest: float = 0
    for channel in series.channels:
        widest = max(widest, ops.swing(channel, start, stop))
    return widest
