"""An SVC's arithmetic in fixed point, on rows of bytes."""

from tinyml.core.buffers import index_bytes
from tinyml.core.kernels import KERNELS
from tinyml.core.params import check_that
from tinyml.ops.twins import fastest
from tinyml.solvers.svm.byte_gram import ByteGram, byte_gram_bytes
from tinyml.solvers.svm.cache import column_cache_bytes
from tinyml.base.families.kernels import kernel_for
from tinyml.base.inputs import as_byte_matrix
from tinyml.svm._smo_machine import Arithmetic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Table
    from tinyml.core.progress import Progress
    from tinyml.ops import byte_columns
    from tinyml.models.head import Head
    from tinyml.solvers.svm.gram import Gram
    from tinyml.solvers.svm.smo import SMO
else:
    byte_columns = fastest("byte_columns")

LEAST_TOL = 0.0001  # a kernel value has 15 bits, so a finer answer would be no truer.


class Integers(Arithmetic):
    advice = "lower C, or raise max_iter or tol"

    def check_params(self) -> None:
        svc, where = self.svc, ' with arithmetic="integer"'
        check_that(svc.kernel in KERNELS, "kernel", svc.kernel, " or ".join(KERNELS) + where)
        check_that(svc.tol >= LEAST_TOL, "tol", svc.tol, "at least 0.0001" + where)

    def solver_bytes(self, n: int) -> int:
        """Each row's beta, gradient, diagonal and two flags; the active rows; and the kernel's."""
        kernel = byte_gram_bytes(n, self.svc.kernel == "linear")
        return 14 * n + index_bytes(n) + column_cache_bytes(n, 1, self.svc.cache_bytes) + kernel

    def gram(self, X: "Table") -> "Gram":
        svc = self.svc
        svc._count_rows(X)
        rows, gamma = as_byte_matrix(X), svc.gamma
        columns = byte_columns.ByteColumns(rows.data, rows.n_features, rows.n_rows)
        if gamma == "scale" and svc.kernel != "linear":
            variance = columns.variance()
            gamma = 1.0 / (rows.n_features * variance) if variance > 0 else 1.0
        kernel = kernel_for(rows, str(svc.kernel), gamma, svc.coef0, svc.degree)
        return ByteGram(rows, columns, kernel)

    def solver(self, gram: "Gram", head: "Head", progress: "Progress") -> "SMO":
        assert isinstance(gram, ByteGram)
        gram.head = head
        return self.svc._smo(gram, progress, 1, gram.scans())
