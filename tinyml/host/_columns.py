"""What each column of a training file is: numbers, categories, or of no use."""

import re
from collections import Counter
from dataclasses import dataclass

from tinyml.core.storage import FLOAT_MAX
from tinyml.host._cells import MAYBE_MISSING, MISSING, folded, is_date, is_missing, is_number
from tinyml.host._table import Table

MAX_CATEGORIES = 100
_ID_WORDS = {"id", "uuid", "key", "index", "idx", "number", "no", "nr", "num", "row", "rowid", "#"}


@dataclass
class Column:
    """One number, or a 0 or 1 for each category. `fill` stands in for a missing cell."""

    name: str
    fill: float | str
    categories: list[str] | None = None

    def features(self) -> list[str]:
        return [f"{self.name}={value}" for value in self.categories or ()] or [self.name]


def is_numeric(cells: list[str]) -> bool:
    """Whether at least half of what is there is numbers. The rest are then typos."""
    counts = Counter(cells)
    balance = sum(
        n if is_number(cell) else -n for cell, n in counts.items() if not is_missing(cell)
    )
    return balance >= 0 and any(map(is_number, counts))


def numbers(table: Table, j: int, hint: str = "") -> list[float | None]:
    """The column's values, with None for each gap."""
    known: dict[str, float | None] = {}
    cells = table.column(j)
    for i, cell in enumerate(cells):
        if cell not in known:
            try:
                value = known[cell] = table.number(cell)
            except ValueError as error:
                raise table.fault(i, j, error)
            if value is None and not is_missing(cell):
                raise table.fault(i, j, f"{cell[:40]!r} is not a number{hint}")
            if value is not None and abs(value) > FLOAT_MAX:
                raise table.fault(i, j, f"{cell[:40]} is too big for a 32-bit float")
    return [known[cell] for cell in cells]


def _blanks(table: Table, cells: set[str]) -> set[str]:
    """The cells that mean "missing": the usual ones, and what this file writes among numbers."""
    blanks = {cell for cell in cells if cell.lower() in MISSING}
    doubtful = {cell for cell in cells if cell.lower() in MAYBE_MISSING}
    for j in range(len(table.names) if doubtful else 0):
        if (shared := doubtful.intersection(column := table.column(j))) and is_numeric(column):
            blanks |= shared
    return blanks


def words(table: Table, j: int) -> list[str | None]:
    """The column's text, with None for each gap. A word's spellings become its commonest one.

    Among many single letters, as in an alphabet, the case is taken to matter.
    """
    counts = Counter(table.column(j))
    blanks = _blanks(table, set(counts))
    ranked = sorted(counts.keys() - blanks, key=lambda cell: (-counts[cell], cell))
    commonest = {folded(cell): cell for cell in reversed(ranked)}
    letters = len(commonest) > 5
    spelling = {c: c if letters and len(c) == 1 else commonest[folded(c)] for c in ranked}
    if merged := [cell for cell in ranked if spelling[cell] != cell]:
        note = f"read {merged[0]!r} as {spelling[merged[0]]!r} in {table.names[j]!r}"
        note += f", and {len(merged) - 1} more spellings likewise" * (len(merged) > 1)
        table.notes += [note] * (note not in table.notes)
    return [spelling.get(cell) for cell in table.column(j)]


def _name_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def useless(table: Table, j: int) -> str | None:
    """Why a column cannot help a model, if it cannot."""
    cells = [cell for cell in table.column(j) if cell.lower() not in MISSING]
    distinct, name = set(cells), _name_words(table.names[j])
    if not cells:
        return "empty"
    if 2 * sum(map(is_date, cells[:500])) > len(cells[:500]):
        return "dates"
    if is_numeric(cells):
        whole = all(cell.isdecimal() for cell in distinct)
        if name[-1] in ("timestamp", "datetime") or (whole and "date" in name):
            return "dates"
        named = name[-1] in _ID_WORDS or table.names[j] in ("column 1", "Unnamed: 0")
        unique = len(distinct) == len(cells)
        if (
            whole
            and named
            and (unique or name[-1] == "id" or 4 * len(distinct) > max(len(cells), 80))
        ):
            return "identifiers"
        if (
            whole
            and j == 0
            and len(cells) >= 20
            and len(table.names) > 2
            and cells[0] in ("0", "1")
        ):
            counting = cells == [str(i + int(cells[0])) for i in range(len(cells))]
            return "row numbers" if counting else None
        return None
    count = len({folded(cell) for cell in distinct})
    if count == 1:
        return "a single value"
    if sum(len(cell.split()) for cell in cells) >= 4 * len(cells) and 10 * count > len(cells):
        return "free text"
    if count == len(cells) >= 5 or 2 * count > max(len(cells), 40):
        return "identifiers"
    return f"over {MAX_CATEGORIES} different words" if count > MAX_CATEGORIES else None


def describe(table: Table, j: int, as_text: bool) -> Column:
    """How a column becomes features. A gap takes the mean, or the commonest category."""
    name = table.names[j]
    if not as_text and is_numeric(table.column(j)):
        hint = f"; correct it, or pass --categorical {name!r} if the column holds categories"
        values = [value for value in numbers(table, j, hint) if value is not None]
        return Column(name, float(f"{sum(values) / len(values):.6g}"))
    counts = Counter(word for word in words(table, j) if word is not None)
    if not counts:
        raise ValueError(f"{table.source}: the column {name!r} is empty")
    categories = sorted(counts, key=lambda word: (folded(word), word))
    return Column(name, max(categories, key=counts.__getitem__), categories)
