"""Decision trees, one or many."""

from tinyml.core.buffers import ITEM_BYTES, zeros
from tinyml.models.stage import MAX_WIDTH, Model, Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints, Layout, Values

LEAF = 65535  # in place of a feature


class TreesModel(Model):
    """Output c is the sum, over the trees, of class c's share of the leaf that a row reaches.

    A node has a feature, a threshold and a link. A row goes to the node `link` if its feature is
    at most the threshold, and else to `link + 1`. At a leaf, a link below the number of classes k
    is the only class there; any other leads to row `link - k` of `shares`.
    """

    kind = 20
    whole: float = 1.0  # the shares of one leaf add up to this
    typecode = "f"  # as wide as a threshold or a share
    vote_typecode = "f"

    def __init__(
        self,
        n_inputs: int,
        n_outputs: int,
        roots: "Ints",
        features: "Ints",
        thresholds: "Floats",
        links: "Ints",
        shares: "Floats",
    ) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = n_outputs
        self.roots = roots
        self.features = features
        self.thresholds = thresholds
        self.links = links
        self.shares = shares
        self.votes: Floats = zeros(self.vote_typecode, n_outputs)

    def apply(self, row: "Values") -> "Floats":
        features, thresholds, links = self.features, self.thresholds, self.links
        votes, k = self.votes, self.n_outputs
        for c in range(k):
            votes[c] = 0
        for node in self.roots:
            while features[node] != LEAF:
                node = links[node] + (row[features[node]] > thresholds[node])
            link = links[node]
            if link < k:
                votes[link] += self.whole
            else:
                for c in range(k):
                    votes[c] += self.shares[(link - k) * k + c]
        return votes

    def record(self) -> Record:
        n_mixed = len(self.shares) // self.n_outputs
        sizes = [self.n_inputs, self.n_outputs, len(self.roots), len(self.links), n_mixed]
        return Record(
            self.kind, sizes, [self.roots, self.features, self.thresholds, self.links, self.shares]
        )

    def check(self) -> None:
        n_nodes, shares = len(self.links), self.shares
        require(min(self.roots) >= 0 and max(self.roots) < n_nodes, "trees")
        require(not len(shares) or 0 <= min(shares) <= max(shares) <= self.whole, "trees")
        n_leaf_links = self.n_outputs + len(shares) // self.n_outputs
        for node, link in enumerate(self.links):
            if self.features[node] == LEAF:
                require(0 <= link < n_leaf_links, "trees")
            else:  # links lead forwards, so every walk ends
                require(self.features[node] < self.n_inputs and node < link < n_nodes - 1, "trees")

    def nbytes(self) -> int:
        numbers = ITEM_BYTES[self.typecode] * (len(self.thresholds) + len(self.shares))
        return 4 * len(self.roots) + 6 * len(self.links) + numbers + 4 * self.n_outputs


def layout(sizes: "list[int]", threshold: str = "f", share: str = "f") -> "Layout":
    require(len(sizes) == 5, "trees")
    _, k, n_trees, n_nodes, n_mixed = sizes
    require(0 < n_trees <= min(n_nodes, MAX_WIDTH), "trees")
    nodes = [("H", n_nodes), (threshold, n_nodes), ("i", n_nodes)]
    return [("i", n_trees)] + nodes + [(share, n_mixed * k)]


def from_record(record: Record, make: "type[TreesModel]" = TreesModel) -> TreesModel:
    n_inputs, n_outputs, _, _, _ = record.sizes
    roots, features, thresholds, links, shares = record.arrays
    return make(n_inputs, n_outputs, roots, features, thresholds, links, shares)
