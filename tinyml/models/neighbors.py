"""The nearest-neighbour model."""

from tinyml.core import INFINITY, zeros
from tinyml.models import Stage
from tinyml.ops.search import Nearest, search_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data

# Positions among the sizes:
COUNT, K, METRIC, WEIGHTED, REGRESSES, IN_BYTES, INDEX = 2, 3, 4, 5, 6, 7, 8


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
        self.types = "fb"[sizes[IN_BYTES]] + "Hf"[sizes[REGRESSES]] + "f"
        self.search = search or search_of(
            arrays[0], self.types[0], sizes[0], sizes[METRIC], arrays[2][0]
        )
        self.nearest, self.totals = Nearest(sizes[K]), zeros("d", sizes[1])
        self.index: Data = None
        if sizes[INDEX] == 1:
            from tinyml.indexes.kd_tree import KDTree

            self.index = KDTree(self.search, sizes[COUNT], sizes[INDEX + 1], tick)
        elif sizes[INDEX]:
            from tinyml.indexes.lsh import LSH

            self.index = LSH(self.search, sizes[COUNT], sizes[INDEX:], arrays[2][2], tick)
        self.scratch = 12 * sizes[K] + 8 * sizes[1] + (self.index.nbytes if self.index else 0)

    def find(self, row: "Data", nearest: Nearest, bound: float = INFINITY) -> Nearest:
        nearest.clear(bound)
        if self.index:
            self.index.find(tuple(row), nearest)
        else:
            self.search.scan(tuple(row) if self.sizes[0] else row, self.sizes[COUNT], nearest)
        return nearest

    def apply(self, row: "Data") -> "Buffer":
        reject = self.arrays[2][1]
        # With one neighbour, nothing past the reject distance matters.
        bound = reject if reject >= 0 and self.sizes[K] == 1 else INFINITY
        return self.vote(self.find(row, self.nearest, bound).count, self.nearest)

    def vote(self, k: int, nearest: Nearest) -> "Buffer":
        """The outputs from the first k rows found."""
        totals, targets, m = self.totals, self.arrays[1], self.sizes[1]
        for c in range(m):
            totals[c] = 0.0
        least = nearest.distances[0]
        if not k or 0 <= self.arrays[2][1] < least:
            return totals
        if least == INFINITY:
            raise ValueError("a distance overflowed: the row is too far out")
        total = 0.0
        for r in range(k):
            i, d = nearest.rows[r], nearest.distances[r]
            # 1 / distance, in units of the nearest's. So exact matches take the whole vote.
            weight = least / d if self.sizes[WEIGHTED] and d != least else 1.0
            total += weight
            if self.sizes[REGRESSES]:
                for c in range(m):
                    totals[c] += weight * targets[i * m + c]
            else:
                totals[targets[i]] += weight
        for c in range(m):
            totals[c] /= total
        return totals
