"""8-bit sums of trees."""

from tinyml.core.buffers import SMALL_INT_MAX, packed, zeros
from tinyml.ops.twins import fastest
from tinyml.models import tree_sums
from tinyml.models.stage import Model, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints, Layout, Values
    from tinyml.models.stage import Record

MAX_VALUE = 32767  # of a leaf
ROOM = SMALL_INT_MAX >> 1  # for the leaves' sum, and as much again for the bias


class ByteTreeSumsModel(tree_sums.TreeSumsModel):
    """The same walk, with thresholds in bytes and values in 16 bits. It never `isolates`."""

    kind = 28
    integer = True
    threshold_typecode = "b"
    value_typecode = "h"
    sum_typecode = "i"
    output = Model.output  # the sums have their biases already

    def __init__(
        self,
        n_inputs: int,
        width: int,
        roots: "Ints",
        features: "Ints",
        thresholds: "Floats",
        links: "Ints",
        values: "Floats",
        biases: "Floats",
        unit: float,
    ) -> None:
        tree_sums.TreeSumsModel.__init__(
            self, n_inputs, width, False, roots, features, thresholds, links, values, biases
        )
        self.unit = unit
        self.sums: Floats = zeros(self.sum_typecode, self.n_outputs)
        sizes = len(roots), self.n_outputs, width
        self.trees = (roots, features, thresholds, links, values, biases) + sizes
        self.tree_sums = fastest("byte_trees").tree_sums

    def apply(self, row: "Values") -> "Values":
        self.tree_sums(row, self.trees, self.sums)
        return self.sums

    def record(self) -> "Record":
        record = tree_sums.TreeSumsModel.record(self)
        record.arrays = list(record.arrays) + [packed("f", [self.unit])]
        return record

    def check(self) -> None:
        tree_sums.TreeSumsModel.check(self)
        require(self.unit > 0, "unit")
        require(len(self.roots) * max(map(abs, self.values)) <= ROOM, "sum")
        require(max(map(abs, self.biases)) <= ROOM, "sum")

    def nbytes(self) -> int:
        return tree_sums.TreeSumsModel.nbytes(self) + 4 * self.n_outputs + 4


def layout(sizes: "list[int]") -> "Layout":
    arrays = tree_sums.layout(sizes, "b", "h", "i")
    isolates = sizes[-1]
    require(not isolates, "trees")
    return arrays + [("f", 1)]


def from_record(record: "Record") -> ByteTreeSumsModel:
    n_inputs, _, _, _, _, width, _ = record.sizes
    roots, features, thresholds, links, values, biases, (unit,) = record.arrays
    return ByteTreeSumsModel(
        n_inputs, width, roots, features, thresholds, links, values, biases, unit
    )
