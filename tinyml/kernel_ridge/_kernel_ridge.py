"""Kernel ridge regression."""

from tinyml.core.params import check_choice, check_nonnegative
from tinyml.solvers.svm.dual import support_of
from tinyml.solvers.svm.kernel_ridge import kernel_ridge, kernel_ridge_bytes
from tinyml.base.estimator import REGRESSOR
from tinyml.base.families.kernels import KernelMachine, KernelState
from tinyml.base.inputs import as_targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Pairwise, Table
    from tinyml.core.progress import Progress
    from tinyml.base.state import State


class KernelRidge(KernelMachine):
    """f(x) = sum_i a_i K(x_i, x), where (K + alpha I) a = y.

    alpha          the strength of the penalty
    kernel         "linear", "poly", "rbf", "sigmoid", "precomputed", or a function of two objects
    gamma          the kernel's coefficient: a number, "auto" or "scale", as in SVC; None is "auto"
    degree         that of "poly"
    coef0          the constant in "poly" and "sigmoid"
    kernel_params  only None

    It holds half of the n x n matrix K, and takes n^3 / 6 steps, so it refuses over 3,000 rows.
    """

    _ROLE = REGRESSOR
    _PARAMS = ("alpha", "kernel", "gamma", "degree", "coef0", "kernel_params")
    _ATTRIBUTES = ("dual_coef_",)
    _MAX_ROWS = 3000
    dual_coef_: "Array[Label]"

    def __init__(
        self,
        alpha: float = 1,
        *,
        kernel: "str | Pairwise" = "linear",
        gamma: "float | str | None" = None,
        degree: int = 3,
        coef0: float = 1,
        kernel_params: None = None,
    ) -> None:
        self.alpha = alpha
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.kernel_params = kernel_params

    def _power_about_zero(self) -> int:
        return (
            1 if self.kernel == "linear" else KernelMachine._power_about_zero(self)
        )  # it has no bias

    def _check_params(self) -> None:
        KernelMachine._check_params(self)
        check_nonnegative("alpha", self.alpha)
        check_choice("kernel_params", self.kernel_params, None)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return kernel_ridge_bytes(n, k)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        gram = self._gram(X)
        support = support_of(kernel_ridge(gram, as_targets(y, gram.n_rows), self.alpha, progress))
        return KernelState(gram, support, None, "")

    def _derive(self, state: "State", name: str) -> object:
        assert isinstance(state, KernelState)
        terms, n_targets = state.support.terms, state.model.n_outputs
        table = [[0.0] * n_targets for _ in range(state.n_rows)]
        for m in range(n_targets):
            for t in range(terms.starts[m], terms.starts[m + 1]):
                table[state.support.rows[terms.index[t]]][m] = terms.coefs[t]
        return table if n_targets > 1 else [coef for (coef,) in table]
