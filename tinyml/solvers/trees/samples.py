"""Drawing rows without replacement, and a quantile over some rows."""

from tinyml.ops.sorting import sort_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Ints, Values


def draw_to_end(rows: "Ints", stop: int, count: int, generator: "Generator") -> None:
    """Move `count` of rows[:stop], chosen at random, to the end of that part (Fisher and Yates)."""
    for at in range(stop - 1, stop - 1 - count, -1):
        pick = generator.below(at + 1)
        rows[at], rows[pick] = rows[pick], rows[at]


def quantile(values: "Values", order: "Ints", start: int, stop: int, share: float) -> float:
    """That of the values of the rows order[start:stop], which it sorts. It interpolates."""
    sort_rows(order, start, stop, values, 0, 1)
    place = share * (stop - start - 1)
    below = start + int(place)
    low, high = values[order[below]], values[order[min(below + 1, stop - 1)]]
    return low + (place - int(place)) * (high - low)
