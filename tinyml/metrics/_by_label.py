"""Counting each label's hits and misses, from which most scores of a classifier follow."""

from math import isnan

from tinyml.core.checks import plain, sequence
from tinyml.core.delay import delayed
from tinyml.core.params import check_choice, check_that
from tinyml.core.platform import warn
from tinyml.core.scoring import paired_labels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import overload

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Label, Values
else:
    results = delayed("tinyml.core.arrays.results")


PRECISION, RECALL, F_SCORE = "precision", "recall", "f-score"
MEASURES = (PRECISION, RECALL, F_SCORE)


class Tally:
    """A label's `hits`, among the rows for which it was `claimed` and those that `support` it."""

    def __init__(self, label: "Label") -> None:
        self.label = label
        self.hits = self.claimed = self.support = 0

    def fraction(self, measure: str, beta: float) -> "tuple[float, float]":
        """The measure's numerator and denominator. In the F score, recall has the weight beta^2."""
        if measure == PRECISION:
            return self.hits, self.claimed
        if measure == RECALL:
            return self.hits, self.support
        return (1 + beta * beta) * self.hits, beta * beta * self.support + self.claimed


def _labels(true: "list[Label]", predicted: "list[Label]", given: "Column | None") -> "list[Label]":
    """Those given, or all in order: integers, then strings, then None for "unknown"."""
    if given is not None:
        labels = list(plain(sequence(given, "labels")[0]))
        if not set(labels) & set(true + predicted):
            raise ValueError("none of the labels %r is in y_true or y_pred" % (labels,))
        return labels
    found = set(true + predicted)
    text = [label for label in found if isinstance(label, str)]
    numbers = [label for label in found if label is not None and not isinstance(label, str)]
    return sorted(numbers) + sorted(text) + [None] * (None in found)


def tallies_of(y_true: "Column", y_pred: "Column", labels: "Column | None") -> "list[Tally]":
    true, predicted = paired_labels(y_true, y_pred)
    wanted = _labels(true, predicted, labels)
    tallies = {label: Tally(label) for label in wanted}
    for a, b in zip(true, predicted):
        if b in tallies:
            tallies[b].hits += a == b
            tallies[b].claimed += 1
        if a in tallies:
            tallies[a].support += 1
    return [tallies[label] for label in wanted]


def rates(
    tallies: "list[Tally]", measure: str, zero_division: "float | str", beta: float = 1.0
) -> "list[float]":
    """Each label's. Nothing out of nothing is `zero_division`, for which "warn" is a 0."""
    is_nan = isinstance(zero_division, float) and isnan(zero_division)
    holds = is_nan or zero_division in (0, 1)
    check_that(holds, "zero_division", zero_division, "0, 1, NaN", "warn")
    fractions = [tally.fraction(measure, beta) for tally in tallies]
    undefined = [tally.label for tally, (_, whole) in zip(tallies, fractions) if not whole]
    if undefined and zero_division == "warn":
        warn(
            "the %s of %r is 0 out of 0 rows, and counts as 0; zero_division chooses its value"
            % (measure, undefined),
            3,
        )
    otherwise = 0.0 if zero_division == "warn" else float(zero_division)
    return [part / whole if whole else otherwise for part, whole in fractions]


def pooled(tallies: "list[Tally]") -> Tally:
    """All their rows as one label's, for the "micro" average."""
    pool = Tally("all labels")
    for tally in tallies:
        pool.hits += tally.hits
        pool.claimed += tally.claimed
        pool.support += tally.support
    return pool


def mean_rate(values: "Values", tallies: "list[Tally]", average: str) -> float:
    """The mean of those that are not NaN. If `average` is "weighted", it is by their support."""
    known = [(value, tally.support) for value, tally in zip(values, tallies) if not isnan(value)]
    total = sum([support for _, support in known])
    if average == "weighted" and total:
        return sum([value * support for value, support in known]) / total
    return sum([value for value, _ in known]) / len(known) if known else float("nan")


if TYPE_CHECKING:

    @overload
    def confusion_matrix(
        y_true: Column, y_pred: Column, *, labels: Column | None = None, normalize: None = None
    ) -> Array[list[int]]: ...
    @overload
    def confusion_matrix(
        y_true: Column, y_pred: Column, *, labels: Column | None = None, normalize: str
    ) -> Array[list[float]]: ...


def confusion_matrix(
    y_true: "Column",
    y_pred: "Column",
    *,
    labels: "Column | None" = None,
    normalize: "str | None" = None,
) -> "Array[list[int]] | Array[list[float]]":
    """Entry [i][j] counts the rows of the i-th label that were given the j-th.

    `normalize` makes it a share: of its row with "true", of its column with "pred", or of "all".
    """
    check_choice("normalize", normalize, "true", "pred", "all", None)
    true, predicted = paired_labels(y_true, y_pred)
    place = {label: at for at, label in enumerate(_labels(true, predicted, labels))}
    counts = [[0] * len(place) for _ in place]
    for a, b in zip(true, predicted):
        if a in place and b in place:
            counts[place[a]][place[b]] += 1
    if normalize is None:
        return results.result(counts, y_true, y_pred)
    by_row, by_column = [sum(row) for row in counts], [sum(column) for column in zip(*counts)]
    total = sum(by_row)

    def share(i: int, j: int) -> float:
        whole = by_row[i] if normalize == "true" else by_column[j] if normalize == "pred" else total
        return counts[i][j] / (whole or 1)

    shares = [[share(i, j) for j in range(len(counts))] for i in range(len(counts))]
    return results.result(shares, y_true, y_pred)
