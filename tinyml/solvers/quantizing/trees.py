"""Trees in bytes. A feature's levels are spent between its lowest and highest threshold."""

from tinyml.core import packed, zeros
from tinyml.models.int8.trees import ByteTreesModel
from tinyml.models.trees import LEAF
from tinyml.solvers.quantizing import nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.solvers.quantizing import Calibration


def convert(model: "Data", calibration: "Calibration") -> "Data":
    roots, features, thresholds, links, shares = model.arrays
    grid = calibration.grid(True)
    centres, steps = grid.arrays
    spans: dict[int, tuple[float, float]] = {}
    for j, threshold in zip(features, thresholds):
        if j != LEAF and not calibration.in_bytes:
            low, high = spans.get(j, (threshold, threshold))
            spans[j] = min(low, threshold), max(high, threshold)
    for j, (low, high) in spans.items():
        centres[j], steps[j] = 0.5 * low + 0.5 * high, max((high - low) / 252, steps[j] / 100)
    levels = zeros("b", len(features))
    for node, j in enumerate(features):
        if j != LEAF:  # a value on the threshold has its level, and so still goes left
            level = (thresholds[node] - centres[j]) / steps[j]
            levels[node] = max(-128, min(nearest(level - 0.5 * calibration.in_bytes), 127))
    mixes = packed("B", [nearest(255 * share) for share in shares])
    for at in range(0, len(shares), model.sizes[1]):  # rounding must leave each leaf its label
        own = list(shares[at : at + model.sizes[1]])
        best = own.index(max(own))
        if best and max(mixes[at : at + best]) == mixes[at + best]:
            mixes[at + best] += 1
    return grid, ByteTreesModel(list(model.sizes), [roots, features, levels, links, mixes])
