"""Linear SVMs by coordinate descent on the dual (Hsieh and others, 2008; Keerthi and others, 2008).

    minimise  |w|^2 / 2 + sum_i C_i loss_i,  where w = sum_i alpha_i x_i

`Hinge` has loss_i = max(0, 1 - y_i w.x_i). `Joint`, Crammer and Singer's, has a w for each class,
and loss_i = max(0, 1 + the best other class's score - the true class's). A step solves for one
row's alpha exactly. Each row ends in `constant`, whose weight gives the bias.
"""

from tinyml.core import view
from tinyml.core.storage import index_type
from tinyml.ops.linear import dot
from tinyml.ops.vectors import add, scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Buffer, Data, Layout, Row


def dual_layout(n: int, outputs: int) -> "Layout":
    """Each row's alphas, each |x_i|^2, and the rows that can still move."""
    return [("f", n * outputs), ("f", n), (index_type(n), n)]


class Dual:
    """A subclass supplies `examine` and `improve`."""

    def __init__(self, job: "Data", weights: "Buffer", outputs: int, constant: float) -> None:
        self.job, self.weights, self.outputs, self.constant = job, weights, outputs, (constant,)
        layout = dual_layout(job.X.n_rows, outputs)
        self.alpha, self.squares, self.active = [scratch(*shape) for shape in layout]
        for i in range(job.X.n_rows):
            self.squares[i] = sum([value * value for value in job.X._row(i) + self.constant])

    def examine(self, i: int, x: "Row", C: float) -> "tuple[float, float, bool]":
        """Row i's loss, its term of the dual objective, and whether its alpha can move."""
        raise NotImplementedError

    def improve(self, i: int, x: "Row", C: float) -> None:
        raise NotImplementedError

    def solve(self, first: int, chance: "Generator", settings: "Data") -> int:
        """Fill the outputs from `first` on. Returns the rounds, each of about three passes.

        It stops when the primal is within 10 tol of the dual, relatively, and so of the optimum.
        """
        job, active, n = self.job, self.active, self.job.X.n_rows
        width, costs = job.X.n_features + 1, [settings.C * weight for weight in job.weights]
        self.first, self.at = first, first * width
        for k in range(len(self.alpha)):
            self.alpha[k] = 0.0
        for rounds in range(settings.max_iter + 1):
            w = view(self.weights, self.at, self.at + self.outputs * width)
            primal = 0.5 * dot(w, 0, w)
            dual, count = -primal, 0
            for i in range(n):
                C = costs[job.y[i]]
                loss, gain, can_move = self.examine(i, job.X._row(i) + self.constant, C)
                primal, dual = primal + C * loss, dual + gain
                if can_move and self.squares[i]:
                    active[count] = i
                    count += 1
                elif can_move:  # a row of zeros adds the same to both
                    dual += C * loss
                job.tick()
            if primal - primal != 0:
                raise OverflowError("a score overflowed; scale the features")
            if primal - dual <= 10.0 * settings.tol * primal or job.stopped or not count:
                return rounds
            for _ in range(min(2 * n // count, 50) if rounds < settings.max_iter else 0):
                chance.shuffle(active, count)
                for i in view(active, 0, count):
                    self.improve(i, job.X._row(i) + self.constant, costs[job.y[i]])
                    job.tick()
        job.cause = "scale the features, or raise max_iter or tol"
        return rounds


class Hinge(Dual):
    """One class against the rest, with 0 <= alpha_i <= C_i and y_i kept apart from alpha_i."""

    def sign(self, i: int) -> float:
        return 1.0 if self.job.y[i] == self.first + (self.job.shape[2] == 2) else -1.0

    def examine(self, i: int, x: "Row", C: float) -> "tuple[float, float, bool]":
        slack, alpha = 1.0 - self.sign(i) * dot(self.weights, self.at, x), self.alpha[i]
        return max(slack, 0.0), alpha, alpha < 0.999999 * C if slack > 0 else alpha > 0

    def improve(self, i: int, x: "Row", C: float) -> None:
        y, old = self.sign(i), self.alpha[i]
        slack = 1.0 - y * dot(self.weights, self.at, x)
        self.alpha[i] = min(max(old + slack / self.squares[i], 0.0), C)
        if self.alpha[i] != old:
            add(self.weights, self.at, y * (self.alpha[i] - old), x)


class Joint(Dual):
    """A row's alphas add up to 0. Its true class's is at most C_i, and the others' at most 0."""

    def slopes(self, i: int, x: "Row") -> "list[float]":
        y = self.job.y[i]
        return [dot(self.weights, c * len(x), x) + (c != y) for c in range(self.outputs)]

    def examine(self, i: int, x: "Row", C: float) -> "tuple[float, float, bool]":
        slopes, y = self.slopes(i, x), self.job.y[i]
        loss, own = max(slopes) - slopes[y], self.alpha[i * self.outputs + y]
        return loss, own, loss > 0 or own > 0

    def improve(self, i: int, x: "Row", C: float) -> None:
        k, y, square, alpha = self.outputs, self.job.y[i], self.squares[i], self.alpha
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
