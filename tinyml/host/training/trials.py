"""Trying one candidate for `tune`, and comparing the results."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tinyml.core.hints import Callback
from tinyml.models.predictor import as_predictor
from tinyml.host.data import Dataset, FeatureSet, with_features
from tinyml.host.data.settings import Settings
from tinyml.host.files import model_bytes
from tinyml.host.kinds import operations
from tinyml.host.training.catalog import estimator_for
from tinyml.host.training.fitting import PipelinePlan, notes_of, warnings_heard, with_stream
from tinyml.host.training.folds import FoldPlan
from tinyml.host.training.metric import Metric
from tinyml.host.training.validation import Confusion, Outcome, cross_validate
from tinyml.quantization import quantize

SCORE_DIGITS = 9  # scores that agree this far are a tie
OVERSIZE_COST = 0.05  # the merit that a file loses for each doubling past the limit


class ModelTrial(NamedTuple):
    """A model to try, on these features if the rows are windows or events.

    With a `sample`, it is validated on those folds, and the last one's model is the result.
    """

    features: FeatureSet | None
    model: str
    params: dict[str, object]
    sample: FoldPlan | None = None
    int8: bool = True  # whether its 8-bit copy is tried too


@dataclass
class Result:
    """A model that was tried, in float or in 8 bits, and its file."""

    model: str
    params: dict[str, object]
    int8: bool
    score: float
    file_bytes: int
    operations: int
    features: FeatureSet | None
    n_features: int
    fold_scores: list[float]
    content: bytes = field(repr=False)
    notes: list[str] = field(default_factory=list)  # the warnings of the fit that made its file
    rows: int = 0  # that its file learned from
    confusion: Confusion = field(default_factory=Counter)  # empty for a regression
    worth: float = 1.0  # of a unit of its score, which for a loss is negative

    def quality(self) -> float:
        """Its score on a scale where more is better, and 1 is about the gain from a guess."""
        return self.worth * self.score

    def rank(self) -> tuple[float, int, int]:
        """A key that sorts the best first: by score, then size, then work."""
        return -round(self.quality(), SCORE_DIGITS), self.file_bytes, self.operations


class Budget(NamedTuple):
    """What a search may spend, and how big a file it may choose."""

    seconds: float
    jobs: int
    max_bytes: int | None

    def admits(self, result: Result) -> bool:
        """Whether the result's file is small enough."""
        return self.max_bytes is None or result.file_bytes <= self.max_bytes

    def winner(self, results: Iterable[Result]) -> Result | None:
        """The best that it admits."""
        return min(filter(self.admits, results), key=Result.rank, default=None)

    def merit(self, result: Result) -> float:
        """Its quality, less a cost that grows the farther it is from fitting."""
        if self.max_bytes is None:
            return result.quality()
        doublings = max(0.0, math.log2(result.file_bytes / self.max_bytes))
        return result.quality() - OVERSIZE_COST * doublings


def front_of(results: list[Result]) -> list[Result]:
    """Those that no other matches on score, size and work at once, smallest first."""
    front: list[Result] = []
    for result in sorted(results, key=Result.rank):
        is_matched = any(
            better.file_bytes <= result.file_bytes and better.operations <= result.operations
            for better in front
        )
        if not is_matched:
            front.append(result)
    return sorted(front, key=lambda result: result.file_bytes)


@dataclass
class TrialRunner:
    """What each worker needs in order to try a candidate."""

    data: Dataset
    folds: FoldPlan
    scaler: str | None
    seed: int
    metric: Metric
    _datasets: dict[FeatureSet, Dataset] = field(default_factory=dict)  # each is made once

    def run(self, trial: ModelTrial, seconds: float) -> list[Result]:
        """Its float and 8-bit forms; or nothing, if it diverges or takes too long."""
        check_time = _time_limit(seconds)
        try:
            return self._results(trial, self._dataset(trial.features, check_time), check_time)
        except (TimeoutError, ValueError):
            return []

    def refitted(self, result: Result, seconds: float) -> Result | None:
        """A table's result, with a file that learned from all the rows; or None, as for `run`."""
        plan = self._plan(ModelTrial(None, result.model, result.params), self.data)
        try:
            with warnings_heard() as heard:
                model = as_predictor(plan.fit(self.data.X, self.data.y, _time_limit(seconds)))
                model = quantize(model, self.data.X) if result.int8 else model
        except (TimeoutError, ValueError):
            return None
        content = model_bytes(model, self.data.recipe.to_bytes())
        return replace(
            result,
            content=content,
            file_bytes=len(content),
            operations=operations(model),
            notes=notes_of(heard, self.data),
            rows=len(self.data.X),
        )

    def _dataset(self, features: FeatureSet | None, progress: Callback) -> Dataset:
        if features is None or features == self.data.feature_set:
            return self.data
        if features not in self._datasets:
            self._datasets[features] = with_features(self.data, features, self.seed, progress)
        return self._datasets[features]

    def _plan(self, trial: ModelTrial, data: Dataset) -> PipelinePlan:
        """The recipe records the settings with which `train` would make the same."""
        assignments = [f"{param}={value}" for param, value in trial.params.items()]
        data.recipe.model = trial.model
        data.recipe.settings = Settings(assignments, self.scaler, self.seed)
        estimator = estimator_for(trial.model, trial.params, self.seed)
        return PipelinePlan(estimator, self.scaler, data.picture)

    def _results(self, trial: ModelTrial, data: Dataset, progress: Callback) -> list[Result]:
        plan, folds = self._plan(trial, data), trial.sample or self.folds
        int8 = trial.int8 and plan.has_int8()
        with warnings_heard() as heard:
            floating, small = cross_validate(
                plan, data, folds, self.metric, int8, lambda _: progress
            )
            if not trial.sample:
                heard.clear()  # only the warnings of the fit that makes the file count
                floating.model = as_predictor(plan.fit_on(data, progress))
            results = [self._result(trial, floating, False, heard)]
            if small:
                if not trial.sample:
                    small.model = quantize(floating.model, data.X)
                results.append(self._result(trial, small, True, heard))
        return results

    def _result(self, trial: ModelTrial, outcome: Outcome, int8: bool, heard: list[str]) -> Result:
        data = outcome.data
        model = with_stream(data, outcome.model)
        content = model_bytes(model, data.recipe.to_bytes())
        return Result(
            trial.model,
            trial.params,
            int8,
            outcome.score(),
            len(content),
            operations(model),
            trial.features,
            data.X.n_features,
            outcome.fold_scores(),
            content,
            notes=notes_of(heard, data),
            rows=len(trial.sample.splits[-1].train if trial.sample else data.X),
            confusion=outcome.confusion(),
            worth=self._worth,
        )

    @cached_property
    def _worth(self) -> float:
        """A loss counts as a share of a guess's."""
        return -1 / (self.metric.baseline(self.data.y) or 1) if self.metric.is_loss() else 1.0


def _time_limit(seconds: float) -> Callback:
    """A callback for `fit`, which raises TimeoutError after so long."""
    deadline = time.monotonic() + seconds

    def check_time(_step: int) -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    return check_time
