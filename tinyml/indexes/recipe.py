"""Which index a neighbour model has. The same recipe and rows always give the same index."""

from tinyml.core.buffers import rounded

SCAN, KD_TREE, BY_PROJECTIONS, BY_COORDINATES = 0, 1, 2, 3  # the last two are LSH's families


class IndexRecipe:
    """A k-d tree reads `leaf_size`, and LSH the rest."""

    def __init__(
        self,
        kind: int,
        leaf_size: int = 0,
        n_tables: int = 0,
        n_hashes: int = 0,
        bin_width: float = 1.0,
        seed: int = 0,
    ) -> None:
        self.kind = kind
        self.leaf_size = leaf_size
        self.n_tables = n_tables
        self.n_hashes = n_hashes
        self.bin_width = rounded(bin_width)
        self.seed = seed
