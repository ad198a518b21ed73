"""Spotting the rows of totals or averages with which a spreadsheet may end."""

import re
from math import fsum

from tinyml.host.data.columns.decorations import split_cell
from tinyml.host.data.table import TextTable

SUMMARY_WORD = re.compile(
    r"(?:grand |sub-?)?(?:total[se]?|sum|summe|gesamt|somme|suma|totaal|mean|average|avg)\W*",
    re.IGNORECASE,
)
MAX_SUMMARIES = 3
MIN_TERMS = 3  # that are not zero; fewer may add up by chance
MAX_COLUMNS_TRIED = 12
TOLERANCE = 1e-4  # relative, for the rounding of what is shown


def drop_totals(table: TextTable) -> None:
    """Leave out the last rows, with a note, if they sum up those above."""
    n = len(table.rows)
    for i in range(max(n - MAX_SUMMARIES, MIN_TERMS), n):
        if all(map(_has_summary_word, table.rows[i + 1 :])) and _sums_up(table, i):
            table.keep_rows([at < i for at in range(n)], "of totals")
            return


def _has_summary_word(row: list[str]) -> bool:
    return any(map(SUMMARY_WORD.fullmatch, row))


def _sums_up(table: TextTable, i: int) -> bool:
    """One sum or mean will do in a row that is named for it. Any other row needs two sums."""
    row, above = table.rows[i], table.rows[:i]
    names = [j for j, cell in enumerate(row) if SUMMARY_WORD.fullmatch(cell)]
    is_named = any(all(other[j] != row[j] for other in above) for j in names)
    n_sums = n_others = 0
    for j, cell in enumerate(row[:MAX_COLUMNS_TRIED]):
        if not (value := _number(table, cell)):
            continue
        terms = [term for other in above if (term := _number(table, other[j])) is not None]
        total, slack = fsum(terms), TOLERANCE * abs(value)
        is_sum = abs(total - value) <= slack and sum(map(bool, terms)) >= MIN_TERMS
        if is_named and (is_sum or (terms and abs(total / len(terms) - value) <= 10 * slack)):
            return True
        n_sums, n_others = n_sums + is_sum, n_others + (not is_sum)
        if not is_named and n_others > n_sums + 1:
            return False
    return n_sums > max(1, n_others)


def _number(table: TextTable, cell: str) -> float | None:
    value = table.number(cell)
    if value is None and (split := split_cell(cell)):
        value = table.number(split[1])
    return value if value is not None and abs(value) < 1e300 else None
