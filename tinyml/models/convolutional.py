"""The convolutional network."""

from tinyml.core.activations import RELU, activate
from tinyml.core.buffers import zeros
from tinyml.core.filters import Filters
from tinyml.ops.twins import rows_of
from tinyml.models.stage import MAX_WIDTH, Model, Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Layout, Values
    from tinyml.ops.rows import Rows

MAX_LAYERS = 16
MAX_OUTPUTS = 1 << 20  # of a layer
MAX_WEIGHTS = 1 << 24


class ConvolutionalModel(Model):
    """`weights` holds each filter's weights and then its bias, layer after layer.

    A ReLU follows every layer but the last, which has a filter for each output. An output is that
    filter's mean over the patches. So a last layer with only one patch is a dense layer.
    """

    kind = 30

    def __init__(self, layers: "list[Filters]", weights: "Floats") -> None:
        self.n_inputs = layers[0].n_inputs
        self.n_outputs = layers[-1].count
        self.layers = layers
        self.weights = weights
        self.units: list[Rows] = []  # each with a row for each filter
        self.sums = zeros("f", max([layer.count for layer in layers]))
        self.pictures = [zeros("f", layer.n_outputs) for layer in layers]  # of the last row
        at = 0
        for layer in layers:
            self.units.append(rows_of(weights, layer.n_taps + 1, layer.count, at))
            at += layer.n_weights

    def apply(self, row: "Values") -> "Values":
        for layer, units, out in zip(self.layers, self.units, self.pictures):
            for p in range(layer.n_patches):
                patch: list[float] = []
                for start in layer.starts(p):
                    patch.extend(row[start : start + layer.run])
                sums = units.dots(tuple(patch) + (1.0,), self.sums)
                for j in range(layer.count):
                    out[p * layer.count + j] = sums[j]
            if layer is not self.layers[-1]:
                activate(RELU, out, layer.n_outputs)
            row = out
        return mean_over_patches(row, 0, self.layers[-1])

    def record(self) -> Record:
        return Record(self.kind, sizes_of(self.layers), [self.weights])

    def nbytes(self) -> int:
        return 4 * (len(self.weights) + len(self.sums) + sum(map(len, self.pictures)))


def mean_over_patches(outputs: "Values", at: int, layer: Filters) -> "list[float]":
    """That of each filter, in the layer's outputs from `at` on."""
    means = [0.0] * layer.count
    for k in range(layer.n_outputs):
        means[k % layer.count] += outputs[at + k] / layer.n_patches
    return means


def sizes_of(layers: "list[Filters]") -> "list[int]":
    """The network's shape, as a file has it."""
    sizes = [layers[0].n_inputs, layers[-1].count] + list(layers[0].shape)
    for layer in layers:
        sizes += [layer.count, layer.rows, layer.columns, layer.stride]
    return sizes


def layers_of(sizes: "list[int]") -> "list[Filters]":
    """The reverse, for sizes that make sense."""
    require(9 <= len(sizes) <= 5 + 4 * MAX_LAYERS and len(sizes) % 4 == 1, "network")
    require(min(sizes) > 0 and max(sizes) <= MAX_WIDTH, "network")
    n_inputs, n_outputs, height, width, n_channels = sizes[:5]
    shape, layers = (height, width, n_channels), []
    for at in range(5, len(sizes), 4):
        count, rows, columns, stride = sizes[at : at + 4]
        layer = Filters(shape, count, rows, columns, stride)
        require(layer.n_down > 0 and layer.n_across > 0, "network")
        require(layer.n_outputs <= MAX_OUTPUTS and layer.n_weights <= MAX_WEIGHTS, "network")
        layers.append(layer)
        shape = layer.out_shape
    require(n_inputs == layers[0].n_inputs and n_outputs == layers[-1].count, "network")
    return layers


def n_weights(layers: "list[Filters]") -> int:
    return sum([layer.n_weights for layer in layers])


def layout(sizes: "list[int]") -> "Layout":
    return [("f", n_weights(layers_of(sizes)))]


def from_record(record: Record) -> ConvolutionalModel:
    (weights,) = record.arrays
    return ConvolutionalModel(layers_of(record.sizes), weights)
