"""Linear support vector classification, in time linear in the number of rows."""

from tinyml._estimators import Learner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout


class LinearSVC(Learner):
    """minimise  (|w|^2 + (b / intercept_scaling)^2) / 2 + sum_i C_i loss_i

    `loss` is the hinge or its square, for each class against the rest. With
    `multi_class="crammer_singer"` it is one joint hinge, by which the true class must beat every
    other. The loss decides the solver, so `dual` has no effect.
    """

    _PARAMS = (
        "penalty:l2 loss:hinge|squared_hinge dual:auto|bool tol:positive C:positive "
        "multi_class:ovr|crammer_singer fit_intercept:bool intercept_scaling:1e-6..1000000.0 "
        "class_weight:None|balanced|dict random_state:seed max_iter:1.."
    )
    _DERIVED = "coef_ intercept_"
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
        class_weight: "dict[Data, float] | str | None" = None,
        random_state: "int | None" = None,
        max_iter: int = 1000,
    ) -> None:
        self.penalty, self.loss, self.C, self.multi_class = penalty, loss, C, multi_class
        self.fit_intercept, self.intercept_scaling = fit_intercept, intercept_scaling
        self.class_weight, self.random_state = class_weight, random_state
        self.dual, self.tol, self.max_iter = dual, tol, max_iter

    def decision_function(self, X: "Data") -> "Data":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def _derive(self, name: str) -> "Data":
        return self._fitted._model.listed(name)

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml.solvers.dual_descent import dual_layout
        from tinyml.solvers.smooth_linear import smooth_layout

        m = 1 if k == 2 else k
        if self.multi_class != "ovr":
            return [("f", k * (d + 1))] + dual_layout(n, k)
        return (
            [("f", m * (d + 1))] + dual_layout(n, 1)
            if self.loss == "hinge"
            else smooth_layout(d, m)
        )

    def _train(self, job: "Data") -> "Data":
        from tinyml.models import Head
        from tinyml.models.linear import LinearModel

        _, d, k = job.shape
        if self.multi_class == "ovr" and self.loss == "squared_hinge":
            from tinyml.solvers.losses import SQUARED_HINGE
            from tinyml.solvers.smooth_linear import fit_linear

            bias = 1.0 / self.intercept_scaling**2 if self.fit_intercept else None
            weights, self.n_iter_ = fit_linear(job, SQUARED_HINGE, bias, self)
        else:
            weights = self._by_dual(job)
        return [LinearModel([d, 1 if k == 2 else k], [job.settled(weights)]), Head(job.classes)]

    def _by_dual(self, job: "Data") -> "Buffer":
        from tinyml.core.generator import Generator
        from tinyml.ops.vectors import add, scratch
        from tinyml.solvers.dual_descent import Hinge, Joint

        _, d, k = job.shape
        constant, joint = (
            float(self.intercept_scaling * self.fit_intercept),
            self.multi_class != "ovr",
        )
        m, chance = k if joint or k > 2 else 1, Generator(self.random_state)
        weights = scratch("f", m * (d + 1))
        dual = Joint(job, weights, k, constant) if joint else Hinge(job, weights, 1, constant)
        self.n_iter_ = max([dual.solve(first, chance, self) for first in range(1 if joint else m)])
        for at in range(d, len(weights), d + 1):
            weights[at] *= constant
        if m == 2:
            add(weights, d + 1, -1.0, weights[: d + 1])
            return weights[d + 1 :]
        return weights
