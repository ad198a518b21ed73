"""Finding the nearest rows, with no labels to vote on."""

from tinyml.core.buffers import INFINITY, packed
from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.core.params import check_choice, check_integer, check_real
from tinyml.models.neighbors import NeighborsModel
from tinyml.base.estimator import CLUSTERER, Learner
from tinyml.base.inputs import as_matrix, as_objects
from tinyml.base.state import State
from tinyml.neighbors._indexing import IndexChoice
from tinyml.neighbors._queries import Neighborhoods
from tinyml.neighbors._searches import check_search, compares_objects, search_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Label, Pairwise, Table
    from tinyml.core.progress import Progress
else:
    results = delayed("tinyml.core.arrays.results")


class NearestNeighbors(Learner):
    """Keeps the rows, and finds those nearest to others. It predicts the nearest one's number.

    n_neighbors    how many `kneighbors` finds, unless it is told
    radius         how far `radius_neighbors` looks, unless it is told
    algorithm      "brute", "kd_tree", or "auto" or "ball_tree" for either. All find the same rows.
    leaf_size      the most rows in a leaf of the k-d tree
    metric         "minkowski", "euclidean", "manhattan", "chebyshev", "hamming" or "cosine";
                   "edit" or "words" for strings; or a function of two objects
    p              the power of "minkowski"
    metric_params  only None
    n_jobs         accepted and ignored

    A loaded model gives only that number, as a float. To keep `kneighbors`, save with
    `resumable=True`, and load `into` a new estimator.
    """

    _ROLE = CLUSTERER
    _PARAMS = (
        "n_neighbors",
        "radius",
        "algorithm",
        "leaf_size",
        "metric",
        "p",
        "metric_params",
        "n_jobs",
    )
    _ATTRIBUTES = ("n_samples_fit_",)
    n_samples_fit_: int

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        radius: float = 1.0,
        algorithm: str = "auto",
        leaf_size: int = 30,
        metric: "str | Pairwise" = "minkowski",
        p: float = 2,
        metric_params: None = None,
        n_jobs: "int | None" = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.radius = radius
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.n_jobs = n_jobs

    def kneighbors(
        self,
        X: "Table | None" = None,
        n_neighbors: "int | None" = None,
        return_distance: bool = True,
    ) -> "Label":
        """For each row, the distances and the numbers of its nearest stored rows, nearest first.

        Without `return_distance`, only the numbers. Without X, each stored row's nearest others.
        """
        found = Neighborhoods(self._fitted(), X)
        found.find_nearest(self.n_neighbors if n_neighbors is None else n_neighbors)
        return found.as_tables(return_distance)

    def radius_neighbors(
        self,
        X: "Table | None" = None,
        radius: "float | None" = None,
        return_distance: bool = True,
        sort_results: bool = False,
    ) -> "Label":
        """As `kneighbors`, for all the stored rows that are no farther than the radius.

        They come in the order of their numbers, or with `sort_results` nearest first.
        """
        bound = self.radius if radius is None else radius
        check_real("radius", bound, 0, INFINITY)
        found = Neighborhoods(self._fitted(), X)
        found.find_within(bound, sort_results)
        return found.as_lists(return_distance)

    def predict(self, X: "Table") -> "Array[int]":
        """For each row, the number of the nearest stored row."""
        return results.result([int(number) for number in self._predictor().answers(X)], X)

    def predict_one(self, row: object) -> int:
        """`predict` for a single row."""
        return int(self._predictor().predict_one(row))

    def _power_about_zero(self) -> int:
        return int(self.metric == "cosine")

    def _check_params(self) -> None:
        check_integer("n_neighbors", self.n_neighbors, 1)
        check_real("radius", self.radius, 0, INFINITY)
        check_choice("algorithm", self.algorithm, "auto", "brute", "kd_tree", "ball_tree")
        check_search(self.leaf_size, self.metric, self.p, self.metric_params)

    def _takes_objects(self) -> bool:
        return compares_objects(self.metric)

    def _index_choice(self) -> IndexChoice:
        return IndexChoice(self.algorithm, self.metric, self.p, self.leaf_size)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return 4 * n + 20 + self._index_choice().nbytes(n, d)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        """The model is a regression by one neighbour, whose target is each row's own number."""
        rows = as_objects(X) if self._takes_objects() else as_matrix(X)
        _, n = sequence(rows)
        search = search_over(rows, self.metric, self.p)
        model = NeighborsModel(search, n, 1, 1, False, targets=packed("f", range(n)))
        model.build_index(self._index_choice().recipe_for(model, 0), progress)
        progress.tick()
        return State([model])

    def _can_resume(self) -> bool:
        """So that a file can be loaded into one, which then has `kneighbors` again."""
        return True

    def _derive(self, state: State, name: str) -> object:
        return state.stage(NeighborsModel).n_rows
