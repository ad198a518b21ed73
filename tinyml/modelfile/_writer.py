"""Writing a model file."""

from tinyml.core.buffers import ITEM_BYTES, packed
from tinyml.core.delay import delayed
from tinyml.modelfile._format import (
    COLUMNS,
    LABELS,
    MAGIC,
    MAX_BYTES,
    MAX_LABEL,
    MAX_WORDS,
    NAMES,
    STATE,
    crc32,
)
from tinyml.modelfile._records import layout_of, records_of, version_of
from tinyml.modelfile.disk import replace_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from tinyml.core.hints import Label, Values
    from tinyml.models.predictor import Fitted
    from tinyml.modelfile import _resume
    from tinyml.modelfile._format import Path, Writable

    Piece: TypeAlias = tuple[str, int, Values]  # a typecode, and the first so many of some values
else:
    _resume = delayed("tinyml.modelfile._resume")

CHUNK = 32  # values to a write


def save(fitted: "Fitted", target: "Path | Writable", resumable: bool = False) -> None:
    """Write a fitted estimator, pipeline or loaded model to a path or a binary stream.

    With `resumable`, the file also holds what an online learner needs in order to go on.
    Wherever a save to a path is cut short, `load` finds the old model or the new one. For the
    one exception, a desktop's file with hard links, see docs/saving.md.
    """
    parts = _parts(fitted, resumable)
    if isinstance(target, str) or hasattr(target, "__fspath__"):
        replace_file(str(target), lambda stream: _write(stream, parts))
    elif hasattr(target, "write"):
        _write(target, parts)
    else:
        raise ValueError("save needs a path or a binary stream")


def _parts(fitted: "Fitted", resumable: bool) -> "list[list[Piece]]":
    """The header and the payload. Each will be followed by its checksum."""
    words: list[int] = []
    payload: list[Piece] = []
    records = records_of(fitted)
    for record in records:
        words += [record.kind, len(record.sizes)] + record.sizes
        for (typecode, length), array in zip(layout_of(record), record.arrays):
            payload.append((typecode, length, array))
    labels = b"".join([_label(label) for label in records[-1].labels])
    names = fitted._predictor().column_names
    if any("\0" in name for name in names):
        raise ValueError("cannot save a column whose name holds a NUL")
    sections: list[tuple[int, list[_resume.Buffer]]] = [
        (LABELS, [("B", labels)]),
        (COLUMNS, [("B", fitted._predictor().recipe_json)]),
        (STATE, _resume.state_arrays(fitted) if resumable else []),
        (NAMES, [("B", name.encode() + b"\0") for name in names]),
    ]
    for kind, arrays in sections:
        pieces = [(typecode, len(values), values) for typecode, values in arrays]
        if _bytes_in(pieces):
            words += [kind, 1, _bytes_in(pieces)]
            payload += pieces
    if len(words) > MAX_WORDS or _bytes_in(payload) + 4 > MAX_BYTES:
        raise ValueError("the model is too big: a file holds 256 MB")
    header: list[Piece] = [
        ("B", 4, MAGIC),
        ("H", 2, [version_of(records), len(words)]),
        ("i", len(words), words),
    ]
    return [header, payload]


def _bytes_in(pieces: "list[Piece]") -> int:
    return sum([ITEM_BYTES[typecode] * length for typecode, length, _ in pieces])


def _label(label: "Label") -> bytes:
    text = "n" if label is None else "s" + label if isinstance(label, str) else "i%d" % label
    if "\0" in text or (text[0] == "i" and len(text) > MAX_LABEL):
        raise ValueError("cannot save the label %r: it holds a NUL, or over 20 digits" % label)
    return text.encode() + b"\0"


def _write(stream: "Writable", parts: "list[list[Piece]]") -> None:
    for pieces in parts:
        crc = 0
        for typecode, length, values in pieces:
            for at in range(0, length, CHUNK):
                chunk: Any = packed(typecode, values[at : min(at + CHUNK, length)])
                crc = crc32(chunk, crc)
                _put(stream, bytes(chunk))
        _put(stream, crc.to_bytes(4, "little"))


def _put(stream: "Writable", data: bytes) -> None:
    while data:  # an unbuffered stream may take only a part
        count = stream.write(data)
        if count == 0:
            raise OSError("the stream takes no more bytes")
        data = b"" if count is None else data[count:]
