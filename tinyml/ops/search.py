"""The reference for finding the k nearest rows. Scans and indexes share it, and so agree."""

from math import sqrt

from tinyml.core.buffers import INFINITY, as_bytes, packed, view, zeros
from tinyml.core.distances import EUCLIDEAN, HAMMING, distance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from tinyml.core.hints import Floats, Ints, Row
    from tinyml.ops.integer import IntegerOps


class Nearest:
    """The best `count` rows so far, in order of (distance, row). No row past `bound` can enter."""

    def __init__(self, k: int) -> None:
        self.k, self.count, self.bound = k, 0, INFINITY
        self.rows, self.distances = zeros("i", k), zeros("d", k)

    def clear(self, bound: float = INFINITY) -> None:
        self.count, self.bound = 0, bound

    def offer(self, numbers: "Iterable[int]", apart: "Iterable[float]") -> None:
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


class NeighborSearch:
    """The rows of a flat buffer, under one metric. Only Minkowski's reads p."""

    def __init__(self, data: "Floats", typecode: str, width: int, metric: int, p: float) -> None:
        self.data = data
        self.typecode = typecode
        self.width = width
        self.metric = metric
        self.p = p

    def row(self, i: int) -> "Row":
        return tuple(view(self.data, i * self.width, (i + 1) * self.width))

    def put(self, i: int, row: "Row") -> None:
        self.data[i * self.width : (i + 1) * self.width] = packed(self.typecode, row)

    def prepared(self, row: object) -> object:
        """A row in the form in which it is stored. Only a search over objects changes it."""
        return row

    def arrange(self, order: "Ints") -> None:
        """Tell a twin the order in which an index will read the rows."""

    def distances(self, query: "Row", numbers: "Sequence[int]") -> "Iterable[float]":
        """Those to the rows `numbers`."""
        metric, p, data, width = self.metric, self.p, self.data, self.width
        return (distance(metric, p, query, data, i * width) for i in numbers)

    def scan(self, query: "Row", count: int, nearest: Nearest) -> None:
        """Offer the first `count` rows."""
        self.rank(query, range(count), nearest)

    def rank(self, query: "Row", numbers: "Sequence[int]", nearest: Nearest) -> None:
        """Offer the rows `numbers`."""
        nearest.offer(numbers, self.distances(query, numbers))


class ByteSearch(NeighborSearch):
    """Rows of bytes. A query that is bytes too takes the integer loop."""

    def __init__(self, data: "Any", width: int, metric: int, p: float, ops: "IntegerOps") -> None:
        NeighborSearch.__init__(self, data, "b", width, metric, p)
        self.levels: Ints = data  # the same buffer, as the integers that it holds
        self.ops = ops

    def scan(self, query: "Row", count: int, nearest: Nearest) -> None:
        whole, k = as_bytes(query), min(nearest.k, count)
        if whole is None or self.metric > HAMMING or not k:
            return NeighborSearch.scan(self, query, count, nearest)
        found, far = zeros("i", k), zeros("i", k)
        self.ops.nearest(self.levels, count, whole, self.width, self.metric, k, found, far)
        per = self.width if self.metric == HAMMING else 1
        nearest.offer(found, [sqrt(d) if self.metric == EUCLIDEAN else d / per for d in far])
