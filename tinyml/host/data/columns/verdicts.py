"""Which labels mean normal to a detector, and which mean a fault."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from tinyml.core.hints import Label
from tinyml.core.spelling import folded
from tinyml.host.text import listed

NORMAL, OUTLIER = 1, -1
NORMAL_WORDS = frozenset("normal nominal ok okay good healthy pass inlier benign".split())
FAULT_WORDS = frozenset(
    "abnormal anomalies anomalous anomaly bad broken damaged defect defective error fail failed "
    "failure fault faults faulty outlier outliers".split()
)
DENIALS = frozenset(["no", "non", "not"])
MOST = 2 / 3  # of a column's rows


def name_of(label: Label) -> str:
    """A label as it is compared. A blank cell has the name ""."""
    return "" if label is None else folded(str(label))


def _meaning(name: str) -> int | None:
    """What its words say, as in "fan_ok" or "no fault"."""
    words = set(re.findall("[a-z]+", name))
    sign = -1 if words & DENIALS else 1
    if words & FAULT_WORDS:
        return sign * OUTLIER
    return sign * NORMAL if words & NORMAL_WORDS else None


def normal_by_words(labels: Collection[Label], known: Collection[str] = ()) -> set[str] | None:
    """The names that are `known` or say they are normal; or else those that do not say fault.

    None if no label says either.
    """
    names = set(map(name_of, labels))
    are_answers = names <= {"1", "-1"} and "-1" not in known
    if are_answers and ("-1" in names or "0" not in known):  # beside a normal 0, 1 marks a fault
        return {"1"}
    if normal := {name for name in names if name in known or _meaning(name) == NORMAL}:
        return normal
    faults = {name for name in names if _meaning(name) == OUTLIER}
    return names - faults if faults else None


def normal_as_asked(labels: Collection[Label], asked: Sequence[str]) -> set[str]:
    """The names that --normal gives, each of which must be among the labels."""
    names = set(map(name_of, labels))
    if absent := [label for label in asked if name_of(label) not in names]:
        raise ValueError(f"--normal {absent[0]!r} is none of the labels {listed(sorted(names), 5)}")
    return set(map(name_of, asked))


def normal_in_column(labels: list[Label], asked: Sequence[str], notes: list[str]) -> set[str]:
    """Where the words do not tell, the label that most rows have. A blank marks no fault."""
    counts = Counter(map(name_of, labels))
    blank = counts.keys() & {""}
    if asked:
        return normal_as_asked(labels, asked) | blank
    if (normal := normal_by_words(counts)) is not None:
        return normal | blank
    ((commonest, count),) = counts.most_common(1)
    if count >= MOST * len(labels):
        return {commonest} | blank
    if len(counts) == 2:
        raise ValueError(
            f"say with --normal which of {listed(sorted(counts))} is normal, or name both"
        )
    notes.append("no label names a fault, so all rows are taken as normal; --normal chooses some")
    return set(counts)


def verdicts(labels: Sequence[Label], normal: Collection[str]) -> list[Label]:
    """NORMAL or OUTLIER for each label."""
    return [NORMAL if name_of(label) in normal else OUTLIER for label in labels]
