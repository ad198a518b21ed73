"""Spotting the columns that cannot help a model: identifiers, dates, free text and clocks.

From a clock or a counter, a model would learn when each class was recorded.
"""

import re
from collections.abc import Container
from statistics import median

from tinyml.core.spelling import MISSING, folded
from tinyml.host.data.columns.notation import is_date
from tinyml.host.data.columns.values import is_numeric, read_quantities
from tinyml.host.data.table import TextTable

MAX_CATEGORIES = 100
DATE_SAMPLE = 500  # how many cells are tested for being dates
WORDS_IN_FREE_TEXT = 4  # in a cell, on average
# The last word of a name that suggests a column of identifiers, or of dates:
ID_WORDS = {"id", "uuid", "key", "index", "idx", "number", "no", "nr", "num", "row", "rowid", "#"}
DATE_WORDS = {"timestamp", "datetime"}
# With one of these in its name, a column holds dates if its numbers are all in one of the ranges:
DAY_WORDS = {"date", "day", "time", "when", "at", "created", "datum", "tag", "fecha", "jour"}
DATE_RANGES = (
    (32_874, 54_789),  # a spreadsheet's count of days, from 1990 to 2050
    (19_000_101, 21_000_101),  # YYYYMMDD
    (1e9, 2.5e9),  # Unix time
    (1e12, 2.5e12),  # the same in milliseconds
)
UNNAMED_FIRST_COLUMN = {"column 1", "Unnamed: 0"}  # as we call it, and as pandas does
# Fewer rows than these prove nothing: by being all different, by counting up, or by being varied.
MIN_UNIQUE_WORDS = 5
MIN_ROW_NUMBERS = 20
MIN_VARIED_VALUES = 21

TIME_WORDS = frozenset(
    "t ts time elapsed uptime epoch clock millis micros tick ticks seconds minute hour".split()
)
# How many changes of value it takes to tell:
MIN_TICKS_OF_CHANNEL = 5
MIN_TICKS_OF_COLUMN = 19
STEADY_SHARE = 0.85  # of a clock's steps are near the usual one; the rest are pauses and restarts
ONE_WAY_SHARE = 0.98  # of a channel's steps go one way, if it is a clock that ticks unevenly


def why_useless(table: TextTable, j: int) -> str | None:
    """What a column holds, if that cannot help a model."""
    cells = [cell for cell in table.column(j) if cell.lower() not in MISSING]
    if not cells:
        return "empty"
    sample = cells[:DATE_SAMPLE]
    if 2 * sum(map(is_date, sample)) > len(sample):
        return "dates"
    if is_numeric(cells):
        return _why_numbers_are_useless(table, j, cells)
    return _why_words_are_useless(cells)


def _why_numbers_are_useless(table: TextTable, j: int, cells: list[str]) -> str | None:
    distinct = set(cells)
    words = words_of_name(table.names[j])
    if words[-1] in DATE_WORDS:
        return "dates"
    if DAY_WORDS.intersection(words) and _are_day_numbers(distinct):
        return "dates"
    if not all(cell.isdecimal() for cell in distinct):
        return None
    if "date" in words:
        return "dates"
    if words[-1] in ID_WORDS or table.names[j] in UNNAMED_FIRST_COLUMN:
        unique = len(distinct) == len(cells)
        varied = len(distinct) >= MIN_VARIED_VALUES and 4 * len(distinct) > len(cells)
        if unique or varied or words[-1] == "id":
            return "identifiers"
    if j == 0 and len(table.names) > 2 and _counts_rows(cells):
        return "row numbers"
    return None


def _why_words_are_useless(cells: list[str]) -> str | None:
    n_distinct = len({folded(cell) for cell in set(cells)})
    if n_distinct == 1:
        return "a single value"
    wordy = sum(len(cell.split()) for cell in cells) >= WORDS_IN_FREE_TEXT * len(cells)
    if wordy and 10 * n_distinct > len(cells):
        return "free text"
    unique = n_distinct >= MIN_UNIQUE_WORDS and n_distinct == len(cells)
    varied = n_distinct >= MIN_VARIED_VALUES and 2 * n_distinct > len(cells)
    if unique or varied:
        return "identifiers"
    if n_distinct > MAX_CATEGORIES:
        return f"over {MAX_CATEGORIES} different words"
    return None


def _are_day_numbers(cells: set[str]) -> bool:
    wholes = [re.split("[.,]", cell)[0] for cell in cells]
    if not all(whole.isdecimal() for whole in wholes):
        return False
    least, most = min(map(float, wholes)), max(map(float, wholes))
    return any(low <= least and most <= high for low, high in DATE_RANGES)


def words_of_name(name: str) -> list[str]:
    """Both "sampleId" and "Sample_ID" give "sample" and "id". There is always one word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return re.findall(r"[^\W_]+|#", spaced) or [""]


def _counts_rows(cells: list[str]) -> bool:
    """Whether the cells count up from 0 or 1."""
    if len(cells) < MIN_ROW_NUMBERS or cells[0] not in ("0", "1"):
        return False
    return all(cell == str(number) for number, cell in enumerate(cells, int(cells[0])))


def is_clock(table: TextTable, j: int, is_channel: bool, starts: Container[int] = ()) -> bool:
    """Whether a numeric column advances as time does.

    A sensor's channel that hardly ever turns back is a clock, as is one that ticks steadily and
    restarts. A table may be sorted by a real feature, or go round the hours of the day. So there
    a clock never restarts, and either ticks steadily or is named for time. At the rows in `starts`,
    where a recording begins, any clock may jump.
    """
    steps = _steps(table, j, starts)
    n_forward = sum(step > 0 for step in steps)
    is_named = is_named_for_time(table, j)
    if is_channel and is_named and 0 < n_forward == len(steps):
        return True
    if len(steps) < (MIN_TICKS_OF_CHANNEL if is_channel else MIN_TICKS_OF_COLUMN):
        return False
    is_one_way = n_forward >= ONE_WAY_SHARE * len(steps)
    if is_one_way and (is_channel or is_named):
        return True
    usual = median(steps)
    n_steady = sum(abs(step - usual) <= usual / 2 for step in steps)
    return (is_one_way or is_channel) and n_steady >= STEADY_SHARE * len(steps)


def is_named_for_time(table: TextTable, j: int) -> bool:
    """Whether a word of its name says so."""
    return not TIME_WORDS.isdisjoint(words_of_name(table.names[j]))


def is_sorted(table: TextTable, j: int) -> bool:
    """Whether a numeric column has many values, and hardly ever turns back."""
    steps = _steps(table, j)
    n_forward = sum(step > 0 for step in steps)
    return len(steps) >= MIN_TICKS_OF_COLUMN and n_forward >= ONE_WAY_SHARE * len(steps)


def _steps(table: TextTable, j: int, starts: Container[int] = ()) -> list[float]:
    """The changes from row to row, signed so that most are positive: a log may be newest first."""
    steps, earlier = [], None
    for i, value in enumerate(read_quantities(table, j)):
        if i in starts:
            earlier = None
        if value is not None:
            if earlier is not None and value != earlier:
                steps.append(value - earlier)
            earlier = value
    return steps if 2 * sum(step > 0 for step in steps) >= len(steps) else [-s for s in steps]
