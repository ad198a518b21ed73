"""What the kernel estimators share: their kernel, and the model that they make."""

from tinyml._estimators import Learner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


class KernelMachine(Learner):
    """Its fit runs in steps, with `Room` between them, so that a board holds one step's code."""

    _PARAMS = (
        "kernel:linear|poly|rbf|sigmoid|precomputed|function degree:0..64 coef0:real "
        "gamma:scale|auto|None|nonnegative tol:positive max_iter:-1.. cache_bytes:None|nonnegative "
    )
    _DERIVED = "support_ support_vectors_ n_support_ dual_coef_ intercept_ n_iter_ coef_ margin_"
    _MAX_ROWS = 65535
    kernel: "Data"

    def _derive(self, name: str) -> "Data":
        from tinyml._estimators._support import derive

        return derive(self, name)
