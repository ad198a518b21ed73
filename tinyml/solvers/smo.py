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
"""

from math import isfinite

from tinyml.core.buffers import INFINITY, index_bytes, index_type, view
from tinyml.ops.columns import scratch, subtract_all
from tinyml.solvers.cache import ColumnCache, column_cache_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats
    from tinyml.core.progress import Progress
    from tinyml.solvers.gram import Gram

STEPS_BETWEEN_SHRINKS = 10


def smo_bytes(n_rows: int, repeats: int, unit_diagonal: bool, cache_bytes: "float | None") -> int:
    n = n_rows * repeats
    own = (11 if unit_diagonal else 14) * n + index_bytes(n)
    return own + column_cache_bytes(n_rows, repeats, cache_bytes)


class SMO:
    """Buffers for problems with `repeats` variables a row: see `solve`.

    The caller lists a problem's rows at the start of `index`, which begins as all of them, and
    reads the answer from `beta`. `max_steps` is for each problem, and -1 means the larger of
    50,000 and 100 times the variables.
    """

    def __init__(
        self,
        gram: "Gram",
        repeats: int,
        tol: float,
        max_steps: int,
        cache_bytes: "float | None",
        progress: "Progress",
    ) -> None:
        n = gram.n_rows * repeats
        self.gram = gram
        self.tol = tol
        self.max_steps = max_steps
        self.progress = progress
        self.beta: Floats = scratch(gram.typecode, n)
        self.gradient: Floats = scratch(gram.typecode, n)
        self.diagonal: Floats = scratch("B" if gram.unit_diagonal else gram.typecode, n)
        self.can_rise = scratch("B", n)
        self.can_fall = scratch("B", n)
        self.active = scratch(index_type(n), n)
        self.cache = ColumnCache(gram, repeats, cache_bytes)
        self.index = self.cache.index
        for i in range(gram.n_rows):
            self.index[i] = i
        self.target: Callable[[int], float] = float  # these four belong to each problem
        self.limit: Callable[[int], float] = float
        self.n = self.n_active = 0
        self.top = self.bottom = 0.0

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
        self.target = target
        self.limit = limit
        self.n = self.cache.length
        for k in range(self.n):  # start with the total spread over the first variables
            self.diagonal[k] = self.gram.diagonal(self.index[k % count])
            self._set(k, min(total, max(limit(k), 0.0)) if total else 0.0)
            if total:
                total = max(0.0, total - self.beta[k])
        budget = max(50000, 100 * self.n) if self.max_steps < 0 else self.max_steps
        steps = 0
        while True:
            # The running gradient drifts, and skips variables that were set aside. So only a
            # recomputed one may end the search.
            i, before = self._recompute(), steps
            while not self.converged() and steps < budget and not self.progress.tick():
                i = self._step(i)
                if i < 0:
                    break
                steps += 1
                if steps % STEPS_BETWEEN_SHRINKS == 0:
                    self._shrink()
            if steps == before or self.progress.stopped:
                return steps

    def converged(self) -> bool:
        return not self.top - self.bottom >= self.tol

    def bias(self) -> float:
        """The mean gradient of the free variables; with none, the middle of what KKT allows."""
        total, count = 0.0, 0
        for k in range(self.n):
            if self.can_rise[k] and self.can_fall[k]:
                total += self.gradient[k]
                count += 1
        if count:
            return total / count
        ends = [end for end in (self.top, self.bottom) if abs(end) != INFINITY]
        return sum(ends) / len(ends)

    def _set(self, i: int, beta: float) -> None:
        self.beta[i] = beta
        beta, limit = self.beta[i], self.limit(i)  # beta as the buffer has rounded it
        self.can_rise[i] = beta < 0 or beta < limit
        self.can_fall[i] = beta > 0 or beta > limit

    def _recompute(self) -> int:
        """Find every gradient from its definition, and make every variable active."""
        for k in range(self.n):
            self.gradient[k] = self.target(k)
            self.active[k] = k
        self.n_active = self.n
        subtract_all(self.gradient, self.beta, self.n, self._column)
        if not isfinite(sum(view(self.gradient, 0, self.n))):
            raise OverflowError("kernel values overflowed; scale the features")
        return self._update(0.0, self.gradient, self.gradient)  # no step: it only finds `top`

    def _column(self, j: int) -> "Floats":
        self.progress.tick()
        return self.cache.column(j)

    def _step(self, i: int) -> int:
        """Raise beta_i and lower its best partner. Returns the next i, or -1 if nothing moved."""
        K_i = self.cache.column(i)
        j = self._partner(i, K_i)
        if j < 0:
            return -1
        beta_i, beta_j = self.beta[i], self.beta[j]
        ceiling, floor = max(self.limit(i), 0.0), min(self.limit(j), 0.0)
        curvature = max(self.diagonal[i] + self.diagonal[j] - 2 * K_i[j], 1e-12)
        gap = self.gradient[i] - self.gradient[j]
        step = min(gap / curvature, ceiling - beta_i, beta_j - floor)
        self._set(i, ceiling if step == ceiling - beta_i else beta_i + step)
        self._set(j, floor if step == beta_j - floor else beta_j - step)
        if self.beta[i] == beta_i and self.beta[j] == beta_j:
            return -1
        return self._update(step, K_i, self.cache.column(j))

    def _partner(self, i: int, K_i: "Floats") -> int:
        """The variable j that gains most when paired with i: gap^2 / curvature."""
        gradient, diagonal, can_fall = self.gradient, self.diagonal, self.can_fall
        top = gradient[i]  # as stored: the unrounded top would pair i with itself
        K_ii = diagonal[i]
        best, j = 0.0, -1
        for k in view(self.active, 0, self.n_active):
            if can_fall[k]:
                gap = top - gradient[k]
                if gap > 0.0:
                    curvature = K_ii + diagonal[k] - 2.0 * K_i[k]
                    if gap * gap >= best * curvature:  # seldom so, and cheaper than dividing
                        gain = gap * gap / (curvature if curvature > 1e-12 else 1e-12)
                        if gain >= best:
                            best, j = gain, k
        return j

    def _update(self, step: float, K_i: "Floats", K_j: "Floats") -> int:
        """Follow a step in the gradient, and find `top`, its variable, and `bottom`."""
        gradient, can_rise, can_fall = self.gradient, self.can_rise, self.can_fall
        top, bottom, i = -INFINITY, INFINITY, -1
        for k in view(self.active, 0, self.n_active):
            g = gradient[k] = gradient[k] - step * (K_i[k] - K_j[k])
            if g >= top and can_rise[k]:
                top, i = g, k
            if g < bottom and can_fall[k]:
                bottom = g
        self.top, self.bottom = top, bottom
        return i

    def _shrink(self) -> None:
        """Set aside the variables at a bound that no pair could move at present."""
        gradient, active, kept = self.gradient, self.active, 0
        can_rise, can_fall, top, bottom = self.can_rise, self.can_fall, self.top, self.bottom
        for k in view(active, 0, self.n_active):
            if (can_rise[k] and gradient[k] >= bottom) or (can_fall[k] and gradient[k] <= top):
                active[kept] = k
                kept += 1
        self.n_active = kept
