"""The best split of a regression tree's node (Breiman and others, 1984).

    maximise  gain = sum_m S_m^2 W / (W_left W_right)

S_m sums target m's deviations from the node's mean over the left side, and W counts rows. The gain
is the fall in squared error. Unlike sums of the targets themselves, deviations keep their digits.
"""

from tinyml.core.buffers import INFINITY, view
from tinyml.solvers.trees.splitting import TIE, SortingSplitter, Split

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.matrix import Matrix
    from tinyml.solvers.trees.splitting import Rules


class MeanSplitter(SortingSplitter):
    """Row i has a row of `targets`."""

    def __init__(self, X: "Matrix", rules: "Rules", targets: "Matrix") -> None:
        SortingSplitter.__init__(self, X, rules, targets.n_features == 1)
        self.y = targets.data
        self.width = targets.n_features

    def leaf(self, start: int, stop: int) -> "list[float]":
        """Each target's mean."""
        rows, y, k, copies = view(self.order, start, stop), self.y, self.width, self.copies
        W = sum(copies[i] for i in rows)
        means = []
        for m in range(k):
            origin = y[rows[0] * k + m]
            means.append(origin + sum(copies[i] * (y[i * k + m] - origin) for i in rows) / W)
        return means

    def _open(self, start: int, stop: int) -> bool:
        rows, y, k = view(self.order, start, stop), self.y, self.width
        if all(y[i * k + m] == y[rows[0] * k + m] for i in rows for m in range(k)):
            return False
        self.means = self.leaf(start, stop)
        if self.gaps:
            self.gaps.open_targets(rows, self.copies, y, self.means[0])
            return True
        self.W = sum(self.copies[i] for i in rows)
        # The means are rounded, so the deviations from them do not quite sum to 0.
        self.slips = [
            sum(self.copies[i] * (y[i * k + m] - self.means[m]) for i in rows) / self.W
            for m in range(k)
        ]
        return True

    def _scan_sorted(self, start: int, stop: int, feature: int) -> "Split | None":
        order, copies, data, d = self.order, self.copies, self.X.data, self.X.n_features
        y, k, means, slips, W = self.y, self.width, self.means, self.slips, self.W
        before = data[order[start] * d + feature]
        if before == data[order[stop - 1] * d + feature]:
            return None
        targets, min_leaf = range(k), self.rules.min_leaf
        S, squares, W_left = [0.0] * k, 0.0, 0
        top, bar, middle = 0.0, -INFINITY, 0
        for at in range(start, stop - min_leaf + 1):
            i = order[at]
            value = data[i * d + feature]
            if value > before and at - start >= min_leaf:
                gain = squares / W_left * W / (W - W_left)
                if gain > bar:
                    top, bar, middle = gain, gain + TIE * gain, at
            before, w, squares = value, copies[i], 0.0
            W_left += w
            for m in targets:
                S[m] += w * (y[i * k + m] - means[m] - slips[m])
                squares += S[m] * S[m]
        return Split(feature, middle, top, bar) if middle else None
