"""Losses: of probabilities, and of a regression in the target's own unit."""

from math import log, sqrt

from tinyml.core.params import check_flag
from tinyml.core.platform import warn
from tinyml.core.scoring import over_targets, paired_targets, squared_error
from tinyml.metrics._class_scores import column_classes, paired_scores, sum_to_one

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Label

LEAST = 2.0**-52  # a smaller probability counts as this, so that a sure mistake costs 36


def log_loss(
    y_true: "Column",
    y_proba: "Column",
    *,
    normalize: bool = True,
    labels: "Column | None" = None,
) -> float:
    """The mean of -log P(the row's true class); without `normalize`, the sum.

    `y_proba` is what `predict_proba` gives, or for two classes the greater one's column. If
    `y_true` lacks a class, `labels` must list them all.

    Unlike scikit-learn's, its `labels` must be sorted.
    """
    check_flag("normalize", normalize)
    true, columns = paired_scores(y_true, y_proba, "y_proba")
    if min(map(min, columns)) < 0 or max(map(max, columns)) > 1:
        raise ValueError("y_proba must hold probabilities, from 0 to 1")
    if len(columns) == 1:
        columns.insert(0, [1 - chance for chance in columns[0]])
    by_label = dict(zip(column_classes(true, labels, len(columns)), columns))
    if not sum_to_one(columns):
        warn("the probabilities of a row of y_proba do not sum to 1")
    total = sum([-log(max(LEAST, by_label[label][i])) for i, label in enumerate(true)])
    return total / len(true) if normalize else total


def mean_absolute_error(
    y_true: "Column", y_pred: "Column", *, multioutput: "str | Column" = "uniform_average"
) -> "float | Label":
    """The mean of |y_true - y_pred|. `multioutput` is as in `mean_squared_error`."""
    errors = [
        sum(abs(a - b) for a, b in zip(true, predicted)) / len(true)
        for true, predicted in paired_targets(y_true, y_pred)
    ]
    return over_targets(errors, multioutput, y_true, y_pred)


def root_mean_squared_error(
    y_true: "Column", y_pred: "Column", *, multioutput: "str | Column" = "uniform_average"
) -> "float | Label":
    """The root of each target's mean squared error. `multioutput` is as in `mean_squared_error`."""
    pairs = paired_targets(y_true, y_pred)
    return over_targets([sqrt(squared_error(*pair)) for pair in pairs], multioutput, y_true, y_pred)
