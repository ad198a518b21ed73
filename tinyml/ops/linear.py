"""The reference for the operations of linear models and their solvers."""

from tinyml.core import view
from tinyml.ops import FAST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Floats, Values


def dot(data: "Buffer", at: int, vector: "Values") -> float:
    """The dot product of `vector` with as many numbers from `data[at]` on."""
    total = 0.0
    for value in vector:
        total += data[at] * value
        at += 1
    return total


def square(values: "Floats", count: int) -> float:
    """|values[:count]|^2"""
    return dot(values, 0, view(values, 0, count))


def scale(target: "Floats", start: int, stop: int, factor: float) -> None:
    """target[start:stop] *= factor"""
    for k in range(start, stop):
        target[k] *= factor


def scaled(target: "Floats", factor: float, source: "Floats", count: int) -> None:
    """target[:count] = factor * source[:count]"""
    for k in range(count):
        target[k] = factor * source[k]


if FAST and not TYPE_CHECKING:
    from tinyml.ops.cpython.vectors import dot, scale, scaled, square  # noqa: F401
