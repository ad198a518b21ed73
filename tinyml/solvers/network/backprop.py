"""Back-propagation: the loss of a layered network, and its gradient with respect to the weights.

    forward    in_j = bias_j + sum_i w_ij a_i, and a_j = g(in_j)
    output     delta_k = d loss / d in_k
    backward   delta_i = g'(in_i) sum_j w_ij delta_j
    gradient   d loss / d w_ij = a_i delta_j

`delta` is minus the textbook's D. No weight changes here, so every delta comes from the old
weights. With no hidden layer this is the gradient of a linear model.
"""

from math import sqrt

from tinyml.core.activations import LOGISTIC, activate, multiply_by_slope
from tinyml.matrix import Matrix
from tinyml.ops.layers import TILE, Layer
from tinyml.ops.twins import rows_of
from tinyml.ops.vectors import scaled, square
from tinyml.solvers.losses import loss_and_slopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.generator import Generator
    from tinyml.core.hints import Floats, Row, Values
    from tinyml.core.progress import Progress


def backprop_bytes(widths: "list[int]") -> int:
    """Each unit's output and delta."""
    return 8 * sum(widths[1:])


def randomise(
    weights: "Floats", widths: "list[int]", activation: int, generator: "Generator"
) -> None:
    """Uniform starting weights, within Glorot and Bengio's bound for each layer."""
    at = 0
    for n_in, n_out in zip(widths, widths[1:]):
        bound = sqrt((2.0 if activation == LOGISTIC else 6.0) / (n_in + n_out))
        for _ in range((n_in + 1) * n_out):
            weights[at] = bound * (2.0 * generator.uniform() - 1.0)
            at += 1


class TrainingSet:
    """The rows X, and in y each one's class number or row of targets."""

    def __init__(self, X: Matrix, y: "Sequence[int] | Matrix") -> None:
        self.n_rows = X.n_rows
        self.rows = rows_of(X.data, X.n_features, X.n_rows)
        self.y = y

    def row(self, i: int) -> "Row":
        return self.rows.row(i)

    def target(self, i: int) -> "int | Values":
        return self.y._row(i) if isinstance(self.y, Matrix) else self.y[i]


class Backprop:
    """`widths` runs from the inputs to the outputs. The weights lie as in `NetworkModel`."""

    def __init__(self, typecode: str, widths: "list[int]", activation: int, loss: int) -> None:
        self.activation = activation
        self.loss = loss
        self.class_weights: list[float] | None = None
        self.layers: list[Layer] = []
        at = 0
        for n_in, n_out in zip(widths, widths[1:]):
            self.layers.append(Layer(typecode, at, n_in, n_out))
            at += (n_in + 1) * n_out

    def size(self) -> int:
        """The number of weights in use. An online learner changes the last layer's `n_out`."""
        last = self.layers[-1]
        return last.at + (last.n_in + 1) * last.n_out

    def penalty(self, weights: "Floats", gradient: "Floats", alpha: float, bias: float) -> float:
        """Start the gradient with that of (alpha |w|^2 + bias |biases|^2) / 2, and return that."""
        scaled(gradient, alpha, weights, self.size())
        total = alpha * square(weights, self.size())
        for layer in self.layers:
            for j in range(layer.n_out):
                at = layer.at + j * (layer.n_in + 1) + layer.n_in
                gradient[at] = bias * weights[at]
                total += (bias - alpha) * weights[at] * weights[at]
        return 0.5 * total

    def forward(
        self, weights: "Floats", rows: "Sequence[Values]"
    ) -> "tuple[list[Sequence[Values]], list[Floats]]":
        """For a tile of rows: each layer's inputs as rows, and its outputs, flat."""
        inputs, outputs = [rows], []
        for layer in self.layers:
            signal = layer.forward(weights, inputs[-1])
            outputs.append(signal)
            if layer is not self.layers[-1]:
                activate(self.activation, signal, len(signal))
                inputs.append(layer.as_rows(signal))
        return inputs, outputs

    def accumulate(
        self,
        weights: "Floats",
        gradient: "Floats",
        rows: "Sequence[Values]",
        targets: "Sequence[int | Values]",
        share: float,
    ) -> float:
        """Add `share` times the gradient of a tile of rows. Returns as much of their loss."""
        inputs, outputs = self.forward(weights, rows)
        m, total = self.layers[-1].n_out, 0.0
        deltas: Floats = []
        for r, target in enumerate(targets):
            loss, slopes = loss_and_slopes(self.loss, outputs[-1][r * m : r * m + m], target)
            weight = share
            if self.class_weights and isinstance(target, int):
                weight *= self.class_weights[target]
            total += weight * loss
            deltas += [weight * slope for slope in slopes]
        for depth in range(len(self.layers) - 1, -1, -1):
            layer = self.layers[depth]
            layer.accumulate(gradient, inputs[depth], deltas)
            if depth:
                deltas = layer.backward(weights, deltas, self.layers[depth - 1].deltas)
                multiply_by_slope(self.activation, deltas, outputs[depth - 1], len(deltas))
        return total

    def over(
        self,
        weights: "Floats",
        gradient: "Floats",
        examples: TrainingSet,
        numbers: "Sequence[int]",
        progress: "Progress",
    ) -> float:
        """Add the mean gradient of the examples with these numbers. Returns their mean loss."""
        total = 0.0
        for start in range(0, len(numbers), TILE):
            tile = numbers[start : start + TILE]
            rows, targets = list(map(examples.row, tile)), list(map(examples.target, tile))
            total += self.accumulate(weights, gradient, rows, targets, 1 / len(numbers))
            progress.tick()
        return total
