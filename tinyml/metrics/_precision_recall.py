"""Precision, recall, and the scores that are made of them."""

from tinyml.core.delay import delayed
from tinyml.core.params import check_choice, check_flag, check_real
from tinyml.core.platform import warn
from tinyml.metrics._by_label import (
    F_SCORE,
    MEASURES,
    PRECISION,
    RECALL,
    Tally,
    mean_rate,
    pooled,
    rates,
    tallies_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import TypedDict, overload

    from typing_extensions import Unpack

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Label, Scores

    class Options(TypedDict, total=False):
        labels: Column | None
        pos_label: Label
        zero_division: float | str
else:
    results = delayed("tinyml.core.arrays.results")


def _tallies_for(
    y_true: "Column",
    y_pred: "Column",
    labels: "Column | None",
    pos_label: "Label",
    average: "str | None",
) -> "list[Tally]":
    """Those that an average is over."""
    check_choice("average", average, "binary", "macro", "micro", "weighted", None)
    tallies = tallies_of(y_true, y_pred, labels)
    if average != "binary":
        return [pooled(tallies)] if average == "micro" else tallies
    if len(tallies) > 2:
        raise ValueError(
            'for %d labels, average must be "macro", "micro", "weighted" or None' % len(tallies)
        )
    positive = [tally for tally in tallies if tally.label == pos_label]
    if not positive and len(tallies) == 2:
        raise ValueError("pos_label is %r, which is not among the labels" % (pos_label,))
    return positive or [Tally(pos_label)]


def _score(
    tallies: "list[Tally]",
    measure: str,
    average: "str | None",
    zero_division: "float | str",
    beta: float = 1.0,
) -> "float | list[float]":
    values = rates(tallies, measure, zero_division, beta)
    return values if average is None else mean_rate(values, tallies, average)


def _shown(score: "float | list[float]", *given: object) -> "float | Array[float]":
    return results.result(score, *given) if isinstance(score, list) else score


def precision_recall_fscore_support(
    y_true: "Column",
    y_pred: "Column",
    *,
    beta: float = 1.0,
    labels: "Column | None" = None,
    pos_label: "Label" = 1,
    average: "str | None" = None,
    warn_for: "Collection[str]" = MEASURES,
    zero_division: "float | str" = "warn",
) -> "tuple[Label, ...]":
    """Four lists: each label's precision, recall, F score, and number of true rows.

    With an `average`, as in `f1_score`, they are three numbers and None. In the F score, recall
    counts `beta` times as much as precision. Only the measures in `warn_for` warn.
    """
    check_real("beta", beta, 0, 1e9)
    tallies = _tallies_for(y_true, y_pred, labels, pos_label, average)
    found: Scores = []
    for measure in MEASURES:
        is_quiet = zero_division == "warn" and measure not in warn_for
        found.append(_score(tallies, measure, average, 0 if is_quiet else zero_division, beta))
    found.append([tally.support for tally in tallies] if average is None else None)
    return tuple([_shown(each, y_true, y_pred) for each in found])


if TYPE_CHECKING:

    @overload
    def precision_score(
        y_true: Column, y_pred: Column, *, average: str = ..., **rest: Unpack[Options]
    ) -> float: ...
    @overload
    def precision_score(
        y_true: Column, y_pred: Column, *, average: None, **rest: Unpack[Options]
    ) -> Array[float]: ...


def precision_score(
    y_true: "Column",
    y_pred: "Column",
    *,
    labels: "Column | None" = None,
    pos_label: "Label" = 1,
    average: "str | None" = "binary",
    zero_division: "float | str" = "warn",
) -> "float | Array[float]":
    """Of the rows that were given a label, the share that have it.

    It is that of `pos_label`; or a "macro", "micro" or "weighted" `average`; or with None, each
    label's. Nothing out of nothing is `zero_division`: 0, 1, NaN, or "warn" for 0 and a warning.
    """
    tallies = _tallies_for(y_true, y_pred, labels, pos_label, average)
    return _shown(_score(tallies, PRECISION, average, zero_division), y_true, y_pred)


if TYPE_CHECKING:

    @overload
    def recall_score(
        y_true: Column, y_pred: Column, *, average: str = ..., **rest: Unpack[Options]
    ) -> float: ...
    @overload
    def recall_score(
        y_true: Column, y_pred: Column, *, average: None, **rest: Unpack[Options]
    ) -> Array[float]: ...


def recall_score(
    y_true: "Column",
    y_pred: "Column",
    *,
    labels: "Column | None" = None,
    pos_label: "Label" = 1,
    average: "str | None" = "binary",
    zero_division: "float | str" = "warn",
) -> "float | Array[float]":
    """Of the rows that have a label, the share that were given it.

    It is that of `pos_label`; or a "macro", "micro" or "weighted" `average`; or with None, each
    label's. Nothing out of nothing is `zero_division`: 0, 1, NaN, or "warn" for 0 and a warning.
    """
    tallies = _tallies_for(y_true, y_pred, labels, pos_label, average)
    return _shown(_score(tallies, RECALL, average, zero_division), y_true, y_pred)


if TYPE_CHECKING:

    @overload
    def f1_score(
        y_true: Column, y_pred: Column, *, average: str = ..., **rest: Unpack[Options]
    ) -> float: ...
    @overload
    def f1_score(
        y_true: Column, y_pred: Column, *, average: None, **rest: Unpack[Options]
    ) -> Array[float]: ...


def f1_score(
    y_true: "Column",
    y_pred: "Column",
    *,
    labels: "Column | None" = None,
    pos_label: "Label" = 1,
    average: "str | None" = "binary",
    zero_division: "float | str" = "warn",
) -> "float | Array[float]":
    """The harmonic mean of precision and recall.

    It is that of `pos_label`; or a "macro", "micro" or "weighted" `average`; or with None, each
    label's. Nothing out of nothing is `zero_division`: 0, 1, NaN, or "warn" for 0 and a warning.
    """
    tallies = _tallies_for(y_true, y_pred, labels, pos_label, average)
    return _shown(_score(tallies, F_SCORE, average, zero_division), y_true, y_pred)


def balanced_accuracy_score(y_true: "Column", y_pred: "Column", *, adjusted: bool = False) -> float:
    """The mean recall of the labels in `y_true`. `adjusted` rescales it, so that chance is 0."""
    check_flag("adjusted", adjusted)
    tallies = [tally for tally in tallies_of(y_true, y_pred, None) if tally.support]
    score, chance = sum(rates(tallies, RECALL, 0)) / len(tallies), 1 / len(tallies)
    if adjusted and len(tallies) == 1:
        warn("y_true has only one label, so the adjusted score is NaN")
        return float("nan")
    return (score - chance) / (1 - chance) if adjusted else score
