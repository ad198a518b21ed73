"""Cross-validation: each row's prediction by a model that never saw it."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from tinyml.core.hints import Callback, Label
from tinyml.matrix import Matrix
from tinyml.host.data import Dataset
from tinyml.host.data.file_labels import OUTLIER
from tinyml.host.training.fitting import Plan
from tinyml.host.training.folds import Folds
from tinyml.metrics import accuracy_score, r2_score
from tinyml.quantization import quantize


class Outcome:
    """Each row's held-out prediction, and the scores that follow: accuracy, or R^2."""

    def __init__(self, data: Dataset, folds: Folds) -> None:
        self.data = data
        self.folds = folds
        self.predicted: list[Label] = [None] * len(data.X)

    def fold_scores(self) -> list[float]:
        """The score on each fold's test rows."""
        return [self._score_on(split.test) for split in self.folds.splits]

    def score(self) -> float:
        """The folds' mean. R^2 means little on a small fold, so it is taken over all rows."""
        if self.data.regression:
            return self._score_on(range(len(self.predicted)))
        return fmean(self.fold_scores())

    def _score_on(self, rows: Sequence[int]) -> float:
        metric = r2_score if self.data.regression else accuracy_score
        return metric([self.data.y[i] for i in rows], [self.predicted[i] for i in rows])


class Validation(NamedTuple):
    """How a model did, and how its 8-bit copy did, if that was tried."""

    floating: Outcome
    int8: Outcome | None


def cross_validate(
    plan: Plan, data: Dataset, folds: Folds, int8: bool, progress_of: Callable[[int], Callback]
) -> Validation:
    """Fit and test each fold. `progress_of(fold)` gives the callback that follows that one."""
    validation = Validation(Outcome(data, folds), Outcome(data, folds) if int8 else None)
    for fold, split in enumerate(folds.splits):
        progress = progress_of(fold)
        rows = data.filled_from(split.train)
        X = _take(rows, split.train)
        pipeline = plan.fit(X, [data.y[i] for i in split.train] if data.y else [], progress)
        tested = [(pipeline._predictor(), validation.floating)]
        if validation.int8:
            tested.append((quantize(pipeline, X), validation.int8))
        for model, outcome in tested:
            for i in split.test:
                outcome.predicted[i] = model.predict_one(rows[i])
                progress(0)
    return validation


def false_alarms(
    plan: Plan, data: Dataset, folds: Folds, int8: bool, progress_of: Callable[[int], Callback]
) -> int:
    """How many of a detector's normal rows it calls outliers, when it has not learned from them."""
    validation = cross_validate(plan, data, folds, int8, progress_of)
    return (validation.int8 or validation.floating).predicted.count(OUTLIER)


def _take(X: Matrix, rows: list[int]) -> Matrix:
    part = Matrix(len(rows), X.n_features)
    for i in rows:
        part.append(X[i])
    return part
