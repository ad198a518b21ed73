"""Opening a data file, and choosing the parser for its format."""

import gzip
import os
import re
import sys
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from tinyml.host.data.columns.notation import groups_by_points
from tinyml.host.data.formats.arff import is_arff, parse_arff
from tinyml.host.data.formats.captures import UNREADABLE, without_noise
from tinyml.host.data.formats.delimited import Lines, parse_delimited
from tinyml.host.data.formats.edge_impulse import parse_json
from tinyml.host.data.formats.npy import is_npy, parse_npy
from tinyml.host.data.formats.signal_lines import unfolded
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
# How the files that are not read start, and what to do with them:
OTHER_FORMATS = {
    rb"(?s)PK\x03\x04.*xl/workbook": "an Excel workbook (.xlsx); save its sheet as CSV",
    rb"(?s)PK\x03\x04.*opendocument": "a workbook (.ods); save its sheet as CSV",
    rb"\xd0\xcf\x11\xe0": "an Excel workbook (.xls); save its sheet as CSV",
    rb"PK\x03\x04": "a zip archive; unpack it",
    rb"BZh\d1AY|\xfd7zXZ": "compressed by bzip2 or xz; unpack it",
    rb"PAR1\x15": "a Parquet file; save it as CSV",
    rb"\xff\xd8\xff|\x89PNG": "a picture; train on a folder with a subfolder for each class",
    rb"fLaC|OggS|ID3[\2-\4]": "FLAC, Ogg or MP3 sound; convert it to WAV",
}


class DataFile(NamedTuple):
    """A file or a folder, and what the user said of it. With `header` None, that is guessed."""

    path: str
    encoding: str = "utf-8"
    header: bool | None = None
    missing: Sequence[str] = ()  # what stands for no value, each as VALUE or COLUMN=VALUE
    more: Sequence[str] = ()  # further files or folders
    label_pattern: str | None = None
    group_pattern: str | None = None
    one_per_line: int | None = None  # the channels of the signal that each line holds
    aside: Sequence[str] = ()  # the columns that are no part of such a signal
    is_recording: bool = False

    def named(self) -> list[str]:
        """All that the user named."""
        return [self.path, *self.more]

    def is_several(self) -> bool:
        """Whether it is a list or a folder, however few files those turn out to be."""
        return bool(self.more) or (self.path != STANDARD_INPUT and os.path.isdir(self.path))


def read_file(file: DataFile, known: Sequence[str] = (), usual_mark: str = "") -> TextTable | Sound:
    """What `file.path` holds. `known` are names that mark a row as a table's header."""
    content = read_bytes(file.path)
    source = "standard input" if file.path == STANDARD_INPUT else file.path
    if is_wav(content) or source.lower().endswith(".wav"):
        return parse_wav(source, content)
    if is_npy(content) or source.lower().endswith(".npy"):
        table = parse_npy(source, content)
    else:
        kind = Lines.SAMPLES if file.is_recording else Lines.EXAMPLES
        kind = Lines.SIGNALS if file.one_per_line else kind
        text = _decoded(file.path, content, file.encoding, kind is Lines.SAMPLES)
        table = _parse_text(source, text, file.header, known, usual_mark, kind)
    return unfolded(table, file.one_per_line, file.aside) if file.one_per_line else table


def read_text(path: str, encoding: str = "utf-8") -> str:
    """A file's text, or for "-" that of standard input, with plain line ends."""
    return _decoded(path, read_bytes(path), encoding)


def read_bytes(path: str) -> bytes:
    """A file's content, unpacked if it is gzip."""
    opener = gzip.open if path.lower().endswith(".gz") else open
    try:
        with sys.stdin.buffer if path == STANDARD_INPUT else opener(path, "rb") as stream:
            content: bytes = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path} is a damaged gzip file: {error}")
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path} is past the limit of {MAX_BYTES >> 20} MB")
    return content


def _decoded(path: str, content: bytes, encoding: str, may_have_noise: bool = False) -> str:
    for start, advice in OTHER_FORMATS.items():
        if re.match(start, content):
            raise ValueError(f"{path} is {advice}")
    try:
        text = content.decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise ValueError(f"--encoding {encoding!r} is not a known text encoding")
    text = text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")
    if may_have_noise:
        clean = without_noise(COLOUR_CODE.sub("", text))
    else:
        is_text = text.count(UNREADABLE) == content.count(UNREADABLE.encode()) and "\0" not in text
        clean = text if is_text else None
    if clean is None:
        raise ValueError(
            f"{path} is not {encoding} text; name its encoding, as in --encoding cp1252 or "
            "--encoding utf-16"
        )
    return clean


def _parse_text(
    source: str, text: str, header: bool | None, known: Sequence[str], usual_mark: str, kind: Lines
) -> TextTable:
    text, n_stamps = LINE_STAMP.subn("", COLOUR_CODE.sub("", text))
    if JSON_START.match(text):
        return parse_json(source, text)
    if is_arff(text):
        return parse_arff(source, text)
    if is_sparse(text):
        return parse_sparse(source, text)
    table = parse_delimited(source, text, header, known, kind)
    table.usual_mark = usual_mark
    if table.separator == ";" and any(map(groups_by_points, zip(*table.rows))):
        table.usual_mark = usual_mark or ","
    if n_stamps:
        table.notes.append(f"skipped the time stamp that starts {n_stamps:,} lines")
    if kind is not Lines.SIGNALS:
        drop_totals(table)
    return table
