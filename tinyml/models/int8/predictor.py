"""The predictor of an 8-bit model, which can also start from a row that is bytes already."""

from tinyml.core.buffers import packed, zeros
from tinyml.ops.twins import integer_ops
from tinyml.models.int8.limits import SummingModel, room_under
from tinyml.models.predictor import Predictor
from tinyml.models.stage import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.hints import Ints, Label
    from tinyml.models.stage import Stage


class QuantizedPredictor(Predictor):
    """A predictor whose last transform rounds a row to bytes, and whose model works in integers."""

    def __init__(self, stages: "Sequence[Stage]") -> None:
        Predictor.__init__(self, stages)
        require(self._transforms and self._transforms[-1].typecode == "b", "order of stages")
        if isinstance(self._model, SummingModel):
            require(self._model.largest_output() <= room_under(self._head), "sum")
        self._ops = integer_ops()
        self._levels = zeros("b", self._transforms[-1].n_outputs)

    def quantize_row(self, row: "Iterable[float]") -> "Ints":
        """The row, scaled and rounded, as an array("b")."""
        return packed(self._transforms[-1].typecode, self._features(row, 0))

    def predict_quantized(self, row: "Sequence[int]") -> "Label":
        """The label for a row from `quantize_row`. A classifier allocates nothing."""
        width = len(self._levels)
        if len(row) != width:
            raise ValueError("the row has %d columns, expected %d" % (len(row), width))
        try:  # the fast loops read raw memory, so they get a checked copy
            sound = self._ops.take(row, self._levels, width)
        except (TypeError, OverflowError):
            sound = False
        if not sound:
            raise ValueError("the row must hold signed bytes, as quantize_row gives them")
        return self._answer(self._levels)
