"""Spotting the columns that cannot help a model: identifiers, dates, free text and clocks.

From a clock or a counter, a model would learn when each class was recorded.
"""

import re
from collections.abc import Container, Sequence
from statistics import median
from typing import NamedTuple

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
    "t ts time timestamp elapsed uptime epoch clock tick ticks".split()
    + "ms msec millis us micros ns sec secs seconds minute hour".split()
)
# How many changes of value it takes to tell:
MIN_TICKS_OF_CHANNEL = 5
MIN_TICKS_OF_COLUMN = 19
STEADY_SHARE = 0.85  # of a clock's ticks are regular; the rest are pauses and restarts
ONE_WAY_SHARE = 0.98  # of a column's steps go one way, if it is in order
PAUSE = 5  # times a long step
STRETCH = 20  # ticks, over which a clock's jitter evens out
STEADY_PACE = 0.1  # the share by which its pace may then be off


class Tick(NamedTuple):
    """A change of a column's value, and the rows that it took."""

    step: float
    n_rows: int
    is_regular: bool  # neither a restart nor a pause


def why_useless(table: TextTable, j: int) -> str | None:
    """What a column holds, if that cannot help a model."""
    cells, is_plain = table.column(j), bool(table.plain_numbers(j))
    if not is_plain:
        cells = [cell for cell in cells if cell.lower() not in MISSING]
    if not cells:
        return "empty"
    sample = cells[:DATE_SAMPLE]
    if 2 * sum(map(is_date, sample)) > len(sample):
        return "dates"
    if is_plain or is_numeric(cells):
        return _why_numbers_are_useless(table, j, cells)
    return _why_words_are_useless(cells)


def _why_numbers_are_useless(table: TextTable, j: int, cells: list[str]) -> str | None:
    words = words_of_name(table.names[j])
    if words[-1] in DATE_WORDS:
        return "dates"
    if DAY_WORDS.intersection(words) and _are_day_numbers(set(cells)):
        return "dates"
    if not all(cell.isdecimal() for cell in cells):
        return None
    if "date" in words:
        return "dates"
    if words[-1] in ID_WORDS or table.names[j] in UNNAMED_FIRST_COLUMN:
        distinct = set(cells)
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


def is_clock(
    table: TextTable,
    j: int,
    values: Sequence[float | None],
    is_channel: bool,
    starts: Container[int] = (),
) -> bool:
    """Whether a column with these values ticks steadily, or runs one way and is named for time.

    A sensor's clock may restart. A table may go round the hours of the day, so there a clock never
    does. At the rows in `starts`, where a recording begins, any clock may jump.
    """
    ticks = ticks_of(values, starts)
    is_one_way = _is_one_way(ticks)
    leads_a_log = is_channel and j == 0 and not table.has_header and len(table.names) > 2
    is_named = is_named_for_time(table, j)
    if is_channel and is_named and is_one_way:
        return True
    if len(ticks) < (MIN_TICKS_OF_CHANNEL if is_channel else MIN_TICKS_OF_COLUMN):
        return False
    if is_one_way and (is_named or leads_a_log):
        return True
    regular = [tick for tick in ticks if tick.is_regular]
    if not (is_one_way or is_channel) or len(regular) < STEADY_SHARE * len(ticks):
        return False
    length = max(1, min(STRETCH, len(regular) // 4))
    stretches = [regular[at : at + length] for at in range(0, len(regular) - length + 1, length)]
    paces = [sum(t.step for t in each) / sum(t.n_rows for t in each) for each in stretches]
    usual = median(paces)
    n_steady = sum(abs(pace - usual) <= STEADY_PACE * usual for pace in paces)
    return n_steady >= STEADY_SHARE * len(paces)


def is_named_for_time(table: TextTable, j: int) -> bool:
    """Whether a word of its name says so."""
    return not TIME_WORDS.isdisjoint(words_of_name(table.names[j]))


def is_sorted(table: TextTable, j: int) -> bool:
    """Whether a numeric column has many values, and hardly ever turns back."""
    values = read_quantities(table, j)
    first = ticks_of(values[: len(values) // 10])  # which spare most columns the rest
    if sum(tick.step < 0 for tick in first) > (1 - ONE_WAY_SHARE) * len(values):
        return False
    ticks = ticks_of(values)
    return len(ticks) >= MIN_TICKS_OF_COLUMN and _is_one_way(ticks)


def _is_one_way(ticks: list[Tick]) -> bool:
    return bool(ticks) and sum(tick.step > 0 for tick in ticks) >= ONE_WAY_SHARE * len(ticks)


def ticks_of(values: Sequence[float | None], starts: Container[int] = ()) -> list[Tick]:
    """The changes of value, signed so that most are positive: a log may be newest first."""
    changes, earlier, since = [], None, 0
    for i, value in enumerate(values):
        if i in starts:
            earlier = None
        if value is not None and value != earlier:
            if earlier is not None:
                changes.append((value - earlier, i - since))
            earlier, since = value, i
    sign = 1 if 2 * sum(step > 0 for step, _ in changes) >= len(changes) else -1
    forward = sorted(sign * step for step, _ in changes if sign * step > 0)
    longest = PAUSE * forward[9 * (len(forward) - 1) // 10] if forward else 0
    return [Tick(sign * step, n_rows, 0 < sign * step <= longest) for step, n_rows in changes]
