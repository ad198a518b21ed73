"""Classifying by ridge regression."""

from tinyml.core.labels import class_weights, encode, outputs_for, sign_for
from tinyml.core.params import check_class_weight
from tinyml.models.head import Head
from tinyml.models.linear import LinearModel
from tinyml.solvers.linear.least_squares import Problem, least_squares, least_squares_bytes
from tinyml.base.families.linear import linear_attribute
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State
from tinyml.linear_model._least_squares import LeastSquares, check_ridge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import ClassWeight, Column, Label, Row, Table
    from tinyml.core.progress import Progress


class RidgeClassifier(LeastSquares):
    """Ridge regression on y = +1 for a class and -1 for the rest. The highest score wins.

        minimise  sum_i weight_i (y_i - w.x_i - b)^2 + alpha |w|^2

    alpha                 the strength of the penalty
    fit_intercept         whether there is a bias b
    class_weight          a dict of each label's weight, "balanced" or None
    solver, max_iter, tol
                          accepted and ignored: one exact solver stands for them all
    copy_X, random_state  accepted and ignored: X is never changed, and nothing is random
    positive              only False

    It suits many features and few rows, and more classes cost it little more time.

    Unlike scikit-learn's, its `coef_` is a table of one row when there are two classes.
    """

    _PARAMS = (
        "alpha",
        "fit_intercept",
        "copy_X",
        "class_weight",
        "solver",
        "random_state",
        "max_iter",
        "tol",
        "positive",
    )
    _GAINS_BY_COPIES = True
    classes_: "Array[Label]"
    coef_: "Array[list[float]]"
    intercept_: "Array[float]"

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        fit_intercept: bool = True,
        copy_X: bool = True,
        class_weight: "ClassWeight" = None,
        solver: str = "auto",
        random_state: "int | None" = None,
        max_iter: "int | None" = None,
        tol: float = 1e-4,
        positive: bool = False,
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.copy_X = copy_X
        self.class_weight = class_weight
        self.solver = solver
        self.random_state = random_state
        self.max_iter = max_iter
        self.tol = tol
        self.positive = positive

    def decision_function(self, X: "Table") -> "Array[Label]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def _check_params(self) -> None:
        LeastSquares._check_params(self)
        check_ridge(self.alpha, self.solver, self.max_iter, self.random_state)
        check_class_weight(self.class_weight)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return least_squares_bytes(n, d, outputs_for(k))

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        importances = class_weights(self.class_weight, classes, ids)
        n_outputs = outputs_for(len(classes))

        def signs(i: int) -> "Row":
            return tuple([sign_for(m, n_outputs, ids[i]) for m in range(n_outputs)])

        problem = Problem(rows, signs, lambda i: importances[ids[i]], self.fit_intercept)
        weights = least_squares(problem, self.alpha, progress)
        return State([LinearModel(rows.n_features, n_outputs, weights), Head(classes)])

    def _derive(self, state: State, name: str) -> object:
        return linear_attribute(state, name)
