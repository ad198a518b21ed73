"""The memory that a fit, or learning online, will take."""

from tinyml._estimators._params import check
from tinyml.core.params import whole
from tinyml.core.storage import bytes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def memory_needed(estimator: "Data", n: int, d: int, k: int, online: bool) -> int:
    check(estimator)
    n, d, role = whole("n_samples", n, 1 - online), whole("n_features", d), estimator._ROLE
    k = max(2 if role == "classifier" else 1, whole("n_classes", k, 0))
    if online and role != "transformer":
        if not hasattr(estimator, "_live_buffers"):
            raise ValueError("a %s cannot learn online" % type(estimator).__name__)
        return bytes_of(estimator._live_buffers(n, d, k))
    y = {"classifier": n if k < 256 else 2 * n, "regressor": 4 * n * k}.get(role, 0)
    size = bytes_of(estimator._buffers(n, d, k))
    if getattr(estimator, "replay_size", 0):  # once the solver's buffers are free
        model = estimator._arrays(d, estimator._outputs(k))
        size = max(size, bytes_of(model + estimator._live_buffers(n, d, k)))
    return y + size


def pipeline_memory(pipeline: "Data", n: int, d: int, k: int, online: bool) -> int:
    from tinyml._estimators._steps import checked_steps

    steps, total = checked_steps(pipeline), 0
    for step in steps:
        total += step.memory_needed(n, d, k, online)
        if hasattr(step, "push"):
            d = 6 * step.n_channels
        elif step is not steps[-1]:
            if hasattr(step, "degree"):
                from tinyml.models.polynomial import n_terms

                d = n_terms(d, step.degree, step.interaction_only, step.include_bias)
            if step.copy and not online:
                total += bytes_of([(step._TYPECODE, n * d)])
    return total
