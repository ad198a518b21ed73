"""An estimator's kernel, in the form that solvers take."""

from tinyml.core import packed
from tinyml.ops.portable import rows_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

KERNELS = ("linear", "poly", "rbf", "sigmoid")


def kernel_for(machine: "Data", X: "Data") -> "Data":
    """The kernel as a tuple, rounded as the model will hold it. For objects, the parameter."""
    kernel, gamma = machine.kernel, machine.gamma
    if kernel == "precomputed" and X.n_rows != X.n_features:
        raise ValueError("a precomputed X must be square, not %d x %d" % (X.n_rows, X.n_features))
    if kernel not in KERNELS:
        return kernel
    if gamma in ("scale", "auto", None):
        variance = 1.0
        if gamma == "scale" and kernel != "linear":
            from tinyml.core.statistics import moments

            variance = moments(X.data, 0, X.n_rows * X.n_features, 1)[1]
        gamma = 1.0 / (X.n_features * variance) if variance > 1e-37 else 1.0
    gamma, coef0 = packed("f", [gamma, machine.coef0])
    return KERNELS.index(kernel), gamma, coef0, int(machine.degree)


def prepare_kernel(machine: "Data", job: "Data") -> None:
    X, job.kernel = job.X, kernel_for(machine, job.X)
    if isinstance(job.kernel, tuple):
        job.rows = rows_of(X.data, X.typecode, X.n_features, X.n_rows)
    else:
        from tinyml.solvers.object_rows import ObjectRows

        job.rows = ObjectRows(X)
