"""The best split of a classifier's node (Breiman and others, 1984).

    maximise  gain = purity(left) + purity(right) - purity(node)

For class weights w_c that total W, purity is sum w_c^2 / W under Gini's index, and
sum w_c log w_c - W log W under entropy. So the gain is the fall in W times the impurity.
"""

from math import log

from tinyml.core.buffers import INFINITY, view
from tinyml.solvers.trees.splitting import TIE, SortingSplitter, Split

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints
    from tinyml.matrix import Matrix
    from tinyml.solvers.trees.splitting import Leaf, Rules


def _x_log_x(w: float) -> float:
    return w * log(w) if w > 1e-9 else 0.0


class ClassSplitter(SortingSplitter):
    """Row i has the class ids[i]."""

    def __init__(
        self, X: "Matrix", rules: "Rules", ids: "Ints", class_weights: "list[float]", gini: bool
    ) -> None:
        SortingSplitter.__init__(self, X, rules, gini)
        self.ids = ids
        self.class_weights = class_weights
        self.gini = gini
        self.width = self.n_classes = len(class_weights)

    def leaf(self, start: int, stop: int) -> "Leaf":
        """The only class there, or else each class's share."""
        totals = self._totals(start, stop)
        if _is_pure(totals):
            return totals.index(max(totals))
        whole = sum(totals)
        return [total / whole for total in totals]

    def _totals(self, start: int, stop: int) -> "list[float]":
        """Each class's weight in a node."""
        counts, ids, copies = [0] * len(self.class_weights), self.ids, self.copies
        for i in view(self.order, start, stop):
            counts[ids[i]] += copies[i]
        return [count * weight for count, weight in zip(counts, self.class_weights)]

    def _open(self, start: int, stop: int) -> bool:
        self.node_totals = self._totals(start, stop)
        if _is_pure(self.node_totals):
            return False
        if self.gaps:
            rows, weights = self.order[start:stop], self.class_weights
            self.gaps.open_classes(rows, self.copies, self.ids, weights, self.node_totals)
        return True

    def _scan_sorted(self, start: int, stop: int, feature: int) -> "Split | None":
        order, copies, gini, totals = self.order, self.copies, self.gini, self.node_totals
        data, d, ids, weights = self.X.data, self.X.n_features, self.ids, self.class_weights
        left, right, min_leaf = [0.0] * len(totals), list(totals), self.rules.min_leaf
        W_left, W_right, sum_left = 0.0, sum(totals), 0.0
        sum_right = sum([w * w if gini else _x_log_x(w) for w in totals])
        whole = sum_right / W_right if gini else sum_right - _x_log_x(W_right)
        top, bar, middle, first = 0.0, -INFINITY, 0, start + min_leaf
        before = data[order[start] * d + feature]
        if before == data[order[stop - 1] * d + feature]:
            return None
        for at in range(start, stop - min_leaf + 1):
            i = order[at]
            value = data[i * d + feature]
            if value > before and at >= first and W_right > 0:
                if gini:
                    purity = sum_left / W_left + sum_right / W_right
                else:
                    purity = sum_left + sum_right - _x_log_x(W_left) - _x_log_x(W_right)
                if purity > bar:
                    top, bar, middle = purity, purity + TIE * abs(purity), at
            before, c = value, ids[i]
            w = copies[i] * weights[c]
            if gini:
                sum_left += w * (2.0 * left[c] + w)
                sum_right -= w * (2.0 * right[c] - w)
            else:
                sum_left += _x_log_x(left[c] + w) - _x_log_x(left[c])
                sum_right += _x_log_x(right[c] - w) - _x_log_x(right[c])
            left[c] += w
            right[c] -= w
            W_left, W_right = W_left + w, W_right - w
        return Split(feature, middle, top - whole, bar - whole) if middle else None


def _is_pure(totals: "list[float]") -> bool:
    return totals.count(0) >= len(totals) - 1
