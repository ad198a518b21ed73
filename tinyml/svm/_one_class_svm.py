"""The one-class support vector machine."""

from tinyml.core.buffers import FLOAT_TINY
from tinyml.core.params import check_real
from tinyml.models.head import Head
from tinyml.solvers.svm.dual import support_of
from tinyml.solvers.svm.one_class import enclose
from tinyml.base.estimator import DETECTOR
from tinyml.base.families.kernels import KernelState
from tinyml.svm._smo_machine import ADVICE, SMOMachine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Pairwise, Table
    from tinyml.core.progress import Progress
    from tinyml.solvers.svm.dual import DualSolution
    from tinyml.solvers.svm.gram import Gram
    from tinyml.base.state import State


class OneClassSVM(SMOMachine):
    """Anomaly detection: 1 inside a region that holds all but about `nu` of the rows, else -1.

        minimise    (1/2) sum_ij a_i a_j K_ij
        subject to  0 <= a_i <= 1 and sum_i a_i = nu n

    kernel       "linear", "poly", "rbf", "sigmoid", "precomputed", or a function of two objects
    degree       that of "poly"
    gamma        the kernel's coefficient: a number, "auto" or "scale", as in SVC
    coef0        the constant in "poly" and "sigmoid"
    tol          how far the solver may stop from the optimum
    nu           the largest share of the training rows that may lie outside
    max_iter     the most steps; -1 is max(50,000, 100 x the rows)
    cache_bytes  room for kernel columns. It changes time and memory, never the result.
    shrinking, cache_size, verbose
                 accepted and ignored
    """

    _ROLE = DETECTOR
    _PARAMS = SMOMachine._PARAMS + ("nu",)
    classes_: "Array[int]"
    n_iter_: int

    def __init__(
        self,
        *,
        kernel: "str | Pairwise" = "rbf",
        degree: int = 3,
        gamma: "float | str" = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        max_iter: int = -1,
        cache_bytes: "int | None" = None,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: int = False,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.nu = nu
        self.max_iter = max_iter
        self.cache_bytes = cache_bytes
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose

    def decision_function(self, X: "Table") -> "Array[float]":
        """For each row a score, which is positive inside the region."""
        return self._predictor().decision_function(X)

    def fit_predict(self, X: "Table", y: "Column | None" = None) -> "Array[int]":
        """`fit`, and then `predict` the same rows."""
        return self.fit(X).predict(X)

    def _power_about_zero(self) -> int:
        """A linear one parts the rows from 0."""
        return 1 if self.kernel == "linear" else SMOMachine._power_about_zero(self)

    def _check_params(self) -> None:
        SMOMachine._check_params(self)
        check_real("nu", self.nu, FLOAT_TINY, 1)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return 4 * n + self._smo_bytes(n)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        gram = self._gram(X)
        return KernelState(gram, support_of(self._solve(gram, progress)), Head([-1, 1]), ADVICE)

    def _solve(self, gram: "Gram", progress: "Progress") -> "DualSolution":
        return enclose(self._smo(gram, progress), gram.n_rows, self.nu)
