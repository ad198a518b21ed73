"""Sums of trees in integers: thresholds as in trees.py, and the leaves' values in 16 bits."""

from math import log

from tinyml.core.buffers import FLOAT_TINY, zeros
from tinyml.models.int8.tree_sums import MAX_VALUE, ROOM, ByteTreeSumsModel
from tinyml.solvers.quantizing.sample import checked_unit, nearest
from tinyml.solvers.quantizing.trees import rounded_thresholds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats
    from tinyml.models.rounding import Rounding
    from tinyml.models.tree_sums import TreeSumsModel
    from tinyml.solvers.quantizing.sample import Sample

SPARE = 0.999  # of the room, so that rounding cannot pass it


def convert(model: "TreeSumsModel", sample: "Sample") -> "tuple[Rounding, ByteTreeSumsModel]":
    """Each column of values is centred first, and the biases make up for that."""
    grid, levels = rounded_thresholds(model, sample)
    width, n_trees = model.width, len(model.roots)
    biases, slope = _tangent(model) if model.isolates else (list(model.biases), 1.0)
    centres, reach = [], 0.0
    for c in range(width):
        low, high = sample.ends(model.values, range(c, len(model.values), width))
        centres.append(0.5 * low + 0.5 * high)
        reach = max(reach, high - centres[c], centres[c] - low)
    for tree in range(n_trees):
        for c in range(width):
            biases[(tree * width + c) % model.n_outputs] += centres[c]

    largest = min(MAX_VALUE, ROOM // n_trees)
    step = max(reach / largest, max(map(abs, biases)) / ROOM) / SPARE or 1.0
    values: Floats = zeros(ByteTreeSumsModel.value_typecode, len(model.values))
    for at, value in enumerate(model.values):
        values[at] = nearest(min(max(value - centres[at % width], -reach), reach) / step)
    whole_biases: Floats = zeros(ByteTreeSumsModel.sum_typecode, len(biases))
    leeway = n_trees // 2 + 1 if model.isolates else 0  # so rounding makes no row an outlier
    for m, bias in enumerate(biases):
        whole_biases[m] = nearest(bias / step) + leeway
    return grid, ByteTreeSumsModel(
        model.n_inputs,
        width,
        model.roots,
        model.features,
        levels,
        model.links,
        values,
        whole_biases,
        checked_unit(slope * step),
    )


def _tangent(model: "TreeSumsModel") -> "tuple[list[float], float]":
    """An isolation forest's bias - 2^-s is near slope (s + shift) where it crosses 0.

    Returns each output's shift, and the slope. The labels stay, and the order of the scores.
    """
    biases = [max(bias, FLOAT_TINY) for bias in model.biases]
    return [log(bias) / log(2) for bias in biases], biases[0] * log(2)
