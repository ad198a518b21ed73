"""From a fitted model to one that works in bytes and small integers."""

from tinyml.core.buffers import FLOAT_TINY, packed
from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.matrix import Matrix
from tinyml.models.affine import Affine
from tinyml.models.head import Head
from tinyml.models.int8.limits import MAX_INPUTS, room_under
from tinyml.models.int8.predictor import QuantizedPredictor
from tinyml.models.recordings import cut
from tinyml.models.rounding import Rounding
from tinyml.solvers.quantizing.sample import Sample

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from tinyml.core.hints import Table
    from tinyml.models.predictor import Fitted
    from tinyml.models.stage import Model, Stage

    class Converter(Protocol):
        def convert(self, model: Any, sample: Sample) -> tuple[Rounding, Model]: ...


__all__ = ("quantize",)

# By the kind of the float model, as models/kinds.py numbers them.
_CONVERTERS: "dict[int, Converter]" = {
    16: delayed("tinyml.solvers.quantizing.network"),
    17: delayed("tinyml.solvers.quantizing.kernel"),
    18: delayed("tinyml.solvers.quantizing.network"),
    19: delayed("tinyml.solvers.quantizing.neighbors"),
    20: delayed("tinyml.solvers.quantizing.trees"),
}


def quantize(fitted: "Fitted", X: "Table") -> QuantizedPredictor:
    """An 8-bit copy of a fitted estimator, pipeline or loaded model, calibrated on the rows X.

    Values beyond those in X saturate, and no sum can overflow. Beside the usual methods, the
    result has `quantize_row` and `predict_quantized`.
    """
    if not hasattr(fitted, "_predictor"):
        raise ValueError("cannot quantize a %s: it is not a tinyml model" % type(fitted).__name__)
    source = fitted._predictor()
    model, head, window = source._model, source._head, source._window
    if not (model and model.n_inputs and model.kind in _CONVERTERS):
        raise ValueError("quantize needs a model of numeric rows that is not yet an 8-bit one")
    if model.n_inputs > MAX_INPUTS:
        raise ValueError("an 8-bit model takes up to 8192 features, not %d" % model.n_inputs)
    if window:
        X, _, _ = cut(window, X)
    given, count = sequence(X)
    if not count:
        raise ValueError("X has no rows to calibrate on")
    rows = Matrix(count, model.n_inputs)
    for i, row in enumerate(given):
        rows.append(source._features(row, i))

    stages: list[Stage] = [window.fresh()] if window else []
    stages += source._transforms
    last = stages[-1] if stages else None
    sample = Sample(rows, model.in_bytes or isinstance(last, Rounding), room_under(head))
    rounding, integer_model = _CONVERTERS[model.kind].convert(model, sample)
    if isinstance(last, Affine) and not last.clip:
        stages.pop()
        rounding = _folded(last, rounding)
    if not isinstance(last, Rounding):
        stages.append(rounding)
    stages.append(integer_model)
    if head:
        stages.append(
            Head(list(head.classes), head.rule, head.link, head.temperature, head.unknown)
        )
    result = QuantizedPredictor(stages)
    result._columns = source._columns
    return result


def _folded(scaler: Affine, rounding: Rounding) -> Rounding:
    """A rounding that does the work of the scaler before it too."""
    columns = zip(scaler.centres, scaler.scales, rounding.centres)
    centres = [centre + (middle - scaler.low) * scale for centre, scale, middle in columns]
    steps = [max(scale * step, FLOAT_TINY) for scale, step in zip(scaler.scales, rounding.scales)]
    return Rounding(packed("f", centres), packed("f", steps))
