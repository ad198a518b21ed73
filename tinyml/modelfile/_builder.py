"""From checked records to a predictor. Only the modules of the kinds at hand are imported."""

from tinyml.models import Head, Predictor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def build(records: "Data", labels: "Data") -> Predictor:
    """`labels` are the classes, and then the label for "unknown"."""
    stages: list[Data] = []
    predictor = Predictor
    cls: Data
    for kind, sizes, arrays in records:
        if kind == 32:
            stages.append(Head(labels[:-1], sizes[2], sizes[3], arrays[0][0], labels[-1]))
            continue
        if kind == 1:
            from tinyml.models.window import Window as cls
        elif kind == 2:
            from tinyml.models.affine import Affine as cls
        elif kind == 3:
            from tinyml.models.polynomial import Polynomial as cls
        elif kind == 4:
            from tinyml.models.rounding import Rounding as cls
        elif kind == 16:
            from tinyml.models.linear import LinearModel as cls
        elif kind == 17:
            from tinyml.models.kernel import KernelModel as cls
        elif kind == 18:
            from tinyml.models.network import NetworkModel as cls
        elif kind == 19:
            from tinyml.models.neighbors import NeighborsModel as cls
        elif kind == 20:
            from tinyml.models.trees import TreesModel as cls
        elif kind == 24:
            from tinyml.models.int8.dense import DenseModel as cls
        elif kind == 25:
            from tinyml.models.int8.kernel import ByteKernelModel as cls
        elif kind == 26:
            from tinyml.models.int8.neighbors import ByteNeighborsModel as cls
        else:
            from tinyml.models.int8.trees import ByteTreesModel as cls
        if kind >= 24:
            from tinyml.models.int8 import QuantizedPredictor

            predictor = QuantizedPredictor
        stages.append(cls(sizes, arrays))
    return predictor(stages)
