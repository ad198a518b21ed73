"""Parting a detector's dataset into what it learns from, and the faults on which it is scored."""

from dataclasses import replace
from itertools import compress

from tinyml.matrix import Matrix
from tinyml.host.data.columns.verdicts import NORMAL, OUTLIER
from tinyml.host.data.dataset import Dataset
from tinyml.host.data.recordings.samples import Cuts, cut


def without_faults(data: Dataset) -> tuple[Dataset, Dataset | None]:
    """The normal rows or spans, and any others. Spans have no features yet."""
    if OUTLIER not in data.y:
        return replace(data, y=[]), None
    if NORMAL not in data.y:
        raise ValueError(f"all the {data.things()} are labelled as faults, so none can be learned")
    return _those(data, NORMAL), _those(data, OUTLIER)


def _those(data: Dataset, verdict: int) -> Dataset:
    wanted = [label == verdict for label in data.y]
    groups, files = list(compress(data.groups, wanted)), list(compress(data.files, wanted))
    part = replace(data, y=[], groups=groups, files=files, gaps=[])
    if data.cuts:
        return replace(part, cuts=_cut_again(data.cuts, wanted))
    part.X = Matrix(sum(wanted), data.X.n_features)
    for row in compress(data.X, wanted):
        part.X.append(row)
    return part


def _cut_again(cuts: Cuts, wanted: list[bool]) -> Cuts:
    """Only the recordings of these spans. All of a recording's spans have the same label."""
    values, recordings, start = cuts.samples.flat(0, 0), [], 0
    for each in dict.fromkeys(span.recording for span in compress(cuts.spans, wanted)):
        values.extend(cuts.samples.flat(each.start, each.stop))  # type: ignore[arg-type]  # alike
        recordings.append(each._replace(start=start, stop=start + each.stop - each.start))
        start = recordings[-1].stop
    return cut(replace(cuts.samples, values=values), recordings, cuts.window)
