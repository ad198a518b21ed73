"""What every way to split a node shares: trying features in a random order, and keeping the best.

A node is a span of `order`, which holds row numbers. To split it is to rearrange that span so that
the rows of the left child come first.
"""

from tinyml.core.buffers import index_bytes, index_type, numbered, rounded, zeros
from tinyml.ops.sorting import sort_rows
from tinyml.ops.twins import twin_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from tinyml.core.generator import Generator
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.ops.twins import Gaps

    Leaf: TypeAlias = int | list[float]  # the only class there, or else a row of numbers

TIE = 1e-6  # a rival must be better by this share, so that every precision breaks ties alike

gaps_twin = twin_of("gaps")


class Rules:
    """The limits on a tree.

    A node with under `min_split` rows, or at `max_depth`, is a leaf. Each side of a split has at
    least `min_leaf` rows. A node looks at features until `n_tries` of them could split it.
    """

    def __init__(
        self,
        min_split: int,
        min_leaf: int,
        max_depth: "int | None",
        max_leaves: "int | None",
        n_tries: int,
    ) -> None:
        self.min_split = min_split
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.max_leaves = max_leaves
        self.n_tries = n_tries


class Split:
    """`middle` is the first position on the right. A rival has to gain more than `to_beat`."""

    threshold: float  # known once the rows have been divided

    def __init__(self, feature: int, middle: int, gain: float, to_beat: float) -> None:
        self.feature = feature
        self.middle = middle
        self.gain = gain
        self.to_beat = to_beat


def threshold_between(low: float, high: float, share: float = 0.5) -> float:
    """The threshold at this share of the way from a value that goes left to one that goes right."""
    threshold = rounded((1.0 - share) * low + share * high)
    return threshold if low <= threshold < high else low  # they may be neighbours in 32 bits


def splitter_bytes(n: int, d: int) -> int:
    return index_bytes(n) + 2 * d


class Splitter:
    """A subclass supplies `_open`, `_scan` and `_divide`."""

    width = 1  # the numbers in a leaf
    n_classes = 0  # those that a leaf may name instead

    def __init__(self, X: "Matrix", rules: Rules) -> None:
        self.X = X
        self.rules = rules
        self.order = zeros(index_type(X.n_rows), X.n_rows)
        self.features = numbered(X.n_features)
        self.n_allowed = X.n_features  # a tree may use the first so many of `features`

    def start_tree(self, generator: "Generator") -> None:
        self.generator = generator
        for j in range(len(self.features)):
            self.features[j] = j

    def split(self, start: int, stop: int, progress: "Progress") -> "Split | None":
        """Divide a node's rows in the best way. None for a leaf."""
        if not self._open(start, stop):
            return None
        best, features, tries = None, self.features, self.rules.n_tries
        for tried in range(self.n_allowed):
            pick = tried + self.generator.below(self.n_allowed - tried)
            features[tried], features[pick] = features[pick], features[tried]
            progress.tick()
            split = self._scan(start, stop, features[tried])
            if split:
                tries -= 1
                if best is None or split.gain > best.to_beat:
                    best = split
                if not tries:
                    break
        if best:
            best.threshold = self._divide(start, stop, best)
        return best

    def _open(self, start: int, stop: int) -> bool:
        """Note what every scan of this node needs. False if its rows all have the same answer."""
        return True

    def _scan(self, start: int, stop: int, feature: int) -> "Split | None":
        """The best split on one feature, if there is any."""
        raise NotImplementedError

    def _divide(self, start: int, stop: int, split: Split) -> float:
        """Put the rows of the left child first, and return the threshold."""
        raise NotImplementedError


class SortingSplitter(Splitter):
    """Sorts a node's rows, to try every gap between two values. Row i counts `copies[i]` times.

    A subclass supplies `_scan_sorted`. On CPython, `gaps` does that job for the usual criteria.
    """

    def __init__(self, X: "Matrix", rules: Rules, is_usual: bool) -> None:
        Splitter.__init__(self, X, rules)
        self.copies = zeros("B", X.n_rows)
        self.gaps: Gaps | None = None
        if gaps_twin and is_usual:
            self.gaps = gaps_twin.Gaps(X, rules.min_leaf, TIE)

    def leaf(self, start: int, stop: int) -> "Leaf":
        """What a node answers."""
        raise NotImplementedError

    def sort(self, start: int, stop: int, feature: int) -> None:
        sort_rows(self.order, start, stop, self.X.data, feature, self.X.n_features)

    def _scan(self, start: int, stop: int, feature: int) -> "Split | None":
        if self.gaps:
            gap = self.gaps.scan(feature)
            return gap and Split(feature, start + gap[0], gap[1], gap[2])
        self.sort(start, stop, feature)
        return self._scan_sorted(start, stop, feature)

    def _scan_sorted(self, start: int, stop: int, feature: int) -> "Split | None":
        """Move the sorted rows from right to left, and try each gap between two values."""
        raise NotImplementedError

    def _divide(self, start: int, stop: int, split: Split) -> float:
        if self.gaps:
            self.gaps.divide(self.order, start)
        else:
            self.sort(start, stop, split.feature)
        data, d = self.X.data, self.X.n_features
        last_left, first_right = self.order[split.middle - 1], self.order[split.middle]
        low, high = data[last_left * d + split.feature], data[first_right * d + split.feature]
        return threshold_between(low, high)
