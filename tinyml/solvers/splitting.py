"""The best split of a tree's node (Breiman and others, 1984).

    maximise  gain = purity(left) + purity(right) - purity(node)

For class weights w_c that total W, purity is sum w_c^2 / W under Gini's index, and
sum w_c log w_c - W log W under entropy. So the gain is the fall in W times the impurity.
"""

from math import log

from tinyml.core.buffers import INFINITY, index_bytes, index_type, numbered, rounded, view, zeros
from tinyml.ops.sorting import sort_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Ints
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix


def _x_log_x(w: float) -> float:
    return w * log(w) if w > 1e-9 else 0.0


class Split:
    """`middle` is the first position on the right. A rival has to gain more than `to_beat`."""

    def __init__(
        self, feature: int, threshold: float, middle: int, gain: float, to_beat: float
    ) -> None:
        self.feature = feature
        self.threshold = threshold
        self.middle = middle
        self.gain = gain
        self.to_beat = to_beat


def splitter_bytes(n: int, d: int) -> int:
    return index_bytes(n) + n + 2 * d


class Splitter:
    """A node is a span of `order`. Row i has the class ids[i], and counts `copies[i]` times.

    Each side of a split has at least `min_leaf` rows. A node looks at `n_tries` random features
    that vary, and at more until one can split.
    """

    def __init__(
        self,
        X: "Matrix",
        ids: "Ints",
        class_weights: "list[float]",
        gini: bool,
        min_leaf: int,
        n_tries: int,
        progress: "Progress",
    ) -> None:
        self.X = X
        self.ids = ids
        self.class_weights = class_weights
        self.gini = gini
        self.min_leaf = min_leaf
        self.n_tries = n_tries
        self.progress = progress
        self.order = zeros(index_type(X.n_rows), X.n_rows)
        self.copies = zeros("B", X.n_rows)
        self.features = numbered(X.n_features)

    def totals(self, start: int, stop: int) -> "list[float]":
        """Each class's weight in a node."""
        counts = [0] * len(self.class_weights)
        for i in view(self.order, start, stop):
            counts[self.ids[i]] += self.copies[i]
        return [count * weight for count, weight in zip(counts, self.class_weights)]

    def sort(self, start: int, stop: int, feature: int) -> None:
        sort_rows(self.order, start, stop, self.X.data, feature, self.X.n_features)

    def best(self, start: int, stop: int, generator: "Generator") -> "Split | None":
        """None for a leaf."""
        totals, features, tries = self.totals(start, stop), self.features, self.n_tries
        if totals.count(0) >= len(totals) - 1:
            return None
        best = None
        for tried in range(len(features)):
            pick = tried + generator.below(len(features) - tried)
            features[tried], features[pick] = features[pick], features[tried]
            self.sort(start, stop, features[tried])
            self.progress.tick()
            split = self._scan(start, stop, features[tried], totals)
            if split:
                tries -= 1
                if best is None or split.gain > best.to_beat:
                    best = split
                if not tries:
                    break
        return best

    def _scan(self, start: int, stop: int, feature: int, totals: "list[float]") -> "Split | None":
        """Move the sorted rows from right to left, and try each gap between two values."""
        order, copies, gini = self.order, self.copies, self.gini
        data, d, ids, weights = self.X.data, self.X.n_features, self.ids, self.class_weights
        left, right = [0.0] * len(totals), list(totals)
        W_left, W_right, sum_left = 0.0, sum(totals), 0.0
        sum_right = sum([w * w if gini else _x_log_x(w) for w in totals])
        whole = sum_right / W_right if gini else sum_right - _x_log_x(W_right)
        top, bar, middle, first = 0.0, -INFINITY, 0, start + self.min_leaf
        before = data[order[start] * d + feature]
        if before == data[order[stop - 1] * d + feature]:
            return None
        for at in range(start, stop - self.min_leaf + 1):
            i = order[at]
            value = data[i * d + feature]
            if value > before and at >= first and W_right > 0:
                if gini:
                    purity = sum_left / W_left + sum_right / W_right
                else:
                    purity = sum_left + sum_right - _x_log_x(W_left) - _x_log_x(W_right)
                if purity > bar:  # by more than rounding, so that every precision breaks ties alike
                    top, bar, middle = purity, purity + 1e-6 * abs(purity), at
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
        if not middle:
            return None
        low, high = data[order[middle - 1] * d + feature], data[order[middle] * d + feature]
        threshold = rounded(0.5 * low + 0.5 * high)
        if threshold >= high:  # the two are neighbours among 32-bit floats
            threshold = low
        return Split(feature, threshold, middle, top - whole, bar - whole)
