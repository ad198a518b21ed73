"""Cross-validation: each row's prediction by a model that never saw it."""

from collections import Counter
from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple, TypeAlias

from tinyml.core.hints import Callback, Label
from tinyml.models.predictor import Predictor, as_predictor
from tinyml.host.data import Dataset
from tinyml.host.data.dataset import take
from tinyml.host.training.fitting import PipelinePlan
from tinyml.host.training.folds import FoldPlan
from tinyml.host.training.metric import Answer, Metric
from tinyml.quantization import quantize

Confusion: TypeAlias = Counter[tuple[Label, Label]]  # the rows, by their truth and their prediction


class Outcome:
    """The held-out answer for each row that the folds test, and the scores that follow."""

    model: Predictor  # the last fold's

    def __init__(self, data: Dataset, folds: FoldPlan, metric: Metric) -> None:
        self.data = data
        self.folds = folds
        self.metric = metric
        self.answers: dict[int, Answer] = {}  # by row

    def truth(self) -> list[Label]:
        """The targets of the tested rows, in their order."""
        return [self.data.y[i] for i in sorted(self.answers)]

    def predicted(self) -> list[Label]:
        """Their predictions."""
        return [self.answers[i].label for i in sorted(self.answers)]

    def confusion(self) -> Confusion:
        """Empty for a regression."""
        return Counter(() if self.data.regression else zip(self.truth(), self.predicted()))

    def fold_scores(self) -> list[float]:
        """The score on the test rows of each fold that can have one."""
        return [self._score_on(rows) for rows in self._scored_folds()]

    def score(self) -> float:
        """The folds' mean; or if some fold has no score, the score of all rows together.

        R^2 means little on a small fold, so a regression's score is always that of all rows.
        """
        if self.data.regression or len(self._scored_folds()) < len(self.folds.splits):
            return self._score_on(sorted(self.answers))
        return fmean(self.fold_scores())

    def _scored_folds(self) -> list[list[int]]:
        """Accuracy apart, a score of classes needs rows of each."""
        tests = [split.test for split in self.folds.splits]
        if self.data.regression or self.metric.name == "accuracy":
            return tests
        classes = set(self.truth())
        return [rows for rows in tests if {self.data.y[i] for i in rows} == classes]

    def _score_on(self, rows: list[int]) -> float:
        return self.metric.score([self.data.y[i] for i in rows], [self.answers[i] for i in rows])


class Validation(NamedTuple):
    """How a model did, and how its 8-bit copy did, if that was tried."""

    floating: Outcome
    int8: Outcome | None


def cross_validate(
    plan: PipelinePlan,
    data: Dataset,
    folds: FoldPlan,
    metric: Metric,
    int8: bool,
    progress_of: Callable[[int], Callback],
) -> Validation:
    """Fit and test each fold. `progress_of(fold)` gives the callback that follows that one."""
    floating = Outcome(data, folds, metric)
    small = Outcome(data, folds, metric) if int8 else None
    for fold, split in enumerate(folds.splits):
        progress = progress_of(fold)
        rows = data.filled_from(split.train)
        pipeline = plan.fit_on(data, progress, split.train)
        floating.model = as_predictor(pipeline)
        if small:
            small.model = quantize(pipeline, take(rows, split.train))
        for outcome in filter(None, (floating, small)):
            for i in split.test:
                outcome.answers[i] = metric.answer(outcome.model, rows[i])
                progress(0)
    return Validation(floating, small)
