"""Values such as -200 that stand for "no reading": declared, found, or only suspected."""

from collections.abc import Iterable, Sequence

from tinyml.core.spelling import folded
from tinyml.models.recipe import declared_gaps
from tinyml.host.data.columns.values import read_numbers
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed

# What loggers, sensors and surveys often write when they have nothing:
USUAL = frozenset(
    [-1, -9, -99, -99.9, -99.99, -100, -127, -200, -999, -999.9, -999.25, -9999, -32768, -99999]
    + [99, 99.9, 255, 999, 999.9, 9999, 9999.9, 32767, 65535, 99999, 999999]
)
SURE = frozenset([-99, -99.9, -99.99, -127, -200, -999, -999.9, -999.25, -9999, -99999])
MIN_OTHER_VALUES = 10  # with fewer, nothing can be called far from them
FAR = 3  # spreads between a repeated value and the nearest other; a usual one needs only 1


def blank_declared(table: TextTable, declared: Sequence[str], places: dict[int, str]) -> None:
    """Empty the cells that `--missing` names, as VALUE or COLUMN=VALUE, in these named columns."""
    for j, column in places.items() if declared else ():
        values = declared_gaps(declared, column)
        has_numbers = any(isinstance(value, float) for value in values)
        gaps = {
            cell
            for cell in set(table.column(j))
            if folded(cell) in values or (has_numbers and table.number(cell) in values)
        }
        for i, cell in enumerate(table.column(j) if gaps else ()):
            if cell in gaps:
                table.set_cell(i, j, "")


def find_codes(table: TextTable, places: Iterable[int]) -> list[str]:
    """As COLUMN=VALUE, each well-known code that lies far below all the rest of its column.

    A high one, such as 255 or 99999, may as well be a reading at its ceiling.
    """
    codes = []
    for j in () if table.sparse else places:
        if (plain := table.plain_numbers(j)) and SURE.isdisjoint(plain):
            continue
        cells = table.column(j)
        if any(cell.startswith("-") and table.number(cell) in SURE for cell in set(cells)):
            suspects = _suspects([table.number(cell) for cell in cells])
            codes += [f"{table.names[j]}={value:g}" for value in suspects if value in SURE]
    if codes:
        table.notes.append(f"took as no reading: {listed(codes, 5)}; --keep COLUMN overrides this")
    return codes


def note_suspects(table: TextTable, places: Iterable[int]) -> None:
    """Name each value of these numeric columns that looks more like a code than a reading."""
    columns: dict[float, list[str]] = {}
    for j in () if table.sparse else places:
        for value in _suspects(read_numbers(table, j)):
            columns.setdefault(value, []).append(table.names[j])
    for value, names in columns.items():
        table.notes.append(
            f"{value:.10g} lies far from the other values of {listed(names, 5)}; if it stands for "
            f"no reading, it distorts the model and its score, so pass --missing={value:.10g}"
        )


def _suspects(values: list[float | None]) -> list[float]:
    ordered = sorted(value for value in set(values) if value is not None)
    if len(ordered) <= MIN_OTHER_VALUES:
        return []
    quarter = len(ordered) // 4
    spread = ordered[-1 - quarter] - ordered[quarter]
    found = []
    for value, nearest in (ordered[:2], (ordered[-1], ordered[-2])):
        gap = abs(nearest - value)
        if gap <= spread and value not in USUAL:
            continue
        count = values.count(value)
        repeats = count > 1
        is_only_negative = value < 0 <= nearest
        if value in USUAL and repeats:
            is_suspect = gap > spread or (is_only_negative and count > values.count(nearest) + 1)
        else:
            is_suspect = gap > FAR * spread and (repeats or value in USUAL)
        if is_suspect:
            found.append(value)
    return found
