"""The reference for measuring 16-bit samples: their swings and magnitudes.

A function with a `start` and a `stop` covers values[start:stop].
"""

from math import sqrt

from tinyml.core.buffers import view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from tinyml.core.hints import Ints, Values

    class Listener(Protocol):
        levels: list[float]
        span: int
        margin: int
        mends: bool

    class Latest(Protocol):
        channels: Sequence[Values]
        length: int
        integer: bool


MAX_SQUARE = 32767 * 32768  # the greatest whose root rounds to 32767
FLOOR_UNIT = 256  # a floor is held times this, so that integers keep its fraction
SLOWLY, QUICKLY = 16, 4  # a floor moves one part in so many of the way to each swing


def swing(values: "Values", start: int, stop: int) -> float:
    """The greatest less the least. It takes floats too, and on integers allocates nothing."""
    low = high = values[start]
    for k in range(start, stop):
        value = values[k]
        if value < low:
            low = value
        elif value > high:
            high = value
    return high - low


def greatest(values: "Values", start: int, stop: int) -> float:
    """It takes floats too."""
    return max(view(values, start, stop))


def inner_swing(values: "Values", start: int, stop: int) -> float:
    """The second greatest less the second least, or 0 of under four. Otherwise it is as `swing`."""
    if stop - start < 4:
        return 0
    lowest = high = min(values[start], values[start + 1])
    highest = low = max(values[start], values[start + 1])
    for k in range(start + 2, stop):
        value = values[k]
        if value < low:
            low = max(value, lowest)
            lowest = min(value, lowest)
        if value > high:
            high = min(value, highest)
            highest = max(value, highest)
    return high - low


def next_spike(values: "Values", first: int, length: int, stretch: int, ratio: int) -> int:
    """The start of the next stretch whose swing is over `ratio` times its inner swing.

    Stretches follow each other from `first` on, and each is measured with half a stretch more on
    both sides. If there is none, the result is `length` or more. It takes floats too.
    """
    while first < length:
        start, stop = max(first - stretch // 2, 0), min(first + stretch + stretch // 2, length)
        if swing(values, start, stop) > ratio * inner_swing(values, start, stop):
            break
        first += stretch
    return first


def hears(trigger: "Listener", series: "Latest", floors: "list[float]", pace: int) -> bool:
    """Whether a look at the end of the series moves, as signal/adaptive_trigger.py defines it.

    Then the floors follow, at this pace, unless it is 0. Only QUICKLY do they follow movement.
    It takes floats too, and on integers allocates nothing.
    """
    measure, moves = inner_swing if trigger.mends else swing, False
    start = max(series.length - trigger.span, 0)
    for c in range(len(floors)):
        own = measure(series.channels[c], start, series.length)
        scaled = FLOOR_UNIT * own
        if own > trigger.levels[c] and 4 * scaled > trigger.margin * floors[c]:
            moves = True
            if pace == SLOWLY:
                continue
        if pace:
            parts = QUICKLY if 4 * scaled < floors[c] else pace  # the noise has stopped
            gap = scaled - floors[c]
            floors[c] += gap // parts if series.integer else gap / parts
    return moves


def magnitudes(channels: "Sequence[Values]", length: int, out: "Ints") -> bool:
    """Each sample's Euclidean length, to the nearest integer. False if one passes 32767."""
    for k in range(length):
        square = sum([channel[k] * channel[k] for channel in channels])
        if square > MAX_SQUARE:
            return False
        # The nearest root r has r (r - 1) < square <= r (r + 1). Single precision may be 1 short.
        root = int(sqrt(square))
        out[k] = root + (square > root * (root + 1))
    return True
