"""The best split of a tree's node (Breiman and others, 1984).

    maximise  gain = purity(left) + purity(right) - purity(node)

For class weights w_c that total W, purity is sum w_c^2 / W under Gini's index, and
sum w_c log w_c - W log W under entropy. So the gain is the fall in W times the impurity.
"""

from math import log

from tinyml.core import INFINITY, view
from tinyml.core.storage import numbered, rounded
from tinyml.ops.sorting import sort_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Data, Ints


def _x_log_x(w: float) -> float:
    return w * log(w) if w > 1e-9 else 0.0


class Splitter:
    """`copies[i]` counts row i. A node is a span of `order`."""

    def __init__(self, job: "Data", order: "Ints", copies: "Ints", settings: "Data") -> None:
        self.job, self.order, self.copies = job, order, copies
        self.gini, self.least = settings.criterion == "gini", settings.min_samples_leaf
        self.features = numbered(job.X.n_features)

    def class_weights(self, start: int, stop: int) -> "list[float]":
        y, totals = self.job.y, [0] * self.job.shape[2]
        for i in view(self.order, start, stop):
            totals[y[i]] += self.copies[i]
        return [total * weight for total, weight in zip(totals, self.job.weights)]

    def sort(self, start: int, stop: int, feature: int) -> None:
        X = self.job.X
        sort_rows(self.order, start, stop, X.data, feature, X.n_features)

    def best(self, start: int, stop: int, tries: int, chance: "Generator") -> "Data":
        """The gain, feature, threshold and first position on the right; or None for a leaf.

        It looks at `tries` random features that vary, and at more until one can split.
        """
        totals, features, best = self.class_weights(start, stop), self.features, None
        if totals.count(0) >= len(totals) - 1:
            return None
        for tried in range(len(features)):
            pick = tried + chance.below(len(features) - tried)
            features[tried], features[pick] = features[pick], features[tried]
            self.sort(start, stop, features[tried])
            self.job.tick()
            split = self._scan(start, stop, features[tried], totals)
            if split:
                tries -= 1
                if not best or split[0] > best[4]:
                    best = split
                if not tries:
                    break
        return best and best[:4]

    def _scan(self, start: int, stop: int, feature: int, totals: "list[float]") -> "Data":
        """Move the sorted rows from right to left, and try each gap between two values.

        Returns as `best` does, and then the gain that a rival has to pass.
        """
        job, order, copies, gini = self.job, self.order, self.copies, self.gini
        data, d, y, weights = job.X.data, job.X.n_features, job.y, job.weights
        left, right = [0.0] * len(totals), list(totals)
        W_left, W_right, sum_left = 0.0, sum(totals), 0.0
        sum_right = sum([w * w if gini else _x_log_x(w) for w in totals])
        whole = sum_right / W_right if gini else sum_right - _x_log_x(W_right)
        top, bar, middle, first = 0.0, -INFINITY, 0, start + self.least
        before = data[order[start] * d + feature]
        if before == data[order[stop - 1] * d + feature]:
            return None
        for at in range(start, stop - self.least + 1):
            i = order[at]
            value = data[i * d + feature]
            if value > before and at >= first and W_right > 0:
                if gini:
                    purity = sum_left / W_left + sum_right / W_right
                else:
                    purity = sum_left + sum_right - _x_log_x(W_left) - _x_log_x(W_right)
                if purity > bar:  # by more than rounding, so that every precision breaks ties alike
                    top, bar, middle = purity, purity + 1e-6 * abs(purity), at
            before, c = value, y[i]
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
        return top - whole, feature, threshold if threshold < high else low, middle, bar - whole
