"""The reference for the vector updates that solvers need."""

from tinyml.core import view, zeros
from tinyml.ops import FAST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Floats, Values


def scratch(typecode: str, length: int) -> "Buffer":
    """A working buffer of zeros."""
    return zeros(typecode, length)


def keep(buffer: "Buffer") -> "Buffer":
    """A working buffer of floats as a model's array."""
    return buffer


def store(target: "Data", at: int, values: "Data") -> None:
    """Copy the results of an operation into a buffer."""
    target[at : at + len(values)] = values


def add(target: "Floats", at: int, factor: float, vector: "Values") -> None:
    """target[at:] += factor * vector"""
    for value in vector:
        if value:
            target[at] += factor * value
        at += 1


def subtract_all(target: "Floats", factors: "Floats", count: int, vector: "Data") -> None:
    """target -= factors[j] * vector(j), for each of `count` factors that is not 0."""
    for j in range(count):
        if factors[j]:
            add(target, 0, -factors[j], vector(j))


class Shelf:
    """A buffer in which a cache keeps its columns."""

    def __init__(self, typecode: str, length: int) -> None:
        self.values = zeros(typecode, length)

    def get(self, at: int, length: int) -> "Floats":
        return view(self.values, at, at + length)

    spare = get  # room in which to compute the column that will be put there

    def put(self, at: int, values: "Data", repeats: int) -> None:
        """Keep that many copies of the values, one after another."""
        for copy in range(repeats):
            store(self.values, at + copy * len(values), values)


if FAST and not TYPE_CHECKING:
    from tinyml.ops.cpython.vectors import Shelf, add, keep, scratch, store, subtract_all  # noqa: F401
