"""Growing a decision tree in fixed buffers: under a limit, the best splits come first."""

from math import log, sqrt

from tinyml.core import zeros
from tinyml.core.generator import Generator
from tinyml.core.storage import copy, index_type
from tinyml.models.trees import LEAF
from tinyml.solvers.splitting import Splitter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout


def growth_layout(n: int, d: int, settings: "Data") -> "Layout":
    """For each row its place and copies; for each node eight numbers; the queue; importances."""
    leaves = min(n, settings.max_leaf_nodes or n, 1 << min(settings.max_depth or 29, 29))
    place, node = index_type(n), index_type(2 * leaves)
    nodes = [(typecode, 2 * leaves - 1) for typecode in ("H", "f", "f", node) + (place,) * 4]
    return [(place, n), ("B", n)] + nodes + [(node, leaves), ("f", d)]


def n_tries(max_features: "Data", d: int) -> int:
    if max_features in ("sqrt", "log2"):
        return max(1, int((sqrt(d) if max_features == "sqrt" else log(d) / log(2)) + 1e-4))
    if isinstance(max_features, float):
        return max(1, int(max_features * d))
    return min(int(max_features or d), d)


class Grower:
    """A node holds order[start:stop]. Its children are the nodes `link` and `link + 1`."""

    def __init__(self, job: "Data", settings: "Data") -> None:
        buffers = [zeros(*shape) for shape in growth_layout(job.shape[0], job.shape[1], settings)]
        self.order, self.copies, self.features, self.thresholds, self.gains = buffers[:5]
        self.links, self.starts, self.middles, self.stops, self.depths = buffers[5:10]
        self.queue, self.importances = buffers[10:]
        self.job, self.settings = job, settings
        self.splitter = Splitter(job, self.order, self.copies, settings)
        self.tries = n_tries(settings.max_features, job.shape[1])

    def grow(self, seed: int, bootstrap: bool, may_stop: bool) -> None:
        """The same seed grows the same tree."""
        n, self.chance = len(self.order), Generator(seed)
        for j in range(len(self.importances)):
            self.importances[j], self.splitter.features[j] = 0.0, j
        for i in range(n):
            self.copies[i] = 0 if bootstrap else 1
        for _ in range(n if bootstrap else 0):
            drawn = self.chance.below(n)
            self.copies[drawn] += 1
        count = 0
        for i in range(n):
            if self.copies[i]:
                self.order[count] = i
                count += 1
        self.n_nodes = self.waiting = 0
        self._add_leaf(0, count, 0)
        while self.waiting and self.n_nodes < len(self.links):
            if may_stop and self.job.stopped:
                break
            self.waiting -= 1
            node = self.queue[self.waiting]
            start, middle, stop = self.starts[node], self.middles[node], self.stops[node]
            self.splitter.sort(start, stop, self.features[node])
            self.importances[self.features[node]] += max(self.gains[node], 0.0)
            self.links[node] = self.n_nodes
            self._add_leaf(start, middle, self.depths[node] + 1)
            self._add_leaf(middle, stop, self.depths[node] + 1)

    def _add_leaf(self, start: int, stop: int, depth: int) -> None:
        """If it can split, it joins the queue: in order of gain, if the leaves are limited."""
        node, settings = self.n_nodes, self.settings
        self.n_nodes += 1
        self.starts[node], self.stops[node], self.depths[node], self.links[node] = (
            start,
            stop,
            depth,
            0,
        )
        if stop - start < settings.min_samples_split or depth == settings.max_depth:
            return
        split = self.splitter.best(start, stop, self.tries, self.chance)
        if split:
            self.gains[node], self.features[node], self.thresholds[node], self.middles[node] = split
            at, high = 0 if settings.max_leaf_nodes else self.waiting, self.waiting
            while at < high:
                middle = (at + high) // 2
                if self.gains[self.queue[middle]] < self.gains[node]:
                    at = middle + 1
                else:
                    high = middle
            copy(self.queue, at + 1, self.queue, at, self.waiting - at)
            self.queue[at] = node
            self.waiting += 1

    def write(self, arrays: "list[Buffer] | None", first: int, mixed: int) -> int:
        """Put the tree in a model's arrays, from node `first` and row `mixed` of the shares on.

        Returns the next free row of the shares. Without arrays it only counts.
        """
        k = self.job.shape[2]
        for node in range(self.n_nodes):
            entry = self.features[node], self.thresholds[node], first + self.links[node]
            if not self.links[node]:
                totals = self.splitter.class_weights(self.starts[node], self.stops[node])
                entry = LEAF, 0.0, totals.index(max(totals))
                if totals.count(0) < k - 1:
                    entry, whole = (LEAF, 0.0, k + mixed), sum(totals)
                    if arrays:
                        for c in range(k):
                            arrays[4][mixed * k + c] = totals[c] / whole
                    mixed += 1
            if arrays:
                arrays[1][first + node], arrays[2][first + node], arrays[3][first + node] = entry
        return mixed
