"""Logistic regression one row at a time: plain gradient descent on a `Backprop` with one layer.

After t rows the penalty is |w|^2 / (2 C t) a row, as a fit on t rows would have it. The rate is
4 / (L sqrt(1 + t / 50)), where L bounds the loss's curvature: the mean of |x|^2 + 1, or this
row's if that is more. So no scale of the features can make it diverge.
"""

from math import sqrt

from tinyml.core import view, zeros
from tinyml.ops.vectors import add
from tinyml.solvers import MAX_STEPS
from tinyml.solvers.backprop import Backprop
from tinyml.solvers.losses import LOG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Row


class LogisticSGD:
    def __init__(self, weights: "Buffer", d: int) -> None:
        self.network = Backprop("f", [d, len(weights) // (d + 1)], 0, LOG)
        self.weights, self.gradient = weights, zeros("f", len(weights))
        self.steps, self.state = 0, [zeros("f", 1)]

    def resize(self, m: int) -> None:
        self.network.layers[0].n_out = m

    def step(self, row: "Row", c: int, settings: "Data") -> float:
        t = self.steps = min(self.steps + 1, MAX_STEPS)
        network, gradient, mean = self.network, self.gradient, self.state[0]
        alpha, own = 1.0 / (settings.C * t), 1.0 + sum([x * x for x in row])
        mean[0] += (own - mean[0]) / min(t, 100) if mean[0] else own
        rate = 1.0 / (max(mean[0], own) * sqrt(1.0 + t / 50) / 4.0 + alpha)
        network.penalty(self.weights, gradient, alpha, 0.0)
        loss = network.accumulate(self.weights, gradient, row, [c], 1.0)
        if not settings.fit_intercept:
            for at in range(len(row), len(gradient), len(row) + 1):
                gradient[at] = 0.0
        add(self.weights, 0, -rate, view(gradient, 0, network.size()))
        return loss
