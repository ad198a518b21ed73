"""Many samples at once, as users pass them: a block of a stream, or a whole recording."""

from math import isfinite

from tinyml.core.buffers import packed
from tinyml.core.checks import checked_row, plain, sequence
from tinyml.core.platform import IN_MONTY, ON_BOARD
from tinyml.signal.buffer import NUMBERS, SEQUENCES, SampleBuffer, holds_integers
from tinyml.signal.series import Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tinyml.core.hints import Values

RAW_BYTES = () if IN_MONTY else (bytes, bytearray)


def interleaved(given: object, n_channels: int, takes_lists: bool = False) -> "Values":
    """Rows of samples, or their numbers in one flat sequence, as a checked flat buffer.

    It holds integers if they came in arrays of integers, and else 32-bit floats. With
    `takes_lists`, lists of 16-bit integers count as arrays.
    """
    if _is_raw(given):
        raise ValueError('bytes do not say how wide a sample is: read them into an array("h")')
    if takes_lists:
        given = _from_lists(given, n_channels) or given
    if holds_integers(given):
        flat = given
    else:
        items, count = sequence(given, "the samples")
        items = plain(items)
        if not count:
            return ()
        if not isinstance(plain(next(iter(items))), NUMBERS):
            return _from_rows(items, n_channels)
        flat = _floats(items, n_channels)
    if len(flat) % n_channels:
        raise ValueError(
            "%d numbers are not whole samples of %d channels" % (len(flat), n_channels)
        )
    return flat


def as_series(recording: object, n_channels: int) -> Series:
    """A recording in any form that `interleaved` takes. One channel's array("h") is not copied."""
    flat = interleaved(recording, n_channels)
    length = len(flat) // n_channels
    if not length:
        raise ValueError("it has no samples")
    integer = holds_integers(flat)
    if not integer or repr(flat[:0]) == "array('h')":  # a board's array has no `typecode`
        if n_channels == 1:
            return Series([flat], length, integer)
        if not ON_BOARD:  # whose slices take no step
            return Series([flat[c::n_channels] for c in range(n_channels)], length, integer)
    series = SampleBuffer(n_channels, length, integer)
    series.extend(flat, 0, length)
    return series


def _is_raw(given: object) -> bool:
    """Whether it is bytes, or a view of them. To a board, all 8-bit views look alike."""
    if IN_MONTY or not isinstance(given, memoryview):
        return isinstance(given, RAW_BYTES)
    if ON_BOARD:
        return len(bytes(given[:1])) == 1
    return given.format == "B" and getattr(given.obj, "typecode", "") != "B"


def _from_lists(given: object, n_channels: int) -> "Values | None":
    """None unless it is a list of 16-bit integers, or of whole samples of them."""
    if not isinstance(given, SEQUENCES) or not given:
        return None
    rows = given if isinstance(given[0], SEQUENCES) else [given]
    for row in rows:
        if not isinstance(row, SEQUENCES) or (row is not given and len(row) != n_channels):
            return None
        for cell in row:
            if type(cell) is not int or not -32768 <= cell <= 32767:
                return None
    return packed("h", [cell for row in rows for cell in row])


def _from_rows(rows: "Iterable[object]", n_channels: int) -> "Values":
    typed = [row for row in rows if holds_integers(row) and len(row) == n_channels]
    if len(typed) == sequence(rows)[1]:
        if all(-32768 <= min(row) and max(row) <= 32767 for row in typed):
            return packed("h", (cell for row in typed for cell in row))
    if not ON_BOARD:  # where a list of all the cells would take four times their buffer
        whole = [row for row in rows if isinstance(row, SEQUENCES) and len(row) == n_channels]
        if len(whole) == sequence(rows)[1]:
            return _floats([cell for row in whole for cell in row], n_channels)
    checked = (checked_row(row, n_channels, i) for i, row in enumerate(rows))
    return packed("f", (cell for row in checked for cell in row))


def _floats(cells: "Iterable[object]", n_channels: int) -> "Values":
    listed: list[float] = list(plain(cells))  # which is yet to be checked
    try:
        flat = packed("f", listed)
        if isfinite(sum(flat)) and not IN_MONTY:  # as in `checked_row`
            return flat
    except (TypeError, ValueError, OverflowError):
        pass
    for at in range(0, len(listed), n_channels):  # to name the fault
        checked_row(listed[at : at + n_channels], n_channels, at // n_channels)
    return packed("f", listed)
