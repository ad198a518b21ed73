"""The isolation forest."""

from tinyml.core.buffers import index_bytes, numbered, zeros
from tinyml.core.checks import plain
from tinyml.core.delay import delayed
from tinyml.core.params import (
    check_flag,
    check_integer,
    check_off,
    check_seed,
    check_that,
    is_number,
)
from tinyml.models.head import Head
from tinyml.models.tree_sums import TreeSumsModel
from tinyml.solvers.trees.forest import grow_forest
from tinyml.solvers.trees.isolation import LEEWAY, Isolation, isolation_bytes
from tinyml.solvers.trees.quantile import quantile
from tinyml.base.estimator import DETECTOR, Learner
from tinyml.base.families.trees import MAX_ESTIMATORS, at_most, check_count, mean_of
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Table
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
else:
    results = delayed("tinyml.core.arrays.results")

USUAL_SAMPLE = 256
USUAL_OFFSET = -0.5


class IsolationForest(Learner):
    """Finds outliers: -1 for a row that few random cuts leave on its own, and else 1.

    n_estimators   the number of trees
    max_samples    the rows drawn for a tree: a count, a fraction, or "auto" for up to 256
    contamination  the share of the training rows to call -1, up to 0.5; or "auto", for those whose
                   score is below -0.5
    max_features   the features drawn for a tree: a count or a fraction
    bootstrap      whether a tree's rows are drawn with replacement
    random_state   the seed for the rows and the features
    n_jobs         accepted and ignored
    verbose        accepted and ignored
    warm_start     only False

    Unlike scikit-learn's, it needs two rows, and its `offset_` is lower by 1e-6, so that a row
    right at it is normal. In an 8-bit copy, scores far from 0 keep their order but not their size.
    """

    _PARAMS = (
        "n_estimators",
        "max_samples",
        "contamination",
        "max_features",
        "bootstrap",
        "random_state",
        "n_jobs",
        "verbose",
        "warm_start",
    )
    _ROLE = DETECTOR
    _ATTRIBUTES = ("max_samples_", "offset_")
    classes_: "Array[int]"
    max_samples_: int
    offset_: float

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        max_samples: "int | float | str" = "auto",
        contamination: "float | str" = "auto",
        max_features: "int | float" = 1.0,
        bootstrap: bool = False,
        random_state: "int | None" = None,
        n_jobs: "int | None" = None,
        verbose: int = 0,
        warm_start: bool = False,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.contamination = contamination
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.warm_start = warm_start

    def fit_predict(self, X: "Table", y: "Column | None" = None) -> "Array[int]":
        """`fit`, and then `predict` the same rows."""
        return self.fit(X).predict(X)

    def decision_function(self, X: "Table") -> "Array[float]":
        """`score_samples` less `offset_`, which is positive if the row is normal."""
        return self._predictor().decision_function(X)

    def score_samples(self, X: "Table") -> "Array[float]":
        """For each row a score from -1 to 0. The lower, the stranger."""
        (bias,) = self._fitted().stage(TreeSumsModel).biases
        return results.result([score - bias for score in plain(self.decision_function(X))], X)

    def _check_params(self) -> None:
        check_integer("n_estimators", self.n_estimators, 1, MAX_ESTIMATORS)
        check_count("max_samples", self.max_samples, 2, "auto")
        holds = is_number(self.contamination, 1e-9, 0.5)
        check_that(holds, "contamination", self.contamination, "above 0 and up to 0.5", "auto")
        check_count("max_features", self.max_features, 1)
        check_flag("bootstrap", self.bootstrap)
        check_seed(self.random_state)
        check_off("warm_start", self.warm_start)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        scores = 0 if self.contamination == "auto" else 4 * n + index_bytes(n)
        return isolation_bytes(n, d, self._n_drawn(n)) + scores

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        if rows.n_rows < 2:
            raise ValueError("X has one row: an IsolationForest needs two")
        d, n_trees, n_drawn = rows.n_features, int(self.n_estimators), self._n_drawn(rows.n_rows)
        n_allowed = at_most(self.max_features, d)
        planter = Isolation(
            rows, n_trees, n_drawn, n_allowed, self.bootstrap, self.random_state, progress
        )
        model = mean_of(grow_forest(planter), d, isolates=True)
        model.biases[0] = LEEWAY - self._offset(model, rows, progress)
        return State([model, Head([-1, 1])], max_samples_=n_drawn, offset_=-model.biases[0])

    def _n_drawn(self, n: int) -> int:
        wanted = USUAL_SAMPLE if isinstance(self.max_samples, str) else self.max_samples
        return max(2, at_most(wanted, n))

    def _offset(self, model: TreeSumsModel, rows: "Matrix", progress: "Progress") -> float:
        """The score below which a row is an outlier. The model has no bias yet."""
        if isinstance(self.contamination, str):
            return USUAL_OFFSET
        n = rows.n_rows
        scores, order = zeros("f", n), numbered(n)
        for i in range(n):
            scores[i] = model.output(model.apply(rows._row(i)), 0)
            progress.tick()
        return quantile(scores, order, 0, n, self.contamination)
