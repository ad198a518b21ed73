"""Linear support vector classification, in time linear in the number of rows."""

from tinyml.core.buffers import FAR
from tinyml.core.delay import delayed
from tinyml.core.generator import Generator
from tinyml.core.labels import class_weights, encode, outputs_for
from tinyml.core.params import (
    check_choice,
    check_class_weight,
    check_flag,
    check_integer,
    check_positive,
    check_real,
    check_seed,
    check_that,
)
from tinyml.models.head import Head
from tinyml.models.linear import LinearModel
from tinyml.base.estimator import Learner
from tinyml.base.families.linear import linear_attribute
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import ClassWeight, Column, Ints, Label, Table
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.solvers import losses
    from tinyml.solvers.linear import dual_descent
    from tinyml.solvers.network import smooth
    from tinyml.solvers.primal import PrimalSolution
else:  # a fit needs only one of the two solvers
    dual_descent = delayed("tinyml.solvers.linear.dual_descent")
    losses = delayed("tinyml.solvers.losses")
    smooth = delayed("tinyml.solvers.network.smooth")


class LinearSVC(Learner):
    """A linear support vector classifier:

        minimise  (|w|^2 + (b / intercept_scaling)^2) / 2 + sum_i C_i loss_i

    penalty            only "l2"
    loss               "hinge" or "squared_hinge", for each class against the rest
    dual               accepted and ignored: the loss decides the solver
    tol                how far the solver may stop from the optimum
    C                  the cost of a row inside the margin
    multi_class        "ovr"; or "crammer_singer", one joint hinge by which the true class must
                       beat every other
    fit_intercept      whether there is a bias b
    intercept_scaling  the larger this is, the less the bias is penalised
    class_weight       a dict of each label's factor on C, "balanced" or None
    random_state       the seed for the order of the rows
    max_iter           the most steps, or for a hinge rounds of about three passes
    verbose            accepted and ignored

    Unlike scikit-learn's, under a hinge loss it stops within a relative 10 `tol` of the best
    objective.
    """

    _PARAMS = (
        "penalty",
        "loss",
        "dual",
        "tol",
        "C",
        "multi_class",
        "fit_intercept",
        "intercept_scaling",
        "class_weight",
        "random_state",
        "max_iter",
        "verbose",
    )
    _ATTRIBUTES = ("coef_", "intercept_", "n_iter_")
    classes_: "Array[Label]"
    coef_: "Array[list[float]]"
    intercept_: "Array[float]"
    n_iter_: int

    def __init__(
        self,
        penalty: str = "l2",
        loss: str = "squared_hinge",
        *,
        dual: "bool | str" = "auto",
        tol: float = 1e-4,
        C: float = 1.0,
        multi_class: str = "ovr",
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: "ClassWeight" = None,
        random_state: "int | None" = None,
        max_iter: int = 1000,
        verbose: int = 0,
    ) -> None:
        self.penalty = penalty
        self.loss = loss
        self.dual = dual
        self.tol = tol
        self.C = C
        self.multi_class = multi_class
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.random_state = random_state
        self.max_iter = max_iter
        self.verbose = verbose

    def decision_function(self, X: "Table") -> "Array[Label]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def _far_limit(self) -> float:
        return FAR

    def _check_params(self) -> None:
        check_choice("penalty", self.penalty, "l2")
        check_choice("loss", self.loss, "hinge", "squared_hinge")
        check_that(isinstance(self.dual, bool), "dual", self.dual, "True or False", "auto")
        check_positive("tol", self.tol)
        check_positive("C", self.C)
        check_choice("multi_class", self.multi_class, "ovr", "crammer_singer")
        check_flag("fit_intercept", self.fit_intercept)
        check_real("intercept_scaling", self.intercept_scaling, 1e-6, 1e6)
        check_class_weight(self.class_weight)
        check_seed(self.random_state)
        check_integer("max_iter", self.max_iter, 1)

    def _is_smooth(self) -> bool:
        return self.multi_class == "ovr" and self.loss == "squared_hinge"

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        if self._is_smooth():
            return smooth.smooth_bytes([d, outputs_for(k)], outputs_for(k) * (d + 1))
        return dual_descent.dual_descent_bytes(n, d, k, self.multi_class != "ovr")

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        weights = class_weights(self.class_weight, classes, ids)
        if self._is_smooth():
            solution = self._by_lbfgs(rows, ids, weights, progress)
            advice = "scale the features, or raise max_iter"
        else:
            solution = self._by_dual(rows, ids, weights, progress)
            advice = "scale the features, or raise max_iter or tol"
        model = LinearModel(rows.n_features, outputs_for(len(classes)), solution.weights)
        shortfall = "" if solution.converged else advice
        return State([model, Head(classes)], shortfall, n_iter_=solution.n_iterations)

    def _by_lbfgs(
        self, X: "Matrix", ids: "Ints", weights: "list[float]", progress: "Progress"
    ) -> "PrimalSolution":
        bias_penalty = 1.0 / self.intercept_scaling**2 if self.fit_intercept else None
        loss = losses.SQUARED_HINGE
        return smooth.fit_linear(
            X, ids, weights, loss, self.C, bias_penalty, self.tol, self.max_iter, progress
        )

    def _by_dual(
        self, X: "Matrix", ids: "Ints", weights: "list[float]", progress: "Progress"
    ) -> "PrimalSolution":
        costs, joint = [self.C * weight for weight in weights], self.multi_class != "ovr"
        constant = float(self.intercept_scaling) if self.fit_intercept else 0.0
        generator = Generator(self.random_state)
        return dual_descent.dual_descent(
            X, ids, costs, joint, constant, self.tol, self.max_iter, generator, progress
        )

    def _derive(self, state: State, name: str) -> object:
        return linear_attribute(state, name)
