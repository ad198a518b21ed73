"""A model as plain lists and dicts: the same records and labels as in a file."""

from tinyml.core import packed, view
from tinyml.core.storage import FLOAT_MAX
from tinyml.modelfile._builder import build
from tinyml.modelfile._records import records_of
from tinyml.modelfile._schema import check, layout, require, size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data
    from tinyml.models import Predictor

RANGES = {"b": (-128, 127), "B": (0, 255), "h": (-32768, 32767), "H": (0, 65535)}


def to_dict(fitted: "Data") -> "dict[str, Data]":
    records, labels = records_of(fitted)
    stages = []
    for kind, sizes, arrays in records:
        held = zip(layout(kind, sizes), arrays)
        lists = [list(packed(shape[0], view(array, 0, shape[1]))) for shape, array in held]
        stages.append({"kind": kind, "sizes": list(sizes), "arrays": lists})
    return {"version": 1, "stages": stages, "labels": labels}


def _array(typecode: str, length: int, values: "Data") -> "Buffer":
    require(len(values) == length, "length of array")
    if typecode == "f":
        require(all(-FLOAT_MAX <= value <= FLOAT_MAX for value in values), "number")
    else:
        low, high = RANGES.get(typecode, (-(1 << 31), (1 << 31) - 1))
        require(all(isinstance(v, int) and low <= v <= high for v in values), "integer")
    return packed(typecode, values)


def from_dict(plain: "dict[str, Data]") -> "Predictor":
    records = []
    try:
        require(plain["version"] == 1, "version")
        for stage in plain["stages"]:
            kind, sizes = stage["kind"], list(stage["sizes"])
            require(all(isinstance(size, int) and 0 <= size < 1 << 30 for size in sizes), "size")
            shapes = layout(kind, sizes)
            require(len(stage["arrays"]) == len(shapes), "number of arrays")
            arrays = [_array(s[0], s[1], values) for s, values in zip(shapes, stage["arrays"])]
            records.append((kind, sizes, arrays))
        labels = list(plain["labels"])
    except (KeyError, TypeError) as error:
        raise ValueError("not a model from to_dict: %r" % error)
    size_of(records)
    check(records, labels)
    return build(records, labels)
