"""Checks on parameters. Each raises a ValueError that names the parameter and what it may be.

`also` lists values that are allowed besides, such as None or "auto".
"""

from tinyml.core.buffers import FLOAT_TINY, INFINITY, SMALL_INT_MAX
from tinyml.core.checks import within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Label

LARGEST = 3e38  # still finite as a 32-bit float


def check_that(holds: bool, name: str, value: object, wanted: str, *also: "str | None") -> None:
    """Refuse the value, unless it `holds` or is one of `also`."""
    if holds or ((value is None or isinstance(value, str)) and value in also):
        return
    forms = ([wanted] if wanted else []) + [repr(other) for other in also]
    raise ValueError("%s must be %s, not %r" % (name, " or ".join(forms), value))


def is_number(value: object, low: float, high: float) -> bool:
    return not isinstance(value, bool) and within(value, low, high)


def is_integer(value: object, low: float, high: float) -> bool:
    """NumPy's integers count."""
    return (isinstance(value, int) or hasattr(value, "__index__")) and is_number(value, low, high)


def is_function(value: object) -> bool:
    """Monty has no `callable`, so this is whatever is none of a parameter's other types."""
    return not (value is None or isinstance(value, (str, int, float, dict, list, tuple)))


def check_real(name: str, value: object, low: float = -LARGEST, high: float = LARGEST) -> None:
    if not is_number(value, low, high):
        check_that(False, name, value, "a number from %g to %g" % (low, high))


def check_positive(name: str, value: object, *also: "str | None") -> None:
    check_that(is_number(value, FLOAT_TINY, LARGEST), name, value, "a number above 0", *also)


def check_positive_or_infinite(name: str, value: object) -> None:
    check_that(is_number(value, FLOAT_TINY, INFINITY), name, value, "a number above 0 or infinity")


def check_nonnegative(name: str, value: object, *also: "str | None") -> None:
    check_that(is_number(value, 0, LARGEST), name, value, "a number from 0 up", *also)


def check_integer(
    name: str, value: object, low: int, high: int = SMALL_INT_MAX, *also: "str | None"
) -> None:
    if not is_integer(value, low, high):
        end = "up" if high == SMALL_INT_MAX else "to %d" % high
        check_that(False, name, value, "an integer from %d %s" % (low, end), *also)


def check_limit(name: str, value: object, low: int) -> None:
    """An integer from `low` up, or None for no limit."""
    check_integer(name, value, low, SMALL_INT_MAX, None)


def check_choice(name: str, value: object, *options: "str | None") -> None:
    check_that(False, name, value, "", *options)


def check_flag(name: str, value: object) -> None:
    check_that(isinstance(value, bool), name, value, "True or False")


def check_off(name: str, value: object) -> None:
    """For a flag of scikit-learn's that asks for something that tinyml lacks."""
    check_that(value is False, name, value, "False")


def check_seed(value: object) -> None:
    check_integer("random_state", value, 0, 0xFFFFFFFF, None)


def check_class_weight(value: object) -> None:
    check_that(isinstance(value, dict), "class_weight", value, "a dict", "balanced", None)


def check_unknown_label(value: "Label") -> None:
    holds = isinstance(value, str) or is_integer(value, -INFINITY, INFINITY)
    check_that(holds, "unknown_label", value, "an integer or a string", None)
