"""LIBSVM's sparse format: a label, and then index:value for each feature that is not zero."""

import io
import re
from itertools import islice

from tinyml.host.data.limits import MAX_COLUMNS, check_size
from tinyml.host.data.table import TextTable

LABEL_COLUMN = "label"
SAMPLE_LINES = 1000
MAX_INDEX_DIGITS = 9
LINE_START = re.compile(r"\s*(?:[^\s,;:\"]+\s+)?-?\d+:[^\s,;:]*(?:\s+\S*:\S*)*\s*(?:#.*)?\n?")
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def _words(line: str) -> list[str]:
    before_remark, _, _ = line.partition("#")
    return before_remark.split()


def is_sparse(text: str) -> bool:
    """Whether the first line with more than a label looks like it."""
    for line in islice(io.StringIO(text), SAMPLE_LINES):
        words = _words(line)
        is_bare_label = len(words) == 1 and NUMBER.fullmatch(words[0])
        if words and not is_bare_label:
            return LINE_START.fullmatch(" ".join(words[:3])) is not None
    return False


def parse_pairs(words: list[str], where: str) -> dict[int, str]:
    """Each index with the text of its value. `where` names the line in messages."""
    pairs: dict[int, str] = {}
    for word in words:
        index, _, value = word.partition(":")
        if not (index.isdecimal() and NUMBER.fullmatch(value)):
            raise ValueError(f"{where}: {word[:40]!r} is not index:value")
        if len(index) > MAX_INDEX_DIGITS or int(index) > MAX_COLUMNS:
            raise ValueError(
                f"{where}: the index {index[:20]} is past the limit of {MAX_COLUMNS:,}"
            )
        if int(index) in pairs:
            raise ValueError(f"{where}: the index {index} comes twice")
        pairs[int(index)] = value
    return pairs


def parse_sparse(source: str, text: str) -> TextTable:
    """Its columns are "label" and the indices, which start at 1 unless the file uses 0."""
    entries, lines = [], []
    lowest = highest = 1
    for number, line in enumerate(io.StringIO(text), 1):
        words = _words(line)
        if not words:
            continue
        label = "" if ":" in words[0] else words.pop(0)
        pairs = parse_pairs(words, f"{source}, line {number}")
        entries.append((label, pairs))
        lines.append(number)
        lowest = min([lowest, *pairs])
        highest = max([highest, *pairs])
        check_size(source, len(lines), highest)
    indices = range(lowest, highest + 1)
    rows = [[label, *(pairs.get(j, "0") for j in indices)] for label, pairs in entries]
    return TextTable(source, [LABEL_COLUMN, *map(str, indices)], rows, lines, sparse=True)
