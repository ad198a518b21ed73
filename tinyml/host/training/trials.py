"""Trying one candidate for `tune`, and comparing the results."""

import math
import time
import warnings
from dataclasses import dataclass, field
from typing import NamedTuple

from tinyml.core.hints import Callback
from tinyml.models.predictor import Predictor
from tinyml.host.data import Dataset, FeatureSet, with_features
from tinyml.host.data.settings import Settings
from tinyml.host.files import model_bytes
from tinyml.host.training.catalog import estimator_for
from tinyml.host.training.cost import operations
from tinyml.host.training.fitting import Plan, with_stream
from tinyml.host.training.folds import Folds
from tinyml.host.training.validation import Outcome, cross_validate
from tinyml.host.training.warned import notes_of
from tinyml.quantization import quantize

SCORE_DIGITS = 9  # scores that agree this far are a tie
OVERSIZE_COST = 0.05  # the merit that a file loses for each doubling past the limit


class Trial(NamedTuple):
    """A model to try, on these features if the rows are windows or events."""

    features: FeatureSet | None
    model: str
    params: dict[str, object]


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
    notes: list[str] = field(default_factory=list)  # the warnings of its fit on all the rows

    def rank(self) -> tuple[float, int, int]:
        """A key that sorts the best first: by score, then size, then work."""
        return -round(self.score, SCORE_DIGITS), self.file_bytes, self.operations


class Budget(NamedTuple):
    """What a search may spend, and how big a file it may choose."""

    seconds: float
    jobs: int
    max_bytes: int | None

    def admits(self, result: Result) -> bool:
        """Whether the result's file is small enough."""
        return self.max_bytes is None or result.file_bytes <= self.max_bytes

    def merit(self, result: Result) -> float:
        """Its score, less a cost that grows the farther it is from fitting."""
        if self.max_bytes is None:
            return result.score
        doublings = max(0.0, math.log2(result.file_bytes / self.max_bytes))
        return result.score - OVERSIZE_COST * doublings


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
class Trials:
    """What each worker needs in order to try a candidate."""

    data: Dataset
    folds: Folds
    scaler: str | None
    seed: int
    _datasets: dict[FeatureSet, Dataset] = field(default_factory=dict)  # each is made once

    def run(self, trial: Trial, seconds: float) -> list[Result]:
        """Its float and 8-bit forms; or nothing, if it diverges or takes too long."""
        deadline = time.monotonic() + seconds

        def check_time(_step: int) -> None:
            if time.monotonic() > deadline:
                raise TimeoutError

        try:
            return self._results(trial, self._dataset(trial.features, check_time), check_time)
        except (TimeoutError, ValueError):
            return []

    def _dataset(self, features: FeatureSet | None, progress: Callback) -> Dataset:
        if features is None or features == self.data.feature_set:
            return self.data
        if features not in self._datasets:
            self._datasets[features] = with_features(self.data, features, self.seed, progress)
        return self._datasets[features]

    def _results(self, trial: Trial, data: Dataset, progress: Callback) -> list[Result]:
        """Their files record the settings with which `train` would make them."""
        features, name, params = trial
        plan = Plan(estimator_for(name, params, self.seed), self.scaler)
        assignments = [f"{param}={value}" for param, value in params.items()]
        data.recipe.model = name
        data.recipe.settings = Settings(assignments, self.scaler, self.seed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            validation = cross_validate(plan, data, self.folds, True, lambda _: progress)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            floating = plan.fit(data.X, data.y, progress)._predictor()
            n_float = len(caught)
            small = quantize(floating, data.X)

        def result(bare: Predictor, outcome: Outcome, int8: bool) -> Result:
            model = with_stream(data, bare)
            content = model_bytes(model, data.recipe.to_bytes())
            messages = [warning.message for warning in caught[: None if int8 else n_float]]
            return Result(
                name,
                params,
                int8,
                outcome.score(),
                len(content),
                operations(model),
                features,
                data.X.n_features,
                outcome.fold_scores(),
                content,
                notes_of(messages, data),
            )

        assert validation.int8
        return [result(floating, validation.floating, False), result(small, validation.int8, True)]
