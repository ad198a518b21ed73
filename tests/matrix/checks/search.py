from tinyml.core.distances import EUCLIDEAN, MANHATTAN
from tinyml.ops import search as reference
from tests.matrix.checks.rows import same, tables


def results(ops):
    """As for rows.py, the judge is the reference on the same core."""
    kinds = ops.NeighborSearch, reference.NeighborSearch
    for data in tables():
        for metric, i in ((EUCLIDEAN, 0), (EUCLIDEAN, 4), (EUCLIDEAN, 11), (MANHATTAN, 2)):
            query = tuple(data[5 * i : 5 * i + 5])
            pair = [kind(data, "f", 5, metric, 2.0) for kind in kinds]
            yield same(*[search.distances(query, range(12)) for search in pair])
