"""Trees whose leaves hold numbers: regression trees and forests, boosting, isolation forests."""

from tinyml.core.buffers import ITEM_BYTES
from tinyml.models.stage import Model, Record, require
from tinyml.models.trees import LEAF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints, Layout, Values


class TreeSumsModel(Model):
    """Each output is its bias plus a sum over the leaves that a row reaches.

    The nodes are those of trees.py, but a leaf's link is a row of `values`, which has `width`
    numbers. The trees take the outputs in turn, `width` at a time. So a forest's trees each add
    to every output, and boosting's each add to one.

    If it `isolates`, a sum s is a length of path, and the output is the bias less 2^-s.
    """

    kind = 22
    threshold_typecode = "f"
    value_typecode = "f"

    def __init__(
        self,
        n_inputs: int,
        width: int,
        isolates: bool,
        roots: "Ints",
        features: "Ints",
        thresholds: "Floats",
        links: "Ints",
        values: "Floats",
        biases: "Floats",
    ) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = len(biases)
        self.width = width
        self.isolates = isolates
        self.roots = roots
        self.features = features
        self.thresholds = thresholds
        self.links = links
        self.values = values
        self.biases = biases

    def apply(self, row: "Values") -> "Values":
        sums = [0.0] * self.n_outputs
        self.add_trees(sums, row, 0, len(self.roots))
        return sums

    def output(self, shared: "Values", m: int) -> float:
        return self.biases[m] + (-(0.5 ** shared[m]) if self.isolates else shared[m])

    def add_trees(self, sums: "Floats", row: "Values", start: int, stop: int) -> None:
        """Add what the trees from `start` up to `stop` say of the row."""
        features, thresholds, links, width = self.features, self.thresholds, self.links, self.width
        for tree in range(start, stop):
            node = self.roots[tree]
            while features[node] != LEAF:
                node = links[node] + (row[features[node]] > thresholds[node])
            first = tree * width % self.n_outputs
            for c in range(width):
                sums[first + c] += self.values[links[node] * width + c]

    def record(self) -> Record:
        counts = [len(self.roots), len(self.links), len(self.values) // self.width]
        sizes = [self.n_inputs, self.n_outputs] + counts + [self.width, int(self.isolates)]
        arrays = self.roots, self.features, self.thresholds, self.links, self.values, self.biases
        return Record(self.kind, sizes, arrays)

    def check(self) -> None:
        n_nodes, n_leaves = len(self.links), len(self.values) // self.width
        require(min(self.roots) >= 0 and max(self.roots) < n_nodes, "trees")
        require(not self.isolates or min(self.values) >= 0, "trees")
        for node, link in enumerate(self.links):
            if self.features[node] == LEAF:
                require(0 <= link < n_leaves, "trees")
            else:  # links lead forwards, so every walk ends
                require(self.features[node] < self.n_inputs and node < link < n_nodes - 1, "trees")

    def nbytes(self) -> int:
        nodes = (6 + ITEM_BYTES[self.threshold_typecode]) * len(self.links)
        values = ITEM_BYTES[self.value_typecode] * len(self.values)
        return 4 * len(self.roots) + nodes + values + 4 * self.n_outputs


def layout(sizes: "list[int]", threshold: str = "f", value: str = "f", bias: str = "f") -> "Layout":
    require(len(sizes) == 7, "trees")
    _, n_outputs, n_trees, n_nodes, n_leaves, width, isolates = sizes
    require(0 < n_trees <= n_nodes and n_leaves > 0, "trees")
    require(width in (1, n_outputs) and isolates < 2, "trees")
    nodes = [("H", n_nodes), (threshold, n_nodes), ("i", n_nodes)]
    return [("i", n_trees)] + nodes + [(value, n_leaves * width), (bias, n_outputs)]


def from_record(record: Record) -> TreeSumsModel:
    n_inputs, _, _, _, _, width, isolates = record.sizes
    roots, features, thresholds, links, values, biases = record.arrays
    return TreeSumsModel(
        n_inputs, width, bool(isolates), roots, features, thresholds, links, values, biases
    )
