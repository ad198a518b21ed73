"""A regression's errors in the target's own unit."""

from math import sqrt

from tinyml.core.scoring import over_targets, paired_targets, squared_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Label


def mean_absolute_error(
    y_true: "Column", y_pred: "Column", *, multioutput: "str | Column" = "uniform_average"
) -> "float | Label":
    """The mean of |y_true - y_pred|. `multioutput` is as in `mean_squared_error`."""
    errors = [
        sum(abs(a - b) for a, b in zip(true, predicted)) / len(true)
        for true, predicted in paired_targets(y_true, y_pred)
    ]
    return over_targets(errors, multioutput)


def root_mean_squared_error(
    y_true: "Column", y_pred: "Column", *, multioutput: "str | Column" = "uniform_average"
) -> "float | Label":
    """The root of each target's mean squared error. `multioutput` is as in `mean_squared_error`."""
    pairs = paired_targets(y_true, y_pred)
    return over_targets([sqrt(squared_error(*pair)) for pair in pairs], multioutput)
