"""From a sensor's samples to windows or events: where recordings end, and what is cut from them."""

from array import array
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import median, median_low

from tinyml.core.hints import Label
from tinyml.matrix import Matrix
from tinyml.host.data.columns.values import Key
from tinyml.host.data.dataset import Dataset
from tinyml.host.data.inputs import Sounds
from tinyml.host.data.recipe import Recipe
from tinyml.host.data.recordings.clocks import rates_of
from tinyml.host.data.recordings.mending import mend_wild
from tinyml.host.data.recordings.resampling import joined
from tinyml.host.data.recordings.samples import Cuts, Recording, Samples, WindowShape, cut
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed

MANY_CHANNELS = 12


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
        first = file_starts.setdefault(path, start)
        recordings.append(Recording(start, stop, path, range(start - first, stop - first), key))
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


def has_long_blocks(table: TextTable, window: WindowShape) -> bool:
    """Whether blank lines end recordings. If they come within a window, they are a file's style."""
    return median(Counter(table.origins).values() or [0]) >= window.length


def check_shape(table: TextTable, recordings: list[Recording], n_channels: int) -> None:
    """Refuse what has a row for each channel or each signal, and not for each sample."""
    longest = max(recording.stop - recording.start for recording in recordings)
    if not table.has_header and n_channels > max(2 * longest, MANY_CHANNELS):
        raise ValueError(
            f"{table.source} would have {n_channels:,} channels and at most {longest} samples; if "
            "each line is a whole signal, pass --one-per-line CHANNELS; if it is a channel, save "
            "the files transposed; if it is a sample, pass --no-header"
        )


def cut_rows(
    table: TextTable,
    rows: Dataset,
    recordings: list[Recording],
    taken: Container[int | None],
    window: WindowShape | None,
    garbled: float,
    learns_rate: bool = False,
) -> Dataset:
    """The rows, mended and at the recipe's rate, as spans that have no features yet.

    Each span takes the target and the group of its last sample. The columns that are `taken` are
    no clocks, and `garbled` is for `mend_wild`.
    """
    values, width, recipe = array("f", rows.X.data), rows.X.n_features, rows.recipe
    if wild := mend_wild(values, width, recordings, garbled):
        table.notes.append(
            f"held the last sample over those with values far out of range: {len(wild):,}, the "
            f"first on line {table.lines[wild[0]]} of {table.origins[wild[0]].path}"
        )
    rates = rates_of(table, recordings, taken, recipe.rate)
    if learns_rate and not recipe.rate and any(rates):
        recipe.rate = float(f"{median_low(filter(None, rates)):.3g}")
    parts = [
        (each, Samples(values[each.start * width : each.stop * width], width, rate))
        for each, rate in zip(recordings, rates)
    ]
    cuts = cut(*joined(parts, width, recipe.rate, table.notes), window)
    file_starts = {each.path: each.start - each.in_file.start for each in recordings}
    ends = [file_starts[each.path] + each.place(stop - 1) for _, stop, each in cuts.spans]
    y = [rows.y[end] for end in ends] if rows.y else []
    groups = [rows.groups[end] for end in ends] if rows.groups else []
    return _with_cuts(replace(rows, y=y, groups=groups, gaps=[]), cuts)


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
