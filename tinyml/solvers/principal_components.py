"""Principal components: the directions, all at right angles, in which the rows vary most.

They are the right singular vectors of the centred rows. Rotating two rows into each other changes
neither those nor the singular values, and so:

1. If there are more rows than columns, they are folded into a triangle.
2. Pairs of rows are rotated to right angles, until all are (Hestenes's one-sided Jacobi method).
3. Each row is then a component times its singular value.

No step forms the covariance matrix, which would need twice the digits that a board has.
"""

from math import isfinite, sqrt

from tinyml.core.buffers import FLOAT_EPSILON, view
from tinyml.ops.twins import twin_of
from tinyml.ops.vectors import add, dot, scale, scratch
from tinyml.solvers.centring import centred
from tinyml.solvers.givens import hypot, turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats, Values
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.ops.twins import Covariance

MAX_SIZE = 1000  # of the fewer of rows and columns, since the time grows with its cube
MAX_SWEEPS = 40  # over all pairs; about ten are usual
NOTHING = 1e-26  # the square of a row, relative to the largest cell's, that has no direction left
RIGHT_ANGLE = 1e-10  # a cosine that is not worth a rotation
TIE = 1 - 1e-5  # entries this close to the largest are as large

covariance_twin = twin_of("covariance")


def components_bytes(n: int, d: int) -> int:
    size = min(n, d)
    return 4 * (size * d + 2 * size + 3 * d)


def decompose(
    X: "Matrix", means: "Values", count_of: "Callable[[Values], int]", progress: "Progress"
) -> "Decomposition | Covariance":
    """That of X less its `means`. From the singular values, `count_of` says how many are wanted."""
    n, d = X.n_rows, X.n_features
    if min(n, d) > MAX_SIZE:
        raise ValueError(
            "X has %d rows and %d columns; one of the two must be at most %d" % (n, d, MAX_SIZE)
        )
    if covariance_twin:
        quick: Covariance = covariance_twin.Covariance(X, means, progress)
        if quick.singular_values and quick.resolves(count_of(quick.singular_values)):
            return quick
    return Decomposition(X, means, progress)


def normalise(direction: "Floats") -> None:
    """Make it a component: of length 1, and with its largest entry positive."""
    largest = max(map(abs, direction))
    leader = direction[[abs(value) >= TIE * largest for value in direction].index(True)]
    factor = (1.0 if leader > 0 else -1.0) / sqrt(dot(direction, 0, direction))
    scale(direction, 0, len(direction), factor)


class Decomposition:
    """The min(n, d) `singular_values` of X less its `means`, the largest first.

    `rows` holds the flat rows that are rotated, and `squares` their squared lengths. Component c
    is in row `order[c]`.
    """

    def __init__(self, X: "Matrix", means: "Values", progress: "Progress") -> None:
        n, d = X.n_rows, X.n_features
        self.d, self.size = d, min(n, d)
        self.rows = centred(X._row, n, means, self.size, progress)
        self.squares = scratch("f", self.size)
        if not all(map(isfinite, self.rows)):
            raise ValueError("X spreads too far for a 32-bit float")
        unit = max(map(abs, self.rows)) or 1.0  # so that no square overflows or underflows
        for at in range(len(self.rows)):
            self.rows[at] /= unit
        self.converged = False
        for _ in range(MAX_SWEEPS):
            self.converged = self._sweep(progress) <= FLOAT_EPSILON * (2 + sqrt(d))
            if self.converged or progress.stopped:
                break
        self._measure()
        self.singular_values = [
            unit * sqrt(self.squares[i]) if self.squares[i] > NOTHING else 0.0 for i in self.order
        ]

    def direction(self, c: int) -> "Floats":
        """Component c, of either sign. Ask for them in order."""
        if not self.singular_values[c]:
            self._invent(c)
        at, row = self.order[c] * self.d, self._row(self.order[c])
        scale(self.rows, at, at + self.d, 1.0 / sqrt(dot(row, 0, row)))
        return self._row(self.order[c])

    def _row(self, i: int) -> "Floats":
        return view(self.rows, i * self.d, (i + 1) * self.d)

    def _measure(self) -> None:
        for i in range(self.size):
            self.squares[i] = dot(self.rows, i * self.d, self._row(i))
        self.order = sorted(range(self.size), key=lambda i: (-self.squares[i], i))

    def _sweep(self, progress: "Progress") -> float:
        """Rotate every pair, the longest rows first. Returns the largest cosine that it met."""
        self._measure()
        largest = 0.0
        for rank, i in enumerate(self.order):
            for k in self.order[rank + 1 :]:
                largest = max(largest, self._rotate(i, k))
            if progress.tick():
                break
        return largest

    def _rotate(self, i: int, k: int) -> float:
        """Bring rows i and k to right angles. Returns the size of the cosine that they had."""
        rows, squares, d = self.rows, self.squares, self.d
        if min(squares[i], squares[k]) <= NOTHING:
            return 0.0
        product = dot(rows, i * d, self._row(k))
        closeness = abs(product) / sqrt(squares[i]) / sqrt(squares[k])
        if closeness > RIGHT_ANGLE:
            # The tangent t solves t^2 + 2 ratio t = 1. The smaller root makes the smaller turn.
            ratio = 0.5 * (squares[i] - squares[k]) / product
            tangent = (-1.0 if ratio < 0 else 1.0) / (abs(ratio) + hypot(ratio, 1.0))
            cosine = 1.0 / hypot(tangent, 1.0)
            turn(rows, i * d, rows, k * d, d, cosine, cosine * tangent)
            squares[i] += tangent * product
            squares[k] -= tangent * product
            for row in (i, k):
                if squares[row] < 0.01 * abs(tangent * product):  # it has lost its digits
                    squares[row] = dot(rows, row * d, self._row(row))
        return closeness

    def _invent(self, c: int) -> None:
        """X does not vary in any direction that is left, so any of them will do for component c.

        It takes the axis that the earlier components cover least, and removes their share of it.
        """
        rows, d, at = self.rows, self.d, self.order[c] * self.d
        earlier, covered = self.order[:c], scratch("f", d)
        for i in earlier:
            add(covered, 0, 1.0, [value * value for value in self._row(i)])
        scale(rows, at, at + d, 0.0)
        axis = min(range(d), key=lambda j: covered[j])
        rows[at + axis] = 1.0
        for i in earlier:
            add(rows, at, -rows[i * d + axis], self._row(i))
