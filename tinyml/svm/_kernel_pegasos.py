"""An online kernel SVM in fixed memory."""

from tinyml.core.buffers import FAR, copy, index_bytes
from tinyml.core.generator import Generator
from tinyml.core.kernels import KERNELS, MAX_DEGREE, Kernel
from tinyml.core.labels import encode, outputs_for
from tinyml.core.params import (
    check_choice,
    check_integer,
    check_nonnegative,
    check_positive,
    check_real,
)
from tinyml.matrix import Matrix
from tinyml.models.head import SCORES, Head
from tinyml.models.kernel import KernelModel
from tinyml.solvers.svm.kernel_pegasos import (
    Budgeted,
    budgeted_bytes,
    empty_model,
    empty_model_bytes,
    kernel_pegasos,
)
from tinyml.base.estimator import SET_ANEW
from tinyml.base.families.gradient import (
    GradientState,
    after_fit,
    check_replay,
    fit_bytes,
    replay_bytes,
)
from tinyml.base.families.kernels import kernel_for, kernel_power
from tinyml.base.inputs import as_matrix
from tinyml.base.online import OnlineLearner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Row, Table
    from tinyml.core.progress import Progress
    from tinyml.base.inputs import Inputs
    from tinyml.base.online import Target
    from tinyml.base.state import State


class _BudgetState(GradientState):
    """An output's weights are its coefficients, one for each vector of the budget."""

    NEW_RATE = 1.0
    split = 0.5
    learner: "KernelPegasos"

    def __init__(
        self, learner: "KernelPegasos", d: int, kernel: Kernel, classes: "list[Label]"
    ) -> None:
        k, budget = len(classes), int(learner.budget)
        model = empty_model(d, outputs_for(learner._room(k)), budget, kernel)
        self.vectors = Budgeted(model)
        model.n_outputs = outputs_for(k)
        stages = [model, Head(classes, SCORES)]
        GradientState.__init__(self, learner, stages, k, model.terms.coefs, 0, budget)

    def step(self, row: "Row", target: "Target", t: int) -> None:
        assert isinstance(target, int)
        try:
            self.vectors.step(row, target, self.learner.alpha, t)
        except KeyboardInterrupt:  # a twin may have missed the last change of a vector
            for v in range(self.width):
                self.vectors.model.rows.changed(v)
            raise

    def regularisation(self) -> float:
        return self.learner.alpha


class KernelPegasos(OnlineLearner):
    """A kernel SVM that learns online, and merges vectors so as never to hold over `budget`.

    alpha         lambda, the strength of the penalty, which is 1 / (n C)
    kernel        "linear", "poly", "rbf" or "sigmoid"
    gamma         the kernel's coefficient: a number, "auto" or "scale", as in SVC. Without a
                  `fit`, "scale" sees only the first batch, and from a single row is "auto".
    degree        that of "poly"
    coef0         the constant in "poly" and "sigmoid"
    budget        the most vectors
    max_iter      the passes that `fit` makes over the rows
    random_state  the seed for the order of the rows, and for replay
    max_classes   the most classes that it has room for online
    replay_size   the rows that it keeps and rehearses online, so that old classes last
    """

    _PARAMS = (
        "alpha",
        "kernel",
        "gamma",
        "degree",
        "coef0",
        "budget",
        "max_iter",
        "random_state",
        "max_classes",
        "replay_size",
    )
    _ATTRIBUTES = ("dual_coef_", "n_iter_", "support_vectors_")
    classes_: "Array[Label]"
    dual_coef_: "Array[list[float]]"
    n_iter_: int
    support_vectors_: "Array[list[float]]"

    def __init__(
        self,
        alpha: float = 1e-3,
        *,
        kernel: str = "rbf",
        gamma: "float | str" = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        budget: int = 100,
        max_iter: int = 5,
        random_state: "int | None" = None,
        max_classes: int = 16,
        replay_size: int = 0,
    ) -> None:
        self.alpha = alpha
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.budget = budget
        self.max_iter = max_iter
        self.random_state = random_state
        self.max_classes = max_classes
        self.replay_size = replay_size

    def decision_function(self, X: "Table") -> "Array[Label]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def forget(self, label: "Label") -> None:
        """Remove a class. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)

    def _far_limit(self) -> float:
        return FAR if self.kernel == "linear" else 0.0

    def _power_about_zero(self) -> int:
        return kernel_power(self.kernel, self.degree)

    def _check_params(self) -> None:
        check_replay(self)
        check_positive("alpha", self.alpha)
        check_choice("kernel", self.kernel, *KERNELS)
        check_nonnegative("gamma", self.gamma, "scale", "auto")
        check_integer("degree", self.degree, 0, MAX_DEGREE)
        check_real("coef0", self.coef0)
        check_integer("budget", self.budget, 2, 65535)
        check_integer("max_iter", self.max_iter, 1)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        model = empty_model_bytes(d, outputs_for(k), self.budget)
        return fit_bytes(self, model + budgeted_bytes(self.budget) + index_bytes(n), model, d, k)

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        model = empty_model_bytes(d, outputs_for(self._room(k)), self.budget)
        return model + budgeted_bytes(self.budget) + replay_bytes(self, d)

    def _kernel(self, X: Matrix) -> "Kernel":
        gamma = "auto" if X.n_rows == 1 and self.gamma == "scale" else self.gamma
        return kernel_for(X, self.kernel, gamma, self.coef0, self.degree)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        d, kernel, generator = rows.n_features, self._kernel(rows), Generator(self.random_state)
        model = empty_model(d, outputs_for(len(classes)), int(self.budget), kernel)
        solution = kernel_pegasos(rows, ids, model, self.alpha, self.max_iter, generator, progress)
        settled = KernelModel(d, kernel, model.vectors, model.terms)  # which may use the twins
        return after_fit(self, [settled, Head(classes, SCORES)], solution, "", rows, ids)

    def _start(self, X: "Inputs", k: int, classes: "list[Label]") -> _BudgetState:
        rows = as_matrix(X)
        return _BudgetState(self, rows.n_features, self._kernel(rows), classes)

    def _reopen(self, state: "State", just_loaded: bool) -> _BudgetState:
        old, classes = state.stage(KernelModel), state.predictor.classes_
        n_coefs = outputs_for(len(classes)) * old.n_vectors
        if old.n_vectors != self.budget or len(old.terms.coefs) < n_coefs:
            raise ValueError(SET_ANEW % "budget")
        new = _BudgetState(self, old.n_inputs, old.kernel, classes)
        copy(new.weights, 0, old.terms.coefs, 0, n_coefs)
        for v in range(old.n_vectors):
            new.vectors.put(v, old.rows.row(v))
        new.take_replay_of(state)
        return new

    def _check_unchanged(self, state: "State") -> None:
        model = state.stage(KernelModel)
        if model.n_vectors != self.budget:
            raise ValueError(SET_ANEW % "budget")
        own = model.kernel
        gamma = own.gamma if isinstance(self.gamma, str) else self.gamma
        asked = Kernel(KERNELS.index(self.kernel), gamma, self.coef0, self.degree)
        for name in ("kind", "gamma", "coef0", "degree"):
            if getattr(own, name) != getattr(asked, name):
                raise ValueError(SET_ANEW % ("kernel" if name == "kind" else name))

    def _derive(self, state: "State", name: str) -> object:
        model = state.stage(KernelModel)
        budget, coefs = model.n_vectors, model.terms.coefs
        table = [coefs[at : at + budget] for at in range(0, model.n_outputs * budget, budget)]
        used = [v for v in range(budget) if any(row[v] for row in table)]
        if name == "dual_coef_":
            return [[row[v] for v in used] for row in table]
        if name == "support_vectors_":
            return [list(model.rows.row(v)) for v in used]
        raise AttributeError(name)
