"""The reference for putting samples into buffers, mostly of 16 bits. No integer allocates.

A `series` has a buffer for each of its `n_channels` in `channels`, of which `length` samples are in
use. If it `takes_lists`, a list or a tuple of integers counts as their array.
"""

from tinyml.core.buffers import FLOAT_MAX, copy
from tinyml.core.platform import IN_MONTY

if not IN_MONTY:
    from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import MutableSequence
    from typing import Protocol, TypeGuard

    from tinyml.core.hints import Floats, T, Values

    class Store(Protocol):
        n_channels: int
        length: int
        integer: bool
        has_floats: bool
        takes_lists: bool
        channels: list[Floats]


NUMBERS, FLOAT_MIN = (int, float), -FLOAT_MAX


def holds_integers(block: object) -> "TypeGuard[Values]":
    """Whether it is a flat array or memoryview of integers, and not empty."""
    if IN_MONTY or not (isinstance(block, array) or isinstance(block, memoryview)):
        return False  # a tuple of the two types would be allocated
    return getattr(block, "ndim", 1) == 1 and len(block) > 0 and type(block[0]) is int


def _lists_integers(sample: object) -> "TypeGuard[Values]":
    if not (type(sample) is list or type(sample) is tuple):
        return False
    for cell in sample:
        if type(cell) is not int:
            return False
    return True


def take(series: "Store", block: "Values", first: int, count: int) -> int:
    """Append `count` samples of an interleaved block of integers, from its sample `first` on.

    It stops before a sample that does not fit 16 bits. Returns how many it appended.
    """
    at = first * len(series.channels)
    for taken in range(count):
        for channel in series.channels:
            if not -32768 <= block[at] <= 32767:
                return taken
            channel[series.length] = block[at]
            at += 1
        series.length += 1
    return count


def take_one(series: "Store", sample: object, room: int) -> bool:
    """Append a sample that needs no change of buffers, if the series holds fewer than `room`.

    That is one of 16-bit integers; or if the series `has_floats`, of finite numbers.
    """
    if series.length >= room:
        return False
    if series.has_floats:
        return _take_floats(series, sample)
    return (
        series.integer
        and (holds_integers(sample) or (series.takes_lists and _lists_integers(sample)))
        and len(sample) == series.n_channels
        and take(series, sample, 0, 1) == 1
    )


def _take_floats(series: "Store", sample: object) -> bool:
    if IN_MONTY or not (type(sample) is list or type(sample) is tuple):
        return False
    if len(sample) != series.n_channels:
        return False
    for c in range(series.n_channels):
        if not (isinstance(sample[c], NUMBERS) and FLOAT_MIN <= sample[c] <= FLOAT_MAX):
            return False
        series.channels[c][series.length] = sample[c]
    series.length += 1
    return True


def move(values: "MutableSequence[T]", start: int, count: int) -> None:
    """Move `count` 16-bit integers from `start` on to the front."""
    for k in range(count):
        values[k] = values[start + k]


def move_all(series: "Store", start: int, count: int) -> None:
    """Likewise for each channel, which may be of floats."""
    for channel in series.channels:
        if series.integer:
            move(channel, start, count)
        else:
            copy(channel, 0, channel, start, count)
