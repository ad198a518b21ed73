"""Numbers with the same text around them on every line, as in `39.1 mm` or `ax:0.25`."""

import re
from collections import Counter
from typing import NamedTuple

from tinyml.core.spelling import is_missing
from tinyml.host.data.columns.notation import is_date, is_number
from tinyml.host.data.table import TextTable

LETTER = r"[^\W\d_]"
UNIT = rf"(?:{LETTER}|[\u00b0\u2030\u2103\u2109%/])(?:{LETTER}|[ \u00b0\u00b7%/*.]|\^?-?[23]\b)*"
DECORATED = re.compile(
    r"(?P<before>[^:=]*[:=]|[^\d,]*?)\s*"
    r"(?P<number>[-+\u2212]?[.,]?\d(?:[\d.,]*\d)?(?:[eE][-+]?\d+)?|(?i:nan))\s*"
    rf"(?P<after>(?:{UNIT})?[)\]}};\"]*)"
)
PLAIN_START = 50  # after so many bare numbers, a decorated one is a typo
MAX_LENGTH = 60
MAX_UNIT_LENGTH = 12
# Words after which, unlike "room" or "P", a whole number is still a quantity:
CURRENCY_CODES = frozenset(["USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "Rs", "Rs.", "kr"])
FEW_VALUES = 20  # a column with no more than this can serve as categories


class Decoration(NamedTuple):
    """What stands before and after each number of a column."""

    before: str
    after: str

    def __str__(self) -> str:
        return " and ".join(repr(part) for part in self if part)


def split_cell(cell: str) -> tuple[Decoration, str] | None:
    """A decorated number's two parts. None for any other cell, a bare number included."""
    match = DECORATED.fullmatch(cell) if len(cell) < MAX_LENGTH else None
    if not match or is_number(cell) or is_missing(cell) or is_date(cell):
        return None
    before, number, after = match["before"].strip(), match["number"], match["after"]
    is_negative = before.endswith("(") and after.endswith(")")  # to an accountant
    if is_negative or len(after) > MAX_UNIT_LENGTH or not (is_number(number) or is_missing(number)):
        return None
    return Decoration(before, after), number


def find_decoration(table: TextTable, j: int) -> Decoration | None:
    """That of most of the column's cells. ValueError if it holds quantities in several units."""
    if all(is_number(row[j]) for row in table.rows[:PLAIN_START]):
        return None
    counts = Counter(cell for cell in table.column(j) if not is_missing(cell))
    parts = {cell: split for cell in counts if (split := split_cell(cell))}
    votes = Counter[Decoration]()
    for cell, (decoration, _) in parts.items():
        votes[decoration] += counts[cell]
    if 2 * votes.total() <= counts.total():
        return None
    [(usual, n_usual)] = votes.most_common(1)
    has_fractions = any("." in number or "," in number for _, number in parts.values())
    is_name = usual.before.rstrip("_#.")[-1:].isalpha() or usual.before == "#"  # as in "P017"
    has_both_signs = len({number.startswith("-") for _, number in parts.values()}) == 2
    if is_name and not (has_fractions or has_both_signs or usual.before in CURRENCY_CODES):
        return None
    odd = [
        cell
        for cell in counts
        if not (is_number(cell) or (cell in parts and _alike(parts[cell][0], usual)))
    ]
    if not odd:
        return usual
    is_spaced = all(" " in cell for cell in parts)
    is_quantity = has_fractions or is_spaced or 2 * n_usual > counts.total()
    if is_quantity and len(counts) > FEW_VALUES:
        raise table.fault(
            table.column(j).index(odd[0]),
            j,
            f"{odd[0][:40]!r} is unlike the other cells, which are numbers with {usual}; "
            f"correct it, or pass --ignore or --categorical {table.names[j]!r}",
        )
    return None


def strip_decoration(table: TextTable, j: int, decoration: Decoration) -> None:
    """Leave the column's bare numbers. One with another decoration is a ValueError."""
    bare: dict[str, str] = {}
    for i, cell in enumerate(table.column(j)):
        if cell in bare:
            continue
        found, bare[cell] = split_cell(cell) or (decoration, cell)
        if not _alike(found, decoration):
            problem = f"{cell!r} has {found}, but the model learned numbers with {decoration}"
            raise table.fault(i, j, problem)
    table.rewrite(j, bare)


def note_decorations(table: TextTable, decorations: dict[str, Decoration]) -> None:
    """Say which columns were read as numbers, and without what."""
    if decorations:
        told = [f"{name!r} without its {decoration}" for name, decoration in decorations.items()]
        table.notes.append("read as numbers: " + ", ".join(told))


def _alike(one: Decoration, other: Decoration) -> bool:
    """Letter case counts, as in mW and MW, but the plural of a word does not."""
    shorter, longer = sorted([one.after, other.after], key=len)
    is_plural = len(shorter) > 2 and longer == shorter + "s"
    return one.before == other.before and (shorter == longer or is_plural)
