"""Splitting delimited text into rows of cells, by the separator that it seems to have."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tinyml.host.data.columns.notation import is_number

SEPARATORS = "\t;|, "  # a tie goes to the earlier one, since commas may be decimal marks
# The layout is guessed from this much of the file:
SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 1 << 16


class FileRow(NamedTuple):
    """A row that is not blank, and the number of the line on which it starts."""

    number: int
    cells: list[str]
    n_blanks: int  # the blank lines above it, from the top of the file

    def width(self) -> int:
        """How many cells it has, without the empty ones at the end."""
        count = len(self.cells)
        while not self.cells[count - 1]:
            count -= 1
        return count


def split_rows(source: str, text: str, separator: str) -> Iterator[FileRow]:
    """The rows that are not blank, with their cells stripped."""
    stripped = (line.strip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(stripped, delimiter=separator, skipinitialspace=True)
    start, n_blanks = 1, 0
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells):
                yield FileRow(start, cells, n_blanks)
            else:
                n_blanks += 1
            start = reader.line_num + 1
    except csv.Error:
        raise ValueError(f"{source}, line {start}: a quote is never closed, or a cell is too long")


def guess_separator(source: str, text: str, is_ragged: bool) -> str:
    """The one that gives the most rows of one width, if those are over a third of the rows."""
    sample_end = text.find("\n", SAMPLE_CHARACTERS)
    sample = text if sample_end < 0 else text[: sample_end + 1]
    best, most = "\t", 0
    for separator in SEPARATORS:
        try:
            rows = [row.cells for row in islice(split_rows(source, sample, separator), SAMPLE_ROWS)]
        except ValueError:
            continue
        if separator == " ":  # a last resort, and only among numbers, since text has spaces
            ends_in_numbers = any(is_number(cell) for row in rows[-2:] for cell in row)
            if most or not ends_in_numbers:
                continue
        widths = Counter(len(row) for row in rows if len(row) > 1)
        count = widths.total() if is_ragged else max(widths.values(), default=0)
        if count > most and 3 * count > len(rows):
            best, most = separator, count
    return best
