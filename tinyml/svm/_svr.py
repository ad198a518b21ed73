"""Support vector regression."""

from tinyml.core.params import check_nonnegative, check_positive
from tinyml.solvers.svm.dual import support_of
from tinyml.solvers.svm.regression import REPEATS, regress
from tinyml.base.estimator import REGRESSOR
from tinyml.base.families.kernels import KernelState
from tinyml.base.inputs import as_targets
from tinyml.svm._smo_machine import ADVICE, SMOMachine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Pairwise, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.solvers.svm.dual import DualSolution
    from tinyml.solvers.svm.gram import Gram
    from tinyml.base.state import State


class SVR(SMOMachine):
    """Support vector regression, which ignores errors smaller than `epsilon`:

        minimise  |w|^2 / 2 + C sum_i max(0, |y_i - f(x_i)| - epsilon)

    kernel       "linear", "poly", "rbf", "sigmoid", "precomputed", or a function of two objects
    degree       that of "poly"
    gamma        the kernel's coefficient: a number, "auto" or "scale", as in SVC
    coef0        the constant in "poly" and "sigmoid"
    tol          how far the solver may stop from the optimum
    C            the cost of an error past epsilon
    epsilon      the half width of the tube in which an error costs nothing
    max_iter     the most steps; -1 is max(50,000, 200 x the rows)
    cache_bytes  room for kernel columns. It changes time and memory, never the result.
    shrinking, cache_size, verbose
                 accepted and ignored
    """

    _ROLE = REGRESSOR
    _PARAMS = SMOMachine._PARAMS + ("C", "epsilon")
    n_iter_: int

    def __init__(
        self,
        *,
        kernel: "str | Pairwise" = "rbf",
        degree: int = 3,
        gamma: "float | str" = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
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
        self.C = C
        self.epsilon = epsilon
        self.max_iter = max_iter
        self.cache_bytes = cache_bytes
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 1, online: bool = False
    ) -> int:
        """The bytes of working buffers that `fit` takes on a board, X aside. It has one target."""
        return SMOMachine.memory_needed(self, n_samples, n_features, 1, online)

    def _check_params(self) -> None:
        SMOMachine._check_params(self)
        check_positive("C", self.C)
        check_nonnegative("epsilon", self.epsilon)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return 4 * n + self._smo_bytes(n, REPEATS)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        gram = self._gram(X)
        targets = as_targets(y, gram.n_rows)
        if targets.n_features != 1:
            raise ValueError("SVR learns one target, but y has %d" % targets.n_features)
        return KernelState(
            gram, support_of(self._solve(gram, targets.data, progress)), None, ADVICE
        )

    def _solve(self, gram: "Gram", y: "Values", progress: "Progress") -> "DualSolution":
        return regress(self._smo(gram, progress, REPEATS), y, self.C, self.epsilon)
