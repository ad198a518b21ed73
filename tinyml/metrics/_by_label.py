"""Scores that count each label's hits and misses."""

from tinyml.core.checks import plain, sequence
from tinyml.core.scoring import accuracy_score, paired_labels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Literal, overload

    from tinyml.core.hints import Column, Label

HEADINGS = ("precision", "recall", "f1-score", "support")


class Rates:
    """Those of one label, or a mean over labels. `support` counts the rows that truly have it."""

    def __init__(self, precision: float, recall: float, f1: float, support: int) -> None:
        self.precision = precision
        self.recall = recall
        self.f1 = f1
        self.support = support


class Tally:
    """A label's `hits`, among the rows for which it was `claimed` and those that `support` it."""

    def __init__(self, label: "Label") -> None:
        self.label = label
        self.hits = self.claimed = self.support = 0

    def rates(self) -> Rates:
        """Nothing out of nothing is 0."""
        precision, recall = self.hits / (self.claimed or 1), self.hits / (self.support or 1)
        f1 = 2 * self.hits / (self.claimed + self.support or 1)
        return Rates(precision, recall, f1, self.support)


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


def _tallies(y_true: "Column", y_pred: "Column", labels: "Column | None") -> "list[Tally]":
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


def _average(tallies: "list[Tally]", how: str) -> Rates:
    """ "micro" pools the rows; "macro" is the mean over labels, and "weighted" that by support."""
    pooled = Tally(None)
    for tally in tallies:
        pooled.hits += tally.hits
        pooled.claimed += tally.claimed
        pooled.support += tally.support
    if how == "micro":
        return pooled.rates()
    weighted = [(own.support if how == "weighted" else 1, own.rates()) for own in tallies]
    total = sum([weight for weight, _ in weighted]) or 1
    return Rates(
        sum([weight * rates.precision for weight, rates in weighted]) / total,
        sum([weight * rates.recall for weight, rates in weighted]) / total,
        sum([weight * rates.f1 for weight, rates in weighted]) / total,
        pooled.support,
    )


def confusion_matrix(
    y_true: "Column", y_pred: "Column", *, labels: "Column | None" = None
) -> "list[list[int]]":
    """Entry [i][j] counts the rows of the i-th label that were given the j-th."""
    true, predicted = paired_labels(y_true, y_pred)
    place = {label: at for at, label in enumerate(_labels(true, predicted, labels))}
    counts = [[0] * len(place) for _ in place]
    for a, b in zip(true, predicted):
        if a in place and b in place:
            counts[place[a]][place[b]] += 1
    return counts


if TYPE_CHECKING:

    @overload
    def f1_score(
        y_true: Column,
        y_pred: Column,
        *,
        labels: Column | None = None,
        pos_label: Label = 1,
        average: str = "binary",
    ) -> float: ...
    @overload
    def f1_score(
        y_true: Column,
        y_pred: Column,
        *,
        labels: Column | None = None,
        pos_label: Label = 1,
        average: None,
    ) -> list[float]: ...


def f1_score(
    y_true: "Column",
    y_pred: "Column",
    *,
    labels: "Column | None" = None,
    pos_label: "Label" = 1,
    average: "str | None" = "binary",
) -> "float | list[float]":
    """That of `pos_label`; or a "macro", "micro" or "weighted" mean; or with None, each label's."""
    tallies = _tallies(y_true, y_pred, labels)
    if average is None:
        return [tally.rates().f1 for tally in tallies]
    if average in ("macro", "micro", "weighted"):
        return _average(tallies, average).f1
    if average != "binary" or len(tallies) > 2:
        raise ValueError(
            'average must be "macro", "micro", "weighted", None or, for two labels, "binary"'
        )
    for tally in tallies:
        if tally.label == pos_label:
            return tally.rates().f1
    if len(tallies) == 2:
        raise ValueError("pos_label is %r, which is not among the labels" % (pos_label,))
    return 0.0


if TYPE_CHECKING:

    @overload
    def classification_report(
        y_true: Column,
        y_pred: Column,
        *,
        labels: Column | None = None,
        target_names: Iterable[str] | None = None,
        digits: int = 2,
        output_dict: Literal[False] = False,
    ) -> str: ...
    @overload
    def classification_report(
        y_true: Column,
        y_pred: Column,
        *,
        labels: Column | None = None,
        target_names: Iterable[str] | None = None,
        digits: int = 2,
        output_dict: Literal[True],
    ) -> dict[str, Any]: ...


def classification_report(
    y_true: "Column",
    y_pred: "Column",
    *,
    labels: "Column | None" = None,
    target_names: "Iterable[str] | None" = None,
    digits: int = 2,
    output_dict: bool = False,
) -> "str | dict[str, object]":
    """Each label's precision, recall, F1 and support, and their means: as a table, or a dict."""
    tallies = _tallies(y_true, y_pred, labels)
    names = [str(own.label) for own in tallies] if target_names is None else list(target_names)
    if len(names) != len(tallies):
        raise ValueError("target_names has %d names for %d labels" % (len(names), len(tallies)))
    rows = [(name, tally.rates()) for name, tally in zip(names, tallies)]
    rows += [(how + " avg", _average(tallies, how)) for how in ("macro", "weighted")]
    accuracy = accuracy_score(y_true, y_pred)
    if output_dict:
        report: dict[str, object] = {
            name: dict(zip(HEADINGS, (own.precision, own.recall, own.f1, own.support)))
            for name, own in rows
        }
        report["accuracy"] = accuracy
        return report
    form = "%%%ds  %%9s %%9s %%9s %%9s\n" % max([len(name) for name, _ in rows])
    number = "%%.%df" % digits
    lines = [
        form % (name, number % own.precision, number % own.recall, number % own.f1, own.support)
        for name, own in rows
    ]
    support = sum([tally.support for tally in tallies])
    lines.insert(-2, "\n" + form % ("accuracy", "", "", number % accuracy, support))
    return form % (("",) + HEADINGS) + "\n" + "".join(lines)
