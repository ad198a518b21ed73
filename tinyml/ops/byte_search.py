"""A twin of search.py for rows of bytes: a query that is bytes too takes the integer loop."""

from math import sqrt

from tinyml.core import zeros
from tinyml.core.distances import EUCLIDEAN, HAMMING
from tinyml.ops import integer_ops
from tinyml.ops.byte_rows import as_bytes
from tinyml.ops.search import Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Row
    from tinyml.ops.search import Nearest

_nearest = integer_ops().nearest


class ByteSearch(Search):
    def scan(self, query: "Row", count: int, nearest: "Nearest") -> None:
        whole, k = as_bytes(query, self.width), min(nearest.k, count)
        if whole is None or self.metric > HAMMING or not k:
            return Search.scan(self, query, count, nearest)
        found, far = zeros("i", k), zeros("i", k)
        _nearest(self.data, count, whole, self.width, self.metric, k, found, far)
        per = self.width if self.metric == HAMMING else 1
        nearest.offer(found, [sqrt(d) if self.metric == EUCLIDEAN else d / per for d in far])
