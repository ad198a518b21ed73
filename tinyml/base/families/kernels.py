"""What the estimators that solve for dual coefficients share: their kernel and their model."""

from tinyml.core.buffers import FAR, FLOAT_TINY, tidy
from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.core.kernels import KERNELS, MAX_DEGREE, Kernel
from tinyml.core.params import check_integer, check_nonnegative, check_real, check_that, is_function
from tinyml.solvers.svm.gram import RowGram
from tinyml.base.estimator import Learner
from tinyml.base.inputs import as_matrix, as_objects
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core import statistics
    from tinyml.core.hints import Pairwise, Table
    from tinyml.matrix import Matrix
    from tinyml.models.head import Head
    from tinyml.models.stage import Stage
    from tinyml.solvers.svm import object_gram
    from tinyml.solvers.svm.dual import Support
    from tinyml.solvers.svm.gram import Gram
else:
    object_gram = delayed("tinyml.solvers.svm.object_gram")
    statistics = delayed("tinyml.core.statistics")


def kernel_for(
    X: "Matrix", name: str, gamma: "float | str | None", coef0: float, degree: int
) -> Kernel:
    """gamma "scale" is 1 / (columns x the variance of all of X); "auto" and None omit that."""
    if gamma is None or isinstance(gamma, str):
        variance = 1.0
        if gamma == "scale" and name != "linear":
            _, variance = statistics.moments(X.data, 0, X.n_rows * X.n_features, 1)
            tidy()
        gamma = 1.0 / (X.n_features * variance) if variance > FLOAT_TINY else 1.0
    return Kernel(KERNELS.index(name), gamma, coef0, int(degree))


def kernel_power(name: object, degree: int) -> int:
    """As `_power_about_zero` gives it. Under a linear kernel, the bias makes up for a move."""
    return max(1, int(degree)) if name == "poly" else int(name == "sigmoid")


class KernelState(State):
    """The model that follows from a solver's `support`, whose rows are `vectors`.

    `advice` is for the user, if the solver did not converge.
    """

    def __init__(self, gram: "Gram", support: "Support", head: "Head | None", advice: str) -> None:
        gram.select(None, gram.n_rows)  # which lets go of the solver's last buffer
        self.model, self.vectors = gram.model_of(support.rows, support.terms)
        self.support = support
        self.n_rows = gram.n_rows
        stages: list[Stage] = [self.model, head] if head else [self.model]
        if hasattr(gram, "rounding"):  # which an 8-bit model always follows
            stages.insert(0, gram.rounding)
        State.__init__(self, stages, "" if support.converged else advice)


class KernelMachine(Learner):
    _MAX_ROWS = 65535
    kernel: "str | Pairwise"
    gamma: "float | str | None"
    degree: int
    coef0: float

    def _takes_floats(self) -> bool:
        return self.kernel in KERNELS

    def _far_limit(self) -> float:
        return FAR if self.kernel == "linear" else 0.0

    def _power_about_zero(self) -> int:
        return kernel_power(self.kernel, self.degree)

    def _check_params(self) -> None:
        names = KERNELS + ("precomputed",)
        check_that(is_function(self.kernel), "kernel", self.kernel, "a function", *names)
        check_nonnegative("gamma", self.gamma, "scale", "auto", None)
        check_integer("degree", self.degree, 0, MAX_DEGREE)
        check_real("coef0", self.coef0)

    def _takes_objects(self) -> bool:
        return not isinstance(self.kernel, str)

    def _count_rows(self, X: "Table") -> int:
        _, n = sequence(X)
        if n > self._MAX_ROWS:
            raise ValueError(
                "X has %d rows, past the limit of %d for %s"
                % (n, self._MAX_ROWS, type(self).__name__)
            )
        return n

    def _gram(self, X: "Table") -> "Gram":
        """Check X, and give its Gram matrix under the kernel."""
        self._count_rows(X)
        if not isinstance(self.kernel, str):
            return object_gram.FunctionGram(as_objects(X), self.kernel)
        rows = as_matrix(X)
        if self.kernel == "precomputed":
            return object_gram.PrecomputedGram(rows)
        return RowGram(rows, kernel_for(rows, self.kernel, self.gamma, self.coef0, self.degree))
