"""Reading a model file: sizes are checked before anything is allocated, and meaning after."""

from tinyml.core import ITEM_BYTES, MICROPYTHON, zeros
from tinyml.modelfile._schema import LIMIT, START, check, layout, require, size_of

try:
    from binascii import crc32
except ImportError:
    from tinyml.modelfile import _crc

    crc32 = _crc.crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data

SHORT = "the model file is cut short"


class Source:
    """A binary stream, with the checksum of what has been read from it."""

    def __init__(self, stream: "Data") -> None:
        self.stream = stream
        self.crc = 0

    def array(self, typecode: str, length: int) -> "Data":
        buffer: Data = zeros(typecode, length)
        size = length * ITEM_BYTES[typecode]
        while size:
            # MicroPython's streams read on until the buffer is full. CPython's may stop short.
            rest = buffer if MICROPYTHON else memoryview(buffer).cast("B")[-size:]
            count = self.stream.readinto(rest)
            if not count or (MICROPYTHON and count < size):
                raise ValueError(SHORT)
            size -= count
        self.crc = crc32(buffer, self.crc)
        return buffer

    def read(self, size: int) -> bytes:
        return bytes(self.array("B", size))

    def close(self) -> None:
        """End a part of the file: its checksum follows."""
        if self.crc != int.from_bytes(self.read(4), "little"):
            raise ValueError("the model file is damaged: wrong checksum")
        self.crc = 0


def read(source: "Data", resume: bool) -> "Data":
    """The checked records, the labels, the columns section, and the state to resume from."""
    if hasattr(source, "readinto"):
        return _read(Source(source), resume, False)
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
        return _read(Source(stream), resume, True)


def _manifest(source: Source) -> "tuple[list[Data], list[tuple[int, int]]]":
    """The kind and sizes of each stage, and the kind and size of each section."""
    start = source.read(6)
    if start != START:
        newer = start[:4] == START[:4]
        raise ValueError(
            "the model file needs a newer tinyml" if newer else "not a tinyml model file"
        )
    n_words = source.array("H", 1)[0]
    require(0 < n_words <= 1024, "manifest")
    words: Buffer = source.array("i", n_words)
    source.close()
    require(min(words) >= 0 and max(words) < 1 << 30, "manifest")
    records: list[Data] = []
    sections: list[tuple[int, int]] = []
    at = 0
    while at < n_words:
        require(at + 2 <= n_words and at + 2 + words[at + 1] <= n_words, "manifest")
        kind, sizes = words[at], list(words[at + 2 : at + 2 + words[at + 1]])
        at += 2 + len(sizes)
        if kind == 33 or kind >= 64:
            require(len(sizes) == 1 and (not sections or sections[-1][0] < kind), "manifest")
            sections.append((kind, sizes[0]))
        else:
            require(not sections, "manifest")
            records.append([kind, sizes])
    return records, sections


def _read(source: Source, resume: bool, whole_stream: bool) -> "Data":
    records, sections = _manifest(source)
    size = size_of(records) + 4
    for section in sections:
        size += section[1]
    require(size <= LIMIT, "size")
    try:
        here = source.stream.seek(0, 1)
        remaining = source.stream.seek(0, 2) - here
        source.stream.seek(here)
    except (AttributeError, OSError):  # a pipe or a socket cannot tell
        remaining = size
    if remaining < size:
        raise ValueError(SHORT)
    require(remaining == size or not whole_stream, "size")

    for record in records:
        record.append([source.array(*shape) for shape in layout(*record)])
    text, columns, state = b"", b"", []
    for kind, size in sections:
        if kind == 33:
            text = source.read(size)
        elif kind == 64 and (resume or not MICROPYTHON):
            columns = source.read(size)
        elif kind == 65 and resume:
            while size:  # arrays, each after its typecode and length
                code, length = source.array("i", 2)
                require(0 < code < 128 and chr(code) in ITEM_BYTES, "state")
                size -= 8 + length * ITEM_BYTES[chr(code)]
                require(length >= 0 and size >= 0, "state")
                state.append((chr(code), source.array(chr(code), length)))
        else:
            for at in range(0, size, 128):
                source.read(min(128, size - at))
    source.close()

    # Each label is a letter for its type, its text and a zero byte.
    labels: list[Data] = str(text, "utf-8").split("\0")
    require(not labels.pop(), "labels")
    for c, label in enumerate(labels):
        labels[c] = None if label == "n" else label[1:]
        if label != "n" and label[:1] != "s":
            require(len(label) < 22 and "i%d" % int(label[1:]) == label, "labels")
            labels[c] = int(label[1:])
    check(records, labels)
    return records, labels, columns, state
