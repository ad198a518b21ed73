"""An online kernel SVM in fixed memory."""

from tinyml._estimators.gradient import ONLINE_PARAMS, GradientClassifier
from tinyml.core import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout


class KernelPegasos(GradientClassifier):
    """A kernel SVM that never holds more than `budget` vectors, because it merges them.

    `alpha` is lambda, and `max_iter` counts passes. Without a `fit`, gamma="scale" sees only the
    first batch, and from a single row is 1 / n_features.
    """

    _PARAMS = (
        "alpha:positive kernel:linear|poly|rbf|sigmoid gamma:scale|auto|nonnegative degree:0..64 "
        "coef0:real budget:2..65535 max_iter:1.." + ONLINE_PARAMS
    )
    _DERIVED = "support_vectors_ dual_coef_"
    _TABLE = 3
    _NEW_RATE = 1.0
    _SPLIT = 0.5
    n_iter_: int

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
        self.kernel, self.gamma, self.degree, self.coef0 = kernel, gamma, degree, coef0
        self.alpha, self.budget, self.max_iter = alpha, budget, max_iter
        self.random_state, self.max_classes, self.replay_size = (
            random_state,
            max_classes,
            replay_size,
        )

    def _derive(self, name: str) -> "Data":
        model = self._fitted._model
        _, m, budget = model.sizes[:3]
        table = [model.arrays[3][at : at + budget] for at in range(0, m * budget, budget)]
        used = [v for v in range(budget) if any(row[v] for row in table)]
        if name == "dual_coef_":
            return [[row[v] for v in used] for row in table]
        return [list(model.rows.row(v)) for v in used]

    def _arrays(self, d: int, m: int) -> "Layout":
        n = self.budget
        return list(zip("fiHfff", (n * d, m + 1, m * n, m * n, m, 2)))

    def _rule_buffers(self, d: int, m: int) -> "Layout":
        return [("f", 2 * self.budget), ("H", self.budget)]

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml.core.storage import index_type

        return self._arrays(d, self._outputs(k)) + self._rule_buffers(d, k) + [(index_type(n), n)]

    def _start(self, arrays: "list[Buffer]", X: "Data", m: int, chance: "Data") -> None:
        from tinyml._estimators._kernels import kernel_for

        _, gamma, arrays[5][1], _ = kernel_for(self, X)
        arrays[5][0] = 1.0 / X.n_features if X.n_rows == 1 and self.gamma == "scale" else gamma

    def _model(self, d: int, m: int, arrays: "list[Buffer]") -> "Data":
        from tinyml._estimators._kernels import KERNELS
        from tinyml.models.kernel import KernelModel
        from tinyml.ops.portable import Sums

        n = int(self.budget)
        for output in range(len(arrays[1])):
            arrays[1][output] = output * n
        for t in range(len(arrays[2])):
            arrays[2][t] = t % n
        sizes = [d, m, n, m * n, KERNELS.index(self.kernel), int(self.degree), 0]
        model = KernelModel(sizes, arrays)
        model.sums = Sums(arrays[1], arrays[2], arrays[3])  # a twin's copy would go out of date
        return model

    def _rule(self, model: "Data") -> "Data":
        from tinyml.solvers.kernel_pegasos import BudgetRule

        return BudgetRule(model)

    def _train(self, job: "Data") -> "Data":
        from tinyml.core.generator import Generator

        d, m = job.shape[1], self._outputs(job.shape[2])
        arrays = [zeros(*shape) for shape in self._arrays(d, m)]
        self._start(arrays, job.X, m, None)
        rule = self._rule(self._model(d, m, arrays))
        rule.resize(m)
        self.n_iter_ = rule.train(job, Generator(self.random_state), self)
        job.seen = rule.steps
        job.settled(arrays[3])
        return self._stages(type(rule.model)(rule.model.sizes, arrays), job.classes)
