"""The memory that a fit will take."""

from tinyml._estimators._params import check
from tinyml.core.params import whole
from tinyml.core.storage import bytes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def memory_needed(estimator: "Data", n_samples: int, n_features: int, n_classes: int) -> int:
    check(estimator)
    n, d = whole("n_samples", n_samples), whole("n_features", n_features)
    role = estimator._ROLE
    k = max(2 if role == "classifier" else 1, whole("n_classes", n_classes, 0))
    y = {"classifier": n if k < 256 else 2 * n, "regressor": 4 * n * k}.get(role, 0)
    return y + bytes_of(estimator._buffers(n, d, k))
