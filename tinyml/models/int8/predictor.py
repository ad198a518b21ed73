"""The predictor of an 8-bit model, which can also start from a row that is bytes already."""

from tinyml.core.buffers import SMALL_INT_MAX, packed, zeros
from tinyml.ops.twins import integer_ops
from tinyml.models.head import PAIRS, SHARES
from tinyml.models.int8.limits import SummingModel, room_under
from tinyml.models.predictor import Predictor
from tinyml.models.rounding import Rounding
from tinyml.models.stage import Model, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import TypeGuard

    from tinyml.core.hints import Ints, Label, Values
    from tinyml.models.picture import Picture
    from tinyml.models.stage import Stage

PICTURE = 15  # the kind, as models/kinds.py numbers them


def _is_picture(stage: "Stage") -> "TypeGuard[Picture]":
    """Without importing its class, which other models do not need."""
    return stage.kind == PICTURE


class QuantizedPredictor(Predictor):
    """A predictor whose last transform rounds a row to bytes, and whose model works in integers."""

    def __init__(self, stages: "Sequence[Stage]") -> None:
        Predictor.__init__(self, stages)
        require(self.transforms and self.transforms[-1].typecode == "b", "order of stages")
        if isinstance(self.model, SummingModel):
            require(self.model.largest_output() <= room_under(self.head), "sum")
        self._ops = integer_ops("integer_io")
        self._width = self.transforms[-1].n_outputs
        self._levels = zeros("b", self._width)
        self._rounding: Rounding | None = None  # if a row meets nothing else on its way
        if len(self.transforms) == 1 and isinstance(self.transforms[0], Rounding):
            self._rounding = self.transforms[0]
        self._picture: Picture | None = None  # likewise
        if len(self.transforms) == 1 and _is_picture(stages[0]):
            self._picture = stages[0]
        # The head's rule, where that comes down to one sign or to the largest of what `apply` left.
        self._by_sign = False
        self._n_scores = 0
        self._floor = -SMALL_INT_MAX - 1  # the score that a class must beat
        model, head = self.model, self.head
        if model and head:
            self._by_sign = head.rule != SHARES and len(head.classes) == 2
            if model.n_outputs > 1 and head.rule != PAIRS and type(model).output is Model.output:
                self._n_scores = model.n_outputs
            if head.rule == SHARES:
                self._floor = 0

    def predict_one(self, row: object) -> "Label":
        rounding = self._rounding
        if rounding is not None and self.stream is None:
            if rounding.round_row(row, rounding.grid, self._levels):
                return self._answer()
        if self._picture is not None:
            self._picture.write_levels(row, 0, self._levels)
            return self._answer()
        return Predictor.predict_one(self, row)

    def quantize_row(self, row: "Iterable[float]") -> "Ints":
        """The row, scaled and rounded, as an array("b")."""
        return packed(self.transforms[-1].typecode, self.features_of(self._row(row), 0))

    def _label(self, row: "Values") -> "Label":
        rounding = self._rounding
        if rounding is not None and rounding.round_row(row, rounding.grid, self._levels):
            return self._answer()
        return self.predict_quantized(packed("b", self.features_of(row, 0)))

    def predict_quantized(self, row: "Sequence[int]") -> "Label":
        """The label for a row from `quantize_row`. A classifier allocates nothing."""
        # One variable more, or a `try`, and MicroPython would search the heap for its frame.
        if len(row) != self._width:
            raise ValueError("the row has %d columns, expected %d" % (len(row), self._width))
        # The fast loops read raw memory, so they get a checked copy.
        if not self._ops.take(row, self._levels, self._width):
            raise ValueError("the row must hold signed bytes, as quantize_row gives them")
        return self._answer()

    def _answer(self) -> "Label":
        """That for the row in `_levels`."""
        model, head = self.model, self.head
        if model is not None and head is not None:  # quicker than asking for their truth
            if self._n_scores:
                best = self._ops.largest(model.apply(self._levels), self._n_scores, self._floor)
                return head.unknown if best < 0 else head.classes[best]
            if self._by_sign:
                return head.classes[model.output(model.apply(self._levels), 0) > 0]
        return self.answer_for(self._levels)
