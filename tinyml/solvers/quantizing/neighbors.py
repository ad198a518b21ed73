"""Nearest neighbours in bytes. All features share one step, so that distances keep their shape."""

from tinyml.core.buffers import packed, view
from tinyml.core.distances import EUCLIDEAN, HAMMING
from tinyml.models.int8.neighbors import MAX_K, ByteNeighborsModel
from tinyml.solvers.quantizing.sample import checked_unit, levels_of, nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.models.neighbors import NeighborsModel
    from tinyml.models.rounding import Rounding
    from tinyml.solvers.quantizing.sample import Sample


def convert(model: "NeighborsModel", sample: "Sample") -> "tuple[Rounding, ByteNeighborsModel]":
    d, m, n, metric = model.n_inputs, model.n_outputs, model.n_rows, model.search.metric
    k = min(model.k, n)
    if metric > HAMMING or k > MAX_K:
        raise ValueError(
            "8-bit neighbours need the Euclidean, Manhattan, Chebyshev or Hamming distance, "
            "and n_neighbors up to 255"
        )
    grid = sample.grid(metric == HAMMING, True, view(model.search.data, 0, n * d))
    reject = model.reject_distance
    if reject >= 0:
        reject = reject * d + 1e-4 if metric == HAMMING else min(reject / grid.scales[0], 3e6)
        reject = min(reject * reject if metric == EUCLIDEAN else reject, 1e9)
    answers, unit = model.ids[:n], 1.0
    if model.regresses:
        targets = view(model.targets, 0, n * m)
        unit = max(max(map(abs, targets)) / 32767, 1e-30)
        answers = packed("h", [nearest(target / unit) for target in targets])
    rows = levels_of(grid, model.search.data, n)
    return grid, ByteNeighborsModel(
        d,
        m,
        k,
        metric,
        model.weighted,
        model.regresses,
        rows,
        answers,
        int(reject),
        checked_unit(unit),
    )
