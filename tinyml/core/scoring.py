"""The scores that `score` methods use. `tinyml.metrics` publishes them."""

from math import isfinite

from tinyml.core.buffers import NARROW
from tinyml.core.checks import as_row, checked_row, plain, sequence
from tinyml.core.delay import delayed
from tinyml.core.platform import SINGLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core import precision, probes
    from tinyml.core.arrays import results
    from tinyml.core.hints import Column, Label, Row, Values
else:
    results = delayed("tinyml.core.arrays.results")
    probes = delayed("tinyml.core.probes")
    precision = delayed("tinyml.core.precision")


def paired(y_true: "Column", y_pred: "Column") -> "tuple[list[Label], list[Label]]":
    """Both as plain lists, of one length that is not zero."""
    true = list(plain(sequence(y_true, "y_true")[0]))
    predicted = list(plain(sequence(y_pred, "y_pred")[0]))
    if len(true) != len(predicted) or not true:
        raise ValueError("cannot score %d predictions against %d" % (len(predicted), len(true)))
    return true, predicted


def paired_labels(y_true: "Column", y_pred: "Column") -> "tuple[list[Label], list[Label]]":
    """`paired`, for labels. Whatever could never be equal is refused, not scored as 0."""
    true, predicted = paired(y_true, y_pred)
    true, predicted = as_labels(true, "y_true"), as_labels(predicted, "y_pred")
    known = {label for label in true if label is not None}
    said = {label for label in predicted if label is not None}
    in_text = {isinstance(label, str) for label in known}
    if len(in_text) > 1:
        raise ValueError("y_true mixes integer and string labels")
    # One label of the other type may be a model's `unknown_label`, unless it spells a true one.
    foreign = [label for label in said if in_text and isinstance(label, str) not in in_text]
    if len(foreign) > 1 or (foreign and str(foreign[0]) in map(str, known)):
        raise ValueError(
            "y_true has labels such as %r and y_pred such as %r: one is text, and one a number"
            % (min(known), min(foreign))
        )
    return true, predicted


def as_labels(entries: "list[object]", name: str) -> "list[Label]":
    """An entry may be a row of one label. None is "unknown"."""
    labels: list[Label] = []
    for i, entry in enumerate(entries):
        if type(entry) in (int, str):
            labels.append(entry)
            continue
        row = as_row(entry)
        label: Label = plain(row[0]) if len(row) == 1 else row
        whole = isinstance(label, float) and isfinite(label) and label == int(label)
        if not (whole or label is None or isinstance(label, (bool, int, str))):
            raise ValueError(
                "%s, row %d: %r is not a label. Scores and probabilities need turning into labels "
                "first, and a regression needs a score such as r2_score" % (name, i, entry)
            )
        labels.append(int(label) if whole else label)
    return labels


def paired_targets(y_true: "Column", y_pred: "Column") -> "list[tuple[Row, Row]]":
    """For each target of a regression, its true values and its predictions."""
    true, predicted = paired(y_true, y_pred)
    if SINGLE and probes.suspects(true, NARROW):
        precision.check_targets(true, "y_true")
    width = len(as_row(true[0]))
    true_rows = [checked_row(as_row(own), width, i, "d") for i, own in enumerate(true)]
    predicted_rows = [checked_row(as_row(own), width, i, "d") for i, own in enumerate(predicted)]
    return list(zip(zip(*true_rows), zip(*predicted_rows)))


def squared_error(true: "Values", predicted: "Values") -> float:
    return sum((a - b) * (a - b) for a, b in zip(true, predicted)) / len(true)


def over_targets(
    values: "list[float]", multioutput: "str | Column", *given: object
) -> "float | Label":
    """The targets' scores as `multioutput` asks for them: see `mean_squared_error`."""
    if not isinstance(multioutput, str):
        weights, count = sequence(multioutput, "multioutput")
        shares = checked_row(weights, count, 0, "d")
        if count == len(values) and sum(shares) > 0:
            return sum([share * value for share, value in zip(shares, values)]) / sum(shares)
    elif multioutput == "uniform_average":
        return sum(values) / len(values)
    elif multioutput == "raw_values":
        return results.result(values, *given)
    raise ValueError('multioutput must be "uniform_average", "raw_values" or each target\'s weight')


def accuracy_score(y_true: "Column", y_pred: "Column", *, normalize: bool = True) -> float:
    """The fraction of labels that are right; without `normalize`, their number."""
    true, predicted = paired_labels(y_true, y_pred)
    return sum(1 for a, b in zip(true, predicted) if a == b) / (len(true) if normalize else 1)


def mean_squared_error(
    y_true: "Column", y_pred: "Column", *, multioutput: "str | Column" = "uniform_average"
) -> "float | Label":
    """The mean over rows and targets.

    `multioutput` may also be a weight for each target, or "raw_values" for a list of their errors.
    """
    errors = [squared_error(true, predicted) for true, predicted in paired_targets(y_true, y_pred)]
    return over_targets(errors, multioutput, y_true, y_pred)


def r2_score(
    y_true: "Column", y_pred: "Column", *, multioutput: "str | Column" = "uniform_average"
) -> "float | Label":
    """1 - error / variance. A constant target scores 1 if met, else 0.

    `multioutput` is as in `mean_squared_error`, or "variance_weighted".
    """
    scores, variances = [], []
    for true, predicted in paired_targets(y_true, y_pred):
        error = squared_error(true, predicted)
        constant = min(true) == max(true)
        variance = 0.0 if constant else squared_error(true, [sum(true) / len(true)] * len(true))
        scores.append(float(error == 0) if constant else 1.0 - error / variance)
        variances.append(variance)
    if isinstance(multioutput, str) and multioutput == "variance_weighted":
        multioutput = variances if any(variances) else "uniform_average"
    return over_targets(scores, multioutput, y_true, y_pred)
