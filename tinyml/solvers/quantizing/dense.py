"""A linear model or a network in bytes. Each layer has one step for all its weights.

The centres and steps of a layer's inputs fold into its weights and biases.
"""

from tinyml.core import INFINITY, packed, view
from tinyml.core.activations import activate
from tinyml.models.int8.dense import DenseModel
from tinyml.solvers.quantizing import knots, nearest, unit_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.solvers.quantizing import Calibration

# For each activation, the inputs beyond which a byte cannot tell its outputs apart.
USEFUL = ((-INFINITY, INFINITY), (-7.0, 7.0), (-3.5, 3.5), (0.0, INFINITY))


def _ranges(model: "Data", rows: "Data") -> "list[list[float]]":
    """The least and greatest input of each hidden layer's units."""
    ranges = [[0.0, 0.0] for _ in model.layers[1:]]
    for row in rows:
        for (units, out), ends in zip(model.layers, ranges):
            row = units.dots(tuple(row) + (1.0,), out)
            ends[0], ends[1] = min(ends[0], min(row)), max(ends[1], max(row))
            activate(model.sizes[2], row, units.count)
    return ranges


def convert(model: "Data", calibration: "Calibration") -> "Data":
    grid, hidden = calibration.grid(True), model.sizes[3:]
    ranges = _ranges(model, calibration.rows) if hidden else []
    centres, steps = grid.arrays
    weights, biases, curve_ranges, curves = [packed(typecode, []) for typecode in "biih"]
    at = 0
    for layer, count in enumerate(hidden + model.sizes[1:2]):
        width, units = len(steps), []
        for _ in range(count):
            own = view(model.arrays[0], at, at + width)
            bias = model.arrays[0][at + width] + sum([w * c for w, c in zip(own, centres)])
            units.append((packed("f", [w * step for w, step in zip(own, steps)]), bias))
            at += width + 1
        room = 1 << 28 if layer < len(hidden) else calibration.room
        unit = 1e-30
        for own, bias in units:  # rounding can double a small weight, so half the room is spare
            largest = 128 * sum(map(abs, own)) + abs(bias)
            unit = max(unit, max(map(abs, own)) / 127, largest / (0.49 * room))
        for own, bias in units:
            weights += packed("b", [nearest(w / unit) for w in own])
            biases.append(nearest(bias / unit))
        if layer < len(hidden):
            kind = model.sizes[2]
            ends = [min(max(end, USEFUL[kind][0]), USEFUL[kind][1]) for end in ranges[layer]]
            place, sums = knots(ends[0] / unit, ends[1] / unit)
            outputs = [(total + 0.5 * ((1 << place[1]) - 1)) * unit for total in sums] + ends
            activate(kind, outputs, 259)
            centre, step = (outputs[-1] + outputs[-2]) / 2, (outputs[-1] - outputs[-2]) / 254 or 1.0
            curve_ranges += packed("i", place)
            levels = [min(max(nearest((a - centre) / step), -127), 127) for a in outputs[:257]]
            curves += packed("h", levels)
            centres, steps = [centre] * count, [step] * count
    arrays = [weights, biases, curve_ranges, curves, unit_array(unit)]
    return grid, DenseModel(model.sizes[:2] + hidden, arrays)
