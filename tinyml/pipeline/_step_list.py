"""A pipeline's list of steps: checking it, flattening it, and the memory that it needs."""

from tinyml.core.buffers import ITEM_BYTES
from tinyml.core.delay import delayed
from tinyml.base.estimator import WINDOW, Estimator
from tinyml.base.transformer import Transformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, TypeAlias

    from tinyml.base import own_step
    from tinyml.base.families.streams import StreamFeatures

    Steps: TypeAlias = Sequence[tuple[str, Any]]  # each a name and an estimator of any class
else:
    own_step = delayed("tinyml.base.own_step")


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
            d, n_copies = source._width_for(d), 0 if online else source._n_copies(steps[-1], n)
            if n_copies:  # their rows are held twice: as they are made, and as they are learned
                total += 4 * d * n * (1 + 2 * n_copies)
                n *= 1 + n_copies
        elif isinstance(step, Transformer) and step is not steps[-1]:
            d = step._width_for(d)
            if step.copy and not online:
                total += ITEM_BYTES[step._TYPECODE] * n * d
    return total


def flattened(steps: "Iterable[tuple[str, object]]") -> "list[tuple[str, Estimator]]":
    """The single steps through which a row passes, by full names such as `numbers__scale`."""
    waiting = list(steps)
    found: list[tuple[str, Estimator]] = []
    while waiting:
        name, step = waiting.pop(0)
        if isinstance(step, Estimator) and step._IS_SINGLE:
            found.append((name, step))
        elif isinstance(step, Estimator) and "steps" in step._PARAMS:
            inner = step.get_params(False)["steps"]
            waiting = [("%s__%s" % (name, key), own) for key, own in inner] + waiting
        elif isinstance(step, type):
            raise ValueError(
                "the step %r must be an instance with fit: write %s()" % (name, step.__name__)
            )
        elif hasattr(step, "fit"):
            found.append((name, own_step.OwnStep(step)))
        elif step is not None and step != "passthrough":
            raise ValueError('the step %r must be an instance with fit, or "passthrough"' % name)
    if not found:
        raise ValueError('a pipeline needs a step that is not "passthrough"')
    return found
