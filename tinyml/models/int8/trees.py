"""8-bit decision trees."""

from tinyml.ops.twins import fastest
from tinyml.models import trees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints, Layout, Values
    from tinyml.models.stage import Record


class ByteTreesModel(trees.TreesModel):
    """The same walk, with thresholds and shares in bytes."""

    kind = 27
    integer = True
    whole = 255
    typecode = "b"
    share_typecode = "B"
    vote_typecode = "i"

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
        trees.TreesModel.__init__(
            self, n_inputs, n_outputs, roots, features, thresholds, links, shares
        )
        self.trees = roots, features, thresholds, links, shares, len(roots), n_outputs
        self.tree_votes = fastest("byte_trees").tree_votes

    def apply(self, row: "Values") -> "Floats":
        self.tree_votes(row, self.trees, self.votes)
        return self.votes


def layout(sizes: "list[int]") -> "Layout":
    return trees.layout(sizes, ByteTreesModel.typecode, ByteTreesModel.share_typecode)


def from_record(record: "Record") -> trees.TreesModel:
    return trees.from_record(record, ByteTreesModel)
