"""Summaries of a column of a flat buffer."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values


def moments(data: "Values", start: int, stop: int, step: int) -> "tuple[float, float]":
    """The mean and population variance of data[start:stop:step].

    Two passes, the first about the first value: sums of squares cancel in single precision.
    """
    positions = range(start, stop, step)
    first, total = data[start], 0.0
    for k in positions:
        total += data[k] - first
    mean = first + total / len(positions)
    total = 0.0
    for k in positions:
        deviation = data[k] - mean
        total += deviation * deviation
    return mean, total / len(positions)


def extremes(data: "Values", start: int, stop: int, step: int) -> "tuple[float, float]":
    """The least and greatest of data[start:stop:step]."""
    low = high = data[start]
    for k in range(start, stop, step):
        value = data[k]
        if value < low:
            low = value
        elif value > high:
            high = value
    return low, high
