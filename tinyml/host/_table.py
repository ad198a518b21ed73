"""A data file as named columns of text, however a spreadsheet or a person saved it."""

import csv
import difflib
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

from tinyml.host._cells import Numbers, folded, is_missing, is_number

MAX_BYTES = 200 << 20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 20_000_000
Line = tuple[int, list[str]]


@dataclass
class Table:
    """Without a header, the columns are named 1, 2, ..."""

    source: str
    names: list[str]
    rows: list[list[str]]
    lines: list[int]
    headed: bool = True
    separator: str = ","
    sparse: bool = False
    notes: list[str] = field(default_factory=list)

    @cached_property
    def number(self) -> Numbers:
        return Numbers(chain.from_iterable(self.rows), self.separator)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for j, name in enumerate(self.names):
            places.setdefault(_key(name), []).append(j)
        return places

    def column(self, j: int) -> list[str]:
        return [row[j] for row in self.rows]

    def find(self, name: str) -> int | None:
        """The column of that name, whatever its letter case and spacing."""
        found = self._places.get(_key(name), [])
        found = [j for j in found if self.names[j] == name] or found
        if len(found) > 1:
            raise ValueError(f"{self.source} has {len(found)} columns named {name!r}")
        return found[0] if found else None

    def place(self, name: str) -> int:
        """The column that a user means: by name, by number from 1, or "last"."""
        j = self.find(name)
        if j is not None:
            return j
        if name == "last" or (name.isdecimal() and 0 < int(name) <= len(self.names)):
            return len(self.names) - 1 if name == "last" else int(name) - 1
        if not self.headed:
            hint = f"it has no header, so give a number from 1 to {len(self.names)}"
        elif near := difflib.get_close_matches(name, self.names, 1):
            hint = f"did you mean {near[0]!r}?"
        else:
            hint = "it has " + listed(self.names)
        raise ValueError(f"{self.source} has no column {name!r}; " + "; ".join([hint, *self.notes]))

    def fault(self, i: int, j: int, problem: object) -> ValueError:
        return ValueError(
            f"{self.source}, line {self.lines[i]}, column {self.names[j]!r}: {problem}"
        )

    def keep(self, wanted: Sequence[bool]) -> None:
        self.rows = [row for row, keep in zip(self.rows, wanted) if keep]
        self.lines = [line for line, keep in zip(self.lines, wanted) if keep]


def _key(name: str) -> str:
    return re.sub(r"[ _]+", " ", folded(name))


def listed(names: Sequence[object], most: int = 12) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(repr(name)[:60] for name in names[:most]) + more


def check_size(source: str, rows: int, columns: int) -> None:
    for count, limit, things in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise ValueError(f"{source} is past the limit of {limit:,} {things}")


def read_text(path: str, encoding: str = "utf-8") -> str:
    """A file's text, or for "-" that of standard input, with plain line ends."""
    with sys.stdin.buffer if path == "-" else open(path, "rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path} is past the limit of {MAX_BYTES >> 20} MB")
    try:
        text = data.decode(encoding)
    except UnicodeError:
        text = "\0"
    except LookupError:
        raise ValueError(f"--encoding {encoding!r} is not a known text encoding")
    if "\0" in text:
        raise ValueError(
            f"{path} is not {encoding} text; name its encoding, as in --encoding cp1252 or "
            "--encoding utf-16, or save a workbook as CSV"
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _split(source: str, text: str, separator: str) -> Iterator[Line]:
    """The rows that are not blank, each with the line on which it starts."""
    lines = (line.strip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise ValueError(f"{source}, line {start}: a quote is never closed, or a cell is too long")


def _separator(source: str, text: str) -> str:
    """The one that gives the most rows of one width. Commas come last: they may be decimal."""
    sample, best, most = text[: text.find("\n", 1 << 16) + 1 or None], "\t", 0
    for separator in "\t;|, ":
        try:
            rows = [row for _, row in islice(_split(source, sample, separator), 200)]
        except ValueError:
            continue
        widths = Counter(len(row) for row in rows if len(row) > 1)
        count = max(widths.values(), default=0)
        if separator == " " and (most or not any(map(is_number, rows[-1] if rows else []))):
            continue
        if count > most and 3 * count > len(rows):
            best, most = separator, count
    return best


def _is_header(source: str, first: Line, body: list[Line], known: Sequence[str]) -> bool:
    line, cells = first
    names = {_key(name) for name in known if not is_number(name)}
    if any(_key(cell) in names for cell in cells if cell):
        return True
    columns = [
        [c for c in column if not is_missing(c)] for column in zip(*(row for _, row in body))
    ]
    heads = [
        cell
        for cell, column in zip(cells, columns)
        if 2 * sum(map(is_number, column)) > len(column) and not is_missing(cell)
    ]
    words, numbers = [c for c in heads if not is_number(c)], [c for c in heads if is_number(c)]
    if not heads:
        repeats = any(cell in column for cell, column in zip(cells, columns))
        return not repeats and not any(map(is_number, cells))
    if len(numbers) > (1 if words else 3) and numbers == [str(j) for j in range(len(numbers))]:
        return True  # as pandas names columns
    if words and len(words) < len(numbers):
        raise ValueError(
            f"{source}, line {line}: {words[0]!r} is not a number; if this line is the header, "
            "pass --header"
        )
    return bool(words)


def _filled(cells: list[str]) -> int:
    """The width without the empty cells at the end."""
    return max(j + 1 for j, cell in enumerate(cells) if cell)


def _first_row(lines: list[Line]) -> int:
    """The position of the first row that is no title or remark."""
    sample = lines[:200]
    width = max(Counter(_filled(row) for _, row in sample).items(), key=lambda item: item[::-1])[0]
    for at, (_, row) in enumerate(sample):
        used = sum(map(bool, row)) + (not row[0])
        if 2 * sum(map(is_number, row)) > used or (len(row) >= width and 2 * used > width):
            following = sample[at + 1][1] if at + 1 < len(sample) else row
            if not (row[0][:1] == "#" and not any(map(is_number, following))):
                return at
    return 0


def parse_table(source: str, text: str, header: bool | None, known: Sequence[str]) -> Table:
    """`known` are names that mark a row as the header."""
    separator, lines = _separator(source, text), []
    for entry in _split(source, text, separator):
        lines.append(entry)
        check_size(source, len(lines) - 1, len(entry[1]))
    if not lines:
        raise ValueError(f"{source} is empty")
    at = _first_row(lines)
    notes = [f"skipped the title on line {line}" for line, _ in lines[: min(at, 1)]]
    first, body = lines[at], lines[at + 1 :]
    if header is None:
        header = _is_header(
            source, first, [b for b in body[:200] if len(b[1]) >= len(first[1])], known
        )
    if header:
        names = [first[1][0].removeprefix("# "), *first[1][1:]]
    else:
        names, body = [str(j + 1) for j in range(len(first[1]))], [first, *body]
    used = max([_filled(first[1])] + [_filled(row) for _, row in body])
    names = [name or f"column {j + 1}" for j, name in enumerate(names[:used])]
    table = Table(source, names, [], [], header, separator, notes=notes)
    for line, row in body:
        if (header and row == first[1]) or (
            row[0].startswith(("#", "```")) and _filled(row) == 1 < len(names)
        ):
            continue  # the header again, as in joined files; or a remark
        if len(row) < len(names) or any(row[len(names) :]):
            cause = "; is a quote left open?" if any("\n" in cell for cell in row) else ""
            raise ValueError(
                f"{source}, line {line}: {len(row)} cells, expected {len(names)}{cause}"
            )
        table.rows.append(row[: len(names)])
        table.lines.append(line)
    return table


def read_table(
    path: str, encoding: str = "utf-8", header: bool | None = None, known: Sequence[str] = ()
) -> Table:
    from tinyml.host._sparse import is_sparse, parse_sparse

    text, source = read_text(path, encoding), "standard input" if path == "-" else path
    return (
        parse_sparse(source, text) if is_sparse(text) else parse_table(source, text, header, known)
    )
