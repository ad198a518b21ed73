"""The losses of boosted regression. Each is a function of the error, e = y - F."""

from tinyml.core.buffers import view, zeros
from tinyml.solvers.trees.boosting import Loss
from tinyml.solvers.trees.quantile import quantile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Ints, Values


class ErrorLoss(Loss):
    """It keeps the errors in place of F, so that small steps count even if y is far from 0."""

    def __init__(self, y: "Values") -> None:
        Loss.__init__(self, len(y), 1)
        self.y = y
        self.errors = zeros("f", len(y))

    def start(self, order: "Ints", count: int) -> "list[float]":
        everyone, origin = range(len(self.y)), self.y[0]
        for i in everyone:
            self.errors[i] = self.y[i] - origin
        shift = self._centre(order, 0, count)
        self.move(everyone, 0, shift)
        return [origin + shift]

    def best_step(self, order: "Ints", start: int, stop: int, m: int) -> float:
        return self._centre(order, start, stop)

    def move(self, rows: "Sequence[int]", m: int, step: float) -> None:
        errors = self.errors
        for i in rows:
            errors[i] -= step

    def _centre(self, order: "Ints", start: int, stop: int) -> float:
        """The middle of these rows' errors, as this loss sees it."""
        raise NotImplementedError


class SquaredError(ErrorLoss):
    """e^2. The best step is the mean."""

    def set_residuals(self, order: "Ints", count: int) -> None:
        residuals, errors = self.residuals[0], self.errors
        for i in view(order, 0, count):
            residuals[i] = errors[i]

    def mean(self, rows: "Sequence[int]") -> float:
        errors = self.errors
        return sum(errors[i] * errors[i] for i in rows) / len(rows)

    def _centre(self, order: "Ints", start: int, stop: int) -> float:
        errors = self.errors
        return sum(errors[i] for i in view(order, start, stop)) / (stop - start)


class Pinball(ErrorLoss):
    """`above` times e if that is positive, and else `below` times -e. The best step is a quantile.

    With both at 1 it is the absolute error, and the step is the median.
    """

    def __init__(self, y: "Values", above: float, below: float) -> None:
        ErrorLoss.__init__(self, y)
        self.above = above
        self.below = below

    def set_residuals(self, order: "Ints", count: int) -> None:
        for i in view(order, 0, count):
            self.residuals[0][i] = self._slope(i)

    def mean(self, rows: "Sequence[int]") -> float:
        return sum(self._slope(i) * self.errors[i] for i in rows) / len(rows)

    def _slope(self, i: int) -> float:
        return self.above if self.errors[i] >= 0 else -self.below

    def _centre(self, order: "Ints", start: int, stop: int) -> float:
        return quantile(self.errors, order, start, stop, self.above / (self.above + self.below))


class Huber(ErrorLoss):
    """e^2 / 2 up to |e| = delta, and then straight. `delta` is the `alpha` quantile of |e|.

    The step is the median, plus the mean of the deviations from it, each cut off at `delta`.
    """

    def __init__(self, y: "Values", alpha: float) -> None:
        ErrorLoss.__init__(self, y)
        self.alpha = alpha
        self.delta = 0.0

    def set_residuals(self, order: "Ints", count: int) -> None:
        residuals = self.residuals[0]
        for i in view(order, 0, count):
            residuals[i] = abs(self.errors[i])
        self.delta = quantile(residuals, order, 0, count, self.alpha)
        for i in view(order, 0, count):
            residuals[i] = self._cut(self.errors[i])

    def best_step(self, order: "Ints", start: int, stop: int, m: int) -> float:
        median = self._centre(order, start, stop)
        total = sum(self._cut(self.errors[i] - median) for i in view(order, start, stop))
        return median + total / (stop - start)

    def mean(self, rows: "Sequence[int]") -> float:
        total = 0.0
        for i in rows:
            cut = self._cut(self.errors[i])
            total += cut * (self.errors[i] - 0.5 * cut)
        return total / len(rows)

    def _cut(self, error: float) -> float:
        return max(-self.delta, min(error, self.delta))

    def _centre(self, order: "Ints", start: int, stop: int) -> float:
        return quantile(self.errors, order, start, stop, 0.5)
