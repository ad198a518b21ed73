"""Linear SVMs by coordinate descent on the dual (Hsieh and others, 2008; Keerthi and others, 2008).

    minimise  |w|^2 / 2 + sum_i C_i loss_i,  where w = sum_i alpha_i x_i

`Hinge` has loss_i = max(0, 1 - y_i w.x_i). `Joint`, Crammer and Singer's, has a w for each class,
and loss_i = max(0, 1 + the best other class's score - the true class's). A step solves for one
row's alpha exactly. Each row ends in `constant`, whose weight gives the bias.
"""

from math import isfinite

from tinyml.core.buffers import index_bytes, index_type, view
from tinyml.core.labels import outputs_for, sign_for
from tinyml.ops.vectors import add, dot, scratch
from tinyml.solvers.primal import PrimalSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Ints, Row
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix


def dual_descent_bytes(n: int, d: int, k: int, joint: bool) -> int:
    """The weights, each row's alphas and |x_i|^2, and the rows that can still move."""
    n_outputs, n_alphas = (k, k) if joint else (outputs_for(k), 1)
    return 4 * n_outputs * (d + 1) + 4 * n * n_alphas + 4 * n + index_bytes(n)


def dual_descent(
    X: "Matrix",
    ids: "Ints",
    costs: "list[float]",
    joint: bool,
    constant: float,
    tol: float,
    max_rounds: int,
    generator: "Generator",
    progress: "Progress",
) -> PrimalSolution:
    """`ids` has each row's class, and `costs` each class's C."""
    k, width = len(costs), X.n_features + 1
    if joint:
        dual: Dual = Joint(X, ids, costs, constant, k, k)
    else:
        dual = Hinge(X, ids, costs, constant, outputs_for(k), 1)
    n_rounds, converged = 0, True
    for first in range(0, dual.n_outputs, dual.n_alphas):
        rounds, settled = dual.solve(first, tol, max_rounds, generator, progress)
        n_rounds, converged = max(n_rounds, rounds), converged and settled
    weights = dual.weights
    for at in range(width - 1, len(weights), width):
        weights[at] *= constant
    if dual.n_outputs == 2:  # two classes have one output: the second's score less the first's
        add(weights, width, -1.0, weights[:width])
        weights = weights[width:]
    return PrimalSolution(weights, n_rounds, converged)


class Dual:
    """A problem finds `n_alphas` of the `n_outputs` at once. A subclass supplies the loss."""

    def __init__(
        self,
        X: "Matrix",
        ids: "Ints",
        costs: "list[float]",
        constant: float,
        n_outputs: int,
        n_alphas: int,
    ) -> None:
        n = X.n_rows
        self.X = X
        self.ids = ids
        self.costs = costs
        self.constant = (constant,)
        self.n_outputs = n_outputs
        self.n_alphas = n_alphas
        self.weights = scratch("f", n_outputs * (X.n_features + 1))
        self.alpha = scratch("f", n * n_alphas)
        self.squares = scratch("f", n)
        self.active = scratch(index_type(n), n)
        for i in range(n):
            self.squares[i] = sum([value * value for value in X._row(i) + self.constant])

    def examine(self, i: int, x: "Row", C: float) -> "tuple[float, float, bool]":
        """Row i's loss, its term of the dual objective, and whether its alpha can move."""
        raise NotImplementedError

    def improve(self, i: int, x: "Row", C: float) -> None:
        raise NotImplementedError

    def solve(
        self, first: int, tol: float, max_rounds: int, generator: "Generator", progress: "Progress"
    ) -> "tuple[int, bool]":
        """Fill the outputs from `first` on, in rounds of about three passes each.

        Returns the rounds, and whether the primal came within 10 tol of the dual, relatively, and
        so of the optimum.
        """
        X, ids, costs, active = self.X, self.ids, self.costs, self.active
        n, width = X.n_rows, X.n_features + 1
        self.first, self.at = first, first * width
        for k in range(len(self.alpha)):
            self.alpha[k] = 0.0
        for rounds in range(max_rounds + 1):
            w = view(self.weights, self.at, self.at + self.n_alphas * width)
            primal = 0.5 * dot(w, 0, w)
            dual, count = -primal, 0
            for i in range(n):
                C = costs[ids[i]]
                loss, gain, can_move = self.examine(i, X._row(i) + self.constant, C)
                primal, dual = primal + C * loss, dual + gain
                if can_move and self.squares[i]:
                    active[count] = i
                    count += 1
                elif can_move:  # a row of zeros adds the same to both
                    dual += C * loss
                progress.tick()
            if not isfinite(primal):
                raise OverflowError("a score overflowed; scale the features")
            if primal - dual <= 10.0 * tol * primal or progress.stopped or not count:
                return rounds, True
            for _ in range(min(2 * n // count, 50) if rounds < max_rounds else 0):
                generator.shuffle(active, count)
                for i in view(active, 0, count):
                    self.improve(i, X._row(i) + self.constant, costs[ids[i]])
                    progress.tick()
        return max_rounds, False


class Hinge(Dual):
    """One class against the rest, with 0 <= alpha_i <= C_i and y_i kept apart from alpha_i."""

    def examine(self, i: int, x: "Row", C: float) -> "tuple[float, float, bool]":
        y, alpha = sign_for(self.first, self.n_outputs, self.ids[i]), self.alpha[i]
        slack = 1.0 - y * dot(self.weights, self.at, x)
        return max(slack, 0.0), alpha, alpha < 0.999999 * C if slack > 0 else alpha > 0

    def improve(self, i: int, x: "Row", C: float) -> None:
        y, old = sign_for(self.first, self.n_outputs, self.ids[i]), self.alpha[i]
        slack = 1.0 - y * dot(self.weights, self.at, x)
        self.alpha[i] = min(max(old + slack / self.squares[i], 0.0), C)
        if self.alpha[i] != old:
            add(self.weights, self.at, y * (self.alpha[i] - old), x)


class Joint(Dual):
    """A row's alphas add up to 0. Its true class's is at most C_i, and the others' at most 0."""

    def slopes(self, i: int, x: "Row") -> "list[float]":
        y = self.ids[i]
        return [dot(self.weights, c * len(x), x) + (c != y) for c in range(self.n_alphas)]

    def examine(self, i: int, x: "Row", C: float) -> "tuple[float, float, bool]":
        slopes, y = self.slopes(i, x), self.ids[i]
        loss, own = max(slopes) - slopes[y], self.alpha[i * self.n_alphas + y]
        return loss, own, loss > 0 or own > 0

    def improve(self, i: int, x: "Row", C: float) -> None:
        k, y, square, alpha = self.n_alphas, self.ids[i], self.squares[i], self.alpha
        # Each alpha falls below its bound by (height - level) / |x|^2, if that is positive.
        # The level makes those falls add up to C.
        heights = [slope - square * alpha[i * k + c] for c, slope in enumerate(self.slopes(i, x))]
        heights[y] += square * C
        total, count = -square * C, 0
        for height in sorted(heights, reverse=True):
            if count and total >= count * height:
                break
            total, count = total + height, count + 1
        for c, height in enumerate(heights):
            old = alpha[i * k + c]
            alpha[i * k + c] = C * (c == y) - max(height - total / count, 0.0) / square
            if alpha[i * k + c] != old:
                add(self.weights, c * len(x), alpha[i * k + c] - old, x)
