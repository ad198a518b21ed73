"""The table of each label's scores."""

from tinyml.core.scoring import accuracy_score
from tinyml.metrics._by_label import MEASURES, mean_rate, pooled, rates, tallies_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Literal, overload

    from tinyml.core.hints import Column

HEADINGS = ("precision", "recall", "f1-score", "support")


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
        zero_division: float | str = ...,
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
        zero_division: float | str = ...,
    ) -> dict[str, Any]: ...


def classification_report(
    y_true: "Column",
    y_pred: "Column",
    *,
    labels: "Column | None" = None,
    target_names: "Iterable[str] | None" = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: "float | str" = "warn",
) -> "str | dict[str, object]":
    """Each label's precision, recall, F1 and support, and their means: as a table, or a dict.

    If `labels` leaves some out, the table has their "micro" average in place of the accuracy.

    Unlike scikit-learn's, its dict always has "accuracy".
    """
    tallies = tallies_of(y_true, y_pred, labels)
    names = [tally.label for tally in tallies] if target_names is None else list(target_names)
    if len(names) != len(tallies):
        raise ValueError("target_names has %d names for %d labels" % (len(names), len(tallies)))
    columns = [rates(tallies, measure, zero_division) for measure in MEASURES]
    pool = pooled(tallies)
    rows = [
        (str(name), [column[at] for column in columns], tallies[at].support)
        for at, name in enumerate(names)
    ]
    every = pooled(tallies_of(y_true, y_pred, None))
    is_whole = (pool.support, pool.claimed) == (every.support, every.claimed)
    if not is_whole:
        micro = [rates([pool], measure, zero_division)[0] for measure in MEASURES]
        rows.append(("micro avg", micro, pool.support))
    for how in ("macro", "weighted"):
        means = [mean_rate(column, tallies, how) for column in columns]
        rows.append((how + " avg", means, pool.support))
    accuracy = accuracy_score(y_true, y_pred)
    if output_dict:
        entries: list[tuple[str, object]] = [
            (name, dict(zip(HEADINGS, own + [support]))) for name, own, support in rows
        ]
        entries.insert(len(names), ("accuracy", accuracy))
        return dict(entries)
    form = "%%%ds  %%9s %%9s %%9s %%9s\n" % max([len(name) for name, _, _ in rows])
    number = "%%.%df" % digits
    lines = [
        form % tuple([name] + [number % value for value in own] + [str(support)])
        for name, own, support in rows
    ]
    summary = form % ("accuracy", "", "", number % accuracy, pool.support) if is_whole else ""
    lines.insert(len(names), "\n" + summary)
    return form % (("",) + HEADINGS) + "\n" + "".join(lines)
