"""CPython's twin of search.py."""

from array import array
from itertools import repeat
from math import dist
from operator import ne, sub

from tinyml.core.distances import CHEBYSHEV, EUCLIDEAN, HAMMING, MANHATTAN
from tinyml.ops import search as reference
from tinyml.ops.cpython.rows import tuples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.hints import Floats, Ints, Row
    from tinyml.ops.search import Nearest


class NeighborSearch(reference.NeighborSearch):
    def __init__(self, data: "Floats", typecode: str, width: int, metric: int, p: float) -> None:
        super().__init__(data, typecode, width, metric, p)
        self.every = tuples(list(map(float, data)), 0, width, len(data) // width)

    def put(self, i: int, row: "Row") -> None:
        super().put(i, row)
        self.every[i] = self.row(i)

    def distances(self, query: "Row", numbers: "Sequence[int]") -> "Iterable[float]":
        if isinstance(numbers, range) and not numbers.start:
            rows: Iterable[Row] = self.every[: numbers.stop]
        else:
            rows = map(self.every.__getitem__, numbers)
        if self.metric == EUCLIDEAN:
            return map(dist, rows, repeat(query))
        if self.metric == MANHATTAN:
            return [sum(map(abs, map(sub, row, query))) for row in rows]
        if self.metric == CHEBYSHEV:
            return [max(map(abs, map(sub, row, query))) for row in rows]
        if self.metric == HAMMING:
            return [sum(map(ne, row, query)) / self.width for row in rows]
        return super().distances(query, numbers)

    def rank(self, query: "Row", numbers: "Sequence[int]", nearest: "Nearest") -> None:
        """Sort the few that may enter, instead of inserting one at a time."""
        if len(numbers) > 40 * nearest.k:  # so few will enter that one pass is best
            return super().rank(query, numbers, nearest)
        k, bound, apart = nearest.k, nearest.bound, list(self.distances(query, numbers))
        if not apart or min(apart) > bound:
            return
        if len(apart) > 2 * k and nearest.count < k:
            bound = min(bound, sorted(apart)[k - 1])
        best = [pair for pair in zip(apart, numbers) if pair[0] <= bound]
        if nearest.count:
            best += zip(nearest.distances[: nearest.count], nearest.rows)
        best.sort()
        nearest.distances, nearest.rows = map(list, zip(*best[:k]))
        nearest.count = len(nearest.rows)
        if nearest.count == k:
            nearest.bound = nearest.distances[-1]

    def arrange(self, order: "Ints") -> None:
        """Make the rows anew in an index's order, so that those read together lie together."""
        fresh = [self.row(i) for i in order]
        order[:] = array("i", order)
        for i, row in zip(order, fresh):
            self.every[i] = row if self.typecode == "f" else tuple(map(float, row))
