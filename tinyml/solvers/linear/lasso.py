"""The lasso, by coordinate descent. For each target:

    minimise  sum_i (y_i - w.x_i - b)^2 / 2 + penalty sum_j |w_j|        penalty = n alpha

With the means taken out, b drops out. Each step then sets one w_j to its best value, given the
others: its least-squares value, moved towards 0 by the penalty, and 0 if that would carry it past.

The steps need only dot products between columns. So many rows of a few columns are first folded
into a triangle, and each pass over w is quick however many rows there were.
"""

from math import isfinite

from tinyml.core.buffers import view, zeros
from tinyml.ops.vectors import add, dot, scale, scaled, scratch
from tinyml.solvers.centring import centred, column_means

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Row, Values
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix

WIDEST_FOLD = 100  # folding costs about as much as one pass for each column


def _size(n: int, width: int) -> int:
    """The number of rows that the steps work on."""
    return min(n, width) if width <= WIDEST_FOLD else n


def lasso_bytes(n: int, d: int, n_targets: int) -> int:
    width = d + n_targets
    size = _size(n, width)
    return 4 * (2 * size * width + size + 3 * width + d + n_targets * (d + 1))


class CoordinateDescent:
    """`columns` has X's and then the targets'. `residuals` is the current target less X w.

    With `positive`, no w_j may be negative. After `solve`, `n_passes` is the most that any target
    took, `gap` the largest duality gap for each row, and `converged` whether all met `tol`.
    """

    def __init__(
        self,
        X: "Matrix",
        Y: "Matrix",
        alpha: float,
        has_intercept: bool,
        positive: bool,
        progress: "Progress",
    ) -> None:
        def row(i: int) -> "Row":
            return X._row(i) + Y._row(i)

        self.n, self.d = X.n_rows, X.n_features
        self.penalty = self.n * alpha
        self.positive = positive
        self.progress = progress
        width = self.d + Y.n_features
        size = _size(self.n, width)
        self.columns = [scratch("f", size) for _ in range(width)]
        self.w, self.residuals = scratch("f", self.d), scratch("f", size)
        self.squares = scratch("f", width)
        self.means = column_means(row, self.n) if has_intercept else scratch("f", width)
        rows = centred(row, self.n, self.means, size, progress)
        for j, column in enumerate(self.columns):
            for i in range(size):
                column[i] = rows[i * width + j]
            self.squares[j] = dot(column, 0, column)
        self.n_passes, self.gap, self.converged = 0, 0.0, True

    def solve(self, max_passes: int, tol: float) -> "Floats":
        """Each target's w and then its b."""
        d, n_targets = self.d, len(self.columns) - self.d
        weights = zeros("f", n_targets * (d + 1))
        for m in range(n_targets):
            self._descend(self.columns[d + m], max_passes, tol)
            at = m * (d + 1)
            add(weights, at, 1.0, self.w)
            weights[at + d] = self.means[d + m] - dot(weights, at, view(self.means, 0, d))
        if not (all(map(isfinite, weights)) and isfinite(sum(self.squares))):
            raise OverflowError("a sum does not fit a 32-bit float; scale X and y")
        return weights

    def _descend(self, y: "Values", max_passes: int, tol: float) -> None:
        """The gap costs as much as a pass, so it is measured only once w has all but settled."""
        scale(self.w, 0, self.d, 0.0)
        scaled(self.residuals, 1.0, y, len(y))
        enough, n_passes = tol * dot(y, 0, y), 0
        gap = self._gap(y)
        while gap > enough and n_passes < max_passes and not self.progress.tick():
            largest_step = max(self._step(j) for j in range(self.d))
            n_passes += 1
            if largest_step <= tol * max(map(abs, self.w)) or n_passes == max_passes:
                gap = self._gap(y)
        self.n_passes = max(self.n_passes, n_passes)
        self.gap = max(self.gap, gap / self.n)
        self.converged = self.converged and gap <= enough

    def _step(self, j: int) -> float:
        """Set w_j to its best value. Returns how far it moved."""
        column, square, old = self.columns[j], self.squares[j], self.w[j]
        if not square:
            return 0.0
        pull = dot(self.residuals, 0, column) + old * square
        excess = max(self._strength(pull) - self.penalty, 0.0) / square
        self.w[j] = -excess if pull < 0 and excess else excess
        change = self.w[j] - old
        if change:
            add(self.residuals, 0, -change, column)
        return abs(change)

    def _strength(self, pull: float) -> float:
        """That of a pull on a weight, as far as the weight may follow it."""
        return pull if self.positive else abs(pull)

    def _gap(self, y: "Values") -> float:
        """A bound on how far the objective is above its least.

        The residuals, shrunk until no column pulls harder than the penalty, solve the dual problem
        roughly. Without a penalty there is no such bound, and the squared pulls stand in for it.
        """
        residuals = self.residuals
        pulls = [max(self._strength(dot(residuals, 0, x)), 0.0) for x in self.columns[: self.d]]
        if not self.penalty:
            return sum([pull * pull for pull in pulls])
        shrink = self.penalty / max(max(pulls), self.penalty)
        errors = dot(residuals, 0, residuals)
        primal = 0.5 * errors + self.penalty * sum(map(abs, self.w))
        dual = shrink * dot(residuals, 0, y) - 0.5 * shrink * shrink * errors
        return primal - dual
