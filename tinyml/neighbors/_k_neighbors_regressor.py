"""Regression by the nearest neighbours."""

from tinyml.base.estimator import REGRESSOR
from tinyml.neighbors._neighbors import Neighbors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Pairwise


class KNeighborsRegressor(Neighbors):
    """The mean target of the k nearest rows.

    n_neighbors   k, the number of rows that take part
    weights       "uniform", or "distance" for 1 / distance
    algorithm     "brute", "kd_tree", "lsh", which is approximate, or "auto" for one of the
                  first two. "ball_tree" is taken as "auto".
    leaf_size     the most rows in a leaf of the k-d tree
    p             the power of "minkowski"
    metric        "minkowski", "euclidean", "manhattan", "chebyshev", "hamming" or "cosine";
                  "edit" or "words" for strings; or a function of two objects
    hashing       what LSH bins: "projections", "coordinates", or "auto" to suit the metric
    n_tables      LSH's tables
    n_hashes      the hashes in each of them; None is from the data
    bin_width     the width of a hash's bins; None is from the data
    random_state  the seed for LSH, and for when_full="random"
    capacity      the most rows that it stores. None keeps all of a fit's, and online has room
                  for twice as many, or 256.
    when_full     the row that a new one displaces: "oldest", "random", or "error" for none
    n_jobs        accepted and ignored
    metric_params  only None

    It differs from scikit-learn's as `KNeighborsClassifier` does.
    """

    _ROLE = REGRESSOR
    _ATTRIBUTES = ("n_samples_fit_",)

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        weights: str = "uniform",
        algorithm: str = "auto",
        leaf_size: int = 30,
        p: float = 2,
        metric: "str | Pairwise" = "minkowski",
        hashing: str = "auto",
        n_tables: int = 16,
        n_hashes: "int | None" = None,
        bin_width: "float | None" = None,
        random_state: "int | None" = None,
        capacity: "int | None" = None,
        when_full: str = "oldest",
        n_jobs: "int | None" = None,
        metric_params: None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.p = p
        self.metric = metric
        self.hashing = hashing
        self.n_tables = n_tables
        self.n_hashes = n_hashes
        self.bin_width = bin_width
        self.random_state = random_state
        self.capacity = capacity
        self.when_full = when_full
        self.n_jobs = n_jobs
        self.metric_params = metric_params
