"""NumPy's .npy files, read without NumPy: a row for each sample, and a column for each channel."""

import ast
import math
import struct
from collections.abc import Sequence
from itertools import product

from tinyml.host.data.limits import check_size
from tinyml.host.data.table import TextTable

MAGIC = b"\x93NUMPY"
LENGTH_AT = len(MAGIC) + 2  # after the version
MAX_HEADER_BYTES = 10_000
# Each NumPy type, without its byte order, as `struct` knows it:
CODES = {
    **{"b1": "B", "i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I"},
    **{"i8": "q", "u8": "Q", "f2": "e", "f4": "f", "f8": "d"},
}


def is_npy(content: bytes) -> bool:
    """Whether it starts as one does."""
    return content.startswith(MAGIC)


def parse_npy(source: str, content: bytes) -> TextTable:
    """A table with no header, in which NaN is a missing cell."""
    shape, values = read_array(source, content)
    if len(shape) not in (1, 2):
        raise ValueError(
            f"{source} has {len(shape)} dimensions; save each recording in a file of its own, "
            "with a row for each sample and a column for each channel"
        )
    n_rows, width = shape[0], math.prod(shape[1:])
    cells = list(map(repr, values))
    rows = [cells[i * width : (i + 1) * width] for i in range(n_rows)]
    names = [str(j + 1) for j in range(width)]
    return TextTable(source, names, rows, list(range(1, n_rows + 1)), has_header=False)


def read_array(source: str, content: bytes) -> tuple[list[int], Sequence[float]]:
    """Its shape, and its values with the last index running fastest. Nothing is ever unpickled."""
    kind, by_column, shape, start = _read_header(source, content)
    if not isinstance(kind, str) or kind[1:] not in CODES:
        held = (
            {"|O": "pickled objects"}.get(kind, repr(kind)) if isinstance(kind, str) else "fields"
        )
        raise ValueError(
            f"{source} holds {held}, not plain numbers; save it with numpy.save(FILE, "
            "numpy.asarray(samples, float))"
        )
    count = math.prod(shape)
    if not count:
        raise ValueError(f"{source} is empty")
    check_size(source, math.prod(shape[:1]), math.prod(shape[1:]))
    order = kind[0] if kind[0] in "<>" else "="
    layout = struct.Struct(f"{order}{count}{CODES[kind[1:]]}")
    if len(content) < start + layout.size:
        raise ValueError(
            f"{source} is cut short: it has {len(content):,} of its {start + layout.size:,} bytes"
        )
    values = layout.unpack_from(content, start)
    if not by_column:
        return shape, values
    strides = [math.prod(shape[:axis]) for axis in range(len(shape))]
    steps = [range(0, size * stride, stride) for size, stride in zip(shape, strides)]
    return shape, [values[sum(place)] for place in product(*steps)]


def shape_in(path: str) -> list[int]:
    """That of a file's array; or none, if it cannot be read."""
    try:
        with open(path, "rb") as stream:
            _, _, shape, _ = _read_header(path, stream.read(MAX_HEADER_BYTES))
    except (OSError, ValueError):
        return []
    return shape


def _read_header(source: str, content: bytes) -> tuple[object, bool, list[int], int]:
    """The type of the values, whether they are in Fortran's order, their shape, and their start."""
    if not is_npy(content):
        raise ValueError(f"{source} is {'not a .npy file' if content else 'empty'}")
    is_version_1 = content[len(MAGIC) : len(MAGIC) + 1] == b"\x01"
    text_at = LENGTH_AT + (2 if is_version_1 else 4)
    length = int.from_bytes(content[LENGTH_AT:text_at], "little")
    text = content[text_at : text_at + min(length, MAX_HEADER_BYTES)].decode("latin-1")
    try:
        fields = ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        fields = None
    match fields:
        case {"descr": kind, "fortran_order": bool(by_column), "shape": tuple(shape)}:
            if all(isinstance(size, int) and size >= 0 for size in shape):
                return kind, by_column, list(shape), text_at + length
    raise ValueError(f"{source} is a damaged .npy file: its header cannot be read")
