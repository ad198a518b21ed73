"""The lasso."""

from tinyml.core.buffers import NARROW
from tinyml.core.params import (
    check_choice,
    check_flag,
    check_integer,
    check_nonnegative,
    check_seed,
    check_that,
)
from tinyml.models.linear import LinearModel
from tinyml.solvers.linear.lasso import CoordinateDescent, lasso_bytes
from tinyml.base.estimator import REGRESSOR, Learner
from tinyml.base.families.linear import regression_attribute
from tinyml.base.inputs import as_matrix, as_targets
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Table
    from tinyml.core.progress import Progress

SHORTFALL = "raise max_iter or alpha, or scale the features"


class Lasso(Learner):
    """Least squares that sets the weights of unhelpful features to 0, for one target or several:

        minimise  sum_i (y_i - w.x_i - b)^2 / (2n) + alpha sum_j |w_j|

    alpha          the strength of the penalty
    fit_intercept  whether there is a bias b
    max_iter       the most passes over the weights
    tol            it stops within this share of y's variance from the least objective
    warm_start     only False
    positive       whether no weight may be negative
    selection      "cyclic" or "random". Both take the weights in turn, to the same optimum.
    precompute, copy_X, random_state  accepted and ignored

    Unlike scikit-learn's, with several targets its `n_iter_` and `dual_gap_` are the largest among
    them.
    """

    _ROLE = REGRESSOR
    _PARAMS = (
        "alpha",
        "fit_intercept",
        "precompute",
        "copy_X",
        "max_iter",
        "tol",
        "warm_start",
        "positive",
        "random_state",
        "selection",
    )
    _ATTRIBUTES = ("coef_", "dual_gap_", "intercept_", "n_iter_")
    coef_: "Array[Label]"
    dual_gap_: float
    intercept_: "Label"  # of the same form as a prediction
    n_iter_: int

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        fit_intercept: bool = True,
        precompute: bool = False,
        copy_X: bool = True,
        max_iter: int = 1000,
        tol: float = 1e-4,
        warm_start: bool = False,
        positive: bool = False,
        random_state: "int | None" = None,
        selection: str = "cyclic",
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.precompute = precompute
        self.copy_X = copy_X
        self.max_iter = max_iter
        self.tol = tol
        self.warm_start = warm_start
        self.positive = positive
        self.random_state = random_state
        self.selection = selection

    def _check_params(self) -> None:
        check_nonnegative("alpha", self.alpha)
        for name in ("fit_intercept", "precompute", "copy_X", "positive"):
            check_flag(name, getattr(self, name))
        check_integer("max_iter", self.max_iter, 1)
        check_nonnegative("tol", self.tol)
        check_that(self.warm_start is False, "warm_start", self.warm_start, "False")
        check_seed(self.random_state)
        check_choice("selection", self.selection, "cyclic", "random")

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return lasso_bytes(n, d, k)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        targets = as_targets(y, rows.n_rows)
        descent = CoordinateDescent(
            rows, targets, float(self.alpha), self.fit_intercept, self.positive, progress
        )
        weights = descent.solve(int(self.max_iter), float(self.tol))
        model = LinearModel(rows.n_features, targets.n_features, weights)
        shortfall = "" if descent.converged else SHORTFALL
        return State([model], shortfall, n_iter_=descent.n_passes, dual_gap_=descent.gap)

    def _far_limit(self) -> float:
        return NARROW  # the solver takes out the means, but the bias must put them back

    def _derive(self, state: State, name: str) -> object:
        return regression_attribute(state, name)
