"""Back-propagation in integers: ReLU units, softmax outputs, and a plain step after each row.

A signal is a byte that counts 32nds, and a weight a byte that counts 128ths, so a sum counts
4096ths. A bias is the weight of one more input, which is always BIAS_INPUT. An error counts 512ths.
Each weight has 16 more bits, which only learning sees (ops/byte_layers.py). No float enters a
weight, so the same rows and seed give the same network everywhere.

The functions that run for each row have few variables. MicroPython would otherwise search the heap
for a frame at each call, which takes as long as a layer does.
"""

from math import log

from tinyml.core.buffers import index_bytes, numbered, packed, zeros
from tinyml.ops.twins import fastest
from tinyml.models.int8.limits import N_KNOTS, SummingModel
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.network import n_weights
from tinyml.models.stage import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.generator import Generator
    from tinyml.core.hints import Floats, Ints
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.ops import byte_layers as ops
    from tinyml.models.stage import Record
    from tinyml.solvers.network.stretching import Stretching
else:
    ops = fastest("byte_layers")

SIGNAL_ONE, WEIGHT_ONE, CERTAIN = 32, 128, 512
BIAS_INPUT = 128
LOW_BITS = 16
MAX_WEIGHT = (256 << LOW_BITS) - 1
ZERO = (128 << LOW_BITS) + (1 << LOW_BITS - 1)  # mid-way in its byte, so that the byte is nearest
RELU_LOW, RELU_SHIFT = -64, 2  # the saved curve that gives exactly what `ops.rectify` does
N_POWERS = 128

FIRST_REACH, LATER_REACH = 3 << 14, 3 << 15  # 1.5 and 3, in 256ths of a weight's step
FIRST_GAIN, LATER_GAIN = 32, 128  # found by trial, on digits and three smaller sets
MAX_RATE = (1 << 19) - 1
PASSES, LEAST_STEPS, N_RATES = 20, 2000, 5


class ByteLayer:
    """`width` counts the bias. `sums` holds the units' sums, and then their errors."""

    def __init__(self, n_inputs: int, n_units: int) -> None:
        self.width = n_inputs + 1
        self.n_units = n_units
        self.weights = zeros("i", self.width * n_units)
        self.inputs = zeros("i", self.width)
        self.inputs[n_inputs] = BIAS_INPUT
        self.sums = zeros("i", n_units)
        self.rate = 0
        self.below: ByteLayer | None = None
        self.above: ByteLayer | None = None


class LearningNetwork(SummingModel):
    """An 8-bit network that can learn. It answers as `frozen()` does, and is saved as that.

    The last of `widths` is the most outputs that it has room for. `stretching` is the stage
    before it, which `step` applies by itself.
    """

    kind = ByteNetworkModel.kind
    changing = True  # its outputs come and go with the classes
    unit = 1 / (SIGNAL_ONE * WEIGHT_ONE)

    def __init__(self, widths: "list[int]", n_outputs: int, stretching: "Stretching") -> None:
        self.n_inputs = widths[0]
        self.stretching = stretching
        self.layers = [ByteLayer(n_in, n_out) for n_in, n_out in zip(widths, widths[1:])]
        for below, above in zip(self.layers, self.layers[1:]):
            below.above, above.below = above, below
        self.widths = list(widths)
        self.resize(n_outputs)
        self.powers = zeros("H", N_POWERS)  # exp(-i / 16)
        power = 1 << 15
        for i in range(N_POWERS):
            self.powers[i] = power
            power = (power * 15391 + 8192) >> 14

    def resize(self, n_outputs: int) -> None:
        self.n_outputs = self.widths[-1] = self.layers[-1].n_units = n_outputs

    def randomise(self, generator: "Generator") -> None:
        """Even draws within 3 / sqrt(width), or half that for the inputs, which are larger.

        Softmax regression starts from zero.
        """
        for depth, layer in enumerate(self.layers):
            root = 4  # at least, so that every draw is a byte
            while root * root < layer.width:
                root += 1
            reach = (LATER_REACH if depth else FIRST_REACH) // root if len(self.layers) > 1 else 0
            for at in range(layer.width * layer.n_units):
                layer.weights[at] = ZERO + 256 * (generator.below(2 * reach + 1) - reach)

    def set_rate(self, rate: int) -> None:
        """A layer's share falls with its width, since the steps of all its weights add up."""
        for depth, layer in enumerate(self.layers):
            gain = LATER_GAIN if depth else FIRST_GAIN
            layer.rate = min(max(rate * gain // (layer.width + 16), 1), MAX_RATE)

    def apply(self, row: "Ints") -> "Ints":
        ops.widen(row, 0, self.layers[0].inputs, self.n_inputs)
        return self._forward()

    def step(self, rows: "Ints", at: int, target: int) -> int:
        """Learn the bytes from rows[at] on. Returns the probability that their class had."""
        ops.widen(rows, at, self.layers[0].inputs, self.n_inputs)
        if self.stretching.n_narrow:
            self.stretching.stretch(self.layers[0].inputs)
        chance = ops.output_errors(self._forward(), self.n_outputs, target, self.powers)
        if chance < CERTAIN:
            self._backward()
        return chance

    def _forward(self) -> "Ints":
        layer = self.layers[0]
        while True:
            ops.forward(layer.weights, 0, layer.inputs, layer.width, layer.sums, layer.n_units)
            if not layer.above:
                return layer.sums
            ops.rectify(layer.sums, layer.n_units, layer.above.inputs)
            layer = layer.above

    def _backward(self) -> None:
        """Each layer passes its errors down before its weights change."""
        layer: ByteLayer | None = self.layers[-1]
        while layer:
            if layer.below:
                ops.backward(
                    layer.weights,
                    layer.sums,
                    layer.width,
                    layer.n_units,
                    layer.inputs,
                    layer.below.sums,
                )
            ops.descend(
                layer.weights, layer.rate, layer.inputs, layer.width, layer.sums, layer.n_units
            )
            layer = layer.below

    def frozen(self) -> ByteNetworkModel:
        n_units, n_hidden = sum(self.widths[1:]), len(self.layers) - 1
        weights, biases = zeros("b", n_weights(self.widths) - n_units), zeros("i", n_units)
        to = unit = 0
        for layer in self.layers:
            for at in range(layer.width * layer.n_units):
                level = (layer.weights[at] >> LOW_BITS) - 128
                if (at + 1) % layer.width:
                    weights[to] = level
                    to += 1
                else:
                    biases[unit] = level * BIAS_INPUT
                    unit += 1
        knots = packed("h", (min(i % N_KNOTS // 2, 127) for i in range(N_KNOTS * n_hidden)))
        lows, shifts = [RELU_LOW] * n_hidden, [RELU_SHIFT] * n_hidden
        return ByteNetworkModel(list(self.widths), weights, biases, lows, shifts, knots, self.unit)

    def thaw(self, model: ByteNetworkModel) -> None:
        """Take on the weights of a network of this shape that `frozen` made."""
        require(model.unit == self.unit and model.widths == self.widths, "state")
        weights, biases = iter(model.weights), iter(model.biases)
        for layer in self.layers:
            for at in range(layer.width * layer.n_units):
                level = next(weights) if (at + 1) % layer.width else next(biases) // BIAS_INPUT
                require(-128 <= level < 128, "state")
                layer.weights[at] = ZERO + (level << LOW_BITS)

    def largest_output(self) -> int:
        return 128 * 128 * self.layers[-1].width

    def record(self) -> "Record":
        return self.frozen().record()

    def nbytes(self) -> int:
        return network_bytes(self.widths[:-1] + [len(self.layers[-1].sums)])


def network_bytes(widths: "list[int]") -> int:
    signals = sum(widths[:-1]) + len(widths) - 1 + sum(widths[1:])
    return 4 * (n_weights(widths) + signals) + 2 * N_POWERS


def frozen_bytes(widths: "list[int]") -> int:
    """The weights, 32-bit biases and curves, and a layer's sums and levels."""
    curves = 2 * N_KNOTS * (len(widths) - 2)
    return n_weights(widths) + 3 * sum(widths[1:]) + curves + 5 * max(widths[1:])


def n_passes(n: int, most: int) -> int:
    """Twenty, or more if the rows are very few."""
    return min(max(PASSES, (LEAST_STEPS + n - 1) // n), most)


def train_bytes(n: int, passes: int) -> int:
    return index_bytes(n) + 4 * passes


def train(
    network: LearningNetwork,
    X: "Matrix",
    ids: "Sequence[int]",
    rate: int,
    passes: int,
    shuffler: "Generator | None",
    progress: "Progress",
) -> "Floats":
    """The rate halves after each fifth of the passes. Returns each pass's mean loss."""
    n, d = X.n_rows, X.n_features
    rows: Ints = X.data  # type: ignore[assignment]  # a Matrix of bytes
    order, losses = numbered(n), zeros("f", passes)
    for done in range(passes):
        network.set_rate(rate >> (N_RATES * done // passes))
        if shuffler:
            shuffler.shuffle(order, n)
        loss = 0.0
        for count, i in enumerate(order):
            chance = network.step(rows, i * d, ids[i])
            if chance < CERTAIN:
                loss -= log(max(chance, 0.5) / CERTAIN)
            if progress.tick():
                losses[done] = loss / (count + 1)
                return losses[: done + 1]
        losses[done] = loss / n
    return losses
