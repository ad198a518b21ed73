"""Rosenblatt's perceptron: on a mistake, y f(x) <= 0, add eta0 y x to the weights.

Each class has its own weights against the rest. The bias is the weight of a constant input.
"""

from tinyml.core import INFINITY
from tinyml.core.storage import numbered
from tinyml.ops.linear import dot
from tinyml.ops.vectors import add

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Buffer, Data, Row


class PerceptronRule:
    def __init__(self, weights: "Buffer") -> None:
        self.weights, self.m = weights, 1
        self.steps = self.mistakes = 0
        self.state: list[Buffer] = []

    def resize(self, m: int) -> None:
        self.m = m

    def step(self, row: "Row", c: int, settings: "Data") -> float:
        """Returns the loss, sum max(0, -y f(x))."""
        x, loss = row + (float(settings.fit_intercept),), 0.0
        for m in range(self.m):
            y = 1.0 if c == m + (self.m == 1) else -1.0
            margin = y * dot(self.weights, m * len(x), x)
            if margin <= 0.0:
                add(self.weights, m * len(x), settings.eta0 * y, x)
                loss -= margin
                self.mistakes = 1
        return loss

    def train(self, job: "Data", chance: "Generator", settings: "Data") -> int:
        """Until a pass makes no mistake, or the loss stops falling by `tol`. Returns the passes."""
        n = job.X.n_rows
        order, best, idle = numbered(n), INFINITY, 0
        for count in range(1, settings.max_iter + 1):
            if settings.shuffle:
                chance.shuffle(order, n)
            loss, self.mistakes = 0.0, 0
            for i in order:
                loss += self.step(job.X._row(i), job.y[i], settings) / n
                if job.tick():
                    return count
            if settings.tol is not None:
                idle, best = idle + 1 if loss > best - settings.tol else 0, min(best, loss)
            if not self.mistakes or idle >= settings.n_iter_no_change:
                return count
        job.cause = "no plane may separate the classes; set tol, or raise max_iter"
        return count
