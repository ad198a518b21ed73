"""8-bit decision trees."""

from tinyml.models import trees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Layout
    from tinyml.models.stage import Record


class ByteTreesModel(trees.TreesModel):
    """The same walk, with thresholds and shares in bytes."""

    kind = 27
    integer = True
    whole = 255
    typecode = "b"
    share_typecode = "B"
    vote_typecode = "i"


def layout(sizes: "list[int]") -> "Layout":
    return trees.layout(sizes, ByteTreesModel.typecode, ByteTreesModel.share_typecode)


def from_record(record: "Record") -> trees.TreesModel:
    return trees.from_record(record, ByteTreesModel)
