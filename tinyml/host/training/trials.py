"""Trying one candidate for `tune`, and comparing the results."""

import time
import warnings
from dataclasses import dataclass, field

from tinyml.models.predictor import Predictor
from tinyml.host.data import Dataset
from tinyml.host.files import model_bytes
from tinyml.host.training.catalog import estimator_for
from tinyml.host.training.cost import operations
from tinyml.host.training.fitting import Plan, with_stream
from tinyml.host.training.folds import Folds
from tinyml.host.training.validation import cross_validate
from tinyml.host.training.warned import notes_of
from tinyml.quantization import quantize

SCORE_DIGITS = 9  # scores that agree this far are a tie


@dataclass
class Result:
    """A model that was tried, in float or in 8 bits, and its file."""

    model: str
    params: dict[str, object]
    int8: bool
    score: float
    file_bytes: int
    operations: int
    content: bytes = field(repr=False)
    notes: list[str] = field(default_factory=list)  # the warnings of its fit on all the rows

    def rank(self) -> tuple[float, int, int]:
        """A key that sorts the best first: by score, then size, then work."""
        return -round(self.score, SCORE_DIGITS), self.file_bytes, self.operations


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

    def run(self, name: str, params: dict[str, object], seconds: float) -> list[Result]:
        """Its float and 8-bit forms; or nothing, if it diverges or takes too long."""
        data = self.data
        deadline = time.monotonic() + seconds
        plan = Plan(estimator_for(name, params, self.seed), self.scaler)
        data.recipe.model = name

        def check_time(_step: int) -> None:
            if time.monotonic() > deadline:
                raise TimeoutError

        def result(model: Predictor, score: float, int8: bool) -> Result:
            model = with_stream(data, model)
            content = model_bytes(model, data.recipe.to_bytes())
            notes = notes_of(
                [warning.message for warning in caught[: None if int8 else n_float]], data
            )
            size, work = len(content), operations(model)
            return Result(name, params, int8, score, size, work, content, notes)

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                validation = cross_validate(plan, data, self.folds, True, lambda _: check_time)
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                model = plan.fit(data.X, data.y, check_time)._predictor()
                n_float = len(caught)
                small = quantize(model, data.X)
            assert validation.int8
            return [
                result(model, validation.floating.score(), int8=False),
                result(small, validation.int8.score(), int8=True),
            ]
        except (TimeoutError, ValueError):
            return []
