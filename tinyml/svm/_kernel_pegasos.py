"""An online kernel SVM in fixed memory."""

from tinyml.core.buffers import copy, index_bytes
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
from tinyml.models.kernel import KernelModel
from tinyml.solvers.svm.kernel_pegasos import (
    Budgeted,
    budgeted_bytes,
    empty_model,
    empty_model_bytes,
    kernel_pegasos,
)
from tinyml.base.families.gradient import SHAPE_CHANGED, GradientLearner, OnlineModel
from tinyml.base.families.kernels import kernel_for
from tinyml.base.inputs import as_matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Label, Row, Scores, Table
    from tinyml.core.progress import Progress
    from tinyml.models.stage import Model
    from tinyml.base.state import State


class _OnlineKernelModel(OnlineModel):
    def __init__(self, model: KernelModel) -> None:
        OnlineModel.__init__(self, model, model.terms.coefs, 0, model.n_vectors)
        self.learner = Budgeted(model)


class KernelPegasos(GradientLearner):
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
    _NEW_RATE = 1.0
    classes_: "list[Label]"
    dual_coef_: "list[list[float]]"
    n_iter_: int
    support_vectors_: "list[list[float]]"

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

    def decision_function(self, X: "Table") -> "Scores":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def forget(self, label: "Label") -> None:
        """Remove a class. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)

    def _check_params(self) -> None:
        GradientLearner._check_params(self)
        check_positive("alpha", self.alpha)
        check_choice("kernel", self.kernel, *KERNELS)
        check_nonnegative("gamma", self.gamma, "scale", "auto")
        check_integer("degree", self.degree, 0, MAX_DEGREE)
        check_real("coef0", self.coef0)
        check_integer("budget", self.budget, 2, 65535)
        check_integer("max_iter", self.max_iter, 1)

    def _model_bytes(self, d: int, n_outputs: int) -> int:
        return empty_model_bytes(d, n_outputs, self.budget)

    def _step_bytes(self, d: int, n_outputs: int) -> int:
        return budgeted_bytes(self.budget)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        size = self._model_bytes(d, outputs_for(k)) + self._step_bytes(d, k) + index_bytes(n)
        return self._with_replay_bytes(size, n, d, k)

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
        return self._after_fit(settled, solution, "", rows, classes, ids)

    def _online_model(
        self, source: "Model | Matrix", n_outputs: int, most: int, generator: Generator
    ) -> OnlineModel:
        budget = int(self.budget)
        if isinstance(source, Matrix):
            model = empty_model(source.n_features, most, budget, self._kernel(source))
            return _OnlineKernelModel(model)
        if not (
            isinstance(source, KernelModel)
            and source.n_vectors == budget
            and len(source.terms.coefs) >= n_outputs * budget
        ):
            raise ValueError(SHAPE_CHANGED % "budget")
        model = empty_model(source.n_inputs, most, budget, source.kernel)
        copy(model.terms.coefs, 0, source.terms.coefs, 0, n_outputs * budget)
        online = _OnlineKernelModel(model)
        for v in range(budget):
            online.learner.put(v, source.rows.row(v))
        return online

    def _suits(self, state: "State") -> bool:
        model = state.stage(KernelModel)
        if model.n_vectors != self.budget:
            raise ValueError(SHAPE_CHANGED % "budget")
        own = model.kernel
        gamma = own.gamma if isinstance(self.gamma, str) else self.gamma
        asked = Kernel(KERNELS.index(self.kernel), gamma, self.coef0, self.degree)
        for name in ("kind", "gamma", "coef0", "degree"):
            if getattr(own, name) != getattr(asked, name):
                raise ValueError(SHAPE_CHANGED % ("kernel" if name == "kind" else name))
        return GradientLearner._suits(self, state)

    def _step(self, online: _OnlineKernelModel, row: "Row", target: int, t: int) -> None:
        try:
            online.learner.step(row, target, self.alpha, t)
        except KeyboardInterrupt:  # a twin may have missed the last change of a vector
            for v in range(online.learner.budget):
                online.learner.model.rows.changed(v)
            raise

    def _split(self) -> float:
        return 0.5

    def _regularisation(self) -> float:
        return self.alpha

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
