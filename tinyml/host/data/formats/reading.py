"""Opening a data file, and choosing the parser for its format."""

import os
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from tinyml.host.data.formats.arff import is_arff, parse_arff
from tinyml.host.data.formats.delimited import parse_delimited
from tinyml.host.data.formats.npy import is_npy, parse_npy
from tinyml.host.data.formats.sparse import is_sparse, parse_sparse
from tinyml.host.data.formats.totals import drop_totals
from tinyml.host.data.formats.wav import Sound, is_wav, parse_wav
from tinyml.host.data.limits import MAX_BYTES
from tinyml.host.data.table import TextTable

STANDARD_INPUT = "-"
BYTE_ORDER_MARK = "\ufeff"
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# What a serial monitor puts before each line: `12:00:00.250 -> `, or `[12:00:00.250] `.
CLOCK = r"(?:\d+[-/.]\d+[-/.]\d+[t ])?\d{1,2}:\d\d:\d\d(?:[.,:]\d+)?"
ARROW = r" -?>| (?!-\d{4}[,;])(?=-?[\d.]+[,;])"  # or only a space, if no time zone follows
LINE_STAMP = re.compile(rf"^(?:\[{CLOCK}\](?![,;\t|])|{CLOCK}(?:{ARROW})) ?", re.M | re.I)
JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


class DataFile(NamedTuple):
    """A file or a folder, and what the user said of it. With `header` None, that is guessed."""

    path: str
    encoding: str = "utf-8"
    header: bool | None = None
    missing: Sequence[str] = ()  # what stands for no value, each as VALUE or COLUMN=VALUE
    more: Sequence[str] = ()  # further files or folders
    label_pattern: str | None = None
    group_pattern: str | None = None

    def named(self) -> list[str]:
        """All that the user named."""
        return [self.path, *self.more]

    def is_several(self) -> bool:
        """Whether it is a list or a folder, however few files those turn out to be."""
        return bool(self.more) or (self.path != STANDARD_INPUT and os.path.isdir(self.path))


def read_file(file: DataFile, known: Sequence[str] = (), usual_mark: str = "") -> TextTable | Sound:
    """What `file.path` holds. `known` are names that mark a row as a table's header."""
    content = _read_bytes(file.path)
    source = "standard input" if file.path == STANDARD_INPUT else file.path
    if is_wav(content) or source.lower().endswith(".wav"):
        return parse_wav(source, content)
    if is_npy(content) or source.lower().endswith(".npy"):
        return parse_npy(source, content)
    text = _decoded(file.path, content, file.encoding)
    return _parse_text(source, text, file.header, known, usual_mark)


def read_text(path: str, encoding: str = "utf-8") -> str:
    """A file's text, or for "-" that of standard input, with plain line ends."""
    return _decoded(path, _read_bytes(path), encoding)


def _read_bytes(path: str) -> bytes:
    with sys.stdin.buffer if path == STANDARD_INPUT else open(path, "rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path} is past the limit of {MAX_BYTES >> 20} MB")
    return content


def _decoded(path: str, content: bytes, encoding: str) -> str:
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


def _parse_text(
    source: str, text: str, header: bool | None, known: Sequence[str], usual_mark: str
) -> TextTable:
    text, n_stamps = LINE_STAMP.subn("", COLOUR_CODE.sub("", text))
    if JSON_START.match(text):
        raise ValueError(f"{source} is JSON, which is not read; save it as CSV")
    if is_arff(text):
        return parse_arff(source, text)
    if is_sparse(text):
        return parse_sparse(source, text)
    table = parse_delimited(source, text, header, known)
    table.usual_mark = usual_mark
    if n_stamps:
        table.notes.append(f"skipped the time stamp that starts {n_stamps:,} lines")
    drop_totals(table)
    return table
