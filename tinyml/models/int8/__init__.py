"""Models that work in small integers from a row of bytes to its label, the same everywhere."""

from tinyml.core import MICROPYTHON
from tinyml.models import Predictor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data


class QuantizedPredictor(Predictor):
    """Its last transform rounds a row to bytes, and its model is an integer one."""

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
        # MicroPython cannot tell an array's typecode, and its fast loops read raw memory.
        if MICROPYTHON and isinstance(row, (list, tuple)):
            raise ValueError('predict_quantized takes an array("b"), as quantize_row gives')
        for value in row:
            if type(value) is not int or not -128 <= value <= 127:
                raise ValueError("the row holds %r, which is not a signed byte" % (value,))
        return self._answer(row)
