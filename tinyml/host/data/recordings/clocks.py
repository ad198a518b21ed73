"""A recording's sample rate, from the column that tells the time."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise
from math import floor, log
from statistics import median
from typing import NamedTuple

from tinyml.host.data.columns.decorations import split_cell
from tinyml.host.data.columns.screening import STEADY_SHARE, is_clock, ticks_of, words_of_name
from tinyml.host.data.columns.values import is_numeric
from tinyml.host.data.recordings.samples import Recording
from tinyml.host.data.table import TextTable

SECONDS_IN = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], 1e-3),
    **dict.fromkeys(["us", "\u00b5s", "\u03bcs", "usec", "micros", "microseconds"], 1e-6),
    **dict.fromkeys(["ns", "nanos", "nanoseconds"], 1e-9),
    **dict.fromkeys(["min", "minute", "minutes"], 60.0),
    **dict.fromkeys(["hour", "hours"], 3600.0),
}
TIME_OF_DAY = re.compile(r"(\d{1,2}):(\d\d):(\d\d(?:\.\d+)?)")
UNIX_TIMES = (1e9, 2.5e9)
USUAL_RATE = 100  # without a unit, the one that gives a rate nearest to this is meant
MIN_TICKS = 4
LOST_SAMPLE = 1.75  # usual steps; but a whole-numbered clock may be one over by rounding


class Clock(NamedTuple):
    """A column's times, and the seconds in its unit, if it gives that away."""

    times: list[float | None]
    unit: float | None


def rates_of(
    table: TextTable, recordings: list[Recording], taken: Container[int | None], near: float | None
) -> list[float | None]:
    """Each recording's samples a second, if a column that is not `taken` shows them.

    A clock of no known unit counts seconds or their thousandths, millionths...: whichever brings
    the rate nearest to `near`, or else to the other recordings'.
    """
    starts = {recording.start for recording in recordings}
    clocks = [_clock(table, j, starts) for j in range(len(table.names)) if j not in taken]
    rates: list[float | None] = [None] * len(recordings)
    for times, unit in sorted(filter(None, clocks), key=lambda clock: clock.unit is None):
        for at, recording in enumerate(recordings):
            step = None if rates[at] else _step(times[recording.start : recording.stop])
            if step and unit:
                rates[at] = 1 / (step * unit)
            elif step and step != 1:  # which only counts the samples
                thousands = floor(log((near or USUAL_RATE) * step, 1000) + 0.5)
                rates[at] = 1000.0**thousands / step
                near = near or rates[at]
    return rates


def _clock(table: TextTable, j: int, starts: Container[int]) -> Clock | None:
    cells = table.column(j)
    example = next(filter(None, cells), "")
    if TIME_OF_DAY.search(example):
        return Clock([_seconds_of_day(cell) for cell in cells], 1.0)
    words = words_of_name(table.names[j])
    if split := split_cell(example):
        words.append(split[0].after)
        cells = [(split_cell(cell) or (None, cell))[1] for cell in cells]
    times = [table.number(cell) for cell in cells] if is_numeric(cells[:50]) else []
    if not is_clock(table, j, times, True, starts):
        return None
    first = next(time for time in times if time is not None)
    epochs = [u for u in (1, 1e-3, 1e-6, 1e-9) if UNIX_TIMES[0] < first * u < UNIX_TIMES[1]]
    named = [SECONDS_IN[word] for word in words if word in SECONDS_IN]
    is_long = first > 1e12  # a shorter count may as well be a board's microseconds
    is_fine = any(a and b and 0 < abs(b - a) <= 1 for a, b in pairwise(times))
    units = named or (epochs if is_long or is_fine else [])
    return Clock(times, units[0] if units else None)


def _seconds_of_day(cell: str) -> float | None:
    match = TIME_OF_DAY.search(cell)
    return 3600 * int(match[1]) + 60 * int(match[2]) + float(match[3]) if match else None


def _step(times: Sequence[float | None]) -> float | None:
    """The mean time from one sample to the next. The first tick may have been under way."""
    ticks = [tick for tick in ticks_of(times)[1:] if tick.is_regular]
    if len(ticks) < MIN_TICKS:
        return None
    usual = median(tick.step for tick in ticks)
    whole = [tick for tick in ticks if tick.step < LOST_SAMPLE * usual or tick.step == usual + 1]
    if len(whole) >= STEADY_SHARE * len(ticks):  # and not a clock that ticks in bursts
        ticks = whole
    return sum(tick.step for tick in ticks) / sum(tick.n_rows for tick in ticks)
