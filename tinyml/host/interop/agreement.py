"""Comparing a converted model's answers with those of its source.

Each comparison gives a clause that says how they differ, or "" if they agree.
"""

from collections.abc import Sequence
from math import dist, fsum, sqrt
from random import Random

from tinyml.core.hints import Label

Rows = list[list[float]]

# How far a number may be off, as a part of its column's standard deviation.
VALUE_TOLERANCE = 1e-3
SCORE_TOLERANCE = 1e-2
DOUBLE_NOISE, SINGLE_NOISE = 1e-12, 1e-6  # as parts of a number's size

MOST_ROWS, FEWEST_ROWS = 600, 30
WORK = 3_000_000  # the rows to derive, times the numbers that each one meets

ROUNDING = (
    "The likely cause is that tinyml keeps its numbers and inputs in single precision: centre and"
    " scale the features and the target beforehand, or regularise more, and fit again."
)
TIED_VOTES = (
    "Where classes tie in their one-against-one votes, LIBSVM takes the first of them, and tinyml"
    " the one with the largest summed score."
)


def affordable_rows(n_numbers: int) -> int:
    """How many rows to derive for a model of this size, so that checking it stays quick."""
    return max(FEWEST_ROWS, min(MOST_ROWS, WORK // max(n_numbers, 1)))


def rows_among(vectors: Sequence[Sequence[float]], count: int, detector: bool) -> Rows:
    """Some of the training rows that a model keeps, and points between two of them.

    A detector's own vectors are left out: they lie on its boundary, where either label is right.
    """
    random = Random(0)
    origin = [0.0] * len(vectors[0])
    n_own = 0 if detector else min(len(vectors), count // 3)
    rows = [list(vector) for vector in random.sample(vectors, n_own)]
    while len(rows) < count:
        start, end = random.sample(vectors, 2) if len(vectors) > 1 else (vectors[0], origin)
        part = random.random()
        rows.append([a + part * (b - a) for a, b in zip(start, end)])
    return rows


def differing_labels(ours: Sequence[Label], theirs: Sequence[Label]) -> list[int]:
    """The rows that got another label."""
    return [i for i, (own, their) in enumerate(zip(ours, theirs)) if own != their]


def compare_labels(ours: Sequence[Label], theirs: Sequence[Label]) -> str:
    """Every label must be the same."""
    wrong = differing_labels(ours, theirs)
    if not wrong:
        return ""
    example = f"{ours[wrong[0]]!r} for {theirs[wrong[0]]!r}"
    return f"{len(wrong)} of {len(theirs)} labels differ, such as {example}"


def compare_values(ours: Sequence[object], theirs: Sequence[object], what: str) -> str:
    """Predictions or features, whose only unit is how much they vary from row to row."""
    return _compare(ours, theirs, what, VALUE_TOLERANCE, least_spread=0.0)


def compare_scores(ours: Sequence[object], theirs: Sequence[object], what: str) -> str:
    """Scores or probabilities, for which 1 is a large change however little they vary."""
    return _compare(ours, theirs, what, SCORE_TOLERANCE, least_spread=1.0)


def _compare(
    ours: Sequence[object],
    theirs: Sequence[object],
    what: str,
    tolerance: float,
    least_spread: float,
) -> str:
    faults = []
    for own, their in zip(_columns(ours), _columns(theirs)):
        mean = fsum(their) / len(their)
        spread = max(dist(their, [mean] * len(their)) / sqrt(len(their)), least_spread)
        constant = spread <= DOUBLE_NOISE * abs(mean)
        allowed = SINGLE_NOISE * abs(mean) if constant else tolerance * spread
        for i, (a, b) in enumerate(zip(own, their)):
            if not abs(a - b) <= allowed:
                faults.append((abs(a - b), i, a, b))
    if not faults:
        return ""
    _, _, a, b = max(faults)
    n_wrong = len({i for _, i, _, _ in faults})
    return f"{n_wrong} of {len(theirs)} {what} differ, at worst {a:.10g} for {b:.10g}"


def _columns(answers: Sequence[object]) -> list[tuple[float, ...]]:
    """Each answer is a number, or a list of them."""
    return list(zip(*[answer if isinstance(answer, list) else [answer] for answer in answers]))


def warning(difference: str, cause: str, derived: bool) -> str:
    """The text of the warning."""
    rows = "rows derived from the model" if derived else "the sample rows"
    return f"the converted model disagrees with its source: on {rows}, {difference}. {cause}"
