"""Reading a column of a table: as numbers, as words, as labels, or as the names of groups."""

from collections import Counter
from typing import TypeAlias

from tinyml.core.buffers import FLOAT_MAX
from tinyml.core.hints import Label
from tinyml.core.spelling import MAYBE_MISSING, MISSING, folded, is_missing
from tinyml.host.data.columns.notation import is_number
from tinyml.host.data.table import TextTable

# A column with more words than this may be an alphabet, in which "a" and "A" differ.
FEW_WORDS = 5

Key: TypeAlias = tuple[str, ...]  # what the rows of one group or recording have in common


def is_numeric(cells: list[str]) -> bool:
    """Whether at least half of what is there is numbers. The rest are then typos."""
    n_numbers = n_words = 0
    for cell, count in Counter(cells).items():
        if is_number(cell):
            n_numbers += count
        elif not is_missing(cell):
            n_words += count
    return n_numbers > 0 and n_numbers >= n_words


def holds_numbers(table: TextTable, j: int) -> bool:
    """`is_numeric`, for a whole column."""
    return bool(table.plain_numbers(j)) or is_numeric(table.column(j))


def has_percents(table: TextTable, j: int) -> bool:
    """Whether a numeric column is written with % signs. ValueError if it is only in part."""
    cells = [] if table.plain_numbers(j) else table.column(j)
    signed = next((cell for cell in cells if cell.endswith("%")), None)
    if signed is None:
        return False
    for i, cell in enumerate(cells):
        if not cell.endswith("%") and is_number(cell) and cell.lstrip("0")[:1] in (".", ","):
            raise table.fault(i, j, f"{cell!r} may be a share or a percentage, beside {signed!r}")
    return True


def read_numbers(table: TextTable, j: int, hint: str = "") -> list[float | None]:
    """The column's values, with None for each gap. `hint` ends the message about a typo."""
    if plain := table.plain_numbers(j):
        return list(plain)
    cells = table.column(j)
    values: dict[str, float | None] = {}
    for i, cell in enumerate(cells):
        if cell in values:
            continue
        try:
            value = table.number_reader.read(cell)
        except ValueError as error:
            raise table.fault(i, j, error)
        if value is None and not is_missing(cell):
            raise table.fault(i, j, f"{cell[:40]!r} is not a number{hint}")
        if value is not None and abs(value) > FLOAT_MAX:
            raise table.fault(i, j, f"{cell[:40]} is too big for a 32-bit float")
        values[cell] = value
    return [values[cell] for cell in cells]


def read_quantities(table: TextTable, j: int) -> list[float | None]:
    """`read_numbers`, for a training column that was only guessed to hold numbers."""
    hint = f"; correct it, or pass --categorical {table.names[j]!r} if the column holds categories"
    return read_numbers(table, j, hint)


def read_words(table: TextTable, j: int) -> list[str | None]:
    """The column's text, with None for each gap. A word's spellings become its commonest one."""
    counts = Counter(table.column(j))
    present = counts.keys() - _blanks(table, set(counts))
    ranked = sorted(present, key=lambda cell: (-counts[cell], cell))
    commonest = {folded(cell): cell for cell in reversed(ranked)}
    letters_keep_case = len(commonest) > FEW_WORDS
    spelling = {
        cell: cell if letters_keep_case and len(cell) == 1 else commonest[folded(cell)]
        for cell in ranked
    }
    if respelled := [cell for cell in ranked if spelling[cell] != cell]:
        example, *others = respelled
        note = f"read {example!r} as {spelling[example]!r} in {table.names[j]!r}"
        if others:
            note += f", and {len(others)} more spellings likewise"
        if note not in table.notes:
            table.notes.append(note)
    return [spelling.get(cell) for cell in table.column(j)]


def _blanks(table: TextTable, cells: set[str]) -> set[str]:
    """The cells that mean "missing": the usual ones, and what this file writes among numbers."""
    blanks = {cell for cell in cells if cell.lower() in MISSING}
    doubtful = {cell for cell in cells if cell.lower() in MAYBE_MISSING}
    if doubtful:
        for j in range(len(table.names)):
            column = table.column(j)
            shared = doubtful.intersection(column)
            if shared and is_numeric(column):
                blanks |= shared
    return blanks


def read_labels(table: TextTable, j: int, as_text: bool = False) -> list[Label]:
    """The column's words, or else its numbers, whole ones as integers. None is a gap."""
    cells = table.column(j)
    zero_padded = any(cell[:1] == "0" and cell[1:2].isdecimal() for cell in cells)  # as in 007
    if as_text or zero_padded or not is_numeric(cells):
        return read_words(table, j)
    hint = f"; correct it, or pass --categorical {table.names[j]!r} if the labels are text"
    labels: list[Label] = []
    for cell, value in zip(cells, read_numbers(table, j, hint)):
        if value is None or not value.is_integer():
            labels.append(value)
        else:  # from the text where that can be, since a float rounds a long integer
            labels.append(int(cell) if cell.isdecimal() else int(value))
    return labels


def read_keys(table: TextTable, places: list[int]) -> list[Key]:
    """What each row has in these columns, none of which may be blank. No columns give no keys."""
    if not places:
        return []
    for j in places:
        cells = table.column(j)
        if "" in cells:
            raise table.fault(cells.index(""), j, "it is empty")
    return [tuple(folded(row[j]) for j in places) for row in table.rows]
