"""Growing a decision tree in fixed buffers: under a limit, the best splits come first."""

from tinyml.core.buffers import ITEM_BYTES, copy, index_type, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.progress import Progress
    from tinyml.solvers.trees.splitting import Rules, Splitter


def most_leaves(n: int, rules: "Rules") -> int:
    return min(n, rules.max_leaves or n, 1 << min(rules.max_depth or 29, 29))


def grower_bytes(n: int, d: int, rules: "Rules") -> int:
    n_leaves = most_leaves(n, rules)
    place, node = ITEM_BYTES[index_type(n)], ITEM_BYTES[index_type(2 * n_leaves)]
    return (2 * n_leaves - 1) * (10 + node + 4 * place) + node * n_leaves + 4 * d


class Grower:
    """A node holds the splitter's order[start:stop]. Its children are `link` and `link + 1`.

    A leaf has the link 0.
    """

    def __init__(self, splitter: "Splitter", progress: "Progress") -> None:
        self.splitter = splitter
        self.rules = splitter.rules
        self.progress = progress
        n = splitter.X.n_rows
        n_leaves = most_leaves(n, self.rules)
        n_nodes, place, node = 2 * n_leaves - 1, index_type(n), index_type(2 * n_leaves)
        self.features = zeros("H", n_nodes)
        self.thresholds = zeros("f", n_nodes)
        self.gains = zeros("f", n_nodes)
        self.links = zeros(node, n_nodes)
        self.starts = zeros(place, n_nodes)
        self.middles = zeros(place, n_nodes)
        self.stops = zeros(place, n_nodes)
        self.depths = zeros(place, n_nodes)
        self.queue = zeros(node, n_leaves)  # the nodes that wait to be split
        self.importances = zeros("f", splitter.X.n_features)  # each feature's total gain

    def grow(self, count: int, generator: "Generator", may_stop: bool = False) -> None:
        """Grow a tree on the first `count` rows of the splitter's order."""
        self.splitter.start_tree(generator)
        for j in range(len(self.importances)):
            self.importances[j] = 0.0
        self.n_nodes = self.waiting = 0
        self._add_leaf(0, count, 0)
        while self.waiting and self.n_nodes < len(self.links):
            if may_stop and self.progress.stopped:
                break
            self.waiting -= 1
            node = self.queue[self.waiting]
            self.importances[self.features[node]] += max(self.gains[node], 0.0)
            self.links[node] = self.n_nodes
            self._add_leaf(self.starts[node], self.middles[node], self.depths[node] + 1)
            self._add_leaf(self.middles[node], self.stops[node], self.depths[node] + 1)

    def leaf_of(self, i: int) -> int:
        """The leaf that row i reaches, whether or not the tree grew on it."""
        data, at, node = self.splitter.X.data, i * self.splitter.X.n_features, 0
        while self.links[node]:
            node = self.links[node] + (data[at + self.features[node]] > self.thresholds[node])
        return node

    def _add_leaf(self, start: int, stop: int, depth: int) -> None:
        """If it can split, it joins the queue: in order of gain, if the leaves are limited."""
        node = self.n_nodes
        self.n_nodes += 1
        self.starts[node], self.stops[node] = start, stop
        self.depths[node], self.links[node] = depth, 0
        if stop - start < self.rules.min_split or depth == self.rules.max_depth:
            return
        split = self.splitter.split(start, stop, self.progress)
        if split is None:
            return
        self.features[node], self.thresholds[node] = split.feature, split.threshold
        self.gains[node], self.middles[node] = split.gain, split.middle
        at, high = 0 if self.rules.max_leaves else self.waiting, self.waiting
        while at < high:
            middle = (at + high) // 2
            if self.gains[self.queue[middle]] < self.gains[node]:
                at = middle + 1
            else:
                high = middle
        copy(self.queue, at + 1, self.queue, at, self.waiting - at)
        self.queue[at] = node
        self.waiting += 1
