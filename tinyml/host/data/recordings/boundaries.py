"""Where one recording in a table ends and the next begins."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from tinyml.core.hints import Label
from tinyml.host.data.columns.values import Key
from tinyml.host.data.recordings.samples import Recording
from tinyml.host.data.table import Origin, Table
from tinyml.host.text import listed

MIN_BLOCK_ROWS = 5  # blank lines that come more often than this are only a file's style


def recordings_of(
    table: Table, keys: Sequence[Key], classes: Sequence[Label], by_blocks: bool
) -> list[Recording]:
    """One ends with its file, its key or its class; and if `by_blocks`, at a blank line."""
    origins = table.origins or [Origin(table.source, 0)] * len(table.rows)

    def identity(i: int) -> tuple[str, Key, Label, int]:
        path, block = origins[i]
        return path, keys[i] if keys else (), classes[i] if classes else None, block * by_blocks

    recordings, start = [], 0
    file_starts: dict[str, int] = {}
    for (path, key, _, _), run in groupby(range(len(origins)), identity):
        stop = start + len(list(run))
        recordings.append(Recording(start, stop, path, file_starts.setdefault(path, start), key))
        start = stop
    return recordings


def check_events(table: Table, recordings: list[Recording]) -> None:
    """Refuse training rows that were not parted into examples, or were parted at every row."""
    if len(recordings) > 1 and median(r.stop - r.start for r in recordings) < 2:
        raise ValueError(
            f"most events in {table.source} have a single sample; --events takes a row for each "
            "sample, and an event's rows together"
        )
    counts = Counter(recording.path for recording in recordings)
    parted = [path for path, count in counts.items() if count > 1]
    if 0 < 2 * len(parted) < len(counts):
        table.notes.append(
            f"most files hold one event, but {listed(parted, 5)} hold several, "
            "parted by blank lines or by a change of label or --series"
        )


def note_blank_lines(table: Table, recordings: list[Recording]) -> None:
    """Windows run across blank lines, so say if those look like the ends of recordings."""
    ends = {recording.start for recording in recordings}
    pairs = enumerate(pairwise(table.origins), 1)
    breaks = [i for i, (before, after) in pairs if before != after and i not in ends]
    if breaks and MIN_BLOCK_ROWS * (len(breaks) + 1) <= len(table.rows):
        first = breaks[0]
        table.notes.append(
            f"blank lines seem to part recordings in {len(breaks):,} places, as before line "
            f"{table.lines[first]} of {table.origins[first].path}, but windows run across them; "
            "name each recording in a --series column, or make each block an example with --events"
        )


def note_transposed(table: Table, recordings: list[Recording], n_channels: int) -> None:
    """Arrays are often saved with a row for each channel."""
    longest = max(recording.stop - recording.start for recording in recordings)
    if not table.has_header and n_channels > 2 * longest:
        table.notes.append(
            f"the recordings have {n_channels:,} channels and at most {longest} samples; if each "
            "row is a channel, save them transposed"
        )
