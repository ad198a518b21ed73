"""Precision against recall, by threshold. It tells more than the ROC when positives are rare."""

from tinyml.core.params import check_choice, check_flag
from tinyml.core.platform import warn
from tinyml.metrics._class_scores import averaged, column_classes, paired_scores
from tinyml.metrics._thresholds import against_the_rest, binary_sweep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Label
    from tinyml.metrics._thresholds import Sweep


def precision_recall_curve(
    y_true: "Column",
    y_score: "Column",
    *,
    pos_label: "Label" = None,
    drop_intermediate: bool = False,
) -> "tuple[list[float], list[float], list[float]]":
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
    return precision[::-1] + [1.0], recall[::-1] + [0.0], sweep.thresholds[::-1]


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
    return averaged(values, [own.n_positive for own in sweeps], average)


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
