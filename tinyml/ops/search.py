"""The reference for finding the k nearest rows. Scans and indexes share it, and so agree."""

from tinyml.core import INFINITY, packed, view, zeros
from tinyml.core.distances import distance
from tinyml.ops import FAST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Row


class Nearest:
    """The best `count` rows so far, in order of (distance, row). No row past `bound` can enter."""

    def __init__(self, k: int) -> None:
        self.k, self.count, self.bound = k, 0, INFINITY
        self.rows, self.distances = zeros("i", k), zeros("d", k)

    def clear(self, bound: float = INFINITY) -> None:
        self.count, self.bound = 0, bound

    def offer(self, numbers: "Data", apart: "Data") -> None:
        """Consider the rows `numbers`, whose distances are `apart`."""
        rows, distances, bound, last = self.rows, self.distances, self.bound, self.k - 1
        for i, d in zip(numbers, apart):
            if d <= bound:
                at = self.count
                if at <= last:
                    self.count += 1
                elif d == bound and i > rows[last]:
                    continue
                else:
                    at = last
                while at and (
                    d < distances[at - 1] or (d == distances[at - 1] and i < rows[at - 1])
                ):
                    rows[at], distances[at] = rows[at - 1], distances[at - 1]
                    at -= 1
                rows[at], distances[at] = i, d
                if self.count > last:
                    bound = self.bound = distances[last]


class Search:
    """The rows of a flat buffer, under one metric."""

    def __init__(self, data: "Data", typecode: str, width: int, metric: int, p: float) -> None:
        self.data, self.typecode, self.width, self.metric, self.p = data, typecode, width, metric, p

    def row(self, i: int) -> "Row":
        return tuple(view(self.data, i * self.width, (i + 1) * self.width))

    def put(self, i: int, row: "Data") -> None:
        self.data[i * self.width : (i + 1) * self.width] = packed(self.typecode, row)

    def distances(self, query: "Row", numbers: "Data") -> "Data":
        """An iterable of the distances to the rows `numbers`."""
        metric, p, data, width = self.metric, self.p, self.data, self.width
        return (distance(metric, p, query, data, i * width) for i in numbers)

    def scan(self, query: "Row", count: int, nearest: Nearest) -> None:
        self.rank(query, range(count), nearest)

    def rank(self, query: "Row", numbers: "Data", nearest: Nearest) -> None:
        nearest.offer(numbers, self.distances(query, numbers))


def search_of(data: "Data", typecode: str, width: int, metric: int, p: float) -> Search:
    """The fastest `Search` for this interpreter and typecode."""
    if FAST:
        from tinyml.ops.cpython.search import TupleSearch

        return TupleSearch(data, typecode, width, metric, p)
    if typecode == "b":
        from tinyml.ops.byte_search import ByteSearch

        return ByteSearch(data, typecode, width, metric, p)
    return Search(data, typecode, width, metric, p)
