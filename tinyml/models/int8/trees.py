"""8-bit decision trees."""

from tinyml.models.trees import TreesModel


class ByteTreesModel(TreesModel):
    """The same walk, with thresholds and shares in bytes."""

    kind = 27
    types = "iHbiB"
    whole = 255
