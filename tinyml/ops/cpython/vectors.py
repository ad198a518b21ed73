"""CPython's twin of vectors.py, linear.py and sorting.py. Lists index twice as fast as arrays."""

from array import array
from itertools import chain
from math import hypot, isfinite
from operator import mul
from struct import pack_into

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Floats, Ints, Values


def scratch(typecode: str, length: int) -> "Buffer":
    return [0.0 if typecode in "fd" else 0] * length


def flattened(rows: "Data", width: int) -> "Buffer | None":
    """All the rows as 32-bit floats; or None, if any needs a closer look."""
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    if set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) == {width}:
        try:
            flat = array("f", list(chain.from_iterable(rows)))
        except (TypeError, ValueError, OverflowError):
            return None
        return flat if isfinite(sum(flat)) else None
    return None


def keep(buffer: "Buffer") -> "Buffer":
    return array("f", buffer)


def store(target: "Data", at: int, values: "Data") -> None:
    if isinstance(target, array):
        try:
            form = "=%d%s" % (len(values), target.typecode)
            return pack_into(form, target, at * target.itemsize, *values)
        except OverflowError:  # an array stores infinity instead, which solvers look for
            values = array(target.typecode, values)
    target[at : at + len(values)] = values


def add(target: "Floats", at: int, factor: float, vector: "Values") -> None:
    old = target[at : at + len(vector)]
    store(target, at, [base + factor * value for base, value in zip(old, vector)])


def dot(data: "Buffer", at: int, vector: "Values") -> float:
    total: float = sum(map(mul, data[at : at + len(vector)], vector))
    return total


def square(values: "Floats", count: int) -> float:
    length = hypot(*values[:count])
    return length * length


def scale(target: "Floats", start: int, stop: int, factor: float) -> None:
    store(target, start, [factor * value for value in target[start:stop]])


def scaled(target: "Floats", factor: float, source: "Floats", count: int) -> None:
    store(target, 0, [factor * value for value in source[:count]])


def sort_rows(
    order: "Ints", start: int, stop: int, data: "Buffer", column: int, width: int
) -> None:
    rows = sorted(order[start:stop])
    values: Data = memoryview(data) if isinstance(data, array) else data
    rows.sort(key=values[column::width].__getitem__)
    store(order, start, rows)


class Shelf:
    """Each column is an object of its own, so reading one copies nothing."""

    def __init__(self, typecode: str, length: int) -> None:
        self.typecode = typecode
        self.columns: dict[int, Data] = {}
        self.length = 0

    def get(self, at: int, length: int) -> "Floats":
        column: Floats = self.columns.get(at, ())
        return column if len(column) == length else [0.0] * length

    def put(self, at: int, values: "Data", repeats: int) -> None:
        if len(values) * repeats != self.length:
            self.columns, self.length = {}, len(values) * repeats
        column = values * repeats if repeats > 1 else values
        # A list is quicker to read, but takes eight times the memory.
        self.columns[at] = column if len(values) <= 1500 else array(self.typecode, column)
