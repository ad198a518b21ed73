"""Checking, setting and showing an estimator's parameters.

Each class states its rules in one string, which costs a board far less than code would. An entry
is `name:form|form|...`, and a value must have one of the forms:

    1..64, 1..      an integer in this range, or from there up
    0.0..1.0        a real number in this range
    positive, nonnegative, real, inf, seed, bool, dict, function, label, any
    None, True      that value
    any other word  that string
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def _fits(value: "Data", form: str) -> bool:
    if form == "any" or value is None:
        return form in ("any", "None", "seed")
    if isinstance(value, str):
        return form == "label" or (form == value and form not in RESERVED.split())
    if isinstance(value, bool):
        return form == "bool" or (value and form == "True")
    integer = isinstance(value, int) or hasattr(value, "__index__")
    if isinstance(value, (dict, list, tuple)):
        return form == "dict" and isinstance(value, dict)
    if not (integer or isinstance(value, float) or hasattr(value, "dtype")):
        return form == "function"
    if form == "positive":
        return bool(1e-37 <= value <= 3e38)  # and still so as a 32-bit float
    if form in ("nonnegative", "real"):
        return bool(abs(value) <= 3e38 and (value >= 0 or form == "real"))
    if form == "inf":
        return bool(value > 3e38)
    low, dots, high = ("0..4294967295" if form == "seed" else form).partition("..")
    if not dots:
        return integer and form == "label"
    if not (high or "0").isdigit():
        return bool(float(low) <= value <= float(high))
    return integer and bool(int(low) <= value <= int(high or 0x3FFFFFFF))


RESERVED = "positive nonnegative real inf seed bool dict function None True"


def check(estimator: "Data") -> None:
    for entry in estimator._PARAMS.split():
        name, rule = entry.split(":")
        value = getattr(estimator, name)
        if not sum([_fits(value, form) for form in rule.split("|")]):
            from tinyml.core.params import refuse_rule

            raise refuse_rule(name, value, rule)


def assign(estimator: "Data", params: "dict[str, Data]") -> None:
    known = estimator.get_params()
    for name in params:
        if name not in known:
            raise ValueError(
                "%s has no parameter %r; it has %s"
                % (type(estimator).__name__, name, ", ".join(sorted(known)))
            )
    for name in params:
        setattr(estimator, name, params[name])
    estimator._checked = False


def describe(estimator: "Data") -> str:
    shown = ["%s=%r" % item for item in sorted(estimator.get_params(False).items())]
    return "%s(%s)" % (type(estimator).__name__, ", ".join(shown))
