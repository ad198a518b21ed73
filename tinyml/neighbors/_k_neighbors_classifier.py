"""Classification by the nearest neighbours."""

from tinyml.core.labels import MAX_CLASSES
from tinyml.core.params import check_integer, check_nonnegative, check_unknown_label
from tinyml.neighbors._neighbors import Neighbors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Label, Pairwise, Table


class KNeighborsClassifier(Neighbors):
    """The vote of the k nearest rows.

    n_neighbors      k, the number of rows that take part
    weights          "uniform", or "distance" for 1 / distance
    algorithm        "brute", "kd_tree", "lsh", which is approximate, or "auto" for one of the
                     first two. "ball_tree" is taken as "auto".
    leaf_size        the most rows in a leaf of the k-d tree
    p                the power of "minkowski"
    metric           "minkowski", "euclidean", "manhattan", "chebyshev", "hamming" or "cosine";
                     "edit" or "words" for strings; or a function of two objects
    hashing          what LSH bins: "projections", "coordinates", or "auto" to suit the metric
    n_tables         LSH's tables
    n_hashes         the hashes in each of them; None is from the data
    bin_width        the width of a hash's bins; None is from the data
    random_state     the seed for LSH, and for when_full="random"
    capacity         the most rows that it stores. None keeps all of a fit's, and online has room
                     for twice as many, or 256.
    when_full        the row that a new one displaces: "oldest", "random", or "error" for none
    n_jobs           accepted and ignored
    reject_distance  a row farther than this from all stored rows is unknown; "auto" sets it from
                     the stored rows
    unknown_label    the answer for such a row
    max_classes      the most classes that it has room for online
    metric_params    only None

    Unlike scikit-learn's, "auto" takes a k-d tree from 32 * 2^d rows up, for d features, and `fit`
    refuses more neighbours than rows. It shares a `Matrix`, which takes a new buffer if its rows
    are then changed.

    An "auto" reject distance is that within which 90% of the stored rows find 3 to 8 others;
    `reject_distance_` shows it. For "lsh", `memory_needed` assumes 12 hashes unless you set them.
    """

    _PARAMS = Neighbors._PARAMS + ("reject_distance", "unknown_label", "max_classes")
    _ATTRIBUTES = ("n_samples_fit_", "reject_distance_")
    classes_: "Array[Label]"
    reject_distance_: "float | None"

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
        reject_distance: "float | str | None" = None,
        unknown_label: "Label" = None,
        max_classes: int = 16,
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
        self.reject_distance = reject_distance
        self.unknown_label = unknown_label
        self.max_classes = max_classes
        self.metric_params = metric_params

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """Each class's share of the vote; all zero for a rejected row."""
        return self._predictor().predict_proba(X)

    def forget(self, label: "Label") -> None:
        """Remove a class and its rows. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)

    def _check_params(self) -> None:
        Neighbors._check_params(self)
        check_nonnegative("reject_distance", self.reject_distance, "auto", None)
        check_unknown_label(self.unknown_label)
        check_integer("max_classes", self.max_classes, 2, MAX_CLASSES)
