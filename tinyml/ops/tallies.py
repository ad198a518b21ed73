"""The reference for the sums behind the statistics of 16-bit samples.

Each function covers values[start:stop], and writes to `out`. A step is that from the sample
before, and the very first sample has none. Over up to MAX_RUN samples no sum reaches 2**30.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values

MAX_RUN = 8192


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
