"""From checked records to a predictor. Only the modules of the kinds at hand are imported."""

from tinyml.core import INTERPRETER
from tinyml.models import Head, Predictor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

# Each kind's module and class. As one string, they cost a board far less than import lines would.
KINDS = (
    " 1 window Window 2 affine Affine 3 polynomial Polynomial 4 rounding Rounding"
    " 16 linear LinearModel 17 kernel KernelModel 18 network NetworkModel"
    " 19 neighbors NeighborsModel 20 trees TreesModel 24 int8.dense DenseModel"
    " 25 int8.kernel ByteKernelModel 26 int8.neighbors ByteNeighborsModel"
    " 27 int8.trees ByteTreesModel"
)


def build(records: "Data", labels: "Data") -> Predictor:
    """`labels` are the classes, and then the label for "unknown"."""
    stages: list[Data] = []
    predictor = Predictor
    for kind, sizes, arrays in records:
        if kind == 32:
            stages.append(Head(labels[:-1], sizes[2], sizes[3], arrays[0][0], labels[-1]))
            continue
        module, name, _ = (KINDS[KINDS.index(" %d " % kind) :] + " .").split(None, 3)[1:]
        if INTERPRETER == "monty":
            from tinyml.modelfile._every_kind import find

            stages.append(find(kind)(sizes, arrays))
        else:
            found = __import__("tinyml.models." + module, None, None, (name,))
            stages.append(getattr(found, name)(sizes, arrays))
        if kind >= 24:
            from tinyml.models.int8 import QuantizedPredictor

            predictor = QuantizedPredictor
    return predictor(stages)
