"""The scores that `score` methods use. `tinyml.metrics` publishes them."""

from tinyml.core.checks import as_row, checked_row, plain, sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Label, Row, Values


def paired(y_true: "Column", y_pred: "Column") -> "tuple[list[Label], list[Label]]":
    """Both as plain lists, of one length that is not zero."""
    true = list(plain(sequence(y_true, "y_true")[0]))
    predicted = list(plain(sequence(y_pred, "y_pred")[0]))
    if len(true) != len(predicted) or not true:
        raise ValueError("cannot score %d predictions against %d" % (len(predicted), len(true)))
    return true, predicted


def paired_targets(y_true: "Column", y_pred: "Column") -> "list[tuple[Row, Row]]":
    """For each target of a regression, its true values and its predictions."""
    true, predicted = paired(y_true, y_pred)
    width = len(as_row(true[0]))
    true_rows = [checked_row(as_row(own), width, i, "d") for i, own in enumerate(true)]
    predicted_rows = [checked_row(as_row(own), width, i, "d") for i, own in enumerate(predicted)]
    return list(zip(zip(*true_rows), zip(*predicted_rows)))


def _squared_error(true: "Values", predicted: "Values") -> float:
    return sum((a - b) * (a - b) for a, b in zip(true, predicted)) / len(true)


def accuracy_score(y_true: "Column", y_pred: "Column") -> float:
    """The fraction of labels that are right."""
    true, predicted = paired(y_true, y_pred)
    return sum(1 for a, b in zip(true, predicted) if a == b) / len(true)


def mean_squared_error(y_true: "Column", y_pred: "Column") -> float:
    """The mean over rows and targets."""
    errors = [_squared_error(true, predicted) for true, predicted in paired_targets(y_true, y_pred)]
    return sum(errors) / len(errors)


def r2_score(y_true: "Column", y_pred: "Column") -> float:
    """1 - error / variance, averaged over targets. A constant target scores 1 if met, else 0."""
    scores = []
    for true, predicted in paired_targets(y_true, y_pred):
        error = _squared_error(true, predicted)
        variance = _squared_error(true, [sum(true) / len(true)] * len(true))
        constant = min(true) == max(true)
        scores.append(float(error == 0) if constant else 1.0 - error / variance)
    return sum(scores) / len(scores)
