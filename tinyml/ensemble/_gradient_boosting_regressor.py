"""Boosted regression trees."""

from tinyml.core.params import check_choice
from tinyml.solvers.trees.regression_losses import Huber, Pinball, SquaredError
from tinyml.base.estimator import REGRESSOR
from tinyml.base.families.trees import tree_targets
from tinyml.base.inputs import as_matrix
from tinyml.ensemble._gradient_boosting import GradientBoosting, check_share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.solvers.trees.boosting import Loss
    from tinyml.base.state import State


class GradientBoostingRegressor(GradientBoosting):
    """A sum of small trees. Each round adds one, fitted to the errors of those before it.

    A feature with over 256 different values is split only between 256 bins of them.

    loss                 "squared_error", "absolute_error", "huber" or "quantile"
    alpha                the quantile to predict; for "huber", the share of errors that count
                         squared
    learning_rate        the share of each tree's step that is taken
    n_estimators         the most rounds
    subsample            the share of the rows that each round draws
    criterion            "friedman_mse" or "squared_error", which pick the same splits
    max_depth            the most tests on the way to a leaf, or None
    min_samples_split    the fewest rows that a node may split: a count or a fraction
    min_samples_leaf     the fewest rows on either side of a split: a count or a fraction
    max_features         the features that a node tries: a count, a fraction, "sqrt", "log2" or None
    max_leaf_nodes       the most leaves in a tree, or None. Under a limit, the best splits come
                         first.
    validation_fraction  the share of the rows held out, if `n_iter_no_change` is set
    n_iter_no_change     stop once the held-out loss has not fallen for so many rounds, or None
    tol                  the least that counts as a fall
    random_state         the seed for the rows and the features
    verbose              accepted and ignored
    init                 only None
    warm_start           only False
    min_weight_fraction_leaf  only 0
    min_impurity_decrease  only 0
    ccp_alpha            only 0

    Unlike scikit-learn's, its quantiles interpolate, and `staged_predict` returns a list. A
    feature's 32 widest gaps always part two bins.
    """

    _PARAMS = GradientBoosting._PARAMS + ("alpha",)
    _ROLE = REGRESSOR

    def __init__(
        self,
        *,
        loss: str = "squared_error",
        alpha: float = 0.9,
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        criterion: str = "friedman_mse",
        max_depth: "int | None" = 3,
        min_samples_split: "int | float" = 2,
        min_samples_leaf: "int | float" = 1,
        max_features: "int | float | str | None" = None,
        max_leaf_nodes: "int | None" = None,
        validation_fraction: float = 0.1,
        n_iter_no_change: "int | None" = None,
        tol: float = 1e-4,
        random_state: "int | None" = None,
        verbose: int = 0,
        init: None = None,
        warm_start: bool = False,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
    ) -> None:
        self.loss = loss
        self.alpha = alpha
        self.learning_rate = learning_rate
        self.n_estimators = n_estimators
        self.subsample = subsample
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_leaf_nodes = max_leaf_nodes
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose
        self.init = init
        self.warm_start = warm_start
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha

    def staged_predict(self, X: "Table") -> "list[Array[float]]":
        """What `predict` would give after each round."""
        return self._staged(X, lambda outputs: outputs[0])

    def _check_params(self) -> None:
        GradientBoosting._check_params(self)
        check_choice("loss", self.loss, "squared_error", "absolute_error", "huber", "quantile")
        check_share("alpha", self.alpha)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return self._boosting_bytes(n, d, 1)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        rows = as_matrix(X)
        targets = tree_targets(y, rows.n_rows)
        if targets.n_features > 1:
            raise ValueError("y has %d targets a row, but boosting takes one" % targets.n_features)
        return self._boost(rows, self._loss_of(targets.data), [], progress)

    def _loss_of(self, y: "Values") -> "Loss":
        if self.loss == "squared_error":
            return SquaredError(y)
        if self.loss == "huber":
            return Huber(y, self.alpha)
        if self.loss == "quantile":
            return Pinball(y, self.alpha, 1.0 - self.alpha)
        return Pinball(y, 1.0, 1.0)
