"""Checks on what a metric takes in place of labels: a score or a probability for each class."""

from math import isfinite

from tinyml.core.buffers import INFINITY
from tinyml.core.checks import as_row, plain, sequence, within
from tinyml.core.labels import in_order
from tinyml.core.scoring import as_labels, paired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Label, Scores, Values

SUM_TOLERANCE = 1e-4  # within which probabilities sum to 1, in 32-bit floats too


def paired_scores(
    y_true: "Column", y_score: "Column", name: str
) -> "tuple[list[Label], list[list[float]]]":
    """The labels, and the scores as columns of finite numbers. A flat list is one column."""
    sequence(y_score, name)
    true, entries = paired(y_true, y_score)
    columns: list[list[float]] = [[] for _ in as_row(entries[0])]
    for i, entry in enumerate(entries):
        row: Scores = list(as_row(entry))
        if len(row) != len(columns) or not row:
            raise ValueError(
                "%s, row %d has %d columns, expected %d" % (name, i, len(row), len(columns) or 1)
            )
        for column, value in zip(columns, row):
            if not (within(value, -INFINITY, INFINITY) and isfinite(value)):
                raise ValueError("%s, row %d: %r is not a finite number" % (name, i, value))
            column.append(float(value))
    return as_labels(true, "y_true"), columns


def sole_column(columns: "list[list[float]]") -> "list[float]":
    if len(columns) > 1:
        raise ValueError(
            "y_score must have one number a row, not %d: of predict_proba, give the positive "
            "class's column, as in [row[1] for row in probabilities]" % len(columns)
        )
    return columns[0]


def column_classes(true: "list[Label]", labels: "Column | None", count: int) -> "list[Label]":
    """The classes that `count` columns stand for, which are always in sorted order."""
    classes = in_order(set(true))
    if labels is not None:
        given = list(plain(sequence(labels, "labels")[0]))
        if given != in_order(set(given)):
            raise ValueError(
                "labels must be sorted and distinct, as classes_ is, not %r" % (given,)
            )
        missing = [label for label in classes if label not in given]
        if missing:
            raise ValueError("y_true has %r, which is not among the labels" % (missing[0],))
        classes = given
    if len(classes) != count:
        raise ValueError(
            "the scores are for %d classes, but the labels are %r" % (count, classes)
            + ("; if y_true lacks some, give them all as labels" if len(classes) < count else "")
        )
    return classes


def sum_to_one(columns: "list[list[float]]") -> bool:
    return all(abs(sum(row) - 1) <= SUM_TOLERANCE for row in zip(*columns))


def averaged(values: "Values", sizes: "list[int]", average: "str | None") -> "float | list[float]":
    """Their "macro" mean, that "weighted" by their `sizes` in rows, or with None all of them."""
    if average is None:
        return list(values)
    if average == "macro":
        return sum(values) / len(values)
    return sum([value * size for value, size in zip(values, sizes) if size]) / sum(sizes)
