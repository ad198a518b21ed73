"""Logistic regression."""

from tinyml.core.buffers import INFINITY
from tinyml.core.labels import class_weights, encode, outputs_for
from tinyml.core.params import (
    check_choice,
    check_class_weight,
    check_flag,
    check_integer,
    check_off,
    check_positive,
    check_positive_or_infinite,
    check_real,
    check_that,
    is_number,
)
from tinyml.models.head import SOFTMAX
from tinyml.solvers.linear.logistic_sgd import LogisticSGD, logistic_sgd_bytes
from tinyml.solvers.losses import LOG
from tinyml.solvers.network.smooth import fit_linear, smooth_bytes
from tinyml.base.inputs import as_matrix
from tinyml.linear_model._online_linear import LinearState, OnlineLinearClassifier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import ClassWeight, Column, Label, Row, Table
    from tinyml.core.progress import Progress
    from tinyml.base.online import OnlineLearner, Target
    from tinyml.base.state import State

ADVICE = "scale the features, or raise max_iter"
SOLVERS = ("lbfgs", "liblinear", "newton-cg", "newton-cholesky", "sag", "saga")


class _LogisticState(LinearState):
    LINK = SOFTMAX
    split = 0.5
    learner: "LogisticRegression"

    def __init__(self, learner: "OnlineLearner", d: int, classes: "list[Label]") -> None:
        LinearState.__init__(self, learner, d, classes)
        self.sgd = LogisticSGD(self.weights, d)
        self.memory = [self.sgd.mean_square]

    def step(self, row: "Row", target: "Target", t: int) -> None:
        assert isinstance(target, int)
        cost, has_bias = self.learner._cost(), self.learner.fit_intercept
        self.sgd.step(self.model.n_outputs, row, target, cost, has_bias, t)


class LogisticRegression(OnlineLinearClassifier):
    """Binary or multinomial. `fit` uses L-BFGS, and `learn_one` gradient descent:

        minimise  |w|^2 / 2 - sum_i C_i log P(y_i | x_i)

    penalty        "l2" or None
    C              the inverse of the penalty's strength; float("inf") is none
    tol            the fit stops once no slope is steeper
    fit_intercept  whether there is a bias
    class_weight   a dict of each label's factor on C, "balanced" or None; ignored online
    solver         any of scikit-learn's. They share one optimum, which L-BFGS finds; but under
                   "liblinear", for two classes, a fit adds (b / intercept_scaling)^2 / 2
    max_iter       the most steps
    random_state   the seed for replay
    max_classes    the most classes that it has room for online
    replay_size    the rows that it keeps and rehearses online, so that old classes last
    l1_ratio       only 0, which is the L2 penalty
    intercept_scaling
                   under "liblinear", the larger this is, the less the bias is penalised
    warm_start     only False; `partial_fit` goes on from a fit
    n_jobs, dual, verbose
                   accepted and ignored
    """

    _STATE = _LogisticState
    _PARAMS = (
        "penalty",
        "C",
        "tol",
        "fit_intercept",
        "class_weight",
        "solver",
        "max_iter",
        "random_state",
        "max_classes",
        "replay_size",
        "n_jobs",
        "l1_ratio",
        "dual",
        "intercept_scaling",
        "warm_start",
        "verbose",
    )

    def __init__(
        self,
        penalty: "str | None" = "l2",
        *,
        C: float = 1.0,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        class_weight: "ClassWeight" = None,
        solver: str = "lbfgs",
        max_iter: int = 100,
        random_state: "int | None" = None,
        max_classes: int = 16,
        replay_size: int = 0,
        n_jobs: "int | None" = None,
        l1_ratio: "float | None" = 0.0,
        dual: bool = False,
        intercept_scaling: float = 1,
        warm_start: bool = False,
        verbose: int = 0,
    ) -> None:
        self.penalty = penalty
        self.C = C
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.solver = solver
        self.max_iter = max_iter
        self.random_state = random_state
        self.max_classes = max_classes
        self.replay_size = replay_size
        self.n_jobs = n_jobs
        self.l1_ratio = l1_ratio
        self.dual = dual
        self.intercept_scaling = intercept_scaling
        self.warm_start = warm_start
        self.verbose = verbose

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """For each row, the probability of each of `classes_`."""
        return self._predictor().predict_proba(X)

    def _check_params(self) -> None:
        OnlineLinearClassifier._check_params(self)
        check_choice("penalty", self.penalty, "l2", None)
        check_positive_or_infinite("C", self.C)
        check_positive("tol", self.tol)
        check_flag("fit_intercept", self.fit_intercept)
        check_class_weight(self.class_weight)
        check_choice("solver", self.solver, *SOLVERS)
        check_integer("max_iter", self.max_iter, 1)
        holds = is_number(self.l1_ratio, 0, 1 if self._cost() == INFINITY else 0)
        check_that(holds, "l1_ratio", self.l1_ratio, "0 (there is no L1 penalty)", None)
        check_flag("dual", self.dual)
        check_real("intercept_scaling", self.intercept_scaling, 1e-6, 1e6)
        check_off("warm_start", self.warm_start)

    def _cost(self) -> float:
        """C as it acts: without a penalty, it is infinite."""
        return INFINITY if self.penalty is None else self.C

    def _bias_penalty(self, n_classes: int) -> "float | None":
        """The factor on b^2 / 2, or None if there is no bias."""
        if self.solver == "liblinear" and n_classes > 2:
            raise ValueError('the solver "liblinear" is for two classes; take "lbfgs" for more')
        if not self.fit_intercept:
            return None
        return 1.0 / self.intercept_scaling**2 if self.solver == "liblinear" else 0.0

    def _solver_bytes(self, n: int, d: int, k: int) -> int:
        m = outputs_for(k)
        return smooth_bytes([d, m], m * (d + 1))

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        sgd = logistic_sgd_bytes(d, outputs_for(self._room(k)))
        return OnlineLinearClassifier._online_bytes(self, n, d, k) + sgd

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        weights = class_weights(self.class_weight, classes, ids)
        bias_penalty = self._bias_penalty(len(classes))
        solution = fit_linear(
            rows, ids, weights, LOG, self._cost(), bias_penalty, self.tol, self.max_iter, progress
        )
        solution.n_steps = rows.n_rows  # online, it goes on as if it had seen each row once
        return self._after_fit(solution, ADVICE, rows, classes, ids)
