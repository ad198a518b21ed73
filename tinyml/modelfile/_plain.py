"""A model as plain lists and dicts: the same records and labels as in a file."""

from tinyml.core.buffers import FLOAT_MAX, SMALL_INT_MAX, packed, view
from tinyml.models.stage import Record, require
from tinyml.modelfile._format import VERSION
from tinyml.modelfile._records import bytes_in, layout_of, predictor_from, records_of, version_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml.models.predictor import Fitted, Predictor

RANGES = {
    "b": (-128, 127),
    "B": (0, 255),
    "h": (-32768, 32767),
    "H": (0, 65535),
    "i": (-(1 << 31), (1 << 31) - 1),
    "f": (-FLOAT_MAX, FLOAT_MAX),
}


def to_dict(fitted: "Fitted") -> "dict[str, Any]":
    """A fitted estimator, pipeline or loaded model as plain lists and dicts, for a sandbox."""
    records = records_of(fitted)
    stages = []
    for record in records:
        arrays = [
            list(packed(typecode, view(array, 0, length)))
            for (typecode, length), array in zip(layout_of(record), record.arrays)
        ]
        stages.append({"kind": record.kind, "sizes": record.sizes, "arrays": arrays})
    plain = {"version": version_of(records), "stages": stages, "labels": records[-1].labels}
    if fitted._predictor().column_names:
        plain["names"] = list(fitted._predictor().column_names)
    if fitted._predictor().recipe_json:
        plain["columns"] = str(fitted._predictor().recipe_json, "utf-8")
    return plain


def from_dict(plain: "dict[str, Any]") -> "Predictor":
    """The model that `to_dict` described, checked as a file would be."""
    try:
        if plain["version"] > VERSION:
            raise ValueError("the model needs a newer tinyml: its version is %r" % plain["version"])
        records = [_record(s["kind"], list(s["sizes"]), s["arrays"]) for s in plain["stages"]]
        labels, names = list(plain["labels"]), list(plain.get("names", ()))
        columns = plain.get("columns", "").encode()
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("not a model from to_dict: %r" % error)
    require(plain["version"] == version_of(records), "version")
    bytes_in(records)
    require(all(isinstance(name, str) for name in names), "names")
    predictor = predictor_from(records, labels)
    predictor.column_names, predictor.recipe_json = names, columns
    return predictor


def _record(kind: int, sizes: "list[int]", lists: "list[list[float]]") -> Record:
    require(all(isinstance(size, int) and 0 <= size <= SMALL_INT_MAX for size in sizes), "size")
    layout = layout_of(Record(kind, sizes, []))
    require(len(lists) == len(layout), "number of arrays")
    arrays = []
    for (typecode, length), values in zip(layout, lists):
        require(len(values) == length, "length of array")
        low, high = RANGES[typecode]
        require(all(low <= value <= high for value in values), "number")
        require(typecode == "f" or all(isinstance(value, int) for value in values), "integer")
        arrays.append(packed(typecode, values))
    return Record(kind, sizes, arrays)
