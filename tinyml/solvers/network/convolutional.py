"""Back-propagation with shared weights. It is backprop.py, with a sum over the patches p.

    forward    in_pj = bias_j + sum_i w_ij a_pi, where a_pi is number i of patch p
    output     z_k = mean_p in_pk, so delta_pk = (d loss / d z_k) / patches
    backward   delta = g'(in) sum_j w_ij delta_pj, added up over the patches that hold the number
    gradient   d loss / d w_ij = sum_p a_pi delta_pj

The network learns from standardised channels. Its first layer then takes that scaling over.
"""

from math import sqrt

from tinyml.core.activations import RELU
from tinyml.core.buffers import FLOAT_EPSILON, FLOAT_TINY
from tinyml.core.checks import checked_row
from tinyml.core.statistics import moments
from tinyml.ops.shared_layers import SharedLayer
from tinyml.models.convolutional import mean_over_patches
from tinyml.solvers.losses import LOG
from tinyml.solvers.network.backprop import Backprop, TrainingSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinyml.core.filters import Filters
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Floats, Row, Values
    from tinyml.matrix import Matrix


def convolutional_bytes(layers: "list[Filters]") -> int:
    """For each layer, the outputs and deltas of all patches and of one; and that patch."""
    return sum([8 * (layer.n_outputs + layer.count) + 4 * layer.n_taps for layer in layers])


def randomise(weights: "Floats", layers: "list[Filters]", generator: "Generator") -> None:
    """Uniform starting weights, within He's bound for each layer. The biases stay 0."""
    at = 0
    for layer in layers:
        bound = sqrt(6.0 / layer.n_taps)
        for _ in range(layer.count):
            for i in range(layer.n_taps):
                weights[at + i] = bound * (2.0 * generator.uniform() - 1.0)
            at += layer.n_taps + 1


class MeanLayer(SharedLayer):
    """The last layer, whose outputs are its filters' means over the patches."""

    def forward(self, weights: "Floats", inputs: "Sequence[Values]") -> "Floats":
        outputs, means = SharedLayer.forward(self, weights, inputs), []
        for at in range(0, len(outputs), self.filters.n_outputs):
            means += mean_over_patches(outputs, at, self.filters)
        return means

    def backward(self, weights: "Floats", deltas: "Values", out: "Floats") -> "Floats":
        return SharedLayer.backward(self, weights, self._shared_out(deltas), out)

    def accumulate(self, gradient: "Floats", inputs: "Sequence[Values]", deltas: "Values") -> None:
        SharedLayer.accumulate(self, gradient, inputs, self._shared_out(deltas))

    def _shared_out(self, deltas: "Values") -> "Values":
        """The deltas of every patch, from those of the means."""
        n_patches, shares = self.filters.n_patches, []
        for at in range(0, len(deltas), self.n_out):
            shares += [delta / n_patches for delta in deltas[at : at + self.n_out]] * n_patches
        return shares


def network_of(typecode: str, layers: "list[Filters]") -> Backprop:
    """Its weights lie as in `ConvolutionalModel`."""
    network, at = Backprop(typecode, [], RELU, LOG), 0
    for filters in layers:
        make = MeanLayer if filters is layers[-1] else SharedLayer
        network.layers.append(make(typecode, at, filters))
        at += filters.n_weights
    return network


class Pictures(TrainingSet):
    """Row i is a fresh `altered(row, i)` each time, with its channels standardised."""

    def __init__(
        self,
        X: "Matrix",
        y: "Sequence[int]",
        n_channels: int,
        altered: "Callable[[Row, int], object] | None",
    ) -> None:
        self.n_rows = X.n_rows
        self.X = X
        self.y = y
        self.altered = altered
        self.means: list[float] = []
        self.scales: list[float] = []
        for c in range(n_channels):
            mean, variance = moments(X.data, c, X.n_rows * X.n_features, n_channels)
            varies = sqrt(variance) > FLOAT_EPSILON * abs(mean) + FLOAT_TINY
            self.means.append(mean)
            self.scales.append(sqrt(variance) if varies else 1.0)

    def row(self, i: int) -> "Row":
        row, n = self.X._row(i), len(self.means)
        if self.altered:
            row = checked_row(self.altered(row, i), len(row), i)
        return tuple([(x - self.means[k % n]) / self.scales[k % n] for k, x in enumerate(row)])

    def fold_scaling(self, weights: "Floats", first: "Filters") -> None:
        """Change the first layer's weights, so that it takes rows as they are in X."""
        n = len(self.means)
        for at in range(0, first.n_weights, first.n_taps + 1):
            for i in range(first.n_taps):
                weights[at + i] /= self.scales[i % n]
                weights[at + first.n_taps] -= weights[at + i] * self.means[i % n]
