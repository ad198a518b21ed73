"""Decision trees, one or many."""

from tinyml.core import zeros
from tinyml.models import Stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data

LEAF = 65535


class TreesModel(Stage):
    """Output c is the sum, over the trees, of class c's share of the leaf that a row reaches.

    A node has a feature, a threshold and a link. A row goes to the node `link` if its feature is
    at most the threshold, and else to `link + 1`. At a leaf, whose feature is LEAF, a link below k
    is the only class there; any other leads to row `link - k` of `shares`.
    """

    kind = 20
    types = "iHfif"  # roots, features, thresholds, links, shares
    whole: float = 1.0  # the shares of one leaf add up to this

    def __init__(self, sizes: "list[int]", arrays: "list[Buffer]") -> None:
        Stage.__init__(self, sizes, arrays)
        self.votes = zeros("f" if self.kind == 20 else "i", sizes[1])
        self.scratch = 4 * sizes[1]

    def apply(self, row: "Data") -> "Buffer":
        roots, features, thresholds, links, shares = self.arrays
        votes, k = self.votes, self.sizes[1]
        for c in range(k):
            votes[c] = 0
        for node in roots:
            while features[node] != LEAF:
                node = links[node] + (row[features[node]] > thresholds[node])
            link = links[node]
            if link < k:
                votes[link] += self.whole
            else:
                for c in range(k):
                    votes[c] += shares[(link - k) * k + c]
        return votes
