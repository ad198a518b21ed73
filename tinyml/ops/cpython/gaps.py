"""CPython's short cut to a tree's best gap on one feature, under squared error or Gini's index.

If the deviations from the node's mean sum to S on the left, and W are weights, both criteria are

    gain = |S|^2 W / (W_left W_right)

where a class stands for a unit vector. The loops only compare that with a bar, and leave every
other question to the few rows that pass it.
"""

from collections.abc import Sequence
from operator import length_hint

from tinyml.core.hints import Ints, Values
from tinyml.matrix import Matrix
from tinyml.ops.cpython.vectors import store

NEARLY = 0.999  # a gain below this share of another feature's cannot even sway a tie


class Gaps:
    """Open a node in one of two ways, `scan` its features, and `divide` it by the best.

    To be the best, a gap must gain more by the share `tie` of the gain plus the node's `purity`.
    """

    def __init__(self, X: Matrix, min_leaf: int, tie: float) -> None:
        self.columns = [X.data[j :: X.n_features] for j in range(X.n_features)]
        self.min_leaf = min_leaf
        self.tie = tie
        self.weights = [0.0] * X.n_rows
        self.terms = [0.0] * X.n_rows  # what each row adds to the running sum

    def open_targets(
        self, rows: Sequence[int], copies: Sequence[int], y: Values, mean: float
    ) -> None:
        self._open(rows, 0.0)
        weights, terms, W = self.weights, self.terms, 0.0
        for i in self.rows:
            w = weights[i] = float(copies[i])
            terms[i] = w * (y[i] - mean)
            W += w
        self.W, self._loop = W, self._loop_on_a_line

    def open_classes(
        self,
        rows: Sequence[int],
        copies: Sequence[int],
        ids: Sequence[int],
        class_weights: Values,
        totals: list[float],
    ) -> None:
        """Between two classes S lies on a line, so that one number is enough."""
        self.W = W = sum(totals)
        self._open(rows, sum([total * total for total in totals]) / W)
        self.ids, self.n_classes = ids, len(totals)
        if totals.count(0) == len(totals) - 2:
            by_class = [-max(totals) / W * 2**0.5] * len(totals)
            by_class[totals.index(max(totals))] += 2**0.5
            self._loop = self._loop_on_a_line
        else:
            by_class = [2.0 * total / W for total in totals]
            self._loop = self._loop_on_classes
        weights, terms = self.weights, self.terms
        for i in self.rows:
            c = ids[i]
            w = weights[i] = copies[i] * class_weights[c]
            terms[i] = w * by_class[c]

    def _open(self, rows: Sequence[int], purity: float) -> None:
        self.rows, self.purity = list(rows), purity
        self.bar = self.to_beat = -1.0
        self.best = (0, -1.0, -1.0)

    def scan(self, feature: int) -> tuple[int, float, float] | None:
        """The rows to the left of the best gap so far, its gain, and what a rival has to beat.

        None if this feature has no gap that may split the node.
        """
        column, least = self.columns[feature], self.min_leaf
        rows = sorted(self.rows, key=column.__getitem__)
        if len(rows) < 2 * least or column[rows[least - 1]] == column[rows[-least]]:
            return None
        n_right, gain = self._loop(rows, column)
        if n_right and gain > self.to_beat:
            self.to_beat = gain + self.tie * (self.purity + gain)
            self.bar = NEARLY * gain - 100 * self.tie * self.purity
            self.ordered, self.best = rows, (len(rows) - n_right, gain, self.to_beat)
        return self.best

    def divide(self, order: Ints, start: int) -> None:
        """Store the node's rows, sorted by the best feature."""
        store(order, start, self.ordered)

    def _loop_on_a_line(self, rows: list[int], column: Values) -> tuple[int, float]:
        """The rows to the right of the best gap, or 0 if none passes the bar; and its gain."""
        weights, terms, W, least = self.weights, self.terms, self.W, self.min_leaf
        bar, most, rest = self.bar / W, len(rows) - least, iter(rows)
        S = W_left = top = 0.0
        best = 0
        for i in rest:
            S += terms[i]
            W_left += weights[i]
            if S * S > bar * W_left * (W - W_left):
                n_right = length_hint(rest)
                if least <= n_right <= most and column[i] < column[rows[-n_right]] and W_left < W:
                    best, top = n_right, S * S / (W_left * (W - W_left))
                    bar = top + self.tie * (top + self.purity / W)
        return best, top * W

    def _loop_on_classes(self, rows: list[int], column: Values) -> tuple[int, float]:
        """Likewise. With shares p, |S|^2 = |left|^2 - 2 W_left left . p + W_left^2 |p|^2."""
        weights, terms, W, least = self.weights, self.terms, self.W, self.min_leaf
        bar, most, rest = self.bar / W, len(rows) - least, iter(rows)
        p_squared, ids, left = self.purity / W, self.ids, [0.0] * self.n_classes
        left_squared = twice_dot = W_left = top = 0.0
        best, before = 0, column[rows[0]]
        for i in rest:
            if column[i] > before:
                before = column[i]
                squared = left_squared + W_left * (W_left * p_squared - twice_dot)
                if squared > bar * W_left * (W - W_left):
                    n_right = length_hint(rest) + 1
                    if least <= n_right <= most and W_left < W:
                        best, top = n_right, squared / (W_left * (W - W_left))
                        bar = top + self.tie * (top + p_squared)
            c, w = ids[i], weights[i]
            now = left[c] = left[c] + w
            left_squared += w * (now + now - w)
            twice_dot += terms[i]
            W_left += w
        return best, top * W
