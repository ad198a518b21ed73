"""Stochastic gradient descent on a network: with momentum, or by Adam (Kingma and Ba, 2015).

    minimise  mean loss + alpha |w|^2 / (2 rows), over each mini-batch of rows in turn

`settings` is an MLP estimator, whose parameters have scikit-learn's meanings.
"""

from math import sqrt

from tinyml.ops.layers import adam_step, momentum_step
from tinyml.solvers import MAX_STEPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout
    from tinyml.solvers.backprop import Backprop

DIVERGED = "the weights blew up; scale the features and targets, or lower learning_rate_init"


def descent_layout(size: int, solver: str) -> "Layout":
    """The gradient; and the velocity, or Adam's two moments."""
    return [("f", size)] * (2 if solver == "sgd" else 3)


class Descent:
    def __init__(self, network: "Backprop", weights: "Buffer", buffers: "list[Buffer]") -> None:
        self.network, self.weights = network, weights
        self.gradient, self.state = buffers[0], buffers[1:]
        self.steps = 0
        self.pace = 1.0  # the share of the first learning rate that the schedule allows

    def batch(self, job: "Data", rows: "Data", settings: "Data") -> float:
        """Learn from some of a job's rows at once. Returns their loss before the step."""
        loss = self.network.penalty(self.weights, self.gradient, settings.alpha / len(rows), 0.0)
        loss += self.network.over(self.weights, self.gradient, job, rows)
        return self._update(loss, settings)

    def step(self, row: "Data", target: "Data", settings: "Data") -> float:
        loss = self.network.penalty(self.weights, self.gradient, settings.alpha, 0.0)
        loss += self.network.accumulate(self.weights, self.gradient, row, [target], 1.0)
        return self._update(loss, settings)

    def resize(self, m: int) -> None:
        """The outputs are now m others, so their weights' momentum is void."""
        last = self.network.layers[-1]
        last.n_out = m
        for buffer in self.state:
            for k in range(last.at, len(buffer)):
                buffer[k] = 0.0

    def _update(self, loss: float, settings: "Data") -> float:
        if not loss < 1e36:
            raise OverflowError(DIVERGED)
        t = self.steps = min(self.steps + 1, MAX_STEPS)
        w, g, size = self.weights, self.gradient, self.network.size()
        rate = settings.learning_rate_init * self.pace
        if len(self.state) == 1:
            ahead = settings.nesterovs_momentum
            momentum_step(w, g, self.state[0], size, rate, settings.momentum, ahead)
        else:
            beta_1, beta_2 = settings.beta_1, settings.beta_2
            # The sums stand for means: they lack a factor of 1 - beta, and started from zero.
            rate *= (1.0 - beta_1) / (1.0 - beta_1**t) * sqrt((1.0 - beta_2**t) / (1.0 - beta_2))
            epsilon = settings.epsilon / sqrt(1.0 - beta_2)
            adam_step(w, g, self.state[0], self.state[1], size, (rate, beta_1, beta_2, epsilon))
        return loss
