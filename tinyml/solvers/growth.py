"""Growing a decision tree in fixed buffers: under a limit, the best splits come first."""

from tinyml.core.buffers import ITEM_BYTES, copy, index_type, zeros
from tinyml.core.generator import Generator
from tinyml.models.trees import LEAF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.models.trees import TreesModel
    from tinyml.solvers.splitting import Splitter


def most_leaves(n: int, max_depth: "int | None", max_leaves: "int | None") -> int:
    return min(n, max_leaves or n, 1 << min(max_depth or 29, 29))


def grower_bytes(n: int, d: int, n_leaves: int) -> int:
    place, node = ITEM_BYTES[index_type(n)], ITEM_BYTES[index_type(2 * n_leaves)]
    return (2 * n_leaves - 1) * (10 + node + 4 * place) + node * n_leaves + 4 * d


class Grower:
    """A node holds order[start:stop]. Its children are the nodes `link` and `link + 1`.

    A node with under `min_split` rows, or at `max_depth`, is a leaf, and has the link 0.
    """

    def __init__(
        self,
        splitter: "Splitter",
        min_split: int,
        max_depth: "int | None",
        max_leaves: "int | None",
    ) -> None:
        self.splitter = splitter
        self.min_split = min_split
        self.max_depth = max_depth
        self.best_first = max_leaves is not None
        n = splitter.X.n_rows
        n_leaves = most_leaves(n, max_depth, max_leaves)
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

    def grow(self, seed: int, bootstrap: bool, may_stop: bool) -> None:
        """The same seed grows the same tree."""
        splitter = self.splitter
        self.generator = Generator(seed)
        for j in range(len(self.importances)):
            self.importances[j], splitter.features[j] = 0.0, j
        self.n_nodes = self.waiting = 0
        self._add_leaf(0, self._sample(bootstrap), 0)
        while self.waiting and self.n_nodes < len(self.links):
            if may_stop and splitter.progress.stopped:
                break
            self.waiting -= 1
            node = self.queue[self.waiting]
            start, middle, stop = self.starts[node], self.middles[node], self.stops[node]
            splitter.sort(start, stop, self.features[node])
            self.importances[self.features[node]] += max(self.gains[node], 0.0)
            self.links[node] = self.n_nodes
            self._add_leaf(start, middle, self.depths[node] + 1)
            self._add_leaf(middle, stop, self.depths[node] + 1)

    def _sample(self, bootstrap: bool) -> int:
        """Take every row once, or draw n with replacement. Returns how many differ."""
        order, copies = self.splitter.order, self.splitter.copies
        n = len(order)
        for i in range(n):
            copies[i] = 0 if bootstrap else 1
        for _ in range(n if bootstrap else 0):
            drawn = self.generator.below(n)
            copies[drawn] += 1
        count = 0
        for i in range(n):
            if copies[i]:
                order[count] = i
                count += 1
        return count

    def _add_leaf(self, start: int, stop: int, depth: int) -> None:
        """If it can split, it joins the queue: in order of gain, if the leaves are limited."""
        node = self.n_nodes
        self.n_nodes += 1
        self.starts[node], self.stops[node] = start, stop
        self.depths[node], self.links[node] = depth, 0
        if stop - start < self.min_split or depth == self.max_depth:
            return
        split = self.splitter.best(start, stop, self.generator)
        if split is None:
            return
        self.features[node], self.thresholds[node] = split.feature, split.threshold
        self.gains[node], self.middles[node] = split.gain, split.middle
        at, high = 0 if self.best_first else self.waiting, self.waiting
        while at < high:
            middle = (at + high) // 2
            if self.gains[self.queue[middle]] < self.gains[node]:
                at = middle + 1
            else:
                high = middle
        copy(self.queue, at + 1, self.queue, at, self.waiting - at)
        self.queue[at] = node
        self.waiting += 1

    def n_mixed(self) -> int:
        """The leaves that hold more than one class."""
        count = 0
        for node in range(self.n_nodes):
            if not self.links[node]:
                count += _is_mixed(self.splitter.totals(self.starts[node], self.stops[node]))
        return count

    def write(self, model: "TreesModel", first: int, mixed: int) -> int:
        """Put the tree in a model, from node `first` and row `mixed` of the shares on.

        Returns the next free row of the shares.
        """
        k = model.n_outputs
        for node in range(self.n_nodes):
            at = first + node
            if self.links[node]:
                model.features[at], model.thresholds[at] = (
                    self.features[node],
                    self.thresholds[node],
                )
                model.links[at] = first + self.links[node]
                continue
            totals = self.splitter.totals(self.starts[node], self.stops[node])
            model.features[at], model.links[at] = LEAF, totals.index(max(totals))
            if _is_mixed(totals):
                model.links[at], whole = k + mixed, sum(totals)
                for c in range(k):
                    model.shares[mixed * k + c] = totals[c] / whole
                mixed += 1
        return mixed


def _is_mixed(totals: "list[float]") -> bool:
    return totals.count(0) < len(totals) - 1
