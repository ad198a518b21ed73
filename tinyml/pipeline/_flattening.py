"""The single steps of a pipeline that has pipelines, "passthrough" or a user's own among them."""

from tinyml.base.estimator import Estimator
from tinyml.base.own_step import OwnStep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def flattened(steps: "Iterable[tuple[str, object]]") -> "list[tuple[str, Estimator]]":
    """Those through which a row passes, each with its full name, such as `numbers__scale`."""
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
            found.append((name, OwnStep(step)))
        elif step is not None and step != "passthrough":
            raise ValueError('the step %r must be an instance with fit, or "passthrough"' % name)
    if not found:
        raise ValueError('a pipeline needs a step that is not "passthrough"')
    return found
