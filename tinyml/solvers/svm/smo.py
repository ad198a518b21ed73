"""Sequential minimal optimisation, the one solver behind SVC, SVR and the one-class SVM.

    maximise    sum_i target_i beta_i - (1/2) sum_ij beta_i beta_j K_ij
    subject to  beta_i between 0 and limit_i, and sum_i beta_i = total

`beta` is the textbook's signed multiplier a_i y_i, so a classifier has target_i = y_i and
limit_i = C y_i. The answer is f(x) = sum_i beta_i K(x_i, x) + bias, and the objective's
gradient is gradient_i = target_i - sum_j beta_j K_ij.

A step moves weight from a variable that can fall to one that can rise. That gains as long as
`top`, the largest gradient that can rise, exceeds `bottom`, the smallest that can fall: the
KKT conditions say top <= bottom. Pairs are chosen by second-order gain, after Fan, Chen and
Lin, "Working set selection using second order information for training SVM" (2005). As there,
1e-12 stands in for a curvature that is not positive.

The passes over all the variables are in scans.py, and in fixed point in fixed_scans.py.
"""

from tinyml.core.buffers import INFINITY, index_bytes
from tinyml.ops.columns import scratch
from tinyml.solvers.svm.cache import ColumnCache, column_cache_bytes
from tinyml.solvers.svm.scans import Scans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats
    from tinyml.core.progress import Progress
    from tinyml.solvers.svm.gram import Gram

STEPS_BETWEEN_SHRINKS = 10


def smo_bytes(n_rows: int, repeats: int, unit_diagonal: bool, cache_bytes: "float | None") -> int:
    n = n_rows * repeats
    own = (11 if unit_diagonal else 14) * n + index_bytes(n)
    return own + column_cache_bytes(n_rows, repeats, cache_bytes)


class SMO:
    """Buffers for problems with `repeats` variables a row: see `solve`.

    The caller lists a problem's rows at the start of `index`, which begins as all of them, and
    reads the answer from `beta`. `max_steps` is for each problem, and -1 means the larger of
    50,000 and 100 times the variables. A Gram matrix of integers needs `scans` in fixed point.
    """

    def __init__(
        self,
        gram: "Gram",
        repeats: int,
        tol: float,
        max_steps: int,
        cache_bytes: "float | None",
        progress: "Progress",
        scans: "Scans | None" = None,
    ) -> None:
        n = gram.n_rows * repeats
        self.gram = gram
        self.tol = tol
        self.max_steps = max_steps
        self.progress = progress
        self.beta: Floats = scratch("d" if gram.typecode == "d" else "f", n)
        self.scans = scans or Scans(gram.typecode, n, gram.unit_diagonal)
        self.cache = ColumnCache(gram, repeats, cache_bytes)
        self.index = self.cache.index
        for i in range(gram.n_rows):
            self.index[i] = i
        self.limit: Callable[[int], float] = float  # these two belong to each problem
        self.n = 0

    def solve(
        self,
        count: int,
        target: "Callable[[int], float]",
        limit: "Callable[[int], float]",
        total: float,
    ) -> int:
        """Step until top - bottom < tol, on the rows `index[:count]`. Returns the steps.

        Variable i belongs to the row index[i % count]. `target` and `limit` are functions of i.
        The limits must be exact as 32-bit floats.
        """
        self.cache.clear(count)
        self.limit = limit
        self.n = self.cache.length
        for k in range(self.n):  # start with the total spread over the first variables
            self.scans.diagonal[k] = self.gram.diagonal(self.index[k % count])
            self._set(k, min(total, max(limit(k), 0.0)) if total else 0.0)
            if total:
                total = max(0.0, total - self.beta[k])
        budget = max(50000, 100 * self.n) if self.max_steps < 0 else self.max_steps
        steps = 0
        while True:
            # The running gradient drifts, and skips variables that were set aside. So only a
            # recomputed one may end the search.
            i, before = self.scans.recompute(self.n, target, self.beta, self._column), steps
            while not self.converged() and steps < budget and not self.progress.tick():
                i = self._step(i)
                if i < 0:
                    break
                steps += 1
                if steps % STEPS_BETWEEN_SHRINKS == 0:
                    self.scans.shrink()
            if steps == before or self.progress.stopped:
                return steps

    def converged(self) -> bool:
        return not self.scans.top - self.scans.bottom >= self.tol

    def bias(self) -> float:
        """The mean gradient of the free variables; with none, the middle of what KKT allows."""
        scans, total, count = self.scans, 0.0, 0
        for k in range(self.n):
            if scans.can_rise[k] and scans.can_fall[k]:
                total += scans.gradient[k] - scans.origin
                count += 1
        if count:
            return total * scans.unit / count
        ends = [end for end in (scans.top, scans.bottom) if abs(end) != INFINITY]
        return sum(ends) / len(ends)

    def _set(self, i: int, beta: float) -> None:
        self.beta[i] = beta
        beta, limit = self.beta[i], self.limit(i)  # beta as the buffer has rounded it
        self.scans.can_rise[i] = beta < 0 or beta < limit
        self.scans.can_fall[i] = beta > 0 or beta > limit

    def _column(self, j: int) -> "Floats":
        self.progress.tick()
        return self.cache.column(j)

    def _step(self, i: int) -> int:
        """Raise beta_i and lower its best partner. Returns the next i, or -1 if nothing moved."""
        scans, K_i = self.scans, self.cache.column(i)
        j = scans.partner(i, K_i)
        if j < 0:
            return -1
        beta_i, beta_j = self.beta[i], self.beta[j]
        ceiling, floor = max(self.limit(i), 0.0), min(self.limit(j), 0.0)
        curvature = (scans.diagonal[i] + scans.diagonal[j] - 2 * K_i[j]) * scans.kernel_unit
        gap = (scans.gradient[i] - scans.gradient[j]) * scans.unit
        step = min(gap / max(curvature, 1e-12), ceiling - beta_i, beta_j - floor)
        self._set(i, ceiling if step == ceiling - beta_i else beta_i + step)
        self._set(j, floor if step == beta_j - floor else beta_j - step)
        if self.beta[i] == beta_i and self.beta[j] == beta_j:
            return -1
        return scans.update(step, K_i, self.cache.column(j))
