"""Lowering a threshold through the scores, from which both kinds of curve are drawn."""

from tinyml.core.buffers import numbered
from tinyml.core.labels import in_order
from tinyml.ops.sorting import sort_rows
from tinyml.metrics._class_scores import paired_scores, sole_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Label, Values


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
