"""Telling a recording's samples from the other lines of a serial capture.

A capture starts and ends where the cable was plugged or pulled, and holds whatever else the board
printed. A sample is a whole line that has the shape of most lines.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import mode
from typing import NamedTuple

from tinyml.core.spelling import is_missing
from tinyml.host.data.columns.decorations import split_cell
from tinyml.host.data.columns.notation import is_number
from tinyml.host.data.formats.rows import FileRow

UNREADABLE = "\ufffd"  # what a byte that is no text was decoded as
NOISE = re.compile(rf"[\0-\x08\x0e-\x1f{UNREADABLE}]")
RULE = re.compile(r"[-=*_~#\s]*")  # as in "-,-,-"
MESSAGE = re.compile(rf"[:=] ?\d|{UNREADABLE}")  # as in "boot:0x13", which is no name
SHAPE_ROWS = 200  # from which the usual shape is taken
MAX_STRAY_SHARE = 0.2  # more lines of numbers in another shape are no accident
MIN_ALIKE = 10  # cells, to show that a column always has the same decimals


class Capture(NamedTuple):
    """The header, if there is one, and the samples."""

    rows: list[FileRow]
    has_header: bool | None  # None if the first row could be either
    skipped: list[int]  # the other lines' numbers


def without_noise(text: str) -> str | None:
    """Each line with bytes that are no text, or a stray quote, becomes `UNREADABLE`.

    None if the file is in another encoding: then such bytes are everywhere, or spell a word.
    """
    lines = text.split("\n")
    noisy = {i for i, line in enumerate(lines) if NOISE.search(line)}
    words = Counter(w for i in noisy for w in re.findall(rf"[\w{UNREADABLE}]{{3,}}", lines[i]))
    recurs = any(n > 2 and UNREADABLE in w and w.strip(UNREADABLE) for w, n in words.items())
    if 2 * len(noisy) >= len(lines) or recurs or _has_accents(lines[0]):
        return None
    quoted = {i for i, line in enumerate(lines) if line.count('"') % 2}
    if len(quoted) < MAX_STRAY_SHARE * len(lines):
        noisy |= quoted
    return "\n".join(UNREADABLE if i in noisy else line for i, line in enumerate(lines))


def _has_accents(line: str) -> bool:
    """Whether it is words with a few unreadable bytes among them, as in a header."""
    is_words = re.search("[a-zA-Z]{2}", line) and not NOISE.match(line) and "\0" not in line
    return bool(is_words) and 0 < 4 * line.count(UNREADABLE) <= len(line)


def sift(rows: list[FileRow], is_known: Callable[[FileRow], bool], ends_line: bool) -> Capture:
    """`is_known` says that a row is surely the header, and `ends_line` that the text does."""
    rows = _with_rules_as_blanks(rows)
    spread = rows[:: len(rows) // SHAPE_ROWS + 1]
    usual = [row for row in spread if any(_form(cell) is not None for cell in row.cells)]
    if not usual:
        return Capture(rows, None, [])
    width = mode(len(row.cells) for row in usual[1:-1] or usual)
    usual = [row for row in usual if len(row.cells) == width]
    least = mode(row.width() for row in usual)
    columns = zip(*(row.cells for row in usual))
    forms = [mode([_form(c) for c in cells if not is_missing(c)] or [None]) for cells in columns]
    numeric = [j for j, form in enumerate(forms) if form is not None]

    def fits(row: FileRow) -> bool:
        return row.width() <= width and least <= len(row.cells)

    def n_readings(row: FileRow) -> int:
        cells = row.cells + [""] * width
        return sum(is_missing(cells[j]) or _form(cells[j]) in (forms[j], ()) for j in numeric)

    def is_sample(row: FileRow) -> bool:
        return fits(row) and 2 * n_readings(row) > len(numeric) and not is_known(row)

    first = next((i for i, row in enumerate(rows) if is_sample(row)), len(rows))
    samples = [row for row in rows[first:] if fits(row) and UNREADABLE not in row.cells]
    strays = [row for row in rows[first + 1 : -1] if not fits(row) and is_number(row.cells[0])]
    if not samples or len(strays) > max(1, MAX_STRAY_SHARE * len(rows)):
        return Capture(rows, None, [])
    heading = _heading(rows[:first], least, width, is_known)
    if not heading and _is_cut(samples[0], samples[1:], 0):
        del samples[0]
    starts_late = not heading and samples[0] != rows[0]
    if not ends_line and samples[-1] == rows[-1] and len(samples) > 1:
        if starts_late or _is_cut(samples[-1], samples[:-1], -1):
            del samples[-1]

    kept = {row.number for row in heading + samples}
    skipped = [row.number for row in rows if row.number not in kept]
    has_header = bool(heading) if heading or n_readings(samples[0]) < len(numeric) else None
    padded = [row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in samples]
    return Capture(heading + padded, has_header, skipped)


def _with_rules_as_blanks(rows: list[FileRow]) -> list[FileRow]:
    """A line of dashes parts events, as a blank one does. A lone dash is only a gap."""
    kept: list[FileRow] = []
    for at, row in enumerate(rows):
        joined = "".join(row.cells)
        if len(joined) == 1 or not RULE.fullmatch(joined):
            n_rules = at - len(kept)
            kept.append(row._replace(n_blanks=row.n_blanks + n_rules) if n_rules else row)
    return kept


def _form(cell: str) -> tuple[str, ...] | None:
    """The text around a number, which for a bare one is nothing. None for a word."""
    if is_number(cell):
        return ()
    split = split_cell(cell)
    return split[0] if split else None


def _heading(
    above: list[FileRow], least: int, width: int, is_known: Callable[[FileRow], bool]
) -> list[FileRow]:
    """The row that names the columns, if any does. R gives its row names no name."""
    names = [
        row
        for row in above
        if (least - 1 if row.cells[0].isalpha() and least > 2 else least) <= len(row.cells)
        and row.width() <= width
        and 2 * row.width() > least
        and not any(is_number(cell) or MESSAGE.search(cell) for cell in row.cells)
    ]
    if width == 1:  # any message would fit, so take the nearest
        names.reverse()
    names.sort(key=lambda row: (row.cells[0].startswith("#"), -len(row.cells)))
    return ([row for row in above if is_known(row)][-1:] or names)[:1]


def _is_cut(row: FileRow, others: Sequence[FileRow], j: int) -> bool:
    """Whether its outer cell lacks the digits that this column always has around its point."""

    def decimals(cell: str) -> int | None:
        match = re.search(r"\d[.,](\d+)$", cell)
        return len(match[1]) if match else None

    usual = {decimals(other.cells[j]) for other in others[:SHAPE_ROWS]}
    if len(others) < MIN_ALIKE or len(usual) > 1 or None in usual or row.cells[j] == "0":
        return False
    return is_number(row.cells[j]) and decimals(row.cells[j]) not in usual
