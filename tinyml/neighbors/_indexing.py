"""From an estimator's `algorithm` to an index over its rows."""

from tinyml.core.delay import delayed
from tinyml.core.distances import COSINE, HAMMING
from tinyml.indexes.recipe import BY_COORDINATES, BY_PROJECTIONS, KD_TREE, SCAN, IndexRecipe
from tinyml.neighbors._searches import compares_objects, metric_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Pairwise
    from tinyml.indexes import kd_tree, lsh, lsh_tuning
    from tinyml.models.neighbors import NeighborsModel
else:
    kd_tree = delayed("tinyml.indexes.kd_tree")
    lsh = delayed("tinyml.indexes.lsh")
    lsh_tuning = delayed("tinyml.indexes.lsh_tuning")

ROWS_PER_ORTHANT = 32  # from which a k-d tree pays
USUAL_HASHES = 12  # in a table, for a figure before there is data to tune on


class IndexChoice:
    """The index that the user asked for. It keeps the number of the metric, or None for objects."""

    def __init__(
        self,
        algorithm: str,
        metric: "str | Pairwise",
        p: float,
        leaf_size: int,
        hashing: str = "auto",
        n_tables: int = 0,
        n_hashes: "int | None" = None,
        bin_width: "float | None" = None,
    ) -> None:
        self.algorithm = "auto" if algorithm == "ball_tree" else algorithm  # both are exact
        self.metric = None if compares_objects(metric) else metric_number(str(metric), p)
        self.leaf_size = int(leaf_size)
        self.hashing = hashing
        self.n_tables = int(n_tables)
        self.n_hashes = n_hashes
        self.bin_width = bin_width
        self.can_prune = self.metric not in (None, HAMMING, COSINE)
        suits = self.can_prune if algorithm == "kd_tree" else self.metric is not None
        if algorithm in ("kd_tree", "lsh") and not suits:
            raise ValueError("algorithm %r cannot use the metric %r" % (algorithm, metric))

    def kind(self, n: int, d: int) -> int:
        if self.algorithm == "lsh":
            sampled = self.hashing == "coordinates" or (
                self.hashing == "auto" and self.metric == HAMMING
            )
            return BY_COORDINATES if sampled else BY_PROJECTIONS
        if self.algorithm == "auto" and self.can_prune and n >= ROWS_PER_ORTHANT << min(d, 24):
            return KD_TREE
        return KD_TREE if self.algorithm == "kd_tree" else SCAN

    def nbytes(self, n: int, d: int) -> int:
        kind = self.kind(n, d)
        if kind == SCAN:
            return 0
        if kind == KD_TREE:
            return kd_tree.kd_tree_bytes(n, self.leaf_size)
        recipe = IndexRecipe(kind, n_tables=self.n_tables, n_hashes=self.n_hashes or USUAL_HASHES)
        return lsh.lsh_bytes(n, d, recipe)

    def recipe_for(self, model: "NeighborsModel", seed: int) -> IndexRecipe:
        kind = self.kind(model.n_rows, model.n_inputs)
        if kind == SCAN:
            return IndexRecipe(SCAN)
        if kind == KD_TREE:
            return IndexRecipe(KD_TREE, self.leaf_size)
        n_hashes, bin_width = lsh_tuning.tune(
            model.search, model.n_rows, model.k, kind, self.n_tables, self.bin_width
        )
        n_hashes = int(self.n_hashes or n_hashes)
        return IndexRecipe(kind, 0, self.n_tables, n_hashes, bin_width, int(seed))
