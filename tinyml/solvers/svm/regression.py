"""Support vector regression, as a problem for the SMO solver.

    maximise    sum_i y_i c_i - epsilon sum_i |c_i| - (1/2) sum_ij c_i c_j K_ij
    subject to  -C <= c_i <= C, and sum_i c_i = 0

c_i is the sum of two of SMO's variables: i, which pulls f up to the tube, and n + i, which pulls
f down to it.
"""

from tinyml.core.buffers import packed, rounded, zeros
from tinyml.solvers.svm.dual import DualSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values
    from tinyml.solvers.svm.smo import SMO

REPEATS = 2  # SMO's variables for each row


def regress(smo: "SMO", y: "Values", C: float, epsilon: float) -> DualSolution:
    n, C = len(y), rounded(C)
    coefs = zeros("f", n)
    # A shift of y only moves the bias. Far from 0, the slopes would have no digits left for tol.
    origin = min(max(0.0, min(y)), max(y))

    def target(v: int) -> float:
        return y[v] - origin - epsilon if v < n else y[v - n] - origin + epsilon

    def limit(v: int) -> float:
        return C if v < n else -C

    n_steps = smo.solve(n, target, limit, 0.0)
    for v in range(REPEATS * n):
        coefs[v % n] += smo.beta[v]
    return DualSolution(n, coefs, packed("f", [origin + smo.bias()]), [n_steps], smo.converged())
