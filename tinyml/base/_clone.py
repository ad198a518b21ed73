"""A fresh copy of an estimator, be it tinyml's or a user's own."""

from tinyml.core.platform import ON_BOARD

if not ON_BOARD:
    from copy import deepcopy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import T


def clone(estimator: "T") -> "T":
    """An unfitted estimator with the same parameters. Those that are estimators are cloned too.

    An object with no `get_params` is copied, with whatever it has learned.
    """
    if not is_estimator(estimator):
        raise ValueError("cannot clone %r: an estimator is an instance with fit" % (estimator,))
    fresh: T
    if hasattr(estimator, "_unfitted"):
        fresh = estimator._unfitted()
    elif hasattr(estimator, "__sklearn_clone__"):
        fresh = estimator.__sklearn_clone__()
    elif hasattr(estimator, "get_params"):
        params = estimator.get_params(deep=False)
        fresh = type(estimator)(**{name: unfitted(value) for name, value in params.items()})
    elif ON_BOARD:  # which has no `copy`
        fresh = object.__new__(type(estimator))
        for name, value in estimator.__dict__.items():
            setattr(fresh, name, dict(value) if isinstance(value, dict) else unfitted(value))
    else:
        fresh = deepcopy(estimator)
    return fresh


def is_estimator(value: object) -> bool:
    return hasattr(value, "fit") and not isinstance(value, type)


def unfitted(value: object) -> object:
    """A parameter's value, with clones for an estimator, and for a list of them or of steps."""
    if type(value) is list:
        return [_step(item) for item in value]
    if type(value) is tuple:
        return tuple([_step(item) for item in value])
    return _single(value)


def _step(item: object) -> object:
    if type(item) is list:
        return [_single(part) for part in item]
    return tuple([_single(part) for part in item]) if type(item) is tuple else _single(item)


def _single(value: object) -> object:
    return clone(value) if is_estimator(value) else value
