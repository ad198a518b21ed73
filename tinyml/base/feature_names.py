"""The names of the columns that a transform makes."""

from tinyml.core.checks import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tinyml.models.predictor import Predictor


def _names_in(fitted: "Predictor", given: "Iterable[str] | None") -> "list[str]":
    """Those of its inputs: as given, or else as in the fit, or else x0, x1 and so on."""
    known, d = list(fitted.column_names), fitted.n_features_in_
    if given is None or not d:
        return known or ["x%d" % j for j in range(d)]
    names = [str(name) for name in plain(given)]
    if len(names) != d:
        raise ValueError("input_features has %d names, expected %d" % (len(names), d))
    if known and names != known:
        raise ValueError("input_features is not equal to feature_names_in_")
    return names


def names_out(step: object, fitted: "Predictor", given: "Iterable[str] | None") -> "list[str]":
    """What the step's `_names_out` makes of its inputs' names; or else those, if each column stays
    itself; or else names such as pca0.
    """
    names = _names_in(fitted, given)
    if hasattr(step, "_names_out"):
        return list(step._names_out(names))
    if getattr(step, "_KEEPS_SHAPE", False) or getattr(step, "_TYPECODE", "") == "b":
        return names
    return ["%s%d" % (type(step).__name__.lower(), m) for m in range(fitted.stages[-1].n_outputs)]
