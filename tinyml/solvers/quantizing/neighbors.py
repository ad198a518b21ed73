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
    if metric > HAMMING or min(model.k, n) > MAX_K:
        raise ValueError(
            "8-bit neighbours need the Euclidean, Manhattan, Chebyshev or Hamming distance, "
            "and n_neighbors up to 255"
        )
    reject, data, per_column = model.reject_distance, model.search.data, metric == HAMMING
    margin = None if reject < 0 else 0.0 if per_column else reject
    grid = sample.grid(per_column, True, view(data, 0, n * d), margin)
    if reject >= 0:
        reject = reject * d + 1e-4 if metric == HAMMING else min(reject / grid.scales[0], 3e6)
        reject = min(reject * reject if metric == EUCLIDEAN else reject, 1e9)
    answers, unit = model.ids[:n], 1.0
    if model.regresses:
        targets = view(model.targets, 0, n * m)
        ends = [sample.ends(targets, range(c, n * m, m)) for c in range(m)]
        largest = max([max(high, -low) for low, high in ends])
        unit = max(largest / 32767, 1e-30)
        answers = packed("h", [nearest(min(max(t, -largest), largest) / unit) for t in targets])
    rows = levels_of(grid, data, n)
    if margin is not None and not model.regresses:
        # A glitch saturates, and so would seem near to every far row.
        usual = sample.usual(data, n, per_column)
        if any(usual) and not all(usual):
            rows = packed("b", (x for at, x in enumerate(rows) if usual[at // d]))
            answers = packed("H", (c for i, c in enumerate(answers) if usual[i]))
            n = len(answers)
    return grid, ByteNeighborsModel(
        d,
        m,
        min(model.k, n),
        metric,
        model.weighted,
        model.regresses,
        rows,
        answers,
        int(reject),
        checked_unit(unit),
    )
