"""Support vector regression and the one-class SVM: two more problems for the SMO solver."""

from tinyml._estimators.kernel_machine import SMO_PARAMS, SupportMachine
from tinyml.core import packed, zeros
from tinyml.core.storage import rounded
from tinyml.models import Head
from tinyml.solvers.smo import SMO, smo_layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from tinyml.core.hints import Data, Duals, Layout, Pairwise
    from tinyml.solvers import Watch
    from tinyml.models import Stage

    Problem: TypeAlias = tuple[Callable[[int], float], Callable[[int], float], float]


class SingleMachine(SupportMachine):
    """One problem over all rows, with `_REPEATS` variables for each."""

    _REPEATS = 1

    def _problem(self, n: int, y: "Data") -> "Problem":
        """The solver's target, limit and total."""
        raise NotImplementedError

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        return [("f", n)] + smo_layout(n, self._REPEATS, self)

    def _train(self, X: "Data", y: "Data", classes: "list[Data]", watch: "Watch") -> "list[Stage]":
        kernel = self._kernel_for(X)
        model, self._support = self._expand(X, kernel, self._solve(X, y, kernel, watch))
        return [model]

    def _solve(self, X: "Data", y: "Data", kernel: "Data", watch: "Watch") -> "Duals":
        n = len(X) if isinstance(X, list) else X.n_rows
        target, limit, total = self._problem(n, y)
        dual = zeros("f", n)
        smo = SMO(X, kernel, self._REPEATS, smo_layout(n, self._REPEATS, self, X), self, watch)
        for i in range(n):
            smo.cache.index[i] = i
        steps = smo.solve(n, target, limit, total)
        for v in range(smo.n):
            dual[v % n] += smo.beta[v]
        return [dual, packed("f", [smo.bias()]), [steps], [], None]


class SVR(SingleMachine):
    """Support vector regression, which ignores errors smaller than `epsilon`:

    minimise  |w|^2 / 2 + C sum_i max(0, |y_i - f(x_i)| - epsilon)
    """

    _ROLE = "regressor"
    _REPEATS = 2
    _PARAMS = "C:positive epsilon:nonnegative " + SMO_PARAMS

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
    ) -> None:
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.C, self.epsilon = C, epsilon
        self.tol, self.max_iter, self.cache_bytes = tol, max_iter, cache_bytes

    def memory_needed(self, n_samples: int, n_features: int, n_classes: int = 1) -> int:
        return SingleMachine.memory_needed(self, n_samples, n_features, 1)

    def _problem(self, n: int, y: "Data") -> "Problem":
        """Row i has variable i, which pulls f up to its tube, and n + i, which pulls f down."""
        if y.n_features != 1:
            raise ValueError("SVR learns one target, but y has %d" % y.n_features)
        C, epsilon = rounded(self.C), self.epsilon
        return (
            lambda v: y.data[v] - epsilon if v < n else y.data[v - n] + epsilon,
            lambda v: C if v < n else -C,
            0.0,
        )


class OneClassSVM(SingleMachine):
    """Anomaly detection: 1 inside a region that holds all but about `nu` of the rows, else -1.

        minimise    (1/2) sum_ij a_i a_j K_ij
        subject to  0 <= a_i <= 1 and sum_i a_i = nu n
    """

    _ROLE = "detector"
    _PARAMS = "nu:1e-37..1.0 " + SMO_PARAMS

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
    ) -> None:
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.nu = nu
        self.tol, self.max_iter, self.cache_bytes = tol, max_iter, cache_bytes

    def decision_function(self, X: "Data") -> "list[float]":
        """Positive inside the region."""
        return self._predictor().decision_function(X)

    def fit_predict(self, X: "Data", y: "Data" = None) -> "list[int]":
        return self.fit(X).predict(X)

    def _problem(self, n: int, y: None) -> "Problem":
        return lambda v: 0.0, lambda v: 1.0, self.nu * n

    def _train(self, X: "Data", y: "Data", classes: "list[Data]", watch: "Watch") -> "list[Stage]":
        return SingleMachine._train(self, X, y, classes, watch) + [Head([-1, 1])]
