"""Least squares with a ridge penalty, by a complete orthogonal decomposition. For each target:

    minimise  sum_i importance_i (y_i - w.x_i - b)^2 + alpha |w|^2

Where many w do equally well, as with repeated columns or more columns than rows, it finds the
shortest. With the means taken out, b drops out and each row is an equation in w. Then:

1. `_gather` keeps min(n, d) equations. If there are more, it folds them into a triangle.
2. `_eliminate` takes the largest column that is left, and clears it below the diagonal. It ends
   when only rounding error is left, with `rank` equations.
3. `_reflect` changes the unknowns, keeping their length, so that only the first `rank` matter.
4. The penalty is folded in, the triangle is solved, and the change of unknowns is undone.

No step forms X^T X, which would need twice the digits that a board has.
"""

from math import isfinite, sqrt

from tinyml.core.buffers import FLOAT_EPSILON, FLOAT_TINY, numbered, view, zeros
from tinyml.ops.twins import twin_of
from tinyml.ops.vectors import add, dot, scale, scratch
from tinyml.solvers.givens import back_substitute, fold, hypot, rotate, turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats, Row, Values
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix

MAX_UNKNOWNS = 3000  # of the smaller system, whose time grows with the cube
MOST_ROUNDINGS = 100.0  # the rounding errors of n steps add up to sqrt(n) of them, but no more

normal_equations = twin_of("normal_equations")


def least_squares_bytes(n: int, d: int, n_targets: int) -> int:
    size, width = min(n, d), d + n_targets
    return 4 * (size * width + size + 2 * width + 2 * d + n_targets * (d + 1)) + 2 * d


class Problem:
    """The rows X, with `targets(i)` and `importance(i)` for row i.

    `means` has those of X's columns and then of the targets, or zeros if there is no intercept.
    `noise` has, for each column of X, the length that rounding alone could give it.
    """

    def __init__(
        self,
        X: "Matrix",
        targets: "Callable[[int], Row]",
        importance: "Callable[[int], float]",
        has_intercept: bool,
    ) -> None:
        self.X = X
        self.targets = targets
        self.importance = importance
        self.has_intercept = has_intercept
        self.n, self.d = X.n_rows, X.n_features
        self.n_targets = len(targets(0))
        self.width = self.d + self.n_targets
        if min(self.n, self.d) > MAX_UNKNOWNS:
            raise ValueError(
                "X has %d rows and %d columns; one of the two must be at most %d"
                % (self.n, self.d, MAX_UNKNOWNS)
            )
        self.means, self.noise = scratch("f", self.width), scratch("f", self.d)
        total = sum(map(importance, range(self.n)))
        if has_intercept:
            self._find_means(total)
        self._find_noise(total)

    def equation(self, i: int) -> "list[float]":
        """Row i and its targets, less their means, and weighted."""
        factor = sqrt(self.importance(i))
        cells = self.X._row(i) + self.targets(i)
        return [factor * (cell - mean) for cell, mean in zip(cells, self.means)]

    def _find_means(self, total: float) -> None:
        """Sums are taken about the first row, so that a constant column becomes exactly 0."""
        first = self.X._row(0) + self.targets(0)
        for i in range(self.n):
            cells = self.X._row(i) + self.targets(i)
            add(self.means, 0, self.importance(i) / total, [a - b for a, b in zip(cells, first)])
        add(self.means, 0, 1.0, first)

    def _find_noise(self, total: float) -> None:
        """A column was rounded once when it was stored, and what varies is rounded at each step."""
        for i in range(self.n):
            deviations = [abs(cell - mean) for cell, mean in zip(self.X._row(i), self.means)]
            add(self.noise, 0, self.importance(i) / total, deviations)
        roundings = 2.0 + min(sqrt(self.n), MOST_ROUNDINGS)
        for j in range(self.d):
            spread = self.noise[j]
            stored = FLOAT_EPSILON * abs(self.means[j]) if spread else 0.0
            error = stored + FLOAT_EPSILON * roundings * spread
            self.noise[j] = max(error * sqrt(total), FLOAT_TINY)


def least_squares(problem: Problem, alpha: float, progress: "Progress") -> "Floats":
    """Each target's w and then its b. A fit that is stopped has used the rows so far."""
    d = problem.d
    weights = zeros("f", problem.n_targets * (d + 1))
    if not (normal_equations and normal_equations.solve(problem, alpha, weights, progress)):
        _Decomposition(problem).solve(alpha, weights, progress)
    for m in range(problem.n_targets):
        at = m * (d + 1)
        weights[at + d] = problem.means[d + m] - dot(weights, at, view(problem.means, 0, d))
    if not all(map(isfinite, weights)):
        raise OverflowError("a weight does not fit a 32-bit float; scale X and y")
    return weights


class _Decomposition:
    """`rows` holds `size` equations. Their column j belongs to the feature `order[j]`."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.d, self.width, self.noise = problem.d, problem.width, problem.noise
        self.size = min(problem.n, problem.d)
        self.rank = 0
        self.rows = scratch("f", self.size * self.width)
        self.order = numbered(self.d)
        self.heads = scratch("f", self.size)  # see `_reflect`
        self.equation, self.w = scratch("f", self.width), scratch("f", self.d)

    def solve(self, alpha: float, weights: "Floats", progress: "Progress") -> None:
        d, w = self.d, self.w
        self._gather(progress)
        while self.rank < self.size and self._eliminate():
            progress.tick()
        for i in range(self.rank - 1, -1, -1):
            progress.tick()
            self._reflect(i)
        for j in range(self.rank if alpha else 0):
            progress.tick()
            self._penalise(j, alpha)
        for m in range(self.problem.n_targets):
            for j in range(d):
                w[j] = 0.0
            back_substitute(self.rows, self.rank, self.width, d + m, w)
            for i in range(self.rank):
                self._mirror(i, w, 0)
            for j in range(d):
                weights[m * (d + 1) + self.order[j]] = w[j]

    def _gather(self, progress: "Progress") -> None:
        for i in range(self.problem.n):
            if progress.tick() and i:
                return
            if self.problem.n <= self.d:
                add(self.rows, i * self.width, 1.0, self.problem.equation(i))
            else:
                for j, cell in enumerate(self.problem.equation(i)):
                    self.equation[j] = cell
                fold(self.rows, self.size, self.equation)

    def _eliminate(self) -> bool:
        """Add one to the rank, unless each column left is a combination of those taken."""
        rows, width, j = self.rows, self.width, self.rank
        best, longest = j, 0.0
        for k in range(j, self.d):
            length = self._remainder(k)
            if length > longest:
                best, longest = k, length
        if not longest:
            return False
        for at in range(0, self.size * width, width):
            rows[at + j], rows[at + best] = rows[at + best], rows[at + j]
        self.order[j], self.order[best] = self.order[best], self.order[j]
        self.noise[j], self.noise[best] = self.noise[best], self.noise[j]
        pivot = j * width + j
        for i in range(j + 1, self.size):
            rotate(rows, pivot, rows, i * width + j, width - j)
        for k in range(j + 1, self.d):  # with its share of column j, a column takes on its noise
            share = rows[j * width + k] / rows[pivot]
            self.noise[k] = hypot(self.noise[k], share * self.noise[j])
        self.rank += 1
        return True

    def _remainder(self, k: int) -> float:
        """The length of column k below the rows taken. If that is only noise, it is cleared."""
        rows, noise = self.rows, self.noise[k]
        places = range(self.rank * self.width + k, self.size * self.width, self.width)
        total = 0.0
        for at in places:
            ratio = rows[at] / noise
            total += ratio * ratio
        if total > 1.0:
            return noise * sqrt(total)
        for at in places:
            rows[at] = 0.0
        return 0.0

    def _reflect(self, i: int) -> None:
        """Householder's reflection, which moves the tail of row i onto its diagonal.

        The tail is the columns from `rank` to d. The mirror's unit normal is `heads[i]` in column
        i, and the rest of it is kept in place of the tail.
        """
        rows, at = self.rows, i * self.width
        tail = 0.0
        for k in range(self.rank, self.d):
            tail = hypot(tail, rows[at + k])
        if not tail:
            return
        diagonal = rows[at + i]
        length = hypot(diagonal, tail) if diagonal > 0 else -hypot(diagonal, tail)
        normal = hypot(diagonal + length, tail)
        self.heads[i], rows[at + i] = (diagonal + length) / normal, -length
        scale(rows, at + self.rank, at + self.d, 1.0 / normal)
        for above in range(i):
            self._mirror(i, rows, above * self.width)

    def _mirror(self, i: int, target: "Floats", at: int) -> None:
        """Apply reflection i to the d numbers from target[at]."""
        tail: Values = view(self.rows, i * self.width + self.rank, i * self.width + self.d)
        along = 2.0 * (self.heads[i] * target[at + i] + dot(target, at + self.rank, tail))
        target[at + i] -= along * self.heads[i]
        add(target, at + self.rank, -along, tail)

    def _penalise(self, j: int, alpha: float) -> None:
        """Fold in the equation sqrt(alpha) w_j = 0, around the tails that hold the mirrors."""
        rows, equation, d = self.rows, self.equation, self.d
        for k in range(self.width):
            equation[k] = sqrt(alpha) if k == j else 0.0
        for i in range(j, self.rank):
            at = i * self.width
            cosine, sine = rotate(rows, at + i, equation, i, self.rank - i)
            turn(rows, at + d, equation, d, self.width - d, cosine, sine)
