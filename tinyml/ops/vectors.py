"""The reference for arithmetic on vectors."""

from tinyml.core.buffers import view, zeros
from tinyml.ops.twins import use_twin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values

scratch = zeros  # a solver's working buffer, which a twin may hold in another form


def keep(buffer: "Floats") -> "Floats":
    """A working buffer as a model's array of 32-bit floats."""
    return buffer


def store(target: "Floats", at: int, values: "Floats") -> None:
    """Copy the results of an operation into a buffer."""
    target[at : at + len(values)] = values


def dot(data: "Values", at: int, vector: "Values") -> float:
    """The dot product of `vector` with as many numbers from `data[at]` on."""
    total = 0.0
    for value in vector:
        total += data[at] * value
        at += 1
    return total


def square(values: "Floats", count: int) -> float:
    """|values[:count]|^2"""
    return dot(values, 0, view(values, 0, count))


def add(target: "Floats", at: int, factor: float, vector: "Values") -> None:
    """target[at:] += factor * vector"""
    for value in vector:
        if value:
            target[at] += factor * value
        at += 1


def scale(target: "Floats", start: int, stop: int, factor: float) -> None:
    """target[start:stop] *= factor"""
    for k in range(start, stop):
        target[k] *= factor


def scaled(target: "Floats", factor: float, source: "Values", count: int) -> None:
    """target[:count] = factor * source[:count]"""
    for k in range(count):
        target[k] = factor * source[k]


use_twin("vectors")
