"""The ROC and the precision-recall curve, drawn by lowering a threshold through the scores.

The ROC sets the positives found against the false alarms. Precision against recall tells more when
positives are rare.
"""

from tinyml.core.buffers import FLOAT_TINY, INFINITY, numbered
from tinyml.core.checks import checked_row, sequence
from tinyml.core.delay import delayed
from tinyml.core.labels import in_order
from tinyml.core.params import check_choice, check_flag, check_real
from tinyml.core.platform import warn
from tinyml.ops.sorting import sort_rows
from tinyml.metrics._class_scores import (
    averaged,
    column_classes,
    paired_scores,
    sole_column,
    sum_to_one,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Label, Values
else:
    results = delayed("tinyml.core.arrays.results")


NAN = float("nan")


class Sweep:
    """The distinct scores as `thresholds`, from the highest down. It takes n log n steps.

    Of the rows that score at least thresholds[t], hits[t] are positive and alarms[t] are not.
    """

    def __init__(self, is_positive: "Sequence[bool]", scores: "Values") -> None:
        n = len(scores)
        order = numbered(n)
        sort_rows(order, 0, n, scores, 0, 1)
        self.thresholds: list[float] = []
        self.hits: list[int] = []
        self.alarms: list[int] = []
        hits = 0
        for at in range(n - 1, -1, -1):
            i = order[at]
            hits += int(is_positive[i])
            if at == 0 or scores[order[at - 1]] != scores[i]:
                self.thresholds.append(scores[i])
                self.hits.append(hits)
                self.alarms.append(n - at - hits)
        self.n_positive, self.n_negative = hits, n - hits

    def keep(self, inner: "list[int]") -> None:
        """Drop all thresholds but the first, the last, and these between them."""
        last = len(self.thresholds) - 1
        places = [0] + inner + [last] if last else [0]
        self.thresholds = [self.thresholds[t] for t in places]
        self.hits = [self.hits[t] for t in places]
        self.alarms = [self.alarms[t] for t in places]


def binary_sweep(y_true: "Column", y_score: "Column", pos_label: "Label") -> Sweep:
    """`pos_label` against all other labels. None stands for 1, against 0 or -1."""
    true, columns = paired_scores(y_true, y_score, "y_score")
    classes = in_order(set(true))
    if pos_label is None:
        if classes not in ([0, 1], [-1, 1], [0], [-1], [1]):
            raise ValueError("y_true has the labels %r, so pos_label must name one" % (classes,))
        pos_label = 1
    elif len(classes) > 1 and pos_label not in classes:
        raise ValueError("pos_label is %r, which is not among the labels" % (pos_label,))
    return Sweep([label == pos_label for label in true], sole_column(columns))


def against_the_rest(
    true: "list[Label]", classes: "list[Label]", columns: "list[list[float]]", pool: bool
) -> "list[Sweep]":
    """A sweep of each class's column; or with `pool`, one of all their cells."""
    flags = [[label == own for label in true] for own in classes]
    if not pool:
        return [Sweep(own, column) for own, column in zip(flags, columns)]
    cells = [score for column in columns for score in column]
    return [Sweep([flag for own in flags for flag in own], cells)]


def roc_curve(
    y_true: "Column",
    y_score: "Column",
    *,
    pos_label: "Label" = None,
    drop_intermediate: bool = True,
) -> "tuple[Array[float], ...]":
    """The false and the true positive rate, and the thresholds, which fall from infinity.

    A row counts as positive if its score is at least the threshold. `drop_intermediate` omits a
    point that lies midway between its neighbours.
    """
    check_flag("drop_intermediate", drop_intermediate)
    sweep = binary_sweep(y_true, y_score, pos_label)
    if drop_intermediate:
        inner = range(1, len(sweep.thresholds) - 1)
        sweep.keep([t for t in inner if _bends(sweep.hits, t) or _bends(sweep.alarms, t)])
    if not (sweep.n_positive and sweep.n_negative):
        warn("y_true has only one class, so one of the rates is NaN")
    curve = _shares([0] + sweep.alarms), _shares([0] + sweep.hits), [INFINITY] + sweep.thresholds
    return tuple([results.result(each, y_true, y_score) for each in curve])


def _bends(counts: "list[int]", t: int) -> bool:
    return counts[t] - counts[t - 1] != counts[t + 1] - counts[t]


def _shares(counts: "list[int]") -> "list[float]":
    return [count / counts[-1] if counts[-1] else NAN for count in counts]


def auc(x: "Column", y: "Column") -> float:
    """The area under a curve, by trapezoids. x may rise or fall, but not both."""
    (xs, n), (ys, n_heights) = sequence(x, "x"), sequence(y, "y")
    if n != n_heights or n < 2:
        raise ValueError("x and y need one length of at least 2, not %d and %d" % (n, n_heights))
    along, heights = checked_row(xs, n, 0, "d"), checked_row(ys, n, 1, "d")
    widths = [along[t] - along[t - 1] for t in range(1, n)]
    if min(widths) < 0 < max(widths):
        raise ValueError("x must either rise or fall")
    return sum([abs(width) * (heights[t] + heights[t + 1]) for t, width in enumerate(widths)]) / 2


def roc_auc_score(
    y_true: "Column",
    y_score: "Column",
    *,
    average: "str | None" = "macro",
    max_fpr: "float | None" = None,
    multi_class: str = "raise",
    labels: "Column | None" = None,
) -> "float | Label":
    """The area under the ROC curve: the chance that a positive row outscores a negative one.

    Of two classes the greater is positive, and `y_score` has a number for each row. `max_fpr` takes
    the area only up to that false positive rate, rescaled so that chance still scores 0.5.

    For more classes it has their probabilities, in the order of the sorted `labels`. `multi_class`
    is "ovr" for each against the rest, or "ovo" for each pair. Their `average` is "macro" or
    "weighted"; for "ovr" also "micro", or None for a list.
    """
    check_choice("average", average, "macro", "weighted", "micro", None)
    check_choice("multi_class", multi_class, "raise", "ovr", "ovo")
    true, columns = paired_scores(y_true, y_score, "y_score")
    classes = in_order(set(true))
    if len(classes) <= 2 and len(columns) <= 2:
        sweep = Sweep([label == classes[-1] for label in true], sole_column(columns))
        return _area(sweep) if max_fpr is None else _partial_area(sweep, max_fpr)
    if multi_class == "raise":
        raise ValueError('for more than two classes, multi_class must be "ovr" or "ovo"')
    if max_fpr not in (None, 1):
        raise ValueError("max_fpr is only for two classes")
    classes = column_classes(true, labels, len(columns))
    if not sum_to_one(columns):
        raise ValueError("for more than two classes, y_score must be probabilities that sum to 1")
    if multi_class == "ovo":
        check_choice("average", average, "macro", "weighted")
        return _by_pairs(true, classes, columns, average)
    sweeps = against_the_rest(true, classes, columns, average == "micro")
    areas, sizes = [_area(own) for own in sweeps], [own.n_positive for own in sweeps]
    return results.figure(averaged(areas, sizes, average), y_true, y_score)


def _area(sweep: Sweep, max_fpr: float = 1.0) -> float:
    """By trapezoids, up to a false positive rate. So a tie counts as half."""
    if not (sweep.n_positive and sweep.n_negative):
        warn("y_true lacks positive or negative rows, so the area under the ROC curve is NaN", 2)
        return NAN
    limit = max_fpr * sweep.n_negative
    twice: float = 0  # an integer, and so exact, but for a part of a step at the limit
    left = low = 0
    for right, high in zip(sweep.alarms, sweep.hits):
        if right > limit:
            width = limit - left
            twice += width * (2 * low + (high - low) * width / (right - left))
            break
        twice += (right - left) * (low + high)
        left, low = right, high
    return twice / (2 * sweep.n_positive * sweep.n_negative)


def _partial_area(sweep: Sweep, max_fpr: float) -> float:
    """McClish's (1989): chance's triangle scores 0.5, and the whole strip 1."""
    check_real("max_fpr", max_fpr, FLOAT_TINY, 1)
    triangle = max_fpr * max_fpr / 2
    return (1 + (_area(sweep, max_fpr) - triangle) / (max_fpr - triangle)) / 2


def _by_pairs(
    true: "list[Label]", classes: "list[Label]", columns: "list[list[float]]", average: "str | None"
) -> "float | list[float]":
    """Hand and Till's (2001): on each pair's rows, the mean of its two columns' areas."""
    members: dict[Label, list[int]] = {label: [] for label in classes}
    for i, label in enumerate(true):
        members[label].append(i)
    present = [(label, column) for label, column in zip(classes, columns) if members[label]]
    if len(present) < 2:
        return _area(Sweep([True] * len(true), columns[0]))  # which is undefined, and says so
    areas, sizes = [], []
    for own, column in present:
        for other, _ in present:
            if other != own:
                rows = members[own] + members[other]
                areas.append(
                    _area(Sweep([true[i] == own for i in rows], [column[i] for i in rows]))
                )
                sizes.append(len(rows))
    return averaged(areas, sizes, average)


def precision_recall_curve(
    y_true: "Column",
    y_score: "Column",
    *,
    pos_label: "Label" = None,
    drop_intermediate: bool = False,
) -> "tuple[Array[float], ...]":
    """The precision and the recall, and the thresholds, which rise.

    A row counts as positive if its score is at least the threshold. A last point, with precision 1
    and recall 0, has no threshold. `drop_intermediate` omits those inside a run of equal recall.
    """
    check_flag("drop_intermediate", drop_intermediate)
    sweep = binary_sweep(y_true, y_score, pos_label)
    if drop_intermediate:
        hits = sweep.hits
        sweep.keep([t for t in range(1, len(hits) - 1) if hits[t - 1] != hits[t + 1]])
    precision, recall = _points(sweep)
    curve = precision[::-1] + [1.0], recall[::-1] + [0.0], sweep.thresholds[::-1]
    return tuple([results.result(each, y_true, y_score) for each in curve])


def average_precision_score(
    y_true: "Column", y_score: "Column", *, average: "str | None" = "macro", pos_label: "Label" = 1
) -> "float | Label":
    """The mean over the positive rows of the precision at their scores.

    For more than two classes `y_score` has a column for each, which stands against the rest. Their
    `average` is "macro", "weighted", "micro", or None for a list.
    """
    check_choice("average", average, "macro", "weighted", "micro", None)
    true, columns = paired_scores(y_true, y_score, "y_score")
    if len(set(true)) <= 2:
        return _average_precision(binary_sweep(true, y_score, pos_label))
    if pos_label != 1:
        raise ValueError("pos_label is only for two classes")
    classes = column_classes(true, None, len(columns))
    sweeps = against_the_rest(true, classes, columns, average == "micro")
    values = [_average_precision(own) for own in sweeps]
    return results.figure(
        averaged(values, [own.n_positive for own in sweeps], average), y_true, y_score
    )


def _points(sweep: "Sweep") -> "tuple[list[float], list[float]]":
    """The precision and the recall at each threshold."""
    precision = [hits / (hits + alarms) for hits, alarms in zip(sweep.hits, sweep.alarms)]
    if not sweep.n_positive:
        warn("y_true has no positive row, so the recall counts as 1", 2)
        return precision, [1.0] * len(precision)
    return precision, [hits / sweep.n_positive for hits in sweep.hits]


def _average_precision(sweep: "Sweep") -> float:
    precision, _ = _points(sweep)
    gains = [hits - before for hits, before in zip(sweep.hits, [0] + sweep.hits)]
    return sum([gain * own for gain, own in zip(gains, precision)]) / (sweep.n_positive or 1)
