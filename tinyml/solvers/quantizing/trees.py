"""Trees in bytes. A feature's levels are spent between its lowest and highest threshold."""

from tinyml.core.buffers import zeros
from tinyml.models.int8.trees import ByteTreesModel
from tinyml.models.trees import LEAF
from tinyml.solvers.quantizing.sample import nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats
    from tinyml.models.rounding import Rounding
    from tinyml.models.tree_sums import TreeSumsModel
    from tinyml.models.trees import TreesModel
    from tinyml.solvers.quantizing.sample import Sample


def convert(model: "TreesModel", sample: "Sample") -> "tuple[Rounding, ByteTreesModel]":
    grid, levels = rounded_thresholds(model, sample)
    k = model.n_outputs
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


def rounded_thresholds(
    model: "TreesModel | TreeSumsModel", sample: "Sample"
) -> "tuple[Rounding, Floats]":
    """The rounding of the features, and each node's threshold as a level of it."""
    grid = sample.grid(True)
    limits = sample.limits(True)
    nodes: dict[int, list[int]] = {}
    for node, j in enumerate(model.features):
        if j != LEAF:
            nodes.setdefault(j, []).append(node)
    levels: Floats = zeros(ByteTreesModel.typecode, len(model.features))
    for j, own_nodes in nodes.items():
        thresholds = [model.thresholds[node] for node in own_nodes]
        if not sample.in_bytes:
            least, greatest = limits[j]
            low, high = [min(max(t, least), greatest) for t in (min(thresholds), max(thresholds))]
            grid.centres[j] = 0.5 * low + 0.5 * high
            grid.scales[j] = max((high - low) / 252, grid.scales[j] / 100)
        values = sample.column(j)
        for node, threshold in zip(own_nodes, thresholds):
            if sample.in_bytes:
                level = nearest(threshold - 0.5)
            else:
                level = _level(threshold, grid.centres[j], grid.scales[j], values)
            levels[node] = max(-128, min(level, 127))
    return grid, levels


def _level(threshold: float, centre: float, step: float, values: "list[float]") -> int:
    """The highest level that goes left. The threshold's own goes where most of its values do."""
    level = nearest((threshold - centre) / step)
    sides = [x > threshold for x in values if level - 0.5 <= (x - centre) / step < level + 0.5]
    return level - (2 * sum(sides) > len(sides))
