"""The best split of a boosted tree's node, from histograms.

    maximise  gain = (S_left - W_left mean)^2 W / (W_left W_right)

This is the gain of mean_splits.py, where S sums the weighted residuals and W the weights. Each
feature's values are sorted into bins once, for all the trees. A node then only adds up each bin,
and tries the gaps between bins. A feature with up to 256 values has a bin for each.
"""

from tinyml.core.buffers import INFINITY, zeros
from tinyml.ops.histograms import MAX_BINS, Histograms
from tinyml.ops.sorting import sort_rows
from tinyml.solvers.trees.splitting import Split, Splitter, splitter_bytes, threshold_between

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.solvers.trees.splitting import Rules

TIE = 1e-4  # as in splitting.py, but wider: a bin is summed before the mean is taken from it
N_WIDE_GAPS = 32  # so many of a feature's widest gaps always part two bins


def binned_splitter_bytes(n: int, d: int) -> int:
    return splitter_bytes(n, d) + n * d + 2 * d + 12 * min(n, MAX_BINS)


class BinnedSplitter(Splitter):
    """Row i weighs weights[i], or with None 1. `histograms.take` gives it a tree's residuals."""

    def __init__(self, X: "Matrix", rules: "Rules", weights: "Values | None") -> None:
        Splitter.__init__(self, X, rules)
        self.bins = zeros("B", X.n_rows * X.n_features)
        self.n_bins = zeros("H", X.n_features)
        self.histograms = Histograms(X, self.bins, self.n_bins, self.order, weights)

    def sort_into_bins(self, progress: "Progress") -> None:
        """Once, before the first tree."""
        for i in range(self.X.n_rows):
            self.order[i] = i
        for j in range(self.X.n_features):
            self.n_bins[j] = _fill_bins(self.bins, self.X, j, self.order)
            progress.tick()

    def _open(self, start: int, stop: int) -> bool:
        return self.histograms.open(start, stop)

    def _scan(self, start: int, stop: int, feature: int) -> "Split | None":
        """Move the bins from right to left, and try the gap before each that has rows."""
        sums, weights, counts = self.histograms.of(feature)
        W, min_leaf = sum(weights), self.rules.min_leaf
        if W <= 0.0:  # its classes weigh too little to count
            return None
        mean, most_left = sum(sums) / W, stop - start - min_leaf
        S, W_left, n_left = 0.0, 0.0, 0
        top, bar, middle = 0.0, -INFINITY, 0
        for total, weight, count in zip(sums, weights, counts):
            if not count:
                continue
            if min_leaf <= n_left <= most_left and 0.0 < W_left < W:
                gain = S / W_left * S * W / (W - W_left)
                if gain > bar:
                    top, bar, middle = gain, gain + TIE * gain, start + n_left
            S += total - weight * mean
            W_left += weight
            n_left += count
        return Split(feature, middle, top, bar) if middle else None

    def _divide(self, start: int, stop: int, split: Split) -> float:
        _, _, counts = self.histograms.of(split.feature)
        first_right, at = 0, start
        while at < split.middle:
            at += counts[first_right]
            first_right += 1
        low, high = self.histograms.divide(split.feature, first_right)
        return threshold_between(low, high)


def _fill_bins(bins: "Ints", X: "Matrix", j: int, order: "Ints") -> int:
    """Put row i's bin of feature j in bins[j * n + i], and return the number of bins.

    Equal values share a bin. A bin is full once it has its share of the rows that were left, or
    if there are enough bins left for every further value to have its own. It also ends at a wide
    gap, so that a few far values do not share a bin with the usual ones.
    """
    data, n, d = X.data, X.n_rows, X.n_features
    sort_rows(order, 0, n, data, j, d)
    values_left = sum(data[order[at] * d + j] > data[order[at - 1] * d + j] for at in range(1, n))
    *wide_gaps, usual_gap = _widest_gaps(X, j, order)
    wide_left = sum([gap > usual_gap for gap in wide_gaps])
    current, first, before = 0, 0, data[order[0] * d + j]
    for at, i in enumerate(order):
        value = data[i * d + j]
        if value > before:
            bins_left, is_wide = MAX_BINS - current, value - before > usual_gap
            has_its_share = (at - first) * (bins_left - wide_left) >= n - first
            if is_wide or has_its_share or values_left < bins_left:
                current, first = current + 1, at
            before, values_left, wide_left = value, values_left - 1, wide_left - is_wide
        bins[j * n + i] = current
    return current + 1


def _widest_gaps(X: "Matrix", j: int, order: "Ints") -> "list[float]":
    """The N_WIDE_GAPS + 1 widest between successive values of feature j, the widest first."""
    data, d = X.data, X.n_features
    widest = [0.0] * (N_WIDE_GAPS + 1)
    for at in range(1, X.n_rows):
        gap = data[order[at] * d + j] - data[order[at - 1] * d + j]
        if gap > widest[-1]:
            widest.pop()
            widest.insert(sum([other > gap for other in widest]), gap)
    return widest
