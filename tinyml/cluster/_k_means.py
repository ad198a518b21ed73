"""k-means clustering."""

from tinyml.core.buffers import INFINITY, SMALL_INT_MAX, packed, zeros
from tinyml.core.delay import delayed
from tinyml.core.distances import EUCLIDEAN
from tinyml.core.generator import Generator
from tinyml.core.labels import MAX_CLASSES
from tinyml.core.params import (
    check_choice,
    check_flag,
    check_integer,
    check_nonnegative,
    check_seed,
    check_that,
    is_integer,
)
from tinyml.ops.twins import search_of
from tinyml.models.head import SHARES, Head
from tinyml.models.neighbors import NeighborsModel
from tinyml.solvers.k_means import Lloyd, k_means_bytes
from tinyml.base.estimator import CLUSTERER, Learner
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Floats, Ints, Row, Table
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.models.origin import Origin
    from tinyml.base import origins
else:
    results = delayed("tinyml.core.arrays.results")
    origins = delayed("tinyml.base.origins")

RANDOM_STARTS = 10  # under n_init="auto"


def nearest_centre(centres: "Floats", d: int) -> NeighborsModel:
    """The model that gives its whole vote to the nearest of some flat centres."""
    k = len(centres) // d
    search = search_of(centres, "f", d, EUCLIDEAN, 2.0)
    return NeighborsModel(search, k, k, 1, False, packed("H", range(k)))


class _ClusterState(State):
    def __init__(self, centres: "Floats", d: int, labels: "Ints") -> None:
        model = nearest_centre(centres, d)
        State.__init__(self, [model, Head(list(range(model.n_rows)), SHARES)])
        self.labels = labels


class KMeans(Learner):
    """Parts the rows into clusters, each around its mean. A row's label is its nearest centre's.

    n_clusters    k, the number of clusters
    init          "k-means++", "random" for any k rows, or the k first centres themselves
    n_init        how often to start anew, keeping the least `inertia_`; "auto" is 10 for "random",
                  and else 1
    max_iter      the most steps from each start
    tol           it stops once the centres' squared moves sum to this share of a column's variance
    random_state  the seed for the starts
    algorithm     "lloyd" or "elkan", which give the same clusters
    verbose, copy_x  accepted and ignored

    Unlike scikit-learn's, it can only be a pipeline's last step. A loaded model predicts, but gives
    no distances.
    """

    _ROLE = CLUSTERER
    _PARAMS = (
        "n_clusters",
        "init",
        "n_init",
        "max_iter",
        "tol",
        "verbose",
        "random_state",
        "copy_x",
        "algorithm",
    )
    _ATTRIBUTES = ("cluster_centers_", "inertia_", "labels_", "n_iter_")
    cluster_centers_: "Array[list[float]]"
    inertia_: float
    labels_: "Array[int]"
    n_iter_: int

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: "str | Table" = "k-means++",
        n_init: "int | str" = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: "int | None" = None,
        copy_x: bool = True,
        algorithm: str = "lloyd",
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm

    def fit_predict(self, X: "Table", y: "Column | None" = None) -> "Array[int]":
        """`fit`, and then each row's cluster."""
        return self.fit(X).labels_

    def transform(self, X: "Table") -> "Array[list[float]]":
        """For each row, its distance from each centre."""
        return results.result(self._predictor().for_each_row(X, self._distances), X)

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> "Array[list[float]]":
        """`fit`, and then `transform` the same rows."""
        return self.fit(X).transform(X)

    def score(self, X: "Table", y: "Column | None" = None) -> float:
        """Minus the sum of the rows' squared distances from their nearest centres."""
        least = self._predictor().for_each_row(X, lambda row: min(self._distances(row)))
        return -sum([distance * distance for distance in least])

    def _distances(self, row: "Row") -> "list[float]":
        model = self._fitted().stage(NeighborsModel)
        return list(model.search.distances(row, range(model.n_rows)))

    def _check_params(self) -> None:
        check_integer("n_clusters", self.n_clusters, 1, MAX_CLASSES)
        has_rows = hasattr(self.init, "n_rows") or hasattr(self.init, "shape")
        has_rows = has_rows or isinstance(self.init, (list, tuple))
        check_that(has_rows, "init", self.init, "the centres", "k-means++", "random")
        check_integer("n_init", self.n_init, 1, SMALL_INT_MAX, "auto")
        check_integer("max_iter", self.max_iter, 1)
        check_nonnegative("tol", self.tol)
        is_level = isinstance(self.verbose, bool) or is_integer(self.verbose, 0, INFINITY)
        check_that(is_level, "verbose", self.verbose, "an integer from 0 up")
        check_seed(self.random_state)
        check_flag("copy_x", self.copy_x)
        check_choice("algorithm", self.algorithm, "lloyd", "elkan")

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        k = int(self.n_clusters)
        return k_means_bytes(n, d, k) + 4 * k * d + 10 * k + 2 * n

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows, k = as_matrix(X), int(self.n_clusters)
        if k > rows.n_rows:
            raise ValueError("n_clusters is %d, but X has %d rows" % (k, rows.n_rows))
        lloyd, generator = Lloyd(rows, k, progress), Generator(self.random_state)
        centres, labels = zeros("f", k * rows.n_features), zeros("H", rows.n_rows)
        least, n_steps, shortfall = INFINITY, 0, ""
        for _ in range(self._n_starts()):
            self._start(lloyd, generator, getattr(X, "origin", None))
            lloyd.run(int(self.max_iter), self.tol)
            if lloyd.inertia() < least:
                centres[:], labels[:] = lloyd.centres, lloyd.labels
                least, n_steps, shortfall = lloyd.inertia(), lloyd.n_steps, _shortfall(lloyd)
            if progress.stopped:
                break
        state = _ClusterState(centres, rows.n_features, labels)
        state.shortfall, state.attributes = shortfall, {"inertia_": least, "n_iter_": n_steps}
        return state

    def _n_starts(self) -> int:
        if not isinstance(self.init, str):
            return 1
        if self.n_init == "auto":
            return RANDOM_STARTS if self.init == "random" else 1
        return int(self.n_init)

    def _start(self, lloyd: Lloyd, generator: Generator, origin: "Origin | None") -> None:
        if not isinstance(self.init, str):
            given = _given_centres(self.init, lloyd.k, lloyd.d)
            if origin:
                given, _ = origins.moved(origin, self.init, None)
            lloyd.start_at(given._row(c) for c in range(lloyd.k))
        elif self.init == "random":
            lloyd.start_at_random(generator)
        else:
            lloyd.start_spread_out(generator)

    def _derive(self, state: State, name: str) -> object:
        assert isinstance(state, _ClusterState)
        if name == "labels_":
            return list(state.labels)
        model = state.stage(NeighborsModel)
        return [list(model.search.row(c)) for c in range(model.n_rows)]


def _given_centres(init: "Table", k: int, d: int) -> "Matrix":
    try:
        given = as_matrix(init)
    except ValueError as error:
        raise ValueError("init, %s" % error)
    if (given.n_rows, given.n_features) != (k, d):
        raise ValueError(
            "init has %d rows of %d, for %d clusters of %d features"
            % (given.n_rows, given.n_features, k, d)
        )
    return given


def _shortfall(lloyd: Lloyd) -> str:
    if not lloyd.converged:
        return "raise max_iter or tol"
    return "" if all(lloyd.counts) else "X has fewer different rows than n_clusters"
