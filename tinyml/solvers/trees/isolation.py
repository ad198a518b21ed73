"""An isolation forest (Liu, Ting and Zhou, 2008): random cuts soon leave an odd row on its own.

Each tree cuts a small sample at random. A leaf holds the length of the path to it, plus the usual
length among the rows that are still together there. A row's score is -2^-s, where s is the mean of
its lengths over the usual length in a whole sample. Near -1 it is odd, and from -0.5 up ordinary.
"""

from math import log

from tinyml.core.buffers import copy, index_bytes, index_type, view, zeros
from tinyml.core.generator import Generator
from tinyml.solvers.trees.forest import Planter, forest_bytes
from tinyml.solvers.trees.growth import Grower, grower_bytes
from tinyml.solvers.trees.splitting import Rules, Split, Splitter, splitter_bytes, threshold_between

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix

EULER_GAMMA = 0.5772156649015329
LEEWAY = 1e-6  # a row whose score is right at the offset is normal, however that is rounded


def usual_length(n: int) -> float:
    """The mean length of a failed search in a random binary tree of n keys."""
    if n <= 2:
        return n - 1.0
    return 2.0 * (log(n - 1) + EULER_GAMMA) - 2.0 * (n - 1) / n


def _rules(n_drawn: int) -> Rules:
    """Paths end at the depth of a balanced tree, since only the short ones matter."""
    depth = 1
    while 1 << depth < n_drawn:
        depth += 1
    return Rules(min_split=2, min_leaf=1, max_depth=depth, max_leaves=None, n_tries=1)


def isolation_bytes(n: int, d: int, n_drawn: int) -> int:
    grower = grower_bytes(n, d, _rules(n_drawn))
    return splitter_bytes(n, d) + index_bytes(n) + grower + forest_bytes(d)


class RandomSplitter(Splitter):
    """Cuts the first feature that varies, anywhere between its least and greatest value."""

    def start_tree(self, generator: Generator) -> None:
        Splitter.start_tree(self, generator)
        generator.shuffle(self.features, len(self.features), self.n_allowed)

    def _scan(self, start: int, stop: int, feature: int) -> "Split | None":
        """The first split is the only one tried, so this divides the rows at once."""
        order, data, d = self.order, self.X.data, self.X.n_features
        low = min(data[i * d + feature] for i in view(order, start, stop))
        high = max(data[i * d + feature] for i in view(order, start, stop))
        if low == high:
            return None
        threshold, middle = threshold_between(low, high, self.generator.uniform()), start
        for at in range(start, stop):
            if data[order[at] * d + feature] <= threshold:
                order[middle], order[at] = order[at], order[middle]
                middle += 1
        split = Split(feature, middle, 0.0, 0.0)
        split.threshold = threshold
        return split

    def _divide(self, start: int, stop: int, split: Split) -> float:
        return split.threshold


class Isolation(Planter):
    """Each tree has `n_allowed` features and `n_drawn` rows, with `bootstrap` not all different."""

    def __init__(
        self,
        X: "Matrix",
        n_trees: int,
        n_drawn: int,
        n_allowed: int,
        bootstrap: bool,
        seed: "int | None",
        progress: "Progress",
    ) -> None:
        splitter = RandomSplitter(X, _rules(n_drawn))
        splitter.n_allowed = n_allowed
        self.grower = Grower(splitter, progress)
        self.rows = zeros(index_type(X.n_rows), X.n_rows)
        self.n_trees = n_trees
        self.n_drawn = n_drawn
        self.bootstrap = bootstrap
        self.seed = seed

    def restart(self) -> None:
        self.generator = Generator(self.seed)
        for i in range(len(self.rows)):
            self.rows[i] = i

    def plant(self, tree: int) -> None:
        order, n = self.grower.splitter.order, len(self.rows)
        if self.bootstrap:
            for at in range(self.n_drawn):
                order[at] = self.generator.below(n)
        else:
            self.generator.shuffle(self.rows, n, n - self.n_drawn)
            copy(order, 0, self.rows, n - self.n_drawn, self.n_drawn)
        self.grower.grow(self.n_drawn, self.generator)

    def leaf(self, node: int) -> "list[float]":
        grower = self.grower
        length = grower.depths[node] + usual_length(grower.stops[node] - grower.starts[node])
        return [length / usual_length(self.n_drawn)]
