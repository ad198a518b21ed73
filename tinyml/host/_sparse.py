"""LIBSVM's sparse format: a label, and then index:value for each feature that is not zero."""

import io
import re
from itertools import islice

from tinyml.host._table import MAX_COLUMNS, Table, check_size

_START = re.compile(r"\s*(?:[^\s,;:\"]+\s+)?-?\d+:[^\s,;:]*(?:\s+\S*:\S*)*\s*(?:#.*)?\n?")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def is_sparse(text: str) -> bool:
    """Whether the first line with more than a label looks like it."""
    for line in islice(io.StringIO(text), 1000):
        words = line.partition("#")[0].split()
        if words and (len(words) > 1 or not _NUMBER.fullmatch(words[0])):
            return _START.fullmatch(" ".join(words[:3])) is not None
    return False


def parse_pairs(words: list[str], where: str) -> dict[int, str]:
    pairs: dict[int, str] = {}
    for word in words:
        index, _, value = word.partition(":")
        if not (index.isdecimal() and _NUMBER.fullmatch(value)):
            raise ValueError(f"{where}: {word[:40]!r} is not index:value")
        if len(index) > 9 or int(index) > MAX_COLUMNS:
            raise ValueError(
                f"{where}: the index {index[:20]} is past the limit of {MAX_COLUMNS:,}"
            )
        if int(index) in pairs:
            raise ValueError(f"{where}: the index {index} comes twice")
        pairs[int(index)] = value
    return pairs


def parse_sparse(source: str, text: str) -> Table:
    """Its columns are "label" and the indices, which start at 1 unless the file uses 0."""
    entries, lines, low, high = [], [], 1, 1
    for number, line in enumerate(io.StringIO(text), 1):
        if words := line.partition("#")[0].split():
            label = "" if ":" in words[0] else words.pop(0)
            pairs = parse_pairs(words, f"{source}, line {number}")
            entries.append((label, pairs))
            lines.append(number)
            low, high = min([low, *pairs]), max([high, *pairs])
            check_size(source, len(lines), high)
    indices = range(low, high + 1)
    rows = [[label, *(pairs.get(j, "0") for j in indices)] for label, pairs in entries]
    return Table(source, ["label", *map(str, indices)], rows, lines, sparse=True)
