"""Stochastic gradient descent on a network: with momentum, or by Adam (Kingma and Ba, 2015).

minimise  mean loss + alpha |w|^2 / (2 rows), over each mini-batch of rows in turn
"""

from math import sqrt

from tinyml.core.progress import MAX_STEPS
from tinyml.ops.layers import adam_step, momentum_step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinyml.core.hints import Floats, Values
    from tinyml.core.progress import Progress
    from tinyml.solvers.network.backprop import Backprop, TrainingSet

DIVERGED = "the weights blew up; scale the features and targets, or lower learning_rate_init"


class Rates:
    """How far a step goes. Momentum reads `momentum` and `nesterov`, and Adam the last three."""

    def __init__(
        self,
        alpha: float,
        rate: float,
        momentum: float,
        nesterov: bool,
        beta_1: float,
        beta_2: float,
        epsilon: float,
    ) -> None:
        self.alpha = alpha
        self.rate = rate
        self.momentum = momentum
        self.nesterov = nesterov
        self.beta_1 = beta_1
        self.beta_2 = beta_2
        self.epsilon = epsilon


def descent_bytes(n_weights: int, adam: bool) -> int:
    return 4 * n_weights * (3 if adam else 2)


class Descent:
    """Changes `weights` in place. Its `memory` is the velocity, or else Adam's two moments."""

    def __init__(
        self,
        network: "Backprop",
        weights: "Floats",
        adam: bool,
        allocate: "Callable[[str, int], Floats]",
    ) -> None:
        self.network = network
        self.weights = weights
        self.adam = adam
        self.gradient = allocate("f", len(weights))
        self.memory = [allocate("f", len(weights)) for _ in range(2 if adam else 1)]
        self.n_steps = 0

    def batch(
        self, examples: "TrainingSet", numbers: "Sequence[int]", rates: Rates, progress: "Progress"
    ) -> float:
        """Learn from some of the examples at once. Returns their loss before the step."""
        loss = self.network.penalty(self.weights, self.gradient, rates.alpha / len(numbers), 0.0)
        loss += self.network.over(self.weights, self.gradient, examples, numbers, progress)
        return self._update(loss, rates)

    def step(self, row: "Values", target: "int | Values", rates: Rates) -> float:
        """The same for a single row."""
        loss = self.network.penalty(self.weights, self.gradient, rates.alpha, 0.0)
        loss += self.network.accumulate(self.weights, self.gradient, [row], [target], 1.0)
        return self._update(loss, rates)

    def resize(self, n_outputs: int) -> None:
        """The outputs are now others, so their weights' momentum is void."""
        last = self.network.layers[-1]
        last.n_out = n_outputs
        for buffer in self.memory:
            for k in range(last.at, len(buffer)):
                buffer[k] = 0.0

    def _update(self, loss: float, rates: Rates) -> float:
        if not loss < 1e36:
            raise OverflowError(DIVERGED)
        t = self.n_steps = min(self.n_steps + 1, MAX_STEPS)
        w, g, size = self.weights, self.gradient, self.network.size()
        if self.adam:
            means, squares = self.memory
            beta_1, beta_2 = rates.beta_1, rates.beta_2
            # The sums stand for means: they lack a factor of 1 - beta, and started from zero.
            bias = (1.0 - beta_1) / (1.0 - beta_1**t) * sqrt((1.0 - beta_2**t) / (1.0 - beta_2))
            epsilon = rates.epsilon / sqrt(1.0 - beta_2)
            adam_step(w, g, means, squares, size, rates.rate * bias, beta_1, beta_2, epsilon)
        else:
            (velocity,) = self.memory
            momentum_step(w, g, velocity, size, rates.rate, rates.momentum, rates.nesterov)
        return loss
