"""A pipeline's list of steps: checking it, and the memory that it needs."""

from tinyml.core.buffers import ITEM_BYTES
from tinyml.base.estimator import WINDOW, Estimator
from tinyml.base.transformer import Transformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    from tinyml.base.families.streams import StreamFeatures

    Steps: TypeAlias = Sequence[tuple[str, Any]]  # each a name and an estimator of any class


def check_names(steps: "Steps") -> None:
    try:
        names, _ = zip(*steps)
    except (TypeError, ValueError):
        raise ValueError("steps must be a list of (name, estimator), and not empty")
    for name in names:
        if not isinstance(name, str) or "__" in name or names.count(name) > 1:
            raise ValueError("the step name %r must be a unique string without __" % (name,))


def check_steps(named: "Sequence[tuple[str, Estimator]]", source: "Estimator | None") -> None:
    """Check single steps, of which only `source` may take raw samples."""
    for name, step in named:
        may_follow = step is named[-1][1] or hasattr(step, "transform")
        if not (step is source if step._ROLE == WINDOW else may_follow):
            raise ValueError("the step %r is out of place: window, transforms, learner" % name)
        step._check_params()


def memory_needed(
    steps: "list[Estimator]", source: "StreamFeatures | None", n: int, d: int, k: int, online: bool
) -> int:
    total = 0
    for step in steps:
        total += step.memory_needed(n, d, k, online)
        if step is source:
            d = source._width_for(d)
        elif isinstance(step, Transformer) and step is not steps[-1]:
            d = step._width_for(d)
            if step.copy and not online:
                total += ITEM_BYTES[step._TYPECODE] * n * d
    return total
