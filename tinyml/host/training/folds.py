"""Honest folds for a dataset: no group, recording or sample is on both sides of one."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from tinyml.host.data import Cuts, Dataset
from tinyml.host.text import listed
from tinyml.model_selection import GroupKFold, KFold, LeaveOneGroupOut, StratifiedKFold
from tinyml.model_selection._splitters import GroupsOfEachClass

USUAL_COUNT = 5
MAX_GROUPS_LEFT_OUT = 10  # more groups than this are dealt into folds
MANY_REPEATS = 0.02  # the share of the rows from which repeats can move a score
BEYOND_CHANCE = 10  # so many times more equal rows than the columns' values explain are copies


class Fold(NamedTuple):
    """One fold's rows, by number."""

    train: list[int]
    test: list[int]


class FoldPlan(NamedTuple):
    """The splits, and a few words on how they were made."""

    splits: list[Fold]
    method: str

    def describe(self) -> str:
        """As a report gives them."""
        return f"{len(self.splits)} folds, {self.method}"


def folds_for(data: Dataset, count: int | None, seed: int) -> FoldPlan | None:
    """Up to `count` folds, or by default the usual number. None if the rows are too few.

    Whatever makes their score unfair goes into the dataset's notes.
    """
    if not data.y or count == 0:
        return None
    folds = _folds(data, count, seed)
    if folds and all(len({data.y[i] for i in split.train}) > 1 for split in folds.splits):
        _note_repeats(data, folds)
        return folds
    return None


def normal_folds(data: Dataset, count: int | None, seed: int) -> FoldPlan | None:
    """The same for a detector's rows, which have no targets."""
    if count == 0 or (data.groups and len(set(data.groups)) < 2):
        return None
    return _folds(replace(data, y=[0.0] * len(data.X), regression=True), count, seed)


def _folds(data: Dataset, count: int | None, seed: int) -> FoldPlan | None:
    if data.groups:
        return _by_group(data, count)
    count = count or USUAL_COUNT
    if folds := _by_file(data, count, seed):
        return folds
    if data.cuts and data.cuts.window:
        return _by_recording(data, data.cuts, count) or _by_time(data, data.cuts, count)
    if len(set(data.files)) > 1 and len(set(data.files)) < len(data.files):
        data.notes.append(
            "the score may be optimistic: there are too few files of each class to leave whole "
            f"ones out, so the folds test on other {data.things()} of the files that they train on"
        )
    return _by_original(data, count, seed) or _by_row(data, count, shuffle=True, seed=seed)


def _by_file(data: Dataset, count: int, seed: int) -> FoldPlan | None:
    """Whole files; or None, if most classes are in only one."""
    classes = [None] * len(data.y) if data.regression else data.y
    pairs = list(dict.fromkeys(zip(data.files, classes)))
    n_files = Counter(label for _, label in pairs)
    lone = [label for label, n in n_files.items() if n == 1]
    if not pairs or 2 * len(lone) >= len(n_files):
        return None
    if lone:
        data.notes.append(
            f"each of {listed(lone, 5)} has only one file, so the fold that tests it cannot "
            "learn it; record more"
        )
    files = list(dict.fromkeys(data.files))
    count = min(count, max(n_files.values()))
    if len(pairs) > len(files):  # some file holds several classes
        dealt = GroupsOfEachClass(count).split(data.X, data.y, data.files)
        return FoldPlan(_splits(dealt), "of whole files")
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    tests = [test for _, test in splitter.split(pairs, [str(label) for _, label in pairs])]
    splits = [_holding_out(data.files, {files[at] for at in test}) for test in tests]
    return FoldPlan(splits, "of whole files")


def _originals(data: Dataset) -> list[int]:
    """For each row, the number of the first that has the same features and target."""
    first: dict[tuple[object, ...], int] = {}
    return [first.setdefault((*row, y), i) for i, (row, y) in enumerate(zip(data.X, data.y))]


def _by_original(data: Dataset, count: int, seed: int) -> FoldPlan | None:
    """Folds that keep copies of a row together; or None, if there are few copies.

    Rows of a few coarse columns are equal by chance, as new rows will be. Those are no copies.
    """
    originals, n = _originals(data), len(data.y)
    sizes = Counter(originals)
    if n - len(sizes) < max(2, MANY_REPEATS * n):
        return None
    chance = prod(_chance_of_equal(column) for column in zip(*data.X))
    if _chance_of_equal(originals) < BEYOND_CHANCE * chance:
        return None
    distinct = list(sizes)
    folds = _by_row(replace(data, y=[data.y[i] for i in distinct]), count, shuffle=True, seed=seed)
    if not folds:
        return None
    data.notes.append(
        f"{n - len(sizes):,} {data.things()} repeat an earlier one, "
        "so each is kept in that one's fold"
    )
    tests = [{distinct[at] for at in split.test} for split in folds.splits]
    return FoldPlan([_holding_out(originals, test) for test in tests], folds.method)


def _chance_of_equal(values: Sequence[float]) -> float:
    """That two different rows have the same value."""
    n = len(values)
    return sum(count * (count - 1) for count in Counter(values).values()) / (n * (n - 1))


def _note_repeats(data: Dataset, folds: FoldPlan) -> None:
    originals, n_seen = _originals(data), 0
    for split in folds.splits:
        trained = {originals[i] for i in split.train}
        n_seen += sum(originals[i] in trained for i in split.test)
    if n_seen > max(2, MANY_REPEATS * len(originals)):
        data.notes.append(
            f"{n_seen:,} {data.things()} are repeated in another fold; "
            "if they are copies, and not equal by chance, the score is optimistic"
        )


def _holding_out(owners: Sequence[Hashable], held_out: Container[Hashable]) -> Fold:
    train = [i for i, owner in enumerate(owners) if owner not in held_out]
    return Fold(train, [i for i, owner in enumerate(owners) if owner in held_out])


def _splits(pairs: Iterable[tuple[Sequence[int], Sequence[int]]]) -> list[Fold]:
    return [Fold(list(train), list(test)) for train, test in pairs]


def _by_group(data: Dataset, count: int | None) -> FoldPlan:
    n_groups = Counter(label for label, _ in dict.fromkeys(zip(data.y, data.groups)))
    if not data.regression and (lone := [label for label, n in n_groups.items() if n == 1]):
        data.notes.append(
            f"all rows of {listed(lone, 5)} are in one group, so the fold that tests them "
            "cannot learn them"
        )
    if len(set(data.groups)) <= (count or MAX_GROUPS_LEFT_OUT):
        pairs = LeaveOneGroupOut().split(data.X, None, data.groups)
        return FoldPlan(_splits(pairs), "one group left out at a time")
    splitter_class = GroupKFold if data.regression else GroupsOfEachClass
    pairs = splitter_class(count or USUAL_COUNT).split(data.X, data.y, data.groups)
    return FoldPlan(_splits(pairs), "of whole groups")


def _by_row(data: Dataset, count: int, shuffle: bool, seed: int = 0) -> FoldPlan | None:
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
    return FoldPlan(_splits(splitter.split([[label] for label in data.y], data.y)), method)


def _by_recording(data: Dataset, cuts: Cuts, count: int) -> FoldPlan | None:
    """Whole recordings, stratified; or None, if some class has too few of them."""
    recording_of = [
        ((span.recording.path, span.recording.key), None if data.regression else label)
        for span, label in zip(cuts.spans, data.y)
    ]
    recordings = list(dict.fromkeys(recording_of))
    labels = [label for _, label in recordings]
    most = min(Counter(labels).values())
    if most < 2:
        lone = [label for label, n in Counter(labels).items() if n == 1]
        what = "there is" if data.regression else f"each of {listed(lone, 5)} has"
        data.notes.append(
            f"the score is optimistic: {what} only one recording, so the folds test on other "
            "stretches of the recordings that they train on; record more"
            + ("" if data.files else ", and name them in --series")
        )
        return None
    tests = [test for _, test in StratifiedKFold(min(count, most)).split(recordings, labels)]
    splits = [_holding_out(recording_of, {recordings[at] for at in test}) for test in tests]
    return FoldPlan(splits, "of whole recordings")


def _by_time(data: Dataset, cuts: Cuts, count: int) -> FoldPlan | None:
    folds = _by_row(data, count, shuffle=False)
    if not folds:
        return None
    splits = [_without_overlap(split, cuts) for split in folds.splits]
    return FoldPlan(splits, "stretches of time that share no sample")


def _without_overlap(split: Fold, cuts: Cuts) -> Fold:
    """Drop the training windows that share a sample with a test window."""
    length = cuts.usual_length()
    test_starts = [cuts.spans[i].start for i in split.test]

    def overlaps(start: int) -> bool:
        nearest = bisect_left(test_starts, start - length + 1)
        return nearest < len(test_starts) and test_starts[nearest] < start + length

    return Fold([i for i in split.train if not overlaps(cuts.spans[i].start)], split.test)
