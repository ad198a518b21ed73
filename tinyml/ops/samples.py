"""The reference for putting integer samples into 16-bit buffers. None of it allocates.

A `series` has a buffer for each channel in `channels`, each with room for `capacity` samples, of
which `length` are in use. If it `takes_lists`, a list or a tuple of integers counts as their array.
"""

from tinyml.core.platform import IN_MONTY

if not IN_MONTY:
    from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import MutableSequence
    from typing import Protocol, TypeGuard

    from tinyml.core.hints import Floats, T, Values

    class Store(Protocol):
        capacity: int
        length: int
        integer: bool
        takes_lists: bool
        channels: list[Floats]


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


def take_one(series: "Store", sample: object) -> bool:
    """Append a sample if it and the series are both of 16-bit integers, and there is room."""
    return (
        series.integer
        and series.length < series.capacity
        and (holds_integers(sample) or (series.takes_lists and _lists_integers(sample)))
        and len(sample) == len(series.channels)
        and take(series, sample, 0, 1) == 1
    )


def move(values: "MutableSequence[T]", start: int, count: int) -> None:
    """Move `count` 16-bit integers from `start` on to the front."""
    for k in range(count):
        values[k] = values[start + k]
