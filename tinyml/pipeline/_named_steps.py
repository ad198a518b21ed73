"""A pipeline's list of steps: checking it, changing it by name, and the memory that it needs."""

from tinyml.core.buffers import ITEM_BYTES
from tinyml.base.estimator import TRANSFORMER, WINDOW, Estimator
from tinyml.base.transformer import Transformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    from tinyml.base.stream import StreamFeatures

    Steps: TypeAlias = Sequence[tuple[str, Any]]  # each a name and an estimator of any class
    Settings: TypeAlias = list[tuple[Estimator, dict[str, object]]]


def check(steps: "Steps") -> None:
    try:
        names, estimators = zip(*steps)
    except (TypeError, ValueError):
        raise ValueError("steps must be a list of (name, estimator), and not empty")
    for at, (name, step) in enumerate(zip(names, estimators)):
        if not isinstance(name, str) or "__" in name or names.count(name) > 1:
            raise ValueError("the step name %r must be a unique string without __" % (name,))
        if not isinstance(step, Estimator) or step._steps() != [step]:
            raise ValueError("the step %r must be one of tinyml's estimators" % name)
        in_place = at == 0 if step._ROLE == WINDOW else at == len(names) - 1
        if not (in_place or step._ROLE == TRANSFORMER):
            raise ValueError("the step %r is out of place: window, transforms, learner" % name)
        step._check_params()


def with_params(steps: "Steps", params: "dict[str, Any]") -> "tuple[Steps, Settings]":
    """The steps once `Pipeline.set_params` has these, and what is still to be set in them."""
    if list(params) == ["steps"]:
        given: Steps = params["steps"]
        return given, []
    changed = [(name, params.get(name, step)) for name, step in params.get("steps", steps)]
    named, nested = dict(changed), []
    for key in params:
        name, *inner = key.split("__", 1)
        if inner and name in named and inner[0] in named[name].get_params():
            nested.append((named[name], {inner[0]: params[key]}))
        elif key != "steps" and key not in named:
            raise ValueError(
                "the pipeline has no parameter %r; its steps are %s"
                % (key, ", ".join(sorted(named)))
            )
    return changed if len(nested) < len(params) else steps, nested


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
