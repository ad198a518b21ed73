"""CPython's twin of vectors.py, linear.py and sorting.py. Lists index twice as fast as arrays."""

from array import array
from itertools import chain, compress
from math import hypot, isfinite
from operator import mul
from struct import error, pack, pack_into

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
            flat = array("f", pack("=%df" % (width * len(rows)), *chain.from_iterable(rows)))
        except (error, OverflowError):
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


def subtract_all(target: "Floats", factors: "Floats", count: int, vector: "Data") -> None:
    """Four vectors to a pass, in the reference's order."""
    used = list(compress(range(count), factors))
    for four in zip(*[iter(used)] * 4):
        a, b, c, d = [factors[j] for j in four]
        rows = zip(target, *map(vector, four))
        store(target, 0, [t - a * p - b * q - c * r - d * s for t, p, q, r, s in rows])
    for j in used[len(used) & ~3 :]:
        add(target, 0, -factors[j], vector(j))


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
    """Each column is an object of its own, so reading one copies nothing, and it stays valid."""

    def __init__(self, typecode: str, length: int) -> None:
        self.typecode = typecode
        self.columns: dict[int, Data] = {}
        self.length = 0

    def get(self, at: int, length: int) -> "Floats":
        column: Floats = self.columns[at]
        return column

    def spare(self, at: int, length: int) -> "Floats":
        return [0.0] * length

    def put(self, at: int, values: "Data", repeats: int) -> None:
        if len(values) * repeats != self.length:
            self.columns, self.length = {}, len(values) * repeats
        column = values * repeats if repeats > 1 else values
        # A list is quicker to read, but takes eight times the memory.
        self.columns[at] = column if len(values) <= 1500 else array(self.typecode, column)
