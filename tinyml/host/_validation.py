"""Honest folds for a data set, and each row's prediction by a model that never saw it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from tinyml._estimators.holdout import take
from tinyml.host._catalog import fit
from tinyml.host._dataset import Dataset
from tinyml.host._output import Progress
from tinyml.metrics import accuracy_score, r2_score
from tinyml.model_selection import GroupKFold, KFold, LeaveOneGroupOut, StratifiedKFold
from tinyml.quantization import quantize

Splits = list[tuple[list[int], list[int]]]


def _by_recording(data: Dataset, count: int) -> Splits:
    """Whole recordings, stratified; or nothing, if some class has too few of them."""
    keys = [(data.series[end] if data.series else None, y) for end, y in zip(data.ends, data.y)]
    recordings = list(dict.fromkeys(keys))
    least = min(Counter(label for _, label in recordings).values())
    if data.regression or least < 2:
        return []
    folds = StratifiedKFold(min(count, least)).split(recordings, [y for _, y in recordings])
    held = [{recordings[r] for r in test} for _, test in folds]
    sides = [[key in own for key in keys] for own in held]
    return [
        ([i for i, out in enumerate(side) if not out], [i for i, out in enumerate(side) if out])
        for side in sides
    ]


def _apart(data: Dataset, train: list[int], test: list[int]) -> list[int]:
    """The training windows that share no sample with a test window."""
    ends, length = [data.ends[i] for i in test], data.window[1] if data.window else 0
    spans = [(bisect_left(ends, data.ends[i] - length + 1), i) for i in train]
    return [i for at, i in spans if at == len(ends) or ends[at] >= data.ends[i] + length]


def folds_for(data: Dataset, count: int | None, seed: int) -> tuple[Splits, str]:
    """The folds, and how they were made. There are none if the rows are too few."""
    if data.y is None or count == 0:
        return [], ""
    if data.groups:
        groups = len(set(data.groups))
        if groups <= (count or 10):
            splits, how = (
                LeaveOneGroupOut().split(data.X, None, data.groups),
                "one group left out at a time",
            )
        else:
            splits, how = GroupKFold(count or 5).split(data.X, None, data.groups), "of whole groups"
    elif data.window and (splits := _by_recording(data, count or 5)):
        how = "of whole recordings"
    else:
        sizes = [len(data.y) // 2] if data.regression else sorted(Counter(data.y).values())[-2:]
        if sizes[0] < 2:
            return [], ""
        make = KFold if data.regression else StratifiedKFold
        dealer = make(min(count or 5, sizes[0]), shuffle=not data.window, random_state=seed)
        splits, how = dealer.split(data.X, data.y), "shuffled" if data.regression else "stratified"
        if data.window:
            splits = [(_apart(data, train, test), test) for train, test in splits]
            how = "stretches of time that share no sample"
    if any(len({data.y[i] for i in train}) < 2 for train, _ in splits):
        return [], ""
    return splits, f"{len(splits)} folds, {how}"


@dataclass
class Outcome:
    """Each row's held-out prediction."""

    predicted: list[Any]

    def score(self, data: Dataset, rows: Any = None) -> float:
        rows = range(len(data.y)) if rows is None else rows
        metric = r2_score if data.regression else accuracy_score
        return metric(take(data.y, rows), take(self.predicted, rows))

    def mean(self, data: Dataset, splits: Splits) -> float:
        """Over the folds. R^2 means little on a small fold, so it is taken over all rows."""
        if data.regression:
            return self.score(data)
        return fmean(self.score(data, test) for _, test in splits)


def validate(
    make: Callable[[], Any],
    data: Dataset,
    splits: Splits,
    int8: bool,
    watch: Callable[[int], Progress],
) -> list[Outcome]:
    """That of the float model, and with `int8` of its 8-bit copy. `watch(fold)` follows a fit."""
    outcomes = [Outcome([None] * len(data.X)) for _ in range(1 + int8)]
    for fold, (train, test) in enumerate(splits):
        X, held, progress = take(data.X, train), take(data.X, test), watch(fold)
        model = fit(make(), X, take(data.y, train), progress)
        for outcome, each in zip(outcomes, [model, quantize(model, X)] if int8 else [model]):
            for i, row in zip(test, held):
                outcome.predicted[i] = each.predict_one(row)
                if progress:
                    progress(0)
    return outcomes
