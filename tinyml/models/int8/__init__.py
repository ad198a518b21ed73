"""Models that work in small integers from a row of bytes to its label, the same everywhere."""

from tinyml.core import zeros
from tinyml.models import Predictor
from tinyml.ops import integer_ops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data


class QuantizedPredictor(Predictor):
    """Its last transform rounds a row to bytes, and its model is an integer one."""

    def __init__(self, stages: "Data") -> None:
        Predictor.__init__(self, stages)
        self._ops, self._levels = integer_ops(), zeros("b", self._model.sizes[0])

    def quantize_row(self, row: "Data") -> "Buffer":
        """The row, scaled and rounded, as an array("b")."""
        levels: Buffer = self._features(row, 0)
        return levels

    def predict_quantized(self, row: "Buffer") -> "Data":
        """The label for a row from `quantize_row`. A classifier allocates nothing."""
        if len(row) != self._model.sizes[0]:
            raise ValueError(
                "the row has %d columns, expected %d" % (len(row), self._model.sizes[0])
            )
        try:  # the fast loops read raw memory, so they get a checked copy
            sound = self._ops.take(row, self._levels, len(row))
        except (TypeError, OverflowError):
            sound = False
        if not sound:
            raise ValueError("the row must hold signed bytes, as quantize_row gives them")
        return self._answer(self._levels)
