"""Which cells of a file are numbers or dates, and which decimal mark its numbers have."""

import math
import re
from array import array
from collections.abc import Iterable, Sequence
from itertools import chain

from tinyml.core.buffers import FLOAT_MAX
from tinyml.core.numerals import read_number, value_under

DATE_LENGTH_LIMIT = 60
WEEKDAY = r"[a-z]{3,9},? "
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?"
DAY = (
    r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}"  # 2007-11-09
    r"|\d{4}-\d\d"  # 2007-11
    rf"|\d{{1,4}}(?:st|nd|rd|th|\.)?[-/ ]?{MONTH}[-/, ]*\d{{1,4}}"  # 9 Nov 2007
    rf"|{MONTH}[-/ ]\d{{1,2}}(?:st|nd|rd|th)?[-/, ]*\d{{0,4}}"  # Nov 9, 2007
)
DATE = re.compile(rf"(?:{WEEKDAY})?(?:{DAY})(?:[t, ]+{TIME})?|{TIME}", re.IGNORECASE)


MARKS = (".", ",")
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:\.\d{3})+")
HUNDREDS = re.compile(r"-?[1-9]\d\d")
PLAIN = re.compile(r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?")


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with either decimal mark."""
    if PLAIN.fullmatch(cell):
        return True
    return any(value_under(cell, mark) is not None for mark in MARKS)


def plain_values(cells: list[str]) -> Sequence[float] | None:
    """All at once, if each cell is a bare number with no comma, and fits a 32-bit float."""
    if not cells or "".join(cells).encode("ascii", "replace").translate(None, b"0123456789+-.eE"):
        return None
    try:
        values = array("d", map(float, cells))
    except ValueError:
        return None
    return values if math.hypot(*values) <= FLOAT_MAX else None


def groups_by_points(column: Iterable[str]) -> bool:
    """Whether it has cells such as 512 and 4.086, and neither a sure fraction nor a bare 4086."""
    cells = set(column)
    long = [
        cell for cell in cells if PLAIN.fullmatch(cell) and ("." in cell or abs(float(cell)) > 999)
    ]
    return (
        bool(long) and all(map(THOUSANDS.fullmatch, long)) and any(map(HUNDREDS.fullmatch, cells))
    )


def _decimal_marks(cells: set[str], separator: str, usual_mark: str) -> set[str]:
    """The marks that some cell can only be using; or else the usual one, if there is doubt."""
    with_commas = [cell for cell in cells if "," in cell]
    expects_commas = usual_mark == "," and separator != ","
    if not (with_commas or expects_commas):
        return set()
    marks = set()
    for cell in cells:
        possible = [mark for mark in MARKS if value_under(cell, mark) is not None]
        if len(possible) == 1:
            marks.update(possible)
    if not marks and usual_mark:
        return {usual_mark}
    if not marks and separator == ";" and any(map(is_number, with_commas)):
        return {","}
    return marks


class NumberReader:
    """Reads a file's numbers. Its other cells settle whether 3,750 or 3.750 has a decimal mark."""

    def __init__(self, rows: list[list[str]], separator: str, usual_mark: str = "") -> None:
        is_in_doubt = usual_mark == "," or any("," in "".join(row) for row in rows)
        distinct = set(chain.from_iterable(rows) if is_in_doubt else ())
        self.decimal_marks = _decimal_marks(distinct, separator, usual_mark)
        self.mark = ""  # the file's one decimal mark, if any of its numbers has a comma
        if len(self.decimal_marks) == 1 and any("," in c and is_number(c) for c in distinct):
            [self.mark] = self.decimal_marks

    def read(self, cell: str) -> float | None:
        """None if it is no number. ValueError if it could be either of two."""
        if "," not in self.decimal_marks and PLAIN.fullmatch(cell):
            return float(cell)
        return read_number(
            cell, "".join(self.decimal_marks) if len(self.decimal_marks) == 1 else ""
        )


def is_date(cell: str) -> bool:
    """Whether a cell is a day, a time, or both."""
    return len(cell) < DATE_LENGTH_LIMIT and DATE.fullmatch(cell) is not None
