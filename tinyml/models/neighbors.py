"""The nearest-neighbour model."""

from tinyml.core import INFINITY, zeros
from tinyml.models import Stage
from tinyml.ops.search import Nearest, search_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data


class NeighborsModel(Stage):
    """The k nearest rows' votes for each class, or their mean targets.

    The arrays are the rows; their class numbers or targets; and p, the reject distance
    (negative for none) and LSH's bin width. The sizes end with the index's recipe.
    """

    kind = 19

    def __init__(
        self, sizes: "list[int]", arrays: "list[Buffer]", search: "Data" = None, tick: "Data" = None
    ) -> None:
        Stage.__init__(self, sizes, arrays)
        d, m, n, k, metric, _, regresses, in_bytes, index, leaf_size = sizes[:10]
        self.types = "fb"[in_bytes] + "Hf"[regresses] + "f"
        self.search = search or search_of(arrays[0], self.types[0], d, metric, arrays[2][0])
        self.nearest, self.totals = Nearest(k), zeros("d", m)
        self.index: Data = None
        if index == 1:
            from tinyml.indexes.kd_tree import KDTree

            self.index = KDTree(self.search, n, leaf_size, tick)
        elif index:
            from tinyml.indexes.lsh import LSH

            self.index = LSH(self.search, n, sizes[8:], arrays[2][2], tick)
        self.scratch = 12 * k + 8 * m + (self.index.nbytes if self.index else 0)

    def find(self, row: "Data", nearest: Nearest, bound: float = INFINITY) -> Nearest:
        nearest.clear(bound)
        if self.index:
            self.index.find(tuple(row), nearest)
        else:
            self.search.scan(tuple(row) if self.sizes[0] else row, self.sizes[2], nearest)
        return nearest

    def apply(self, row: "Data") -> "Buffer":
        reject = self.arrays[2][1]
        # With one neighbour, nothing past the reject distance matters.
        bound = reject if reject >= 0 and self.nearest.k == 1 else INFINITY
        return self.vote(self.find(row, self.nearest, bound).count, self.nearest)

    def vote(self, k: int, nearest: Nearest) -> "Buffer":
        """The outputs from the first k rows found."""
        totals, targets, m = self.totals, self.arrays[1], self.sizes[1]
        for c in range(m):
            totals[c] = 0.0
        weighted, regresses = self.sizes[5:7]
        least = nearest.distances[0]
        if not k or 0 <= self.arrays[2][1] < least:
            return totals
        if least == INFINITY:
            raise ValueError("a distance overflowed: the row is too far out")
        total = 0.0
        for r in range(k):
            i, d = nearest.rows[r], nearest.distances[r]
            # 1 / distance, in units of the nearest's. So exact matches take the whole vote.
            weight = least / d if weighted and d != least else 1.0
            total += weight
            if regresses:
                for c in range(m):
                    totals[c] += weight * targets[i * m + c]
            else:
                totals[targets[i]] += weight
        for c in range(m):
            totals[c] /= total
        return totals

    def settle_reach(self, tick: "Data") -> None:
        """Set the reject distance: that within which 90% of a sample of the rows find r others.

        The very nearest would be too near, since rows often come in near copies, such as
        overlapping windows. So r is a sixth of a class, from 3 to 8. Nothing is rejected until
        there are two rows.
        """
        m, n = self.sizes[1:3]
        nearest, gaps = Nearest(max(2, min(n // m, 9, max(4, 1 + n // m // 6)))), []
        for i in range(0, n if n > 1 else 0, 1 + n // 48):
            self.find(self.search.row(i), nearest)
            gaps.append(nearest.distances[nearest.count - 1])
            if tick:
                tick()
        self.arrays[2][1] = min(sorted(gaps)[int(0.9 * len(gaps))], 3e38) if gaps else -1.0
