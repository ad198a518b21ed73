"""Spotting a clock or a counter. A model would learn from it when each class was recorded."""

from collections.abc import Container
from statistics import median

from tinyml.host.data.columns.screening import words_of_name
from tinyml.host.data.columns.values import read_numbers
from tinyml.host.data.table import Table

TIME_WORDS = frozenset(
    "t ts time elapsed uptime epoch clock millis micros tick ticks seconds minute hour".split()
)
# How many changes of value it takes to tell:
MIN_TICKS_OF_CHANNEL = 5
MIN_TICKS_OF_COLUMN = 19
STEADY_SHARE = 0.85  # of a clock's steps are near the usual one; the rest are pauses and restarts
ONE_WAY_SHARE = 0.98  # of a channel's steps go one way, if it is a clock that ticks unevenly


def is_clock(table: Table, j: int, is_channel: bool, starts: Container[int] = ()) -> bool:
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


def is_named_for_time(table: Table, j: int) -> bool:
    """Whether a word of its name says so."""
    return not TIME_WORDS.isdisjoint(words_of_name(table.names[j]))


def is_sorted(table: Table, j: int) -> bool:
    """Whether a numeric column has many values, and hardly ever turns back."""
    steps = _steps(table, j)
    n_forward = sum(step > 0 for step in steps)
    return len(steps) >= MIN_TICKS_OF_COLUMN and n_forward >= ONE_WAY_SHARE * len(steps)


def _steps(table: Table, j: int, starts: Container[int] = ()) -> list[float]:
    """The changes from row to row, signed so that most are positive: a log may be newest first."""
    hint = f"; correct it, or pass --categorical {table.names[j]!r} if the column holds categories"
    steps, earlier = [], None
    for i, value in enumerate(read_numbers(table, j, hint)):
        if i in starts:
            earlier = None
        if value is not None:
            if earlier is not None and value != earlier:
                steps.append(value - earlier)
            earlier = value
    return steps if 2 * sum(step > 0 for step in steps) >= len(steps) else [-s for s in steps]
