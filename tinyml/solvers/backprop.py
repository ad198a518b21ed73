"""Back-propagation: the loss of a layered network, and its gradient with respect to the weights.

    forward    in_j = bias_j + sum_i w_ij a_i, and a_j = g(in_j)
    output     delta_k = d loss / d in_k
    backward   delta_i = g'(in_i) sum_j w_ij delta_j
    gradient   d loss / d w_ij = a_i delta_j

`delta` is minus the textbook's D. No weight changes here, so every delta comes from the old
weights. With no hidden layer this is the gradient of a linear model.
"""

from math import sqrt

from tinyml.core import view
from tinyml.core.activations import LOGISTIC, activate, multiply_by_slope
from tinyml.ops.layers import TILE, Layer
from tinyml.ops.linear import scaled, square
from tinyml.solvers.losses import SQUARED, loss_and_slopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Buffer, Data, Layout


def n_weights(widths: "list[int]") -> int:
    return sum([(n_in + 1) * n_out for n_in, n_out in zip(widths, widths[1:])])


def backprop_layout(widths: "list[int]") -> "Layout":
    """Each unit's output and delta."""
    return [("f", 2 * sum(widths[1:]))]


def randomise(weights: "Buffer", widths: "list[int]", activation: int, chance: "Generator") -> None:
    """Uniform starting weights, within Glorot and Bengio's bound for each layer."""
    at = 0
    for n_in, n_out in zip(widths, widths[1:]):
        bound = sqrt((2.0 if activation == LOGISTIC else 6.0) / (n_in + n_out))
        for _ in range((n_in + 1) * n_out):
            weights[at] = bound * (2.0 * chance.uniform() - 1.0)
            at += 1


class Backprop:
    """`widths` runs from the inputs to the outputs. The weights lie as in `NetworkModel`."""

    def __init__(self, typecode: str, widths: "list[int]", activation: int, loss: int) -> None:
        self.activation, self.loss = activation, loss
        self.class_weights: list[float] | None = None
        self.layers, at = [], 0
        for n_in, n_out in zip(widths, widths[1:]):
            self.layers.append(Layer(typecode, at, n_in, n_out))
            at += (n_in + 1) * n_out

    def size(self) -> int:
        """The number of weights in use. An online learner changes the last layer's `n_out`."""
        last = self.layers[-1]
        return last.at + (last.n_in + 1) * last.n_out

    def penalty(self, weights: "Buffer", gradient: "Buffer", alpha: float, bias: float) -> float:
        """Start the gradient with that of (alpha |w|^2 + bias |biases|^2) / 2, and return that."""
        scaled(gradient, alpha, weights, self.size())
        total = alpha * square(weights, self.size())
        for layer in self.layers:
            for j in range(layer.n_out):
                at = layer.at + j * (layer.n_in + 1) + layer.n_in
                gradient[at] = bias * weights[at]
                total += (bias - alpha) * weights[at] * weights[at]
        return 0.5 * total

    def forward(self, weights: "Buffer", inputs: "Data") -> "list[Data]":
        """The inputs, and each layer's outputs, for a tile of rows."""
        signals = [inputs]
        for layer in self.layers:
            signals.append(layer.forward(weights, signals[-1]))
            if layer is not self.layers[-1]:
                activate(self.activation, signals[-1], len(signals[-1]))
        return signals

    def accumulate(
        self, weights: "Buffer", gradient: "Buffer", inputs: "Data", targets: "Data", share: float
    ) -> float:
        """Add `share` times the gradient of a tile of rows. Returns as much of their loss."""
        signals = self.forward(weights, inputs)
        m, total = self.layers[-1].n_out, 0.0
        deltas: Data = []
        for r, target in enumerate(targets):
            loss, slopes = loss_and_slopes(self.loss, view(signals[-1], r * m, r * m + m), target)
            weight = share * self.class_weights[target] if self.class_weights else share
            total += weight * loss
            deltas += [weight * slope for slope in slopes]
        for depth in range(len(self.layers) - 1, -1, -1):
            layer = self.layers[depth]
            layer.accumulate(gradient, signals[depth], deltas)
            if depth:
                deltas = layer.backward(weights, deltas, self.layers[depth - 1].deltas)
                multiply_by_slope(self.activation, deltas, signals[depth], len(deltas))
        return total

    def over(self, weights: "Buffer", gradient: "Buffer", job: "Data", rows: "Data") -> float:
        """Add the mean gradient of some of a job's rows. Returns their mean loss."""
        total = 0.0
        for start in range(0, len(rows), TILE):
            tile = rows[start : start + TILE]
            targets = [job.y._row(i) if self.loss == SQUARED else job.y[i] for i in tile]
            inputs = self.layers[0].gather(job.X, tile)
            total += self.accumulate(weights, gradient, inputs, targets, 1 / len(rows))
            job.tick()
        return total
