"""Reading a model file: sizes are checked before anything is allocated, and meaning after."""

from tinyml.core.buffers import ITEM_BYTES, SMALL_INT_MAX, zeros
from tinyml.core.delay import delayed
from tinyml.core.platform import ON_BOARD
from tinyml.models.stage import Record, require
from tinyml.modelfile._format import (
    COLUMNS,
    LABELS,
    MAGIC,
    MAX_BYTES,
    MAX_LABEL,
    MAX_RECIPE,
    MAX_WORDS,
    NAMES,
    STATE,
    VERSION,
    crc32,
)
from tinyml.modelfile._records import bytes_in, layout_of, predictor_from, version_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar, overload

    from tinyml.core.hints import Label
    from tinyml.models.predictor import Predictor
    from tinyml.modelfile import _resume
    from tinyml.modelfile._format import Path, Readable

    Into = TypeVar("Into", bound=_resume.Resumable)
else:
    _resume = delayed("tinyml.modelfile._resume")

SHORT = "the model file is cut short"

if TYPE_CHECKING:

    @overload
    def load(source: Path | Readable, into: None = None) -> Predictor: ...
    @overload
    def load(source: Path | Readable, into: Into) -> Into: ...


def load(source: "Path | Readable", into: "Into | None" = None) -> "Predictor | Into":
    """Read a model that only predicts from a path or a binary stream.

    With `into`, an estimator or pipeline of the kind that was saved with `resumable=True`,
    restore that, parameters included, and return it. A damaged file raises ValueError.
    """
    predictor, state = read_source(source, into is not None)
    if into is None:
        return predictor
    _resume.restore(into, predictor, state)
    return into


def read_source(
    source: "Path | Readable", resuming: bool
) -> "tuple[Predictor, list[_resume.Buffer]]":
    """`read_model`, from a path or a binary stream."""
    if hasattr(source, "readinto"):
        return read_model(source, resuming, False)
    if not (isinstance(source, str) or hasattr(source, "__fspath__")):
        raise ValueError("load needs a path or a binary stream")
    try:
        stream = open(source, "rb")
    except OSError as error:
        try:  # the power failed between the two halves of a rename
            stream = open(str(source) + ".new", "rb")
        except OSError:
            raise error
    with stream:
        return read_model(stream, resuming, True)


class CheckedStream:
    """A binary stream, with the checksum of what has been read from it."""

    def __init__(self, stream: "Any") -> None:
        self.stream = stream
        self.crc = 0

    def array(self, typecode: str, length: int) -> "Any":
        buffer: Any = zeros(typecode, length)
        size = length * ITEM_BYTES[typecode]
        while size:
            # MicroPython's streams read on until the buffer is full. CPython's may stop short.
            rest = buffer if ON_BOARD else memoryview(buffer).cast("B")[-size:]
            count = self.stream.readinto(rest)
            if not count or (ON_BOARD and count < size):
                raise ValueError(SHORT)
            size -= count
        self.crc = crc32(buffer, self.crc)
        return buffer

    def read(self, size: int) -> bytes:
        return bytes(self.array("B", size))

    def end_part(self) -> None:
        """A part of the file ends with its checksum."""
        if self.crc != int.from_bytes(self.read(4), "little"):
            raise ValueError("the model file is damaged: wrong checksum")
        self.crc = 0

    def expect(self, size: int, and_no_more: bool) -> None:
        """Refuse a stream that has fewer bytes left, if it can tell. A pipe cannot."""
        try:
            here = self.stream.seek(0, 1)
            left = self.stream.seek(0, 2) - here
            self.stream.seek(here)
        except (AttributeError, OSError):
            return
        if left < size:
            raise ValueError(SHORT)
        require(left == size or not and_no_more, "size")


def read_model(
    stream: object, resuming: bool, whole_stream: bool
) -> "tuple[Predictor, list[_resume.Buffer]]":
    """The model, and if `resuming` the arrays of its state. A `whole_stream` holds nothing else."""
    source = CheckedStream(stream)
    records, sections = _manifest(source)
    size = bytes_in(records) + sum([length for _, length in sections]) + 4
    require(size <= MAX_BYTES, "size")
    source.expect(size, whole_stream)
    for record in records:
        record.arrays = [source.array(typecode, length) for typecode, length in layout_of(record)]
    labels, columns, names, state = b"", b"", b"", []
    for kind, size in sections:
        if kind == LABELS:
            labels = source.read(size)
        elif kind == COLUMNS and (resuming or not ON_BOARD or size <= MAX_RECIPE):
            columns = source.read(size)
        elif kind == NAMES and (resuming or not ON_BOARD):
            names = source.read(size)
        elif kind == STATE and resuming:
            state = _resume.read_arrays(source.array, size)
        else:
            for at in range(0, size, 128):
                source.read(min(128, size - at))
    source.end_part()
    predictor = predictor_from(records, [_label(word) for word in _words(labels)])
    predictor.recipe_json = columns
    predictor.column_names = _words(names)
    return predictor, state


def _words(section: bytes) -> "list[str]":
    """Each ends in a zero byte."""
    words = str(section, "utf-8").split("\0")
    require(not words.pop(), "labels or names")
    for at, byte in enumerate(section):
        if byte >= 0xC0:
            require(_starts_a_character(byte << 8 | section[at + 1]), "labels or names")
    return words


def _starts_a_character(pair: int) -> bool:
    """Of two bytes. MicroPython also decodes overlong forms, surrogates and codes past the last."""
    if pair < 0xEE00:
        return 0xC280 <= pair < 0xE000 or 0xE0A0 <= pair < 0xEDA0
    return pair < 0xF000 or 0xF090 <= pair < 0xF490


def _manifest(source: CheckedStream) -> "tuple[list[Record], list[tuple[int, int]]]":
    """The stages, as yet without their arrays; and the kind and length of each section."""
    start = source.read(6)
    if start[:4] != MAGIC:
        raise ValueError("not a tinyml model file")
    version = int.from_bytes(start[4:], "little")
    if version > VERSION:
        raise ValueError("the model file needs a newer tinyml: upgrade, or deploy it again")
    (n_words,) = source.array("H", 1)
    require(0 < n_words <= MAX_WORDS, "manifest")
    words = source.array("i", n_words)
    source.end_part()
    require(min(words) >= 0 and max(words) <= SMALL_INT_MAX, "manifest")
    records: list[Record] = []
    sections: list[tuple[int, int]] = []
    at = last_section = 0
    while at < n_words:
        require(at + 2 <= n_words and at + 2 + words[at + 1] <= n_words, "manifest")
        kind, sizes = words[at], list(words[at + 2 : at + 2 + words[at + 1]])
        at += 2 + len(sizes)
        if kind == LABELS or kind >= COLUMNS:
            require(len(sizes) == 1 and kind > last_section, "manifest")
            (length,) = sizes
            sections.append((kind, length))
            last_section = kind
        else:
            require(not sections, "manifest")
            records.append(Record(kind, sizes, []))
    require(version == version_of(records), "version")
    return records, sections


def _label(word: str) -> "Label":
    """A label is "n" for None, "s" and text, or "i" and an integer in its shortest form."""
    if word == "n":
        return None
    if word.startswith("s"):
        return word[1:]
    require(len(word) <= MAX_LABEL and "i%d" % int(word[1:]) == word, "labels")
    return int(word[1:])
