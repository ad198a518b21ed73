"""The losses of boosted classification. A leaf's step is one of Newton's.

With two classes there is one output, and a row's margin is F for the second class, and -F for the
first. With more there is an output for each.
"""

from math import exp, log

from tinyml.core.activations import logistic, softmax
from tinyml.core.buffers import view, zeros
from tinyml.core.labels import outputs_for
from tinyml.ops.vectors import scratch
from tinyml.solvers.trees.boosting import Loss

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Ints

FLAT = 1e-12  # with less curvature than this for its slope, a leaf takes no step
LARGEST_POWER = 30.0  # of e


class ClassLoss(Loss):
    """Row i has the class ids[i], and weighs as much as that class."""

    def __init__(self, ids: "Ints", class_weights: "list[float]") -> None:
        n = len(ids)
        Loss.__init__(self, n, outputs_for(len(class_weights)))
        self.ids = ids
        top = max(class_weights)  # only their ratios matter
        self.class_weights = [weight / top for weight in class_weights]
        self.F: list[Floats] = [scratch("f", n) for _ in range(self.n_outputs)]
        if min(class_weights) < top:
            weights = self.weights = zeros("f", n)
            for i, c in enumerate(ids):
                weights[i] = self.class_weights[c]

    def group_of(self, i: int) -> int:
        return self.ids[i]

    def start(self, order: "Ints", count: int) -> "list[float]":
        totals = [0.0] * len(self.class_weights)
        for i in view(order, 0, count):
            totals[self.ids[i]] += self.class_weights[self.ids[i]]
        biases = self._biases([log(total) for total in totals])
        for F, bias in zip(self.F, biases):
            for i in range(len(F)):
                F[i] = bias
        return biases

    def best_step(self, order: "Ints", start: int, stop: int, m: int) -> float:
        slope, curvature, residuals = 0.0, 0.0, self.residuals[m]
        for i in view(order, start, stop):
            weight = self.class_weights[self.ids[i]]
            slope += weight * residuals[i]
            curvature += weight * self._curvature(abs(residuals[i]))
        return slope / curvature if curvature > FLAT * abs(slope) else 0.0

    def move(self, rows: "Sequence[int]", m: int, step: float) -> None:
        F = self.F[m]
        for i in rows:
            F[i] += step

    def mean(self, rows: "Sequence[int]") -> float:
        total, W = 0.0, 0.0
        for i in rows:
            weight = self.class_weights[self.ids[i]]
            total += weight * self._of_row(i)
            W += weight
        return total / W

    def _sign(self, i: int) -> float:
        return 1.0 if self.ids[i] else -1.0

    def _biases(self, logs: "list[float]") -> "list[float]":
        """The best constants, from the logarithm of each class's total weight."""
        raise NotImplementedError

    def _curvature(self, size: float) -> float:
        """A row's second derivative, from the size of its residual."""
        raise NotImplementedError

    def _of_row(self, i: int) -> float:
        raise NotImplementedError


class BinomialDeviance(ClassLoss):
    """2 log(1 + e^-margin). F is the log-odds, and a residual is 1 or 0 less the probability."""

    def set_residuals(self, order: "Ints", count: int) -> None:
        for i in view(order, 0, count):
            sign = self._sign(i)
            self.residuals[0][i] = sign * logistic(-sign * self.F[0][i])

    def _biases(self, logs: "list[float]") -> "list[float]":
        return [logs[1] - logs[0]]

    def _curvature(self, size: float) -> float:
        return size * (1.0 - size)

    def _of_row(self, i: int) -> float:
        margin = self._sign(i) * self.F[0][i]
        return 2.0 * (max(-margin, 0.0) + log(1.0 + exp(-abs(margin))))


class Exponential(ClassLoss):
    """e^-margin, as in AdaBoost. F is half the log-odds."""

    def set_residuals(self, order: "Ints", count: int) -> None:
        for i in view(order, 0, count):
            self.residuals[0][i] = self._sign(i) * self._of_row(i)

    def _biases(self, logs: "list[float]") -> "list[float]":
        return [0.5 * (logs[1] - logs[0])]

    def _curvature(self, size: float) -> float:
        return size

    def _of_row(self, i: int) -> float:
        return exp(min(-self._sign(i) * self.F[0][i], LARGEST_POWER))


class MultinomialDeviance(ClassLoss):
    """Minus the logarithm of the own class's probability, which is the softmax of F."""

    def set_residuals(self, order: "Ints", count: int) -> None:
        for i in view(order, 0, count):
            for c, probability in enumerate(softmax([F[i] for F in self.F])):
                self.residuals[c][i] = (c == self.ids[i]) - probability

    def _biases(self, logs: "list[float]") -> "list[float]":
        mean = sum(logs) / len(logs)
        return [own - mean for own in logs]

    def _curvature(self, size: float) -> float:
        """Friedman's factor k / (k - 1) allows for the k outputs' all moving at once."""
        return size * (1.0 - size) * self.n_outputs / (self.n_outputs - 1)

    def _of_row(self, i: int) -> float:
        scores = [F[i] for F in self.F]
        top = max(scores)
        return top - scores[self.ids[i]] + log(sum([exp(score - top) for score in scores]))
