"""Opening a data file, and choosing the parser for its format."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from tinyml.host.data.delimited import parse_delimited
from tinyml.host.data.limits import MAX_BYTES
from tinyml.host.data.sparse import is_sparse, parse_sparse
from tinyml.host.data.table import Table

STANDARD_INPUT = "-"
BYTE_ORDER_MARK = "\ufeff"


class DataFile(NamedTuple):
    """A file, and what the user said of it. With `header` None, that is guessed."""

    path: str
    encoding: str = "utf-8"
    header: bool | None = None


def read_text(path: str, encoding: str = "utf-8") -> str:
    """A file's text, or for "-" that of standard input, with plain line ends."""
    with sys.stdin.buffer if path == STANDARD_INPUT else open(path, "rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path} is past the limit of {MAX_BYTES >> 20} MB")
    try:
        text = content.decode(encoding)
    except UnicodeError:
        text = None
    except LookupError:
        raise ValueError(f"--encoding {encoding!r} is not a known text encoding")
    if text is None or "\0" in text:
        raise ValueError(
            f"{path} is not {encoding} text; name its encoding, as in --encoding cp1252 or "
            "--encoding utf-16, or save a workbook as CSV"
        )
    return text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")


def read_table(file: DataFile, known: Sequence[str] = ()) -> Table:
    """The file's table. `known` are names that mark a row as the header."""
    text = read_text(file.path, file.encoding)
    source = "standard input" if file.path == STANDARD_INPUT else file.path
    if is_sparse(text):
        return parse_sparse(source, text)
    return parse_delimited(source, text, file.header, known)
