"""Support vector regression and the one-class SVM: two more problems for the SMO solver."""

from tinyml._estimators.kernel_machine import KernelMachine
from tinyml.core import Room, packed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout, Pairwise


class SingleMachine(KernelMachine):
    """One problem over all rows, with `_REPEATS` variables for each."""

    _REPEATS = 1

    def _problem(self, n: int, y: "Data") -> "Data":
        """The solver's target, limit and total."""
        raise NotImplementedError

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml.solvers.smo import smo_layout

        return [("f", n)] + smo_layout(n, self._REPEATS, self)

    def _train(self, job: "Data") -> "Data":
        duals = self._solve(job)
        with Room():
            from tinyml.models import Head
            from tinyml.solvers.expansion import expand

            model, job.support = expand(job, duals)
        return [model, Head([-1, 1])] if self._ROLE == "detector" else [model]

    def _solve(self, job: "Data") -> "Data":
        problem = self._problem(job.shape[0], getattr(job, "y", None))
        with Room():
            from tinyml.solvers.single import solve_single

        return solve_single(job, self._REPEATS, problem, self)


class SVR(SingleMachine):
    """Support vector regression, which ignores errors smaller than `epsilon`:

    minimise  |w|^2 / 2 + C sum_i max(0, |y_i - f(x_i)| - epsilon)
    """

    _ROLE = "regressor"
    _REPEATS = 2
    _PARAMS = "C:positive epsilon:nonnegative " + KernelMachine._PARAMS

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

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 1, online: bool = False
    ) -> int:
        return SingleMachine.memory_needed(self, n_samples, n_features, 1, online)

    def _problem(self, n: int, y: "Data") -> "Data":
        """Row i has variable i, which pulls f up to its tube, and n + i, which pulls f down."""
        if y.n_features != 1:
            raise ValueError("SVR learns one target, but y has %d" % y.n_features)
        C, epsilon = packed("f", [self.C])[0], self.epsilon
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
    _PARAMS = "nu:1e-37..1.0 " + KernelMachine._PARAMS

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
        scores: list[float] = self._predictor().decision_function(X)
        return scores

    def fit_predict(self, X: "Data", y: "Data" = None) -> "Data":
        return self.fit(X).predict(X)

    def _problem(self, n: int, y: None) -> "Data":
        return lambda v: 0.0, lambda v: 1.0, self.nu * n
