"""Checks on parameters. Each returns the value, or raises a ValueError that names it."""

from tinyml.core.storage import FLOAT_MAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

WORDS = {
    "positive": "a number above 0",
    "nonnegative": "a number from 0 up",
    "real": "a finite number",
    "inf": "infinity",
    "seed": "None or an integer from 0 to 2**32 - 1",
    "bool": "True or False",
    "dict": "a dict",
    "function": "a function",
    "label": "an integer or a string",
    "None": "None",
    "True": "True",
}


def refuse(name: str, value: "Data", wanted: str) -> ValueError:
    return ValueError("%s must be %s, not %r" % (name, wanted, value))


def refuse_rule(name: str, value: "Data", rule: str) -> ValueError:
    """The error for a value that has none of the forms in an estimator's rule."""
    forms = []
    for form in rule.split("|"):
        low, dots, high = form.partition("..")
        if dots:
            kind = "an integer" if (high or "0").isdigit() else "a number"
            forms.append("%s from %s %s" % (kind, low, "to " + high if high else "up"))
        else:
            forms.append(WORDS.get(form, repr(form)))
    return refuse(name, value, " or ".join(forms))


def real(name: str, value: "Data", low: float = -FLOAT_MAX, high: float = FLOAT_MAX) -> float:
    """A number from `low` to `high`."""
    try:
        if low <= value <= high and not isinstance(value, bool):
            return float(value)
    except (TypeError, ValueError):
        pass
    raise refuse(name, value, "a number from %g to %g" % (low, high))


def positive(name: str, value: "Data", high: float = FLOAT_MAX) -> float:
    """A number that is still above 0 as a 32-bit float."""
    return real(name, value, 1e-37, high)


def whole(name: str, value: "Data", low: int = 1, high: int = 0x3FFFFFFF) -> int:
    """An integer, NumPy's included, from `low` to `high`."""
    integer = isinstance(value, int) or hasattr(value, "__index__")
    if integer and low <= value <= high and not isinstance(value, bool):
        return int(value)
    raise refuse(name, value, "an integer from %d to %d" % (low, high))


def choice(name: str, value: "Data", options: "tuple[Data, ...]") -> int:
    """The position of the value among `options`."""
    if value not in options:
        raise refuse(name, value, "one of %r" % (options,))
    return options.index(value)
