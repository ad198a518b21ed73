"""CPython's twin of sorting.py."""

from array import array

from tinyml.ops.cpython.vectors import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values

__all__ = ("sort_rows",)


def sort_rows(
    order: "Ints", start: int, stop: int, data: "Values", column: int, width: int
) -> None:
    rows = sorted(order[start:stop])
    values: Values = memoryview(data) if isinstance(data, array) else data
    rows.sort(key=values[column::width].__getitem__)
    store(order, start, rows)
