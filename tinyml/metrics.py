"""Scores of predictions against the truth."""

from tinyml.core.scoring import accuracy_score, mean_squared_error, paired, r2_score

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

__all__ = (
    "accuracy_score",
    "classification_report",
    "confusion_matrix",
    "f1_score",
    "mean_squared_error",
    "r2_score",
)


def _labels(true: "list[Data]", predicted: "list[Data]", labels: "Data") -> "list[Data]":
    """Those given, or all in order: integers, then strings, then None for "unknown"."""
    if labels is not None:
        return paired(labels, labels)[0]
    found = set(true + predicted)
    text = [label for label in found if isinstance(label, str)]
    numbers = [label for label in found if label is not None and not isinstance(label, str)]
    return sorted(numbers) + sorted(text) + [None] * (None in found)


def confusion_matrix(y_true: "Data", y_pred: "Data", *, labels: "Data" = None) -> "list[list[int]]":
    """Entry [i][j] counts the rows of the i-th label that were given the j-th."""
    true, predicted = paired(y_true, y_pred)
    place = {label: at for at, label in enumerate(_labels(true, predicted, labels))}
    counts = [[0] * len(place) for _ in place]
    for a, b in zip(true, predicted):
        if a in place and b in place:
            counts[place[a]][place[b]] += 1
    return counts


def _counts(y_true: "Data", y_pred: "Data", labels: "Data") -> "list[Data]":
    """Each label with its hits, its predictions and its true rows."""
    true, predicted = paired(y_true, y_pred)
    labels = _labels(true, predicted, labels)
    counts = {label: [0, 0, 0] for label in labels}
    for a, b in zip(true, predicted):
        if b in counts:
            counts[b][0] += a == b
            counts[b][1] += 1
        if a in counts:
            counts[a][2] += 1
    return [(label, counts[label]) for label in labels]


def _rates(hits: int, claimed: int, support: int) -> "list[float]":
    """Precision, recall, F1 and support. Nothing out of nothing is 0."""
    return [
        hits / (claimed or 1),
        hits / (support or 1),
        2 * hits / (claimed + support or 1),
        support,
    ]


def _average(counts: "list[Data]", how: str) -> "list[float]":
    totals = [sum(column) for column in zip(*[own for _, own in counts])]
    if how == "micro":
        return _rates(*totals)
    rows = [_rates(*own) for _, own in counts]
    weights = [row[3] if how == "weighted" else 1 for row in rows]
    means = [sum([w * row[at] for w, row in zip(weights, rows)]) for at in range(3)]
    return [mean / (sum(weights) or 1) for mean in means] + totals[2:]


def f1_score(
    y_true: "Data",
    y_pred: "Data",
    *,
    labels: "Data" = None,
    pos_label: "Data" = 1,
    average: "str | None" = "binary",
) -> "Data":
    """That of `pos_label`; or a "macro", "micro" or "weighted" mean; or with None, each label's."""
    counts = _counts(y_true, y_pred, labels)
    if average is None:
        return [_rates(*own)[2] for _, own in counts]
    if average in ("macro", "micro", "weighted"):
        return _average(counts, average)[2]
    if average != "binary" or len(counts) > 2:
        raise ValueError(
            'average must be "macro", "micro", "weighted", None or, for two labels, "binary"'
        )
    own = dict(counts).get(pos_label)
    if own is None and len(counts) == 2:
        raise ValueError("pos_label is %r, which is not among the labels" % (pos_label,))
    return _rates(*own)[2] if own else 0.0


def classification_report(
    y_true: "Data",
    y_pred: "Data",
    *,
    labels: "Data" = None,
    target_names: "Data" = None,
    digits: int = 2,
    output_dict: bool = False,
) -> "Data":
    """Each label's precision, recall, F1 and support, and their means: as a table, or a dict."""
    counts = _counts(y_true, y_pred, labels)
    names = [str(label) for label, _ in counts] if target_names is None else list(target_names)
    if len(names) != len(counts):
        raise ValueError("target_names has %d names for %d labels" % (len(names), len(counts)))
    rows = [(name, _rates(*own)) for name, (_, own) in zip(names, counts)]
    means = [(how + " avg", _average(counts, how)) for how in ("macro", "weighted")]
    headings, accuracy = (
        ("precision", "recall", "f1-score", "support"),
        accuracy_score(y_true, y_pred),
    )
    if output_dict:
        report: dict[str, Data] = {name: dict(zip(headings, row)) for name, row in rows + means}
        report["accuracy"] = accuracy
        return report
    form = "%%%ds  %%9s %%9s %%9s %%9s\n" % max([len(name) for name, _ in rows + means])
    number = "%%.%df" % digits
    lines = [
        form % (name, number % p, number % r, number % f, n) for name, (p, r, f, n) in rows + means
    ]
    lines.insert(-2, "\n" + form % ("accuracy", "", "", number % accuracy, means[0][1][3]))
    return form % (("",) + headings) + "\n" + "".join(lines)
