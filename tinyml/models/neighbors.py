"""The nearest-neighbour model."""

from tinyml.core.buffers import INFINITY, ITEM_BYTES, packed, rounded, view, zeros
from tinyml.core.delay import delayed
from tinyml.core.distances import COSINE, HAMMING
from tinyml.core.progress import Progress
from tinyml.ops.search import Nearest
from tinyml.ops.twins import search_of
from tinyml.indexes.recipe import BY_COORDINATES, KD_TREE, SCAN, IndexRecipe
from tinyml.models.stage import MAX_WIDTH, Model, Record, Stage, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints, Layout, Row
    from tinyml.ops.search import NeighborSearch
    from tinyml.indexes import kd_tree, lsh
else:
    kd_tree = delayed("tinyml.indexes.kd_tree")
    lsh = delayed("tinyml.indexes.lsh")

NO_REJECT = -1.0


class NeighborsModel(Model):
    """The votes of the k nearest among the first `n_rows` rows of `search`.

    A classifier has `ids`, each row's class, and its outputs are the classes' shares of the vote.
    A regressor has `targets`, `n_outputs` for each row, and its outputs are their means. If the
    nearest row is farther than a `reject_distance` of 0 or more, every output is 0.
    """

    kind = 19

    def __init__(
        self,
        search: "NeighborSearch",
        n_rows: int,
        n_outputs: int,
        k: int,
        weighted: bool,
        ids: "Ints | None" = None,
        targets: "Floats | None" = None,
        reject_distance: float = NO_REJECT,
    ) -> None:
        self.n_inputs = search.width
        self.n_outputs = n_outputs
        self.search = search
        self.in_bytes = search.typecode == "b"
        self.n_rows = n_rows
        self.k = k
        self.weighted = weighted
        self.regresses = ids is None
        self.ids = zeros("H", 0) if ids is None else ids
        self.targets = zeros("f", 0) if targets is None else targets
        self.reject_distance = rounded(reject_distance)
        self.recipe = IndexRecipe(SCAN)
        self.index: kd_tree.KDTree | lsh.LSH | None = None
        self.nearest = Nearest(k)
        self.totals = zeros("d", n_outputs)

    def build_index(self, recipe: IndexRecipe, progress: Progress) -> None:
        if recipe.kind == KD_TREE:
            self.index = kd_tree.KDTree(self.search, self.n_rows, recipe.leaf_size, progress)
        elif recipe.kind != SCAN:
            self.index = lsh.LSH(self.search, self.n_rows, recipe, progress)
        self.recipe = recipe

    def find(self, row: "Row", nearest: Nearest, bound: float = INFINITY) -> Nearest:
        """Fill `nearest` with the rows that are nearest, and no farther than `bound`."""
        nearest.clear(bound)
        query = tuple(row) if self.n_inputs else row  # an object stays as it is
        if self.index:
            self.index.find(query, nearest)
        else:
            self.search.scan(query, self.n_rows, nearest)
        return nearest

    def apply(self, row: "Row") -> "Floats":
        # With one neighbour, nothing past the reject distance matters.
        bounded = self.k == 1 and self.reject_distance >= 0
        nearest = self.find(row, self.nearest, self.reject_distance if bounded else INFINITY)
        return self.vote(nearest.count, nearest)

    def vote(self, k: int, nearest: Nearest) -> "Floats":
        """The outputs from the first k rows found."""
        totals, m = self.totals, self.n_outputs
        for c in range(m):
            totals[c] = 0.0
        least = nearest.distances[0]
        if not k or 0 <= self.reject_distance < least:
            return totals
        if least == INFINITY:
            raise ValueError("a distance overflowed: the row is too far out")
        total = 0.0
        for r in range(k):
            i, distance = nearest.rows[r], nearest.distances[r]
            # 1 / distance, in units of the nearest's. So exact matches take the whole vote.
            weight = least / distance if self.weighted and distance != least else 1.0
            total += weight
            if self.regresses:
                for c in range(m):
                    totals[c] += weight * self.targets[i * m + c]
            else:
                totals[self.ids[i]] += weight
        for c in range(m):
            totals[c] /= total
        return totals

    def record(self) -> Record:
        if not self.n_inputs:
            return Stage.record(self)  # which refuses a model over objects
        search, recipe = self.search, self.recipe
        sizes = [self.n_inputs, self.n_outputs, self.n_rows, self.k, search.metric]
        sizes += [int(self.weighted), int(self.regresses), int(self.in_bytes)]
        sizes += [recipe.kind, recipe.leaf_size if recipe.kind == KD_TREE else recipe.n_tables]
        sizes += [recipe.n_hashes, recipe.seed]
        reals = packed("f", [search.p, self.reject_distance, recipe.bin_width])
        return Record(
            self.kind, sizes, [search.data, self.targets if self.regresses else self.ids, reals]
        )

    def check(self) -> None:
        require(self.search.p >= 1 and self.recipe.bin_width > 0, "neighbours")
        if not self.regresses:
            require(max(view(self.ids, 0, self.n_rows)) < self.n_outputs, "neighbours")

    def prepare(self) -> None:
        self.build_index(self.recipe, Progress())

    def nbytes(self) -> int:
        rows = ITEM_BYTES[self.search.typecode] * len(self.search.data)
        stored = rows + 2 * len(self.ids) + 4 * len(self.targets) + 12
        return stored + 12 * self.k + 8 * self.n_outputs + (self.index.nbytes if self.index else 0)


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 12, "neighbours")
    d, m, n_rows, k, metric, weighted, regresses, in_bytes, index, size, n_hashes, _ = sizes
    require(n_rows > 0 and 0 < k <= MAX_WIDTH and metric <= COSINE, "neighbours")
    require(max(weighted, regresses, in_bytes) < 2 and index <= BY_COORDINATES, "neighbours")
    if index == KD_TREE:  # `size` is that of a leaf
        require(size > 0 and metric not in (HAMMING, COSINE), "index")
    elif index != SCAN:  # `size` is the number of tables
        require(0 < size <= 64 and 0 < n_hashes <= 32, "index")
        require(size * max(n_rows, n_hashes * d) < 1 << 26, "index")
    answers = ("f", n_rows * m) if regresses else ("H", n_rows)
    return [("b" if in_bytes else "f", n_rows * d), answers, ("f", 3)]


def from_record(record: Record) -> NeighborsModel:
    d, m, n_rows, k, metric, weighted, regresses, in_bytes, index, size, n_hashes, seed = (
        record.sizes
    )
    rows, answers, (p, reject_distance, bin_width) = record.arrays
    search = search_of(rows, "b" if in_bytes else "f", d, metric, p)
    ids, targets = (None, answers) if regresses else (answers, None)
    model = NeighborsModel(search, n_rows, m, k, bool(weighted), ids, targets, reject_distance)
    model.recipe = IndexRecipe(index, size, size, n_hashes, bin_width, seed)
    return model
