"""The methods and parameters of an estimator's named parts, which may be of any class."""

from tinyml.core.platform import IN_MONTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import TypeAlias

    from tinyml.core.hints import Scores

    Settings: TypeAlias = list[tuple[object, dict[str, object]]]  # what is to be set in each part


def method_of(part: object, name: str) -> "Callable[..., Scores]":
    """A method of a part, for rows. One that it lacks is a ValueError."""
    if not hasattr(part, name):
        raise ValueError("a %s has no %s" % (type(part).__name__, name))
    method: Callable[..., Scores] = getattr(part, name)
    return method


def params_of(part: object) -> "dict[str, object]":
    return dict(part.get_params()) if hasattr(part, "get_params") else {}


def has_param(part: object, name: str) -> bool:
    """Without `get_params`, any attribute will do. In Monty a user's class cannot list them all."""
    if not hasattr(part, "get_params"):
        return hasattr(part, name)
    return name in params_of(part) or (IN_MONTY and (hasattr(part, name) or "__" in name))


def set_on(part: object, params: "dict[str, object]") -> None:
    if hasattr(part, "set_params"):
        part.set_params(**params)
    else:
        for name, value in params.items():
            if not hasattr(part, name):
                raise ValueError("%s has no parameter %r" % (type(part).__name__, name))
            setattr(part, name, value)


def with_parts(
    own: "dict[str, object]", parts: "Iterable[tuple[str, object]]"
) -> "dict[str, object]":
    """Its own parameters, each part by its name, and each of theirs as `name__parameter`."""
    for name, estimator in parts:
        own[name] = estimator
        for key, value in params_of(estimator).items():
            own[name + "__" + key] = value
    return own


def settings_for(
    parts: "Mapping[str, object]", params: "dict[str, object]", own: "Sequence[str]", whole: str
) -> "Settings":
    """Those of `params` that belong to the parts. Any other must be a part's name, or `own`."""
    by_part: dict[str, dict[str, object]] = {}
    for key in params:
        name, *inner = key.split("__", 1)
        if inner and name in parts and _may_take(parts[name], inner[0], name, params):
            by_part.setdefault(name, {})[inner[0]] = params[key]
        elif key not in own and key not in parts:
            raise ValueError(
                "the %s has no parameter %r; its steps are %s"
                % (whole, key, ", ".join(sorted(parts)))
            )
    return [(parts[name], setting) for name, setting in by_part.items()]


def pipeline_settings(
    steps: object, params: "dict[str, object]", own_names: "Sequence[str]"
) -> "tuple[dict[str, object], Settings]":
    """What `params` change in a pipeline itself, such as its list of steps; and in its steps."""
    own = {key: params[key] for key in params if key in own_names}
    if len(own) == len(params):
        return own, []
    given = own.get("steps", steps)
    if not isinstance(given, (list, tuple)):
        raise ValueError("steps must be a list of (name, estimator)")
    changed = [(name, params.get(name, old)) for name, old in given]
    if any(name in params for name, _ in changed):
        own["steps"] = changed
    return own, settings_for(dict(changed), params, own_names, "pipeline")


def _may_take(part: object, key: str, name: str, params: "dict[str, object]") -> bool:
    """A parameter of a part's part, which is itself being replaced, is for that part to judge."""
    inner = key.split("__")
    replaced = [name + "__" + "__".join(inner[:n]) in params for n in range(1, len(inner))]
    return any(replaced) or has_param(part, key)


def check_names(names: "Sequence[object]") -> None:
    for name in names:
        if not isinstance(name, str) or "__" in name or names.count(name) > 1:
            raise ValueError("the step name %r must be a unique string without __" % (name,))


def names_for(parts: "Iterable[object]") -> "list[str]":
    """Each one's class in lower case, with a number if there are several."""
    names = [part if isinstance(part, str) else type(part).__name__.lower() for part in parts]
    return [
        "%s-%d" % (name, names[:i].count(name) + 1) if names.count(name) > 1 else name
        for i, name in enumerate(names)
    ]
