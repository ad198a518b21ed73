"""CPython's twin of columns.py."""

from array import array
from itertools import compress

from tinyml.ops.cpython.vectors import add, scratch, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats, Values

__all__ = ("ColumnStore", "scratch", "subtract_all")

LONGEST_LIST = 1500  # a list is quicker to read than an array, but takes eight times the memory


class ColumnStore:
    """Each column is an object of its own, so reading one copies nothing, and it stays valid."""

    def __init__(self, typecode: str, length: int) -> None:
        self.typecode = typecode
        self.columns: dict[int, Floats] = {}
        self.length = 0

    def get(self, at: int, length: int) -> "Floats":
        return self.columns[at]

    def spare(self, at: int, length: int) -> "Floats":
        return [0.0] * length

    def put(self, at: int, column: "list[float]", repeats: int) -> None:
        if len(column) * repeats != self.length:
            self.columns, self.length = {}, len(column) * repeats
        whole = column * repeats if repeats > 1 else column
        self.columns[at] = whole if len(column) <= LONGEST_LIST else array(self.typecode, whole)


def subtract_all(
    target: "Floats", factors: "Values", count: int, column: "Callable[[int], Values]"
) -> None:
    """Four columns to a pass, in the reference's order."""
    used = list(compress(range(count), factors))
    for four in zip(*[iter(used)] * 4):
        a, b, c, d = [factors[j] for j in four]
        rows = zip(target, *map(column, four))
        store(target, 0, [t - a * p - b * q - c * r - d * s for t, p, q, r, s in rows])
    for j in used[len(used) & ~3 :]:
        add(target, 0, -factors[j], column(j))
