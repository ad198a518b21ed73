"""What the three estimators that use the SMO solver share."""

from tinyml.core.delay import delayed
from tinyml.core.params import check_flag, check_integer, check_nonnegative, check_positive
from tinyml.solvers.svm.smo import SMO, smo_bytes
from tinyml.base.families.kernels import KernelMachine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Label, Table
    from tinyml.core.progress import Progress
    from tinyml.models.head import Head
    from tinyml.solvers.svm.gram import Gram
    from tinyml.solvers.svm.scans import Scans
    from tinyml.base.state import State
    from tinyml.svm import _attributes
else:
    _attributes = delayed("tinyml.svm._attributes")

ADVICE = "scale the features, or raise max_iter or tol"


class SMOMachine(KernelMachine):
    _PARAMS: "tuple[str, ...]" = (
        "kernel",
        "degree",
        "gamma",
        "coef0",
        "tol",
        "max_iter",
        "cache_bytes",
        "shrinking",
        "cache_size",
        "verbose",
    )
    _ATTRIBUTES = (
        "coef_",
        "dual_coef_",
        "intercept_",
        "margin_",
        "n_iter_",
        "n_support_",
        "support_",
        "support_vectors_",
    )
    coef_: "Array[list[float]]"
    dual_coef_: "Array[list[float]]"
    intercept_: "Array[float]"
    margin_: "float | Array[float]"
    n_support_: "Array[int]"
    support_: "Array[int]"
    support_vectors_: "Array[Label]"
    tol: float
    max_iter: int
    cache_bytes: "int | None"
    shrinking: bool
    cache_size: float

    def _check_params(self) -> None:
        KernelMachine._check_params(self)
        check_positive("tol", self.tol)
        check_integer("max_iter", self.max_iter, -1)
        check_nonnegative("cache_bytes", self.cache_bytes, None)
        check_flag("shrinking", self.shrinking)
        check_positive("cache_size", self.cache_size)

    def _smo(
        self, gram: "Gram", progress: "Progress", repeats: int = 1, scans: "Scans | None" = None
    ) -> SMO:
        return SMO(gram, repeats, self.tol, self.max_iter, self.cache_bytes, progress, scans)

    def _smo_bytes(self, n: int, repeats: int = 1) -> int:
        return smo_bytes(n, repeats, self.kernel == "rbf", self.cache_bytes)

    def _derive(self, state: "State", name: str) -> object:
        return _attributes.derive(state, name)


class Arithmetic:
    """An SVC's arithmetic, in floats here, and in integers in _integer.py."""

    advice = ADVICE

    def __init__(self, svc: SMOMachine) -> None:
        self.svc = svc

    def check_params(self) -> None:
        """Refuse what it cannot honour."""

    def solver_bytes(self, n: int) -> int:
        return self.svc._smo_bytes(n)

    def gram(self, X: "Table") -> "Gram":
        """Check X, and give its Gram matrix."""
        return self.svc._gram(X)

    def solver(self, gram: "Gram", head: "Head", progress: "Progress") -> "SMO":
        return self.svc._smo(gram, progress)
