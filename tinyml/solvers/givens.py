"""Givens rotations, which solve least squares without squaring the matrix.

Rotating two equations into each other changes no sum of squared errors. So equations can be
folded into an upper triangle one at a time, and the triangle solved from the bottom up.
"""

from math import sqrt

from tinyml.core.buffers import view
from tinyml.ops.vectors import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values


def hypot(a: float, b: float) -> float:
    """sqrt(a^2 + b^2), also where the squares would overflow."""
    large, small = max(abs(a), abs(b)), min(abs(a), abs(b))
    return large * sqrt(1.0 + (small / large) ** 2) if large else 0.0


def rotate(
    upper: "Floats", at: int, lower: "Floats", start: int, count: int
) -> "tuple[float, float]":
    """`turn` by the angle that makes lower[start] 0. Returns its cosine and sine."""
    if not lower[start]:
        return 1.0, 0.0
    length = hypot(upper[at], lower[start])
    cosine, sine = upper[at] / length, lower[start] / length
    upper[at], lower[start] = length, 0.0
    turn(upper, at + 1, lower, start + 1, count - 1, cosine, sine)
    return cosine, sine


def turn(
    upper: "Floats", at: int, lower: "Floats", start: int, count: int, cosine: float, sine: float
) -> None:
    """Rotate `count` numbers from upper[at] with as many from lower[start]."""
    for k in range(count):
        a, b = upper[at + k], lower[start + k]
        upper[at + k] = cosine * a + sine * b
        lower[start + k] = cosine * b - sine * a


def fold(triangle: "Floats", size: int, equation: "Floats") -> None:
    """Fold an equation into `size` rows as wide as itself. Its first `size` numbers become 0."""
    width = len(equation)
    for j in range(size):
        rotate(triangle, j * width + j, equation, j, width - j)


def back_substitute(triangle: "Values", size: int, width: int, column: int, x: "Floats") -> None:
    """Solve for x[:size], with this column of the rows as the right-hand side."""
    for j in range(size - 1, -1, -1):
        at = j * width
        rest = triangle[at + column] - dot(triangle, at + j + 1, view(x, j + 1, size))
        x[j] = rest / triangle[at + j] if triangle[at + j] else 0.0
