"""Mending lone wild samples, such as a microphone's click or a reading that was dropped.

A channel is taken a stretch at a time, with half a stretch more on each side. Its inner range
there runs from the second least sample to the second greatest. A glitch lies outside that range by
over FAR times its width, and is moved to the nearer end of it.
"""

from tinyml.ops import measures
from tinyml.ops.twins import fastest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats
    from tinyml.ops import measures as integer_measures
else:
    integer_measures = fastest("measures")

FAR = 2
MAX_STRETCH = 64  # samples, so that a click is told from a word that follows it closely
LEAST_AROUND = 5  # samples. Fewer have no inner range to speak of.


def mend(channels: "Sequence[Floats]", length: int, integer: bool, span: int) -> None:
    """Change the channels in place. A stretch has the trigger's `span`, up to MAX_STRETCH."""
    ops = integer_measures if integer else measures
    stretch = min(span, MAX_STRETCH)
    for x in channels:
        first = ops.next_spike(x, 0, length, stretch, FAR + 1)
        while first < length:
            _mend_stretch(x, first, stretch, length)
            first = ops.next_spike(x, first + stretch, length, stretch, FAR + 1)


def _mend_stretch(x: "Floats", first: int, stretch: int, length: int) -> None:
    around = sorted(x[max(first - stretch // 2, 0) : min(first + stretch + stretch // 2, length)])
    if len(around) < LEAST_AROUND:
        return
    low, high = around[1], around[-2]
    reach = FAR * (high - low)
    for k in range(first, min(first + stretch, length)):
        if x[k] - high > reach:
            x[k] = high
        elif low - x[k] > reach:
            x[k] = low
