"""What a cell of a table says: a number, a date, or nothing."""

import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "\\n", "?", "#null!"]
    + ["#div/0!", "#value!", "#num!", "#ref!"]
)
# These mean "missing" among numbers, but may be real values among words.
MAYBE_MISSING = frozenset(["none", "nil", "missing", "unknown", "-", "--", "\u2013", "\u2014", "."])

_SIGNS = "$\u20ac\u00a3"


def _style(point: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group} '\u00a0\u202f]\d{{3}})+|\d+"
    digits = rf"(?:{whole})(?:[{point}]\d*)?|[{point}]\d+"
    return re.compile(rf"([-+]?)[{_SIGNS}]? ?((?:{digits})(?:[eE][-+]?\d+)?)\s?[%{_SIGNS}]?")


_STYLES = {".": _style(".", ","), ",": _style(",", ".")}
_PLAIN = re.compile(r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?"
_DAYS = (
    r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}|\d{4}-\d\d"
    rf"|\d{{1,4}}(?:st|nd|rd|th|\.)?[-/ ]?{_MONTH}[-/, ]*\d{{1,4}}"
    rf"|{_MONTH}[-/ ]\d{{1,2}}(?:st|nd|rd|th)?[-/, ]*\d{{0,4}}"
)
_DATE = re.compile(rf"(?:[a-z]{{3,9}},? )?(?:{_DAYS})(?:[t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)


def is_missing(cell: str) -> bool:
    """Whether a cell among numbers is missing."""
    return (word := cell.lower()) in MISSING or word in MAYBE_MISSING


def is_date(cell: str) -> bool:
    return len(cell) < 60 and _DATE.fullmatch(cell) is not None


def _read(cell: str, point: str) -> float | None:
    match = _STYLES[point].fullmatch(cell.replace("\u2212", "-")) if len(cell) < 400 else None
    if not match:
        return None
    return float(match[1] + re.sub(rf"[^-+\deE{point}]", "", match[2]).replace(",", "."))


def is_number(cell: str) -> bool:
    return (
        bool(_PLAIN.fullmatch(cell)) or _read(cell, ".") is not None or _read(cell, ",") is not None
    )


class Numbers:
    """Reads a file's numbers. Its other cells settle whether 3,750 or 3.750 has a decimal mark."""

    def __init__(self, cells: Iterable[str], separator: str) -> None:
        self.marks: set[str] = set()
        distinct = set(cells)
        if any("," in cell for cell in distinct):
            for cell in distinct:
                readings = [mark for mark in ".," if _read(cell, mark) is not None]
                if len(readings) == 1:
                    self.marks.update(readings)
            if not self.marks and separator == ";":
                commas = any("," in cell and is_number(cell) for cell in distinct)
                self.marks = {","} if commas else set()

    def __call__(self, cell: str) -> float | None:
        """None if it is no number. ValueError if it could be either of two."""
        if "," not in self.marks and _PLAIN.fullmatch(cell):
            return float(cell)
        point, comma = _read(cell, "."), _read(cell, ",")
        if point is None or comma is None or point == comma:
            return comma if point is None else point
        if self.marks == {","}:
            return comma
        if self.marks == {"."} or "," not in cell:
            return point
        raise ValueError(f"{cell!r} could be {point:g} or {comma:g}; use . as the decimal mark")


def folded(text: str) -> str:
    """What two spellings of one word have in common."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return plain.removesuffix(".") or plain
