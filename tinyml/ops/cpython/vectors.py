"""CPython's twin of vectors.py. Lists index twice as fast as arrays."""

from array import array
from collections.abc import MutableSequence, Sequence
from math import hypot
from operator import mul
from struct import pack_into

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, T, Values

__all__ = ("add", "dot", "keep", "scale", "scaled", "scratch", "square", "store")


def scratch(typecode: str, length: int) -> "Floats":
    return [0.0 if typecode in "fd" else 0] * length


def keep(buffer: "Floats") -> "Floats":
    return array("f", buffer)


def store(target: "MutableSequence[T]", at: int, values: "Sequence[T]") -> None:
    if isinstance(target, array):
        try:
            form = "=%d%s" % (len(values), target.typecode)
            return pack_into(form, target, at * target.itemsize, *values)
        except OverflowError:  # an array stores infinity instead, which solvers look for
            for k, value in enumerate(values, at):
                target[k] = value
            return
    target[at : at + len(values)] = values


def dot(data: "Values", at: int, vector: "Values") -> float:
    total: float = sum(map(mul, data[at : at + len(vector)], vector))
    return total


def square(values: "Floats", count: int) -> float:
    length = hypot(*values[:count])
    return length * length


def add(target: "Floats", at: int, factor: float, vector: "Values") -> None:
    old = target[at : at + len(vector)]
    store(target, at, [base + factor * value for base, value in zip(old, vector)])


def scale(target: "Floats", start: int, stop: int, factor: float) -> None:
    store(target, start, [factor * value for value in target[start:stop]])


def scaled(target: "Floats", factor: float, source: "Values", count: int) -> None:
    store(target, 0, [factor * value for value in source[:count]])
