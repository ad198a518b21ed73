"""Honest folds for a dataset: no group, recording or sample is on both sides of one."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tinyml.host.data import Dataset, Windows
from tinyml.model_selection import GroupKFold, KFold, LeaveOneGroupOut, StratifiedKFold

USUAL_COUNT = 5
MAX_GROUPS_LEFT_OUT = 10  # more groups than this are dealt into folds


class Split(NamedTuple):
    """One fold's rows, by number."""

    train: list[int]
    test: list[int]


class Folds(NamedTuple):
    """The splits, and a few words on how they were made."""

    splits: list[Split]
    method: str

    def describe(self) -> str:
        """As a report gives them."""
        return f"{len(self.splits)} folds, {self.method}"


def folds_for(data: Dataset, count: int | None, seed: int) -> Folds | None:
    """Up to `count` folds, or by default the usual number. None if the rows are too few."""
    if not data.y or count == 0:
        return None
    folds: Folds | None
    if data.groups:
        folds = _by_group(data, count)
    elif data.windows:
        count = count or USUAL_COUNT
        folds = _by_recording(data, data.windows, count) or _by_time(data, data.windows, count)
    else:
        folds = _by_row(data, count or USUAL_COUNT, shuffle=True, seed=seed)
    if folds and all(len({data.y[i] for i in split.train}) > 1 for split in folds.splits):
        return folds
    return None


def _splits(pairs: Iterable[tuple[Sequence[int], Sequence[int]]]) -> list[Split]:
    return [Split(list(train), list(test)) for train, test in pairs]


def _by_group(data: Dataset, count: int | None) -> Folds:
    if len(set(data.groups)) <= (count or MAX_GROUPS_LEFT_OUT):
        pairs = LeaveOneGroupOut().split(data.X, None, data.groups)
        return Folds(_splits(pairs), "one group left out at a time")
    pairs = GroupKFold(count or USUAL_COUNT).split(data.X, None, data.groups)
    return Folds(_splits(pairs), "of whole groups")


def _by_row(data: Dataset, count: int, shuffle: bool, seed: int = 0) -> Folds | None:
    """Each fold needs two targets to score, or else rows of the two largest classes."""
    if data.regression:
        most = len(data.y) // 2
    else:
        most = min(size for _, size in Counter(data.y).most_common(2))
    if most < 2:
        return None
    splitter_class = KFold if data.regression else StratifiedKFold
    splitter = splitter_class(min(count, most), shuffle=shuffle, random_state=seed)
    method = "shuffled" if data.regression else "stratified"
    return Folds(_splits(splitter.split(data.X, data.y)), method)


def _by_recording(data: Dataset, windows: Windows, count: int) -> Folds | None:
    """Whole recordings, stratified; or None, if some class has too few of them."""
    if data.regression:
        return None
    recording_of = [
        (data.series[end] if data.series else None, label)
        for end, label in zip(windows.ends, data.y)
    ]
    recordings = list(dict.fromkeys(recording_of))
    labels = [label for _, label in recordings]
    most = min(Counter(labels).values())
    if most < 2:
        return None
    splits = []
    for _, chosen in StratifiedKFold(min(count, most)).split(recordings, labels):
        held_out = {recordings[r] for r in chosen}
        train = [i for i, recording in enumerate(recording_of) if recording not in held_out]
        test = [i for i, recording in enumerate(recording_of) if recording in held_out]
        splits.append(Split(train, test))
    return Folds(splits, "of whole recordings")


def _by_time(data: Dataset, windows: Windows, count: int) -> Folds | None:
    folds = _by_row(data, count, shuffle=False)
    if not folds:
        return None
    splits = [_without_overlap(split, windows) for split in folds.splits]
    return Folds(splits, "stretches of time that share no sample")


def _without_overlap(split: Split, windows: Windows) -> Split:
    """Drop the training windows that share a sample with a test window."""
    length = windows.shape.length
    test_ends = [windows.ends[i] for i in split.test]

    def overlaps(end: int) -> bool:
        nearest = bisect_left(test_ends, end - length + 1)
        return nearest < len(test_ends) and test_ends[nearest] < end + length

    return Split([i for i in split.train if not overlaps(windows.ends[i])], split.test)
