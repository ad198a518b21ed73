"""Recursive least squares in square-root form, with directional forgetting.

If it forgets nothing, then for each target w and b

    minimise  sum_i (y_i - w.x_i - b)^2 + alpha |w|^2

It keeps the means, and a triangle R such that R^T R is the information: the sum of
(x - mean)(x - mean)^T, plus the penalty. Its inverse is the textbook's covariance. A row is folded
into R by rotations, which gives the gain, and w moves by the gain times the row's error.

At each row, the means keep the share `forgetting` of their weight. The information fades only
in the directions of that row's deviation from the mean, and little if that is unusually small.
So what was learned from a wide range is not given up for the noise of an input at rest.
"""

from math import isfinite, sqrt

from tinyml.core.buffers import FLOAT_EPSILON, view, zeros
from tinyml.ops.vectors import add, dot, scale
from tinyml.solvers.givens import back_substitute, fold, hypot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Row

LEAST_SHARE = 16 * FLOAT_EPSILON  # of what a row brings: see `_top_up`


def recursion_bytes(d: int, n_targets: int) -> int:
    return 4 * (d * (d + 1) + 3 * (d + n_targets) + 2 * d + 3)


class Recursion:
    """`weights` holds each target's w and then its b.

    The means of x and y are `latest + lag`: the latest row, and how far they lag behind it. A lag
    falls to 0 under constant input, where a 32-bit mean would stop short of the input for ever.
    """

    def __init__(self, weights: "Floats", d: int, alpha: float, has_intercept: bool) -> None:
        self.weights = weights
        self.d, self.n_targets = d, len(weights) // (d + 1)
        self.has_intercept = has_intercept
        self.triangle = zeros("f", d * (d + 1))  # R, and a column for a right-hand side
        for j in range(d):
            self.triangle[j * (d + 1) + j] = sqrt(alpha)
        width = d + self.n_targets
        self.latest, self.lag = zeros("f", width), zeros("f", width)
        self.mass = zeros("f", 1)  # the sum of the rows' weights
        self.turn = zeros("i", 1)  # the weight to be observed next
        self.deviations = zeros("f", width)
        self.equation, self.gain = zeros("f", d + 1), zeros("f", d)

    def step(self, row: "Row", targets: "Row", forgetting: float, alpha: float) -> None:
        """Learn one row. OverflowError if the numbers no longer fit."""
        d, weights = self.d, self.weights
        mass = forgetting * self.mass[0] + 1.0
        self._centre(row + targets, mass)
        self.mass[0] = mass
        # A row pulls the mean towards itself, and so counts for a little less (Welford).
        factor = sqrt(1.0 - 1.0 / mass) if self.has_intercept else 1.0
        kept = self._forget(forgetting, mass) if factor and forgetting < 1 else 1.0
        self._top_up((1.0 - max(kept, forgetting)) * alpha, mass)
        self._find_gain(factor)
        for m in range(self.n_targets):
            at = m * (d + 1)
            error = self.deviations[d + m] - dot(weights, at, view(self.deviations, 0, d))
            add(weights, at, error, self.gain)
            if self.has_intercept:
                lag = self.lag[d + m] - dot(weights, at, view(self.lag, 0, d))
                weights[at + d] = targets[m] - dot(weights, at, row) + lag
        if not isfinite(sum(weights) + sum(self.triangle) + sum(self.lag)):
            raise OverflowError("a weight does not fit a 32-bit float; scale X and y")

    def _forget(self, forgetting: float, mass: float) -> float:
        """Let each row of R fade as far as the input moves along it. Returns the least share kept.

        With R^T u = deviation, q = mass u_j^2 is about 1 for a usual move. Direction j then takes
        3q / (1 + q) turns' forgetting, which for normal deviations comes to one on average.
        """
        d, u, triangle, least = self.d, self.gain, self.triangle, 1.0
        for j in range(d):
            known = 0.0
            for i in range(j):
                known += triangle[i * (d + 1) + j] * u[i]
            u[j] = (self.deviations[j] - known) / triangle[j * (d + 1) + j]
        for j in range(d):
            turns = 3.0 - 3.0 / (1.0 + mass * u[j] * u[j])
            kept = forgetting / (forgetting + turns * (1.0 - forgetting))
            scale(triangle, j * (d + 1), j * (d + 1) + d, sqrt(kept))
            least = min(least, kept)
        return least

    def _top_up(self, lost: float, mass: float) -> None:
        """Observe one weight, in turn, to be what it already is. That moves no weight.

        It gets back the penalty that it has `lost` at each of the last d steps, and a tiny share
        of what a row usually brings, if this one brings as much. Without that, columns that move
        together would be told apart by their rounding errors.
        """
        d, j = self.d, self.turn[0]
        length = 0.0
        for i in range(j + 1):
            length = hypot(length, self.triangle[i * (d + 1) + j])
        move = min(length / sqrt(mass), abs(self.deviations[j]))
        for k in range(d + 1):
            self.equation[k] = 0.0
        self.equation[j] = sqrt(d) * hypot(sqrt(lost), move * sqrt(LEAST_SHARE))
        fold(self.triangle, d, self.equation)
        self.turn[0] = (j + 1) % d

    def _centre(self, cells: "Row", mass: float) -> None:
        """Set `deviations` to the cells less the old means, and update the means."""
        for j, cell in enumerate(cells):
            self.deviations[j] = deviation = (cell - self.latest[j]) - self.lag[j]
            if self.has_intercept:
                self.latest[j], self.lag[j] = cell, deviation / mass - deviation

    def _find_gain(self, factor: float) -> None:
        """Fold in the row with an error of 1, and solve for the change in w."""
        d = self.d
        for j in range(d):
            self.equation[j] = factor * self.deviations[j]
            self.triangle[j * (d + 1) + d] = 0.0
        self.equation[d] = factor
        fold(self.triangle, d, self.equation)
        back_substitute(self.triangle, d, d + 1, d, self.gain)
