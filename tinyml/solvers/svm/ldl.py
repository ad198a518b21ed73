"""Solving A x = b for a symmetric A, by factoring it as L D L^T a row at a time."""

from tinyml.core.buffers import view
from tinyml.ops.vectors import add, dot, scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats


def ldl_bytes(n: int) -> int:
    return 4 * (n * (n + 1) // 2)


def _start(i: int) -> int:
    """Where row i of a triangle starts."""
    return i * (i + 1) // 2


class LDL:
    """The factors of the first `count` rows and columns of a matrix of up to n.

    `triangle` holds L below the diagonal, and D on it.
    """

    def __init__(self, n: int) -> None:
        self.triangle = scratch("f", _start(n))
        self.count = 0

    def extend(self, row: "Floats", alpha: float) -> bool:
        """Take in the next row of A, with `alpha` added to its diagonal. `row` is spoiled.

        Returns False if A is singular: if the pivot, the new entry of D, is lost in the rounding
        of the diagonal. In exact arithmetic it is at least alpha, so half of that is enough.
        """
        i, triangle = self.count, self.triangle
        at, pivot = _start(i), row[i] + alpha
        size = abs(pivot)
        for j in range(i):  # row[j] becomes L_ij D_j
            start = j * (j + 1) // 2
            row[j] -= dot(triangle, start, view(row, 0, j))
            triangle[at + j] = row[j] / triangle[start + j]
            pivot -= row[j] * triangle[at + j]
        triangle[at + i] = pivot
        self.count += 1
        return abs(pivot) > min(1e-7 * size, 0.5 * alpha or size)

    def solve(self, b: "Floats") -> None:
        """Replace the first `count` numbers of b by x."""
        triangle = self.triangle
        for i in range(self.count):
            b[i] -= dot(triangle, _start(i), view(b, 0, i))
        for i in range(self.count):
            b[i] /= triangle[_start(i) + i]
        for i in range(self.count - 1, -1, -1):
            add(b, 0, -b[i], view(triangle, _start(i), _start(i) + i))
