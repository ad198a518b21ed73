"""Pegasos (Shalev-Shwartz, Singer and Srebro, 2007): sub-gradient descent on the SVM's primal.

    minimise  alpha |w|^2 / 2 + mean of max(0, 1 - y w.x)

Step t has the rate 1 / (alpha t), and ends inside the ball of radius 1 / sqrt(alpha), where the
optimum lies. Each class has its own w against the rest. The bias is the weight of a constant input.
"""

from math import sqrt

from tinyml.core import view
from tinyml.core.storage import numbered
from tinyml.ops.linear import dot, scale, scaled
from tinyml.ops.vectors import add, scratch
from tinyml.solvers import MAX_STEPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Buffer, Data, Row


class PegasosRule:
    def __init__(self, weights: "Buffer") -> None:
        self.weights, self.m, self.steps = weights, 1, 0
        self.state: list[Buffer] = []

    def resize(self, m: int) -> None:
        self.m = m

    def step(self, row: "Row", c: int, settings: "Data") -> None:
        t = self.steps = min(self.steps + 1, MAX_STEPS)
        w, x, alpha = self.weights, row + (1.0,), settings.alpha
        width = len(x)
        scores = [dot(w, m * width, x) for m in range(self.m)]
        scale(w, 0, self.m * width, 1.0 - 1.0 / t)
        for m, score in enumerate(scores):
            y, at = 1.0 if c == m + (self.m == 1) else -1.0, m * width
            if y * score < 1.0:
                add(w, at, y / (alpha * t), x)
                excess = alpha * dot(w, at, view(w, at, at + width))
                if excess > 1.0:
                    scale(w, at, at + width, 1.0 / sqrt(excess))

    def train(self, job: "Data", chance: "Generator", settings: "Data") -> int:
        """`max_iter` shuffled passes. The answer is the mean of w over the second half of them."""
        n, size = job.X.n_rows, len(self.weights)
        order, total, count = numbered(n), scratch("f", size), 0
        left, passes = n * settings.max_iter, 0
        half, every = left // 2, 1 + left // 1024
        while left and not job.stopped:
            chance.shuffle(order, n)
            passes += 1
            for i in order:
                self.step(job.X._row(i), job.y[i], settings)
                left -= 1
                if left <= half and left % every == 0:
                    add(total, 0, 1.0, self.weights)
                    count += 1
                if job.tick():
                    break
        if count:
            scaled(self.weights, 1.0 / count, total, size)
        return passes
