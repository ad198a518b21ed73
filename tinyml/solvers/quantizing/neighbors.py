"""Nearest neighbours in bytes. All features share one step, so that distances keep their shape."""

from tinyml.core import packed, view
from tinyml.core.distances import EUCLIDEAN, HAMMING
from tinyml.models.int8.neighbors import ByteNeighborsModel
from tinyml.solvers.quantizing import levels_of, nearest, unit_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.solvers.quantizing import Calibration


def convert(model: "Data", calibration: "Calibration") -> "Data":
    d, m, n, k, metric, weighted, regresses = model.sizes[:7]
    rows, targets, (_, reject, _) = model.arrays
    if metric > HAMMING or min(k, n) > 255:
        raise ValueError(
            "8-bit neighbours need the Euclidean, Manhattan, Chebyshev or Hamming distance, "
            "and n_neighbors up to 255"
        )
    grid = calibration.grid(metric == HAMMING, True, view(rows, 0, n * d))
    if reject >= 0:
        reject = reject * d + 1e-4 if metric == HAMMING else min(reject / grid.arrays[1][0], 3e6)
        reject = min(reject * reject if metric == EUCLIDEAN else reject, 1e9)
    targets, unit = targets[: n * m if regresses else n], 1.0
    if regresses:
        unit = max(max(map(abs, targets)) / 32767, 1e-30)
        targets = packed("h", [nearest(target / unit) for target in targets])
    arrays = [levels_of(grid, rows, n), targets, packed("i", [int(reject)]), unit_array(unit)]
    return grid, ByteNeighborsModel([d, m, n, min(k, n), metric, weighted, regresses], arrays)
