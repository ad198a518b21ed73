"""Between a model and its records, with every check. What `load` would refuse is never saved."""

from math import isfinite

from tinyml.core.buffers import ITEM_BYTES
from tinyml.core.delay import delayed
from tinyml.models.head import Head
from tinyml.models.kinds import ENCODING, KINDS, ORIGIN, module_of, version_for
from tinyml.models.predictor import Predictor
from tinyml.models.stage import LISTENING, MAX_WIDTH, Model, Stream, Transform, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Label, Layout, Values
    from tinyml.models import listening_predictor as listening
    from tinyml.models.int8 import predictor as int8
    from tinyml.models.predictor import Fitted
    from tinyml.models.stage import Record, Stage
else:
    int8 = delayed("tinyml.models.int8.predictor")
    listening = delayed("tinyml.models.listening_predictor")


def layout_of(record: "Record") -> "Layout":
    """The typecode and length of each of its arrays, once its sizes have passed their checks."""
    require(record.kind in KINDS, "kind of stage")
    widths = record.sizes[:2]
    require(len(widths) == 2 and min(widths) > 0 and max(widths) <= MAX_WIDTH, "width")
    return module_of(record.kind).layout(record.sizes)


def bytes_in(records: "list[Record]") -> int:
    """Those of all their arrays, if each record takes as many inputs as the last one gives."""
    require(records, "manifest")
    size, width = 0, None
    for record in records:
        for typecode, length in layout_of(record):
            size += ITEM_BYTES[typecode] * length
        n_inputs, n_outputs = record.sizes[:2]
        require(width in (None, n_inputs), "width")
        width = n_outputs
    return size


def version_of(records: "list[Record]") -> int:
    """The lowest version of the format that holds them, so that older readers open all they can."""
    moves = any(record.kind == ENCODING and len(record.sizes) > 3 for record in records)
    return version_for([record.kind for record in records] + [ORIGIN] * moves)


def records_of(fitted: "Fitted") -> "list[Record]":
    if not hasattr(fitted, "_predictor"):
        raise ValueError("cannot save a %s: it is not a tinyml model" % type(fitted).__name__)
    stages = fitted._predictor().stages
    records = [stage.record() for stage in stages]
    bytes_in(records)
    _check(records, stages)
    return records


def predictor_from(records: "list[Record]", labels: "list[Label]") -> Predictor:
    """The model of records whose arrays are as long as `layout_of` says."""
    records[-1].labels = labels
    stages = [module_of(record.kind).from_record(record) for record in records]
    require(isinstance(stages[-1], Head) or not labels, "labels")
    _check(records, stages)
    integer = False
    for stage in stages:
        stage.prepare()
        integer = integer or (isinstance(stage, Model) and stage.integer)
    if stages[0].kind == LISTENING:
        return listening.ListeningPredictor(stages)
    return int8.QuantizedPredictor(stages) if integer else Predictor(stages)


def _check(records: "list[Record]", stages: "Sequence[Stage]") -> None:
    before = None
    for record, stage in zip(records, stages):
        require(_may_follow(stage, before), "order of stages")
        for (typecode, _), array in zip(layout_of(record), record.arrays):
            if typecode == "f":
                check_finite(array)
        stage.check()
        if isinstance(stage, Transform) and stage.n_targets:
            last = stages[-1]
            require(isinstance(last, Model) and last.n_outputs == stage.n_targets, "origin")
        before = stage


def _may_follow(stage: "Stage", before: "Stage | None") -> bool:
    if isinstance(stage, Head):
        return isinstance(before, Model)
    if isinstance(stage, Stream):
        return before is None
    if stage.takes_cells:
        return before is None or before.takes_cells
    return before is None or isinstance(before, (Stream, Transform))


def check_finite(values: "Values") -> None:
    if not isfinite(sum(values)):  # in single precision a sum may overflow on its own
        for value in values:
            require(isfinite(value), "number")
