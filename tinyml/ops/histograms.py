"""The reference for boosting's passes over a node's rows: adding up bins, and dividing the rows."""

from tinyml.core.buffers import INFINITY, view, zeros
from tinyml.ops.twins import use_twin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Ints, Values
    from tinyml.matrix import Matrix

MAX_BINS = 256  # so that a bin's number fits a byte


class Histograms:
    """Row i lies in bin bins[j * n + i] of feature j's n_bins[j], and weighs weights[i], or 1.

    A node is a span of `order`. The bins may be filled in at any time before the first tree.
    """

    def __init__(
        self, X: "Matrix", bins: "Ints", n_bins: "Ints", order: "Ints", weights: "Values | None"
    ) -> None:
        self.X = X
        self.bins = bins
        self.n_bins = n_bins
        self.order = order
        self.weights = weights
        most = min(X.n_rows, MAX_BINS)
        self.histogram = zeros("f", most), zeros("f", most), zeros("i", most)

    def take(self, residuals: "Values") -> None:
        """Start a tree, which has this residual for each row."""
        self.residuals = residuals

    def open(self, start: int, stop: int) -> bool:
        """Turn to the root, or to a side of a node that was divided. True if its residuals vary."""
        self.start, self.stop = start, stop
        first = self.residuals[self.order[start]]
        return any(self.residuals[i] != first for i in view(self.order, start, stop))

    def of(self, feature: int) -> "tuple[Values, Values, Sequence[int]]":
        """For each bin, the node's sum of weight times residual, sum of weights, and rows."""
        sums, totals, counts = self.histogram
        bins, residuals, weights = self.bins, self.residuals, self.weights
        column, size = feature * self.X.n_rows, self.n_bins[feature]
        for b in range(size):
            sums[b], totals[b], counts[b] = 0.0, 0.0, 0
        for i in view(self.order, self.start, self.stop):
            b, weight = bins[column + i], 1.0 if weights is None else weights[i]
            sums[b] += weight * residuals[i]
            totals[b] += weight
            counts[b] += 1
        return view(sums, 0, size), view(totals, 0, size), view(counts, 0, size)

    def divide(self, feature: int, first_right: int) -> "tuple[float, float]":
        """Put the node's rows in lower bins than `first_right` first.

        Returns the greatest value among them, and the least among the others.
        """
        order, data, d = self.order, self.X.data, self.X.n_features
        column, middle, low, high = feature * self.X.n_rows, self.start, -INFINITY, INFINITY
        for at in range(self.start, self.stop):
            i = order[at]
            if self.bins[column + i] < first_right:
                order[at], order[middle] = order[middle], i
                middle += 1
                low = max(low, data[i * d + feature])
            else:
                high = min(high, data[i * d + feature])
        return low, high


use_twin("histograms")
