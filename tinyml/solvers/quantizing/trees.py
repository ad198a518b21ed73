"""Trees in bytes. A feature's levels are spent between its lowest and highest threshold."""

from tinyml.core.buffers import zeros
from tinyml.models.int8.trees import ByteTreesModel
from tinyml.models.trees import LEAF
from tinyml.solvers.quantizing.sample import nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats
    from tinyml.models.rounding import Rounding
    from tinyml.models.trees import TreesModel
    from tinyml.solvers.quantizing.sample import Sample


def convert(model: "TreesModel", sample: "Sample") -> "tuple[Rounding, ByteTreesModel]":
    grid, k = sample.grid(True), model.n_outputs
    spans: dict[int, tuple[float, float]] = {}
    for j, threshold in zip(model.features, model.thresholds):
        if j != LEAF and not sample.in_bytes:
            low, high = spans.get(j, (threshold, threshold))
            spans[j] = min(low, threshold), max(high, threshold)
    for j, (low, high) in spans.items():
        grid.centres[j] = 0.5 * low + 0.5 * high
        grid.scales[j] = max((high - low) / 252, grid.scales[j] / 100)
    levels: Floats = zeros(ByteTreesModel.typecode, len(model.features))
    for node, j in enumerate(model.features):
        if j != LEAF:  # a value on the threshold has its level, and so still goes left
            level = (model.thresholds[node] - grid.centres[j]) / grid.scales[j]
            levels[node] = max(-128, min(nearest(level - 0.5 * sample.in_bytes), 127))
    shares: Floats = zeros(ByteTreesModel.share_typecode, len(model.shares))
    for at in range(0, len(shares), k):
        own = list(model.shares[at : at + k])
        for c, share in enumerate(own):
            shares[at + c] = nearest(255 * share)
        best = own.index(max(own))  # rounding must leave each leaf its label
        if best and max(shares[at : at + best]) == shares[at + best]:
            shares[at + best] += 1
    return grid, ByteTreesModel(
        model.n_inputs, k, model.roots, model.features, levels, model.links, shares
    )
