"""A quantile over some rows, for robust losses and for the share of outliers."""

from tinyml.ops.sorting import sort_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values


def quantile(values: "Values", order: "Ints", start: int, stop: int, share: float) -> float:
    """That of the values of the rows order[start:stop], which it sorts. It interpolates."""
    sort_rows(order, start, stop, values, 0, 1)
    place = share * (stop - start - 1)
    below = start + int(place)
    low, high = values[order[below]], values[order[min(below + 1, stop - 1)]]
    return low + (place - int(place)) * (high - low)
