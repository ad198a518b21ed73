"""Kernel ridge regression."""

from tinyml._estimators import Learner
from tinyml.core import Room

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout

__all__ = ("KernelRidge",)


class KernelRidge(Learner):
    """f(x) = sum_i a_i K(x_i, x), where (K + alpha I) a = y.

    It holds half of the n x n matrix K, and takes n^3 / 6 steps, so it refuses over 3,000 rows.
    """

    _ROLE = "regressor"
    _PARAMS = (
        "alpha:nonnegative kernel:linear|poly|rbf|sigmoid|precomputed|function "
        "gamma:None|scale|auto|nonnegative degree:0..64 coef0:real"
    )
    _DERIVED = "dual_coef_"
    _MAX_ROWS = 3000

    def __init__(
        self,
        alpha: float = 1,
        *,
        kernel: "Data" = "linear",
        gamma: "float | str | None" = None,
        degree: int = 3,
        coef0: float = 1,
    ) -> None:
        self.alpha, self.kernel = alpha, kernel
        self.gamma, self.degree, self.coef0 = gamma, degree, coef0

    def _derive(self, name: str) -> "Data":
        rows, (starts, index, coefs, biases), n = self._support
        table = [[0.0] * len(biases) for _ in range(n)]
        for m in range(len(biases)):
            for t in range(starts[m], starts[m + 1]):
                table[rows[index[t]]][m] = coefs[t]
        return table if len(biases) > 1 else [row[0] for row in table]

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml.solvers.ridge import ridge_layout

        return ridge_layout(n, k)

    def _train(self, job: "Data") -> "Data":
        with Room():
            from tinyml.solvers.expansion import expand
            from tinyml.solvers.ridge import solve_ridge

        model, support = expand(job, solve_ridge(job, self.alpha))
        job.support = support[0], support[2], job.shape[0]
        return [model]
