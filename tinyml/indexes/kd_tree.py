"""A k-d tree in flat buffers (Friedman, Bentley and Finkel, 1977). It is exact for Lp metrics.

Node 1 holds all of `order`. A node with more than `leaf_size` rows gives the lower half of them,
ranked by (value along its axis, row), to node 2 x node, and the rest to node 2 x node + 1.
"""

from math import sqrt

from tinyml.core.buffers import index_bytes, index_type, view
from tinyml.core.distances import EUCLIDEAN
from tinyml.ops.sorting import sort_rows
from tinyml.ops.vectors import scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Row
    from tinyml.core.progress import Progress
    from tinyml.ops.search import Nearest, NeighborSearch


def _depth(n: int, leaf_size: int) -> int:
    depth = 0
    while leaf_size << depth < n:
        depth += 1
    return depth


def kd_tree_bytes(n: int, leaf_size: int) -> int:
    depth = _depth(n, leaf_size)
    return index_bytes(n) + (6 << depth) + 20 * (depth + 1)


class KDTree:
    """Over the first n rows of `search`. A node splits along its axis, at its cut."""

    def __init__(
        self, search: "NeighborSearch", n: int, leaf_size: int, progress: "Progress"
    ) -> None:
        self.search = search
        self.n = n
        self.leaf_size = leaf_size
        self.nbytes = kd_tree_bytes(n, leaf_size)
        depth = _depth(n, leaf_size)
        self.order = scratch(index_type(n), n)
        self.axes = scratch("H", 1 << depth)
        self.cuts = scratch("f", 1 << depth)
        # For each far side still to visit: its node, start and stop, and the gap to its plane.
        self.stack = scratch("i", 3 * (depth + 1))
        self.gaps = scratch("d", depth + 1)
        for i in range(n):
            self.order[i] = i
        for node in range(1, len(self.axes)):
            start, stop = self.span(node)
            if stop - start > leaf_size:
                axis = self.axes[node] = self._widest(start, stop)
                sort_rows(self.order, start, stop, search.data, axis, search.width)
                middle = self.order[(start + stop) // 2]
                self.cuts[node] = search.data[middle * search.width + axis]
                progress.tick()
        search.arrange(self.order)

    def span(self, node: int) -> "tuple[int, int]":
        """The part of `order` that a node holds. Its bits, after the first, spell the way there."""
        start, stop, bit = 0, self.n, 1
        while 2 * bit <= node:
            bit *= 2
        while bit > 1:
            bit //= 2
            middle = (start + stop) // 2
            start, stop = (middle, stop) if node & bit else (start, middle)
        return start, stop

    def _widest(self, start: int, stop: int) -> int:
        """The axis along which a sample of these rows spreads most."""
        data, width = self.search.data, self.search.width
        places = [self.order[at] * width for at in range(start, stop, 1 + (stop - start) // 32)]
        spreads = []
        for axis in range(width):
            values = [data[at + axis] for at in places]
            spreads.append(max(values) - min(values))
        return spreads.index(max(spreads))

    def find(self, query: "Row", nearest: "Nearest") -> None:
        axes, cuts, stack, gaps = self.axes, self.cuts, self.stack, self.gaps
        leaf_size, rank = self.leaf_size, self.search.rank
        squares = self.search.metric == EUCLIDEAN
        node, start, stop, depth = 1, 0, self.n, 0
        while True:
            while stop - start > leaf_size:  # go down the near side, and note the far one
                gap, middle, at = query[axes[node]] - cuts[node], (start + stop) >> 1, 3 * depth
                node += node
                if gap < 0.0:
                    stack[at], stack[at + 1], stack[at + 2] = node + 1, middle, stop
                    stop, gaps[depth] = middle, -gap
                else:
                    stack[at], stack[at + 1], stack[at + 2] = node, start, middle
                    node, start, gaps[depth] = node + 1, middle, gap
                depth += 1
            rank(query, view(self.order, start, stop), nearest)
            # Skip a side only if its plane is strictly too far, in the distance's own arithmetic.
            while True:
                depth -= 1
                if depth < 0:
                    return
                gap = gaps[depth]
                if gap <= nearest.bound or (squares and sqrt(gap * gap) <= nearest.bound):
                    break
            node, start, stop = stack[3 * depth], stack[3 * depth + 1], stack[3 * depth + 2]
