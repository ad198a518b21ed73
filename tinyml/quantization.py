"""From a fitted model to one that works in bytes and small integers."""

from tinyml.core.buffers import FLOAT_EPSILON, FLOAT_TINY, packed
from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.core.platform import warn
from tinyml.matrix import Matrix
from tinyml.models.affine import Affine
from tinyml.models.head import Head
from tinyml.models.int8.limits import MAX_INPUTS, room_under
from tinyml.models.int8.predictor import QuantizedPredictor
from tinyml.models.recordings import cut
from tinyml.models.rounding import Rounding
from tinyml.models.stage import LISTENING
from tinyml.solvers.quantizing.agreement import Agreement
from tinyml.solvers.quantizing.sample import Sample

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from tinyml.core.hints import Table
    from tinyml.models import raw_rows
    from tinyml.models.predictor import Fitted, Predictor
    from tinyml.models.stage import Model, Stage
    from tinyml.solvers.quantizing import listening

    class Converter(Protocol):
        def convert(self, model: Any, sample: Sample) -> tuple[Rounding, Model]: ...

else:
    listening = delayed("tinyml.solvers.quantizing.listening")
    raw_rows = delayed("tinyml.models.raw_rows")


__all__ = ("quantize",)

KERNEL, CONVOLUTIONAL = 17, 30
WITH_TARGETS = (19, 22)  # the kinds that hold targets, or leaves, in which a glitch may lie
# By the kind of the float model, as models/kinds.py numbers them.
_CONVERTERS: "dict[int, Converter]" = {
    16: delayed("tinyml.solvers.quantizing.network"),
    KERNEL: delayed("tinyml.solvers.quantizing.kernel"),
    18: delayed("tinyml.solvers.quantizing.network"),
    19: delayed("tinyml.solvers.quantizing.neighbors"),
    20: delayed("tinyml.solvers.quantizing.trees"),
    22: delayed("tinyml.solvers.quantizing.tree_sums"),
    CONVOLUTIONAL: delayed("tinyml.solvers.quantizing.convolutional"),
}
_ONLY_FLOAT = {21: "an AnomalyDetector", 23: "a GaussianNB"}
FENCES = ((0.02, 2.0), (0.25, 4.0))  # as `Sample` takes them: for a few glitches, and for many
MUCH = 0.03  # of `Agreement.error`
DETECTOR_SLACK = 0.1  # X has few outliers, so a copy that is blind to them may seem to agree best


def quantize(fitted: "Fitted", X: "Table") -> "Predictor":
    """An 8-bit copy of a fitted estimator, pipeline or loaded model, calibrated on the rows X.

    Values beyond those in X saturate, as may its glitches, and no sum can overflow. It warns if
    the copy disagrees much with the model on X. Beside the usual methods, the result has
    `quantize_row` and `predict_quantized`. A model that has 8 bits already is given back as it is.

    The check is on up to 256 rows. Much is 3% of the labels, or a mean error of 3% of the answers'
    spread. A one-class SVM often warns on small data, since many rows lie on its boundary.
    """
    if not hasattr(fitted, "_predictor"):
        raise ValueError("cannot quantize a %s: it is not a tinyml model" % type(fitted).__name__)
    source = fitted._predictor()
    if source.model and source.model.integer:
        return source
    model, head, window = source.model, source.head, source.stream
    if model and model.kind in _ONLY_FLOAT:
        name, size = _ONLY_FLOAT[model.kind], model.nbytes()
        raise ValueError("%s has no 8-bit copy: use it as it is, in %d bytes" % (name, size))
    if not model:
        source.stages[0].record()  # which refuses, by name, a step that no file can hold
    if not (model and model.n_inputs and model.kind in _CONVERTERS):
        raise ValueError("quantize needs a model of numeric rows")
    if model.n_inputs > MAX_INPUTS and model.kind != CONVOLUTIONAL:  # whose sums are of patches
        raise ValueError("an 8-bit model takes up to 8192 features, not %d" % model.n_inputs)
    if window and window.kind == LISTENING:
        return listening.convert(source, X, _CONVERTERS[model.kind].convert)
    source._check_names(X)
    if window:
        X, _, _ = cut(window, source._samples(X))
    given, count = sequence(raw_rows.rows_of(X, source.column_names) if source.takes_cells else X)
    if not count:
        raise ValueError("X has no rows to calibrate on")
    rows = Matrix(count, model.n_inputs)
    for i, row in enumerate(given):
        rows.append(source.features_of(row, i))

    stages: list[Stage] = [window.fresh()] if window else []
    stages += source.transforms
    last = stages[-1] if stages else None
    is_rounded = bool(source.transforms) and source.transforms[-1].typecode == "b"
    in_bytes = is_rounded or (model.in_bytes and not isinstance(last, Rounding))
    sample = Sample(rows, in_bytes, room_under(head))
    rounding, integer_model, warning = _best_copy(model, head, sample)
    exact = getattr(model, "reject_distance", -1) == 0  # a stored row must keep its very bytes
    if isinstance(last, Affine) and not (last.clip or exact):
        folded = _folded(last, rounding)
        # Far from 0, a centre has too few digits left to place the levels.
        if all(FLOAT_EPSILON * abs(c) < 0.01 * s for c, s in zip(folded.centres, folded.scales)):
            stages.pop()
            rounding = folded
    if not is_rounded:
        stages.append(rounding)
    stages.append(integer_model)
    if head:
        stages.append(
            Head(list(head.classes), head.rule, head.link, head.temperature, head.unknown)
        )
    result = QuantizedPredictor(stages)
    result.recipe_json, result.column_names = source.recipe_json, source.column_names
    if warning:
        warn(warning)
    return result


def _best_copy(
    model: "Model", head: "Head | None", sample: Sample
) -> "tuple[Rounding, Model, str]":
    """The copy that agrees best, with levels for glitches or without; and a warning, or ""."""
    converter = _CONVERTERS[model.kind]
    rounding, copy = converter.convert(model, sample)  # first, since it may refuse the model
    agreement = Agreement(model, head, sample)
    rejects = getattr(model, "reject_distance", -1) >= 0
    detects = rejects or (model.kind == KERNEL and head and head.classes == [-1, 1])
    least, rows = agreement.error(rounding, copy), sample.rows
    for fence in () if sample.in_bytes else FENCES:
        fenced = Sample(rows, False, sample.room, fence)
        finer, trial = converter.convert(model, fenced)
        gain = max([old / new for old, new in zip(rounding.scales, finer.scales)])
        gain = max(gain, copy.unit / trial.unit if model.kind in WITH_TARGETS else 1.0)
        if gain < 1.5:  # no glitch takes up the levels
            continue
        error = agreement.error(finer, trial)
        # In a tie, much finer levels will serve new rows better.
        slack = DETECTOR_SLACK if detects and gain > 16 else 0.0
        if error < least or (error <= least + slack and gain > 4 and fence == FENCES[0]):
            rounding, copy, least = finer, trial, error
    return rounding, copy, agreement.warning(rounding, least) if least > MUCH else ""


def _folded(scaler: Affine, rounding: Rounding) -> Rounding:
    """A rounding that does the work of the scaler before it too."""
    columns = zip(scaler.centres, scaler.scales, rounding.centres)
    centres = [centre + (middle - scaler.low) * scale for centre, scale, middle in columns]
    steps = [max(scale * step, FLOAT_TINY) for scale, step in zip(scaler.scales, rounding.scales)]
    return Rounding(packed("f", centres), packed("f", steps))
