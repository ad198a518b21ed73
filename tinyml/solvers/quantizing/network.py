"""A linear model or a network in bytes. Each layer has one step for all its weights.

The centres and steps of a layer's inputs fold into its weights and biases.
"""

from tinyml.core.activations import IDENTITY, activate
from tinyml.core.buffers import INFINITY, packed, view
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.network import NetworkModel
from tinyml.solvers.quantizing.sample import Curve, checked_unit, nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values
    from tinyml.models.linear import LinearModel
    from tinyml.models.rounding import Rounding
    from tinyml.solvers.quantizing.sample import Sample

# For each activation, the inputs beyond which a byte cannot tell its outputs apart.
USEFUL = ((-INFINITY, INFINITY), (-7.0, 7.0), (-3.5, 3.5), (0.0, INFINITY))
HIDDEN_ROOM = 1 << 28


def convert(
    model: "LinearModel | NetworkModel", sample: "Sample"
) -> "tuple[Rounding, ByteNetworkModel]":
    grid = sample.grid(True)
    hidden: list[int] = []
    activation, ranges = IDENTITY, []
    if isinstance(model, NetworkModel):
        hidden, activation, ranges = model.hidden, model.activation, _ranges(model, sample)
    widths = [model.n_inputs] + hidden + [model.n_outputs]
    centres: Values = grid.centres
    steps: Values = grid.scales
    weights, biases, knots = packed("b", []), packed("i", []), packed("h", [])
    lows, shifts, at = [], [], 0
    for layer, count in enumerate(widths[1:]):
        units = folded(model.weights, at, count, centres, steps)
        at += count * (len(steps) + 1)
        unit = finest_unit(units, HIDDEN_ROOM if layer < len(hidden) else sample.room)
        for own, bias in units:
            weights += packed("b", [nearest(w / unit) for w in own])
            biases.append(nearest(bias / unit))
        if layer < len(hidden):
            least, greatest = USEFUL[activation]
            ends = [min(max(end, least), greatest) for end in ranges[layer]]
            curve = Curve(ends[0] / unit, ends[1] / unit)
            outputs = [(total + curve.half_step) * unit for total in curve.sums]
            activate(activation, outputs, len(outputs))
            activate(activation, ends, 2)
            centre, step = (ends[1] + ends[0]) / 2, (ends[1] - ends[0]) / 254 or 1.0
            knots += packed(
                "h", [min(max(nearest((a - centre) / step), -127), 127) for a in outputs]
            )
            lows.append(curve.low)
            shifts.append(curve.shift)
            centres, steps = [centre] * count, [step] * count
    return grid, ByteNetworkModel(widths, weights, biases, lows, shifts, knots, checked_unit(unit))


def _ranges(model: NetworkModel, sample: "Sample") -> "list[tuple[float, float]]":
    """The least and greatest input of each hidden layer's units."""
    ranges = [(0.0, 0.0)] * len(model.hidden)
    rows = sample.rows
    for row, usual in zip(rows, sample.usual(rows.data, rows.n_rows, True)):
        if not usual:
            continue
        signal: Floats = row
        for h, (least, greatest) in enumerate(ranges):
            signal = model.layers[h].dots(tuple(signal) + (1.0,), model.signals[h])
            ranges[h] = min(least, min(signal)), max(greatest, max(signal))
            activate(model.activation, signal, len(signal))
    return ranges


def folded(
    weights: "Floats", at: int, count: int, centres: "Values", steps: "Values"
) -> "list[tuple[Floats, float]]":
    """Each of a layer's units, as the weights and bias that it has on inputs in bytes."""
    width, units = len(steps), []
    for start in range(at, at + count * (width + 1), width + 1):
        own = view(weights, start, start + width)
        bias = weights[start + width] + sum([w * c for w, c in zip(own, centres)])
        units.append((packed("f", [w * step for w, step in zip(own, steps)]), bias))
    return units


def finest_unit(units: "list[tuple[Floats, float]]", room: int) -> float:
    """The finest step at which every weight is a byte, and every sum stays within the room."""
    unit = 1e-30
    for own, bias in units:  # rounding can double a small weight, so half the room is spare
        largest = 128 * sum(map(abs, own)) + abs(bias)
        unit = max(unit, max(map(abs, own)) / 127, largest / (0.49 * room))
    return unit
