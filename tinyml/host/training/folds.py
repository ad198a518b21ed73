"""Honest folds for a dataset: no group, recording, sample or copy is on both sides of one."""

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tinyml.host.data import Cuts, Dataset
from tinyml.host.text import listed
from tinyml.host.training.copies import is_log, joined, originals_of, sharing
from tinyml.model_selection import GroupKFold, KFold, LeaveOneGroupOut, StratifiedKFold
from tinyml.model_selection._splitters import GroupsOfEachClass, apart

USUAL_COUNT = 5
MAX_GROUPS_LEFT_OUT = 10  # more groups than this are dealt into folds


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

    The dataset's notes say what was kept together, and whom the score holds for.
    """
    if not data.y or count == 0:
        return None
    folds = _folds(data, count, seed)
    if folds and all(len({data.y[i] for i in split.train}) > 1 for split in folds.splits):
        _note_scope(data)
        return folds
    return None


def normal_folds(data: Dataset, count: int | None, seed: int) -> FoldPlan | None:
    """The same for a detector's rows, which have no targets."""
    if count == 0 or (data.groups and len(set(data.groups)) < 2):
        return None
    return _folds(replace(data, y=[0.0] * len(data.X), regression=True), count, seed)


def _folds(data: Dataset, count: int | None, seed: int) -> FoldPlan | None:
    """By the largest unit that there are enough of: groups, files, recordings, or else rows."""
    originals = originals_of(data)
    _note_copies(data, originals)
    if data.groups:
        return _without_copies(_by_group(data, count), originals)
    count = count or USUAL_COUNT
    units: dict[str, Sequence[Hashable]] = {} if data.picture else {"file": data.files}
    if data.cuts and data.cuts.window:
        units["recording"] = [(span.recording.path, span.recording.key) for span in data.cuts.spans]
    for unit, owners in units.items():
        if folds := _by_owner(data, unit, _with_copies(owners, originals), count, seed):
            return _without_copies(folds, originals)
    if data.cuts and data.cuts.window:
        _note_few(data, "recording", "" if data.files else ", and name them in --series")
        return _by_time(data, data.cuts, originals, count)
    if 1 < len(set(data.files)) < len(data.files):
        _note_few(data, "file")
    if not data.cuts and is_log(data):
        folds = _by_family(data, originals, count, shuffle=False)
        return folds and folds._replace(method="stretches of rows, as each is like the one before")
    return _by_family(data, originals, count, shuffle=True, seed=seed)


def _note_copies(data: Dataset, originals: list[int]) -> None:
    n, things = len(originals), data.things()
    if data.cuts:
        n, things = len({span.recording for span in data.cuts.spans}), "recordings"
    if n_copies := n - len(set(originals)):
        data.notes.append(
            f"{n_copies:,} {things} repeat an earlier one, exactly or nearly, so no fold learns "
            "from a copy of what it tests"
        )


def _note_few(data: Dataset, unit: str, advice: str = "") -> None:
    data.notes.append(
        f"there are too few {unit}s to leave whole ones out, so the score holds only for other "
        f"{data.things()} of the same {unit}s; record more{advice}"
    )


def _note_scope(data: Dataset) -> None:
    if data.cuts and not data.groups:
        option = "--group-pattern REGEX" if data.files else "--group COLUMN"
        data.notes.append(
            f"the score holds only for the people and devices recorded; name them with {option} "
            "to score on new ones"
        )


def _with_copies(owners: Sequence[Hashable], originals: list[int]) -> list[int]:
    """Each row's owner, by number. Owners that copy each other count as one."""
    numbers = joined(owners, [])
    contents: dict[int, set[int]] = {}
    for number, original in zip(numbers, originals):
        contents.setdefault(number, set()).add(original)
    return joined(numbers, sharing(contents))


def _without_copies(folds: FoldPlan, originals: list[int]) -> FoldPlan:
    """Drop the training rows that are copies of a test row."""
    splits = []
    for train, test in folds.splits:
        tested = {originals[i] for i in test}
        splits.append(Fold([i for i in train if originals[i] not in tested], test))
    return folds._replace(splits=splits)


def _by_owner(
    data: Dataset, unit: str, owners: list[int], count: int, seed: int
) -> FoldPlan | None:
    """Whole files or recordings; or None, if most classes are in only one."""
    classes = [None] * len(data.y) if data.regression else data.y
    pairs = list(dict.fromkeys(zip(owners, classes)))
    n_owners = Counter(label for _, label in pairs)
    lone = [label for label, n in n_owners.items() if n == 1]
    if not pairs or 2 * len(lone) >= len(n_owners):
        return None
    if lone:
        data.notes.append(
            f"each of {listed(lone, 5)} has only one {unit}, so the fold that tests it cannot "
            "learn it; record more"
        )
    count = min(count, max(n_owners.values()))
    if len(pairs) > len(set(owners)):  # some owner holds several classes
        splits = _splits(GroupsOfEachClass(count).split(data.X, data.y, owners))
    else:
        splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
        tests = [test for _, test in splitter.split(pairs, [str(label) for _, label in pairs])]
        splits = [_holding_out(owners, {pairs[at][0] for at in test}) for test in tests]
    return FoldPlan(splits, f"of whole {unit}s")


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


def _by_family(
    data: Dataset, families: list[int], count: int, shuffle: bool, seed: int = 0
) -> FoldPlan | None:
    """Rows of one family go as one. A fold needs two targets, or the two largest classes."""
    target_of = dict(zip(families, data.y))
    dealt, y = list(target_of), list(target_of.values())
    most = len(y) // 2 if data.regression else min(n for _, n in Counter(y).most_common(2))
    if most < 2:
        return None
    splitter_class = KFold if data.regression else StratifiedKFold
    splitter = splitter_class(min(count, most), shuffle=shuffle, random_state=seed)
    tests = [test for _, test in splitter.split([[label] for label in y], y)]
    splits = [_holding_out(families, {dealt[at] for at in test}) for test in tests]
    return FoldPlan(splits, "shuffled" if data.regression else "stratified")


def _by_time(data: Dataset, cuts: Cuts, originals: list[int], count: int) -> FoldPlan | None:
    """A copy's windows count as being at the same times as its original's."""
    starts = [
        cuts.spans[original].recording.start + span.start - span.recording.start
        for span, original in zip(cuts.spans, originals)
    ]
    folds = _by_family(data, starts, count, shuffle=False)
    if not folds:
        return None
    length = cuts.usual_length()
    splits = [Fold(apart(train, test, starts, length), test) for train, test in folds.splits]
    return FoldPlan(splits, "stretches of time that share no sample")
