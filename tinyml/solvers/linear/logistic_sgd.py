"""Logistic regression one row at a time: plain gradient descent on a `Backprop` with one layer.

After t rows the penalty is |w|^2 / (2 C t) a row, as a fit on t rows would have it. The rate is
4 / (L sqrt(1 + t / 50)), where L bounds the loss's curvature: the mean of |x|^2 + 1, or this
row's if that is more. So no scale of the features can make it diverge.
"""

from math import sqrt

from tinyml.core.activations import IDENTITY
from tinyml.core.buffers import view, zeros
from tinyml.ops.vectors import add
from tinyml.solvers.losses import LOG
from tinyml.solvers.network.backprop import Backprop, backprop_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Row


def logistic_sgd_bytes(d: int, n_outputs: int) -> int:
    return 4 * n_outputs * (d + 1) + backprop_bytes([d, n_outputs]) + 4


class LogisticSGD:
    """Changes `weights` in place. `mean_square` holds one number, the running mean of |x|^2 + 1."""

    def __init__(self, weights: "Floats", d: int) -> None:
        self.weights = weights
        self.network = Backprop("f", [d, len(weights) // (d + 1)], IDENTITY, LOG)
        self.gradient = zeros("f", len(weights))
        self.mean_square = zeros("f", 1)

    def step(self, n_outputs: int, row: "Row", c: int, C: float, has_bias: bool, t: int) -> None:
        """Learn a row of class c."""
        network, gradient, mean = self.network, self.gradient, self.mean_square
        network.layers[0].n_out = n_outputs
        alpha, own = 1.0 / (C * t), 1.0 + sum([x * x for x in row])
        mean[0] += (own - mean[0]) / min(t, 100) if mean[0] else own
        rate = 1.0 / (max(mean[0], own) * sqrt(1.0 + t / 50) / 4.0 + alpha)
        network.penalty(self.weights, gradient, alpha, 0.0)
        network.accumulate(self.weights, gradient, [row], [c], 1.0)
        if not has_bias:
            for at in range(len(row), len(gradient), len(row) + 1):
                gradient[at] = 0.0
        add(self.weights, 0, -rate, view(gradient, 0, network.size()))
