"""The twin of search.py, for Euclidean distances among rows of 32-bit floats."""

from math import sqrt

from tinyml.core.distances import EUCLIDEAN, distance
from tinyml.ops import search as reference
from tinyml.ops.thumb import floats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.hints import Row


class NeighborSearch(reference.NeighborSearch):
    def distances(self, query: "Row", numbers: "Sequence[int]") -> "Iterable[float]":
        data, width = self.data, self.width
        if self.metric != EUCLIDEAN or not floats.suits(data, query):
            return reference.NeighborSearch.distances(self, query, numbers)
        cells = floats.with_cell(query)

        def to_row(i: int) -> float:
            if floats.total(data, cells, width, 2 * i * width + 1):
                return sqrt(cells[width])
            return distance(EUCLIDEAN, 2.0, query, data, i * width)

        return map(to_row, numbers)
