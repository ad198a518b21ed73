"""A fitted model as records (the kind, sizes and arrays of each stage), and as a file's pieces."""

from tinyml.core import ITEM_BYTES, packed
from tinyml.modelfile._schema import LIMIT, START, check, layout, size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def records_of(fitted: "Data") -> "tuple[list[Data], list[Data]]":
    """The records; and the classes, followed by the label for "unknown"."""
    if not hasattr(fitted, "_predictor"):
        raise ValueError("cannot save a %s: it is not a tinyml model" % type(fitted).__name__)
    records: list[Data] = []
    labels = []
    for stage in fitted._predictor()._stages:
        if not stage.kind:
            raise ValueError(
                "cannot save a model over objects, or with a callable or precomputed kernel or "
                "metric: a file holds numbers, never code"
            )
        if stage.kind == 32:
            labels = stage.classes + [stage.unknown]
            sizes = [records[-1][1][1], len(stage.classes), stage.rule, stage.link]
        else:
            sizes = stage.sizes
        records.append((stage.kind, sizes, stage.arrays))
    return records, labels


def _label(label: "Data") -> bytes:
    text = "n" if label is None else "s" + label if isinstance(label, str) else "i%d" % label
    if "\0" in text or (text[0] == "i" and len(text) > 21):
        raise ValueError("cannot save the label %r: it holds a NUL, or over 20 digits" % label)
    return text.encode() + b"\0"


def parts_of(fitted: "Data", state: "list[Data]") -> "Data":
    """The pieces of the header and of the payload. What `load` would refuse is refused here.

    A piece is bytes, or the typecode, length and buffer of an array.
    """
    records, labels = records_of(fitted)
    total = size_of(records) + 4
    check(records, labels)
    words: list[int] = []
    payload: list[Data] = []
    for kind, sizes, arrays in records:
        words += [kind, len(sizes)] + sizes
        for shape, array in zip(layout(kind, sizes), arrays):
            payload.append(shape + (array,))
    sections: list[Data] = [(33, list(map(_label, labels))), (64, [fitted._predictor()._columns])]
    for kind, pieces in sections + [(65, state)]:
        size = 0
        for piece in pieces:
            size += len(piece) if isinstance(piece, bytes) else ITEM_BYTES[piece[0]] * piece[1]
        if size:
            words += [kind, 1, size]
            payload += pieces
            total += size
    if len(words) > 1024 or total > LIMIT:
        raise ValueError("the model is too big: a file holds 256 MB")
    manifest = [("H", 1, packed("H", [len(words)])), ("i", len(words), packed("i", words))]
    return [START] + manifest, payload
