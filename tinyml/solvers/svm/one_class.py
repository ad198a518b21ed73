"""The one-class SVM (Schoelkopf and others, 2001), as a problem for the SMO solver.

minimise    (1/2) sum_ij beta_i beta_j K_ij
subject to  0 <= beta_i <= 1, and sum_i beta_i = nu n
"""

from tinyml.core.buffers import packed, zeros
from tinyml.solvers.svm.dual import DualSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.solvers.svm.smo import SMO


def enclose(smo: "SMO", n: int, nu: float) -> DualSolution:
    coefs = zeros("f", n)
    n_steps = smo.solve(n, lambda _: 0.0, lambda _: 1.0, nu * n)
    for i in range(n):
        coefs[i] = smo.beta[i]
    return DualSolution(n, coefs, packed("f", [smo.bias()]), [n_steps], smo.converged())
