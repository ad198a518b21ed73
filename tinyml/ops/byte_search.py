"""A twin of search.py for rows of bytes: a query that is bytes too takes the integer loop."""

from math import sqrt

from tinyml.core.buffers import zeros
from tinyml.core.distances import EUCLIDEAN, HAMMING
from tinyml.ops.byte_rows import as_bytes
from tinyml.ops.search import Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml.core.hints import Ints, Row
    from tinyml.ops.integer import IntegerOps
    from tinyml.ops.search import Nearest


class ByteSearch(Search):
    def __init__(self, data: "Any", width: int, metric: int, p: float, ops: "IntegerOps") -> None:
        Search.__init__(self, data, "b", width, metric, p)
        self.levels: Ints = data  # the same buffer, as the integers that it holds
        self.ops = ops

    def scan(self, query: "Row", count: int, nearest: "Nearest") -> None:
        whole, k = as_bytes(query), min(nearest.k, count)
        if whole is None or self.metric > HAMMING or not k:
            return Search.scan(self, query, count, nearest)
        found, far = zeros("i", k), zeros("i", k)
        self.ops.nearest(self.levels, count, whole, self.width, self.metric, k, found, far)
        per = self.width if self.metric == HAMMING else 1
        nearest.offer(found, [sqrt(d) if self.metric == EUCLIDEAN else d / per for d in far])
