"""What the estimators that minimise squared errors share."""

from tinyml.core.buffers import NARROW
from tinyml.core.params import (
    check_choice,
    check_flag,
    check_limit,
    check_nonnegative,
    check_off,
    check_seed,
)
from tinyml.models.linear import LinearModel
from tinyml.solvers.linear.least_squares import Problem, least_squares, least_squares_bytes
from tinyml.base.estimator import REGRESSOR, Learner
from tinyml.base.families.linear import regression_attribute
from tinyml.base.inputs import as_matrix, as_targets
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Table
    from tinyml.core.progress import Progress


def check_ridge(alpha: object, solver: object, max_iter: object, random_state: object) -> None:
    check_nonnegative("alpha", alpha)
    check_choice("solver", solver, "auto", "cholesky", "svd", "lsqr", "sparse_cg", "sag", "saga")
    check_limit("max_iter", max_iter, 1)
    check_seed(random_state)


class LeastSquares(Learner):
    _ATTRIBUTES = ("coef_", "intercept_")
    fit_intercept: bool
    copy_X: bool
    tol: float = 0.0
    positive: bool = False

    def _check_params(self) -> None:
        check_flag("fit_intercept", self.fit_intercept)
        check_flag("copy_X", self.copy_X)
        check_nonnegative("tol", self.tol)
        check_off("positive", self.positive)

    def _far_limit(self) -> float:
        return NARROW  # the solver takes out the means, but the bias must put them back


class LeastSquaresRegressor(LeastSquares):
    _ROLE = REGRESSOR
    coef_: "Array[Label]"
    intercept_: "Label"  # of the same form as a prediction

    def _penalty(self) -> float:
        return 0.0

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return least_squares_bytes(n, d, k)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        targets = as_targets(y, rows.n_rows)
        problem = Problem(rows, targets._row, lambda i: 1.0, self.fit_intercept)
        weights = least_squares(problem, self._penalty(), progress)
        return State([LinearModel(rows.n_features, targets.n_features, weights)])

    def _derive(self, state: State, name: str) -> object:
        return regression_attribute(state, name)
