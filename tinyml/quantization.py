"""From a fitted model to one that works in bytes and small integers."""

from tinyml.core import Room, packed, sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data
    from tinyml.models.int8 import QuantizedPredictor

__all__ = ("quantize",)


def quantize(fitted: "Data", X: "Data") -> "QuantizedPredictor":
    """An 8-bit copy of a fitted estimator, pipeline or loaded model, calibrated on the rows X.

    Values beyond those in X saturate, and no sum can overflow. Beside the usual methods, the
    result has `quantize_row` and `predict_quantized`.
    """
    if not hasattr(fitted, "_predictor"):
        raise ValueError("cannot quantize a %s: it is not a tinyml model" % type(fitted).__name__)
    source = fitted._predictor()
    model, head = source._model, source._head
    if not model or not 16 <= model.kind <= 20:
        raise ValueError("quantize needs a model of numeric rows that is not yet an 8-bit one")
    with Room():
        from tinyml.matrix import Matrix
        from tinyml.models import PAIRS, Head
        from tinyml.models.int8 import QuantizedPredictor
        from tinyml.solvers.quantizing import Calibration, to_integers

    samples, count = sequence(source._window.cut(X)[0] if source._window else X)
    if not count:
        raise ValueError("X has no rows to calibrate on")
    rows = Matrix(count, model.sizes[0])
    for i, row in enumerate(samples):
        rows.append(source._features(row, i))
    stages = list(source._transforms)
    # A tie between pairs adds up k - 1 outputs.
    room = 0x3FFFFFFF // (len(head.classes) - 1 if head and head.rule == PAIRS else 1)
    in_bytes = model.types[0] == "b" or (bool(stages) and stages[-1].kind == 4)
    rounding, integer = to_integers(model, Calibration(rows, in_bytes, room))
    if stages and stages[-1].kind == 2 and not stages[-1].sizes[2]:
        _fold(stages.pop(), rounding)
    if not (stages and stages[-1].kind == 4):
        stages.append(rounding)
    if source._window:
        stages.insert(0, type(source._window)(list(source._window.sizes), []))
    stages.append(integer)
    if head:
        stages.append(
            Head(list(head.classes), head.rule, head.link, head.arrays[0][0], head.unknown)
        )
    result = QuantizedPredictor(stages)
    result._columns = source._columns
    return result


def _fold(scaler: "Data", rounding: "Data") -> None:
    """Make the rounding do the work of the scaler before it too."""
    centres, scales, (low, _) = scaler.arrays
    middles, steps = rounding.arrays
    rounding.arrays = [
        packed("f", [c + (middle - low) * s for c, s, middle in zip(centres, scales, middles)]),
        packed("f", [max(s * step, 1e-37) for s, step in zip(scales, steps)]),
    ]
