"""Choosing the index for a fitted neighbour model."""

from tinyml.core.delay import delayed
from tinyml.core.distances import COSINE, HAMMING
from tinyml.indexes.recipe import BY_COORDINATES, BY_PROJECTIONS, KD_TREE, SCAN, IndexRecipe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.indexes import kd_tree, lsh, lsh_tuning
    from tinyml.models.neighbors import NeighborsModel
else:
    kd_tree = delayed("tinyml.indexes.kd_tree")
    lsh = delayed("tinyml.indexes.lsh")
    lsh_tuning = delayed("tinyml.indexes.lsh_tuning")

ROWS_PER_ORTHANT = 32  # from which a k-d tree pays
USUAL_HASHES = 12  # in a table, for a figure before there is data to tune on


class Choice:
    """What the user asked for. `metric` is as distances.py numbers them, or None for objects."""

    def __init__(
        self,
        algorithm: str,
        metric: "int | None",
        leaf_size: int,
        hashing: str = "auto",
        n_tables: int = 0,
        n_hashes: "int | None" = None,
        bin_width: "float | None" = None,
    ) -> None:
        self.algorithm = "auto" if algorithm == "ball_tree" else algorithm  # both are exact
        self.metric = metric
        self.leaf_size = int(leaf_size)
        self.hashing = hashing
        self.n_tables = int(n_tables)
        self.n_hashes = n_hashes
        self.bin_width = bin_width
        self.can_prune = metric not in (None, HAMMING, COSINE)

    def suits_metric(self) -> bool:
        if self.algorithm == "kd_tree":
            return self.can_prune
        return self.algorithm != "lsh" or self.metric is not None

    def kind(self, n: int, d: int) -> int:
        if self.algorithm == "lsh":
            sampled = self.hashing == "coordinates" or (
                self.hashing == "auto" and self.metric == HAMMING
            )
            return BY_COORDINATES if sampled else BY_PROJECTIONS
        if self.algorithm == "auto" and self.can_prune and n >= ROWS_PER_ORTHANT << min(d, 24):
            return KD_TREE
        return KD_TREE if self.algorithm == "kd_tree" else SCAN


def index_bytes(choice: Choice, n: int, d: int) -> int:
    kind = choice.kind(n, d)
    if kind == SCAN:
        return 0
    if kind == KD_TREE:
        return kd_tree.kd_tree_bytes(n, choice.leaf_size)
    recipe = IndexRecipe(kind, n_tables=choice.n_tables, n_hashes=choice.n_hashes or USUAL_HASHES)
    return lsh.lsh_bytes(n, d, recipe)


def recipe_for(choice: Choice, model: "NeighborsModel", seed: int) -> IndexRecipe:
    kind = choice.kind(model.n_rows, model.n_inputs)
    if kind == SCAN:
        return IndexRecipe(SCAN)
    if kind == KD_TREE:
        return IndexRecipe(KD_TREE, choice.leaf_size)
    n_hashes, bin_width = lsh_tuning.tune(
        model.search, model.n_rows, model.k, kind, choice.n_tables, choice.bin_width
    )
    n_hashes = int(choice.n_hashes or n_hashes)
    return IndexRecipe(kind, 0, choice.n_tables, n_hashes, bin_width, int(seed))
