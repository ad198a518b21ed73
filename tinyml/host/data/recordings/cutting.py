"""From rows that are a sensor's samples to a dataset of windows or events."""

from array import array

from tinyml.core.hints import Label
from tinyml.matrix import Matrix
from tinyml.host.data.dataset import Dataset
from tinyml.host.data.recipe import Recipe
from tinyml.host.data.recordings.inputs import Sounds
from tinyml.host.data.recordings.samples import Cuts, Recording, Samples, WindowShape, cut
from tinyml.host.text import listed


def cut_rows(rows: Dataset, recordings: list[Recording], window: WindowShape | None) -> Dataset:
    """Each span takes the target and the group of its last sample. It has no features yet."""
    cuts = cut(Samples(array("f", rows.X.data), rows.X.n_features), recordings, window)
    ends = [span.stop - 1 for span in cuts.spans]
    y = [rows.y[end] for end in ends] if rows.y else []
    data = _dataset(cuts, y, rows.recipe, rows.notes, rows.regression, rows.several)
    data.groups = [rows.groups[end] for end in ends] if rows.groups else []
    data.gaps = rows.gaps
    return data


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
    return _dataset(cuts, y, recipe, sounds.notes, regression, sounds.several)


def require_spans(data: Dataset) -> None:
    """Raise ValueError if the recordings gave no window."""
    cuts = data.cuts
    if cuts and cuts.window and not cuts.spans:
        raise ValueError(f"no recording has the {cuts.window.length} samples that a window needs")


def _dataset(
    cuts: Cuts, y: list[Label], recipe: Recipe, notes: list[str], regression: bool, several: bool
) -> Dataset:
    files = [span.recording.path for span in cuts.spans] if several else []
    if used := set(files):
        if short := list(dict.fromkeys(r.path for r in cuts.recordings if r.path not in used)):
            notes.append(f"these files are too short for a window: {listed(short, 5)}")
    return Dataset(
        Matrix(0, 1), y, recipe, notes, regression, files=files, several=several, cuts=cuts
    )
