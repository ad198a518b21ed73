"""The reference for measuring 16-bit samples: sums for statistics, swings, and magnitudes.

A function with a `start` and a `stop` covers values[start:stop]. A step is that from the sample
before, and the very first sample has none.
"""

from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Ints, Values

MAX_RUN = 8192  # over this many samples, no sum reaches 2**30
MAX_SQUARE = 32767 * 32768  # the greatest whose root rounds to 32767


def totals(values: "Values", start: int, stop: int, out: "Ints") -> None:
    """The sum, the minimum, the maximum, and the sum of the absolute steps."""
    before = values[max(start - 1, 0)]
    low = high = values[start]
    total: float = 0
    steps: float = 0
    for k in range(start, stop):
        value = values[k]
        total += value
        if value < low:
            low = value
        elif value > high:
            high = value
        steps += abs(value - before)
        before = value
    out[0], out[1], out[2], out[3] = int(total), int(low), int(high), int(steps)


def spread(values: "Values", start: int, stop: int, centre: int, out: "Ints") -> None:
    """The sum of (value - centre)^2, as 65536 out[0] + out[1]; and the steps across `centre`."""
    was_above = values[max(start - 1, 0)] > centre
    squares: float = 0
    crossings = 0
    for k in range(start, stop):
        deviation = values[k] - centre
        squares += deviation * deviation
        if (deviation > 0) != was_above:
            was_above = not was_above
            crossings += 1
    out[0], out[1], out[2] = int(squares) >> 16, int(squares) & 65535, crossings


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
