"""From a sensor's samples to windows or events: where recordings end, and what is cut from them."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from tinyml.core.hints import Label
from tinyml.matrix import Matrix
from tinyml.host.data.columns.values import Key
from tinyml.host.data.dataset import Dataset
from tinyml.host.data.inputs import Sounds
from tinyml.host.data.recipe import Recipe
from tinyml.host.data.recordings.samples import Cuts, Recording, Samples, WindowShape, cut
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed

MIN_BLOCK_ROWS = 5  # blank lines that come more often than this are only a file's style


def recordings_of(
    table: TextTable, keys: Sequence[Key], classes: Sequence[Label], by_blocks: bool
) -> list[Recording]:
    """One ends with its file, its key or its class; and if `by_blocks`, at a blank line."""

    def identity(i: int) -> tuple[str, Key, Label, int]:
        path, block = table.origins[i]
        return path, keys[i] if keys else (), classes[i] if classes else None, block * by_blocks

    recordings, start = [], 0
    file_starts: dict[str, int] = {}
    for (path, key, _, _), run in groupby(range(len(table.rows)), identity):
        stop = start + len(list(run))
        recordings.append(Recording(start, stop, path, file_starts.setdefault(path, start), key))
        start = stop
    return recordings


def check_events(table: TextTable, recordings: list[Recording]) -> None:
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


def note_blank_lines(table: TextTable, recordings: list[Recording]) -> None:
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


def note_transposed(table: TextTable, recordings: list[Recording], n_channels: int) -> None:
    """Arrays are often saved with a row for each channel."""
    longest = max(recording.stop - recording.start for recording in recordings)
    if not table.has_header and n_channels > 2 * longest:
        table.notes.append(
            f"the recordings have {n_channels:,} channels and at most {longest} samples; if each "
            "row is a channel, save them transposed"
        )


def cut_rows(rows: Dataset, recordings: list[Recording], window: WindowShape | None) -> Dataset:
    """Each span takes the target and the group of its last sample. It has no features yet."""
    cuts = cut(Samples(array("f", rows.X.data), rows.X.n_features), recordings, window)
    ends = [span.stop - 1 for span in cuts.spans]
    y = [rows.y[end] for end in ends] if rows.y else []
    groups = [rows.groups[end] for end in ends] if rows.groups else []
    return _with_cuts(replace(rows, y=y, groups=groups), cuts)


def cut_sounds(
    sounds: Sounds,
    labels: list[Label],
    recipe: Recipe,
    regression: bool,
    window: WindowShape | None,
) -> Dataset:
    """Each span takes the label of its file, if there are `labels`. It has no features yet."""
    cuts = cut(sounds.samples, sounds.recordings, window)
    label_of = dict(zip(sounds.recordings, labels))
    y = [label_of[span.recording] for span in cuts.spans] if labels else []
    data = Dataset(Matrix(0, 1), y, recipe, sounds.notes, regression, several=sounds.several)
    return _with_cuts(data, cuts)


def require_spans(data: Dataset) -> None:
    """Raise ValueError if the recordings gave no window."""
    cuts = data.cuts
    if cuts and cuts.window and not cuts.spans:
        raise ValueError(f"no recording has the {cuts.window.length} samples that a window needs")


def _with_cuts(data: Dataset, cuts: Cuts) -> Dataset:
    files = [span.recording.path for span in cuts.spans] if data.several else []
    if used := set(files):
        if short := list(dict.fromkeys(r.path for r in cuts.recordings if r.path not in used)):
            data.notes.append(f"these files are too short for a window: {listed(short, 5)}")
    return replace(data, X=Matrix(0, 1), files=files, cuts=cuts)
