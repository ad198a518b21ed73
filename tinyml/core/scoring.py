"""The scores that `score` methods use. `tinyml.metrics` publishes them."""

from tinyml.core import checked_row, sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml.core.hints import Data, Row


def paired(y_true: "Data", y_pred: "Data") -> "tuple[list[Any], list[Any]]":
    """Both as plain lists, of one length that is not zero."""
    true, predicted = [
        y.tolist() if hasattr(y, "tolist") else list(y)
        for y in (sequence(y_true, "y_true")[0], sequence(y_pred, "y_pred")[0])
    ]
    if len(true) != len(predicted) or not true:
        raise ValueError("cannot score %d predictions against %d" % (len(predicted), len(true)))
    return true, predicted


def as_row(target: "Data") -> "Data":
    """A regression target as a sequence, although it is usually one number."""
    if hasattr(target, "tolist"):
        target = target.tolist()
    return target if isinstance(target, (list, tuple)) else (target,)


def _targets(y_true: "Data", y_pred: "Data") -> "list[tuple[Row, Row]]":
    """For each target, its true values and its predictions."""
    both = paired(y_true, y_pred)
    width = len(as_row(both[0][0]))
    true, predicted = [
        zip(*[checked_row(as_row(target), width, i, "d") for i, target in enumerate(y)])
        for y in both
    ]
    return list(zip(true, predicted))


def _squared_error(true: "Row", predicted: "Data") -> float:
    total: float = sum((a - b) * (a - b) for a, b in zip(true, predicted))
    return total / len(true)


def accuracy_score(y_true: "Data", y_pred: "Data") -> float:
    """The fraction of labels that are right."""
    true, predicted = paired(y_true, y_pred)
    return sum(1 for a, b in zip(true, predicted) if a == b) / len(true)


def mean_squared_error(y_true: "Data", y_pred: "Data") -> float:
    """The mean over rows and targets."""
    errors = [_squared_error(true, predicted) for true, predicted in _targets(y_true, y_pred)]
    return sum(errors) / len(errors)


def r2_score(y_true: "Data", y_pred: "Data") -> float:
    """1 - error / variance, averaged over targets. A constant target scores 1 if met, else 0."""
    scores = []
    for true, predicted in _targets(y_true, y_pred):
        error = _squared_error(true, predicted)
        variance = _squared_error(true, [sum(true) / len(true)] * len(true))
        constant = min(true) == max(true)
        scores.append(float(error == 0) if constant else 1.0 - error / variance)
    return sum(scores) / len(scores)
