"""Kernel ridge regression: solve (K + alpha I) coefs = y, for each target.

The matrix is factored a row at a time, so a fit that is stopped has solved the problem for the
rows so far.
"""

from tinyml.core.buffers import zeros
from tinyml.ops.vectors import scratch, store
from tinyml.solvers.svm.dual import DualSolution
from tinyml.solvers.svm.ldl import LDL, ldl_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.solvers.svm.gram import Gram


def kernel_ridge_bytes(n: int, n_targets: int) -> int:
    return 4 * n * n_targets + ldl_bytes(n) + 4 * n


def kernel_ridge(gram: "Gram", y: "Matrix", alpha: float, progress: "Progress") -> DualSolution:
    n, n_targets = gram.n_rows, y.n_features
    coefs, factors, work = zeros("f", n * n_targets), LDL(n), scratch("f", n)
    gram.select(None, n)
    for i in range(n):
        if progress.tick() and i:
            break
        store(work, 0, gram.column(i, work))
        if not factors.extend(work, alpha):
            raise OverflowError("K + alpha I is singular; raise alpha, or scale the features")
    for target in range(n_targets):
        for i in range(factors.count):
            work[i] = y.data[i * n_targets + target]
        factors.solve(work)
        for i in range(factors.count):
            coefs[target * n + i] = work[i]
    return DualSolution(n, coefs, zeros("f", n_targets), [factors.count], True)
