"""A trial fits an estimator on one fold's training rows, and scores it on the others."""

from math import isnan

from tinyml.core.delay import delayed
from tinyml.core.params import LARGEST, check_flag, check_that, is_number
from tinyml.core.platform import ON_BOARD
from tinyml.metrics._scorers import Scorer, get_scorer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import TypeAlias

    from tinyml.core.hints import Callback, Column, Scores, Table
    from tinyml.base import own_step
    from tinyml.base.estimator import Estimator
    from tinyml.model_selection._folds import Folds, Split

    Scoring: TypeAlias = str | Callable[..., float] | None  # a function is of (estimator, X, y)
    Scorings: TypeAlias = Scoring | list[str] | tuple[str, ...] | set[str] | Mapping[str, Scoring]
    Scorers: TypeAlias = dict[str, Callable[..., float]]
else:
    own_step = delayed("tinyml.base.own_step")

try:
    import time

    _HAS_CLOCK = hasattr(time, "ticks_ms" if ON_BOARD else "monotonic")
except ImportError:
    _HAS_CLOCK = False

NAN = float("nan")
SOLE_NAME = "score"  # the name of a scorer that is the only one, as in "test_score"


class Trial:
    """`figures` has "fit_time", "score_time", and for each scorer "test_NAME" and "train_NAME".

    If the fit failed, `failure` says why and `fitted` is None.
    """

    def __init__(self) -> None:
        self.figures = {"fit_time": 0.0, "score_time": 0.0}
        self.fitted: Estimator | None = None
        self.failure = ""


class Evaluator:
    """Runs trials, as the arguments that searches and `cross_validate` share say."""

    def __init__(
        self, scoring: "Scorings", return_train_score: bool, error_score: "float | str"
    ) -> None:
        check_flag("return_train_score", return_train_score)
        is_nan = isinstance(error_score, float) and isnan(error_score)
        holds = is_nan or is_number(error_score, -LARGEST, LARGEST)
        check_that(holds, "error_score", error_score, "a number", "raise")
        self.scorers = scorers_for(scoring)
        self.sides = ("test", "train") if return_train_score else ("test",)
        self.error_score = error_score

    def trial(
        self,
        estimator: "Estimator",
        folds: "Folds",
        split: "Split",
        progress: "Callback | None",
        may_refuse: bool = False,
    ) -> Trial:
        """A trial fails if its fit diverges; or with `may_refuse`, if that refuses its rows."""
        train, test = split
        trial, start = Trial(), now()
        try:
            trial.fitted = folds.fitted(estimator, train, progress)
        except ValueError as error:
            if not (may_refuse or "diverged" in str(error)) or self.error_score == "raise":
                raise
            trial.failure = str(error)
        trial.figures["fit_time"], start = seconds_since(start), now()
        for side in self.sides:
            if trial.failure:
                scores = {name: float(self.error_score) for name in self.scorers}
            else:
                X, y = folds.part(test if side == "test" else train, train)
                scores = scores_of(trial.fitted, X, y, self.scorers)
            if side == "test":
                trial.figures["score_time"] = seconds_since(start)
            for name in scores:
                trial.figures[side + "_" + name] = scores[name]
        return trial


def own_score(fitted: object, X: "Table", y: "Column | None") -> float:
    """The scorer for `scoring=None`."""
    if not hasattr(fitted, "score"):
        if hasattr(fitted, "predict") and y is not None:
            return own_step.OwnStep(fitted).score(X, y)
        raise ValueError("a %s has no score of its own, so give a scoring" % type(fitted).__name__)
    return float(fitted.score(X, y))


def is_several(scoring: "Scorings") -> bool:
    return isinstance(scoring, (list, tuple, set, dict))


def scorers_for(scoring: "Scorings") -> "Scorers":
    """Each scorer by the name that its results get."""
    named: dict[str, Scoring] = {}
    if isinstance(scoring, (list, tuple, set)):
        are_names = all(isinstance(name, str) for name in scoring)
        check_that(are_names, "scoring", scoring, "a dict, to hold several functions")
        named.update({name: name for name in scoring})
    elif scoring is None or isinstance(scoring, str) or not hasattr(scoring, "items"):
        named[SOLE_NAME] = scoring
    else:
        named.update(scoring.items())
    check_that(len(named) > 0, "scoring", scoring, "at least one score")
    return {name: own_score if own is None else get_scorer(own) for name, own in named.items()}


def scores_of(
    fitted: object, X: "Table", y: "Column | None", scorers: "Scorers"
) -> "dict[str, float]":
    known: dict[str, Scores] = {}
    scores = {}
    for name, scorer in scorers.items():
        if isinstance(scorer, Scorer):
            scores[name] = scorer.score(fitted, X, y, known)
        else:
            scores[name] = float(scorer(fitted, X, y))
    return scores


def now() -> float:
    """A moment, which means something only to `seconds_since`."""
    if not _HAS_CLOCK:
        return float("nan")
    if not TYPE_CHECKING and ON_BOARD:
        return time.ticks_ms()
    return time.monotonic()


def seconds_since(start: float) -> float:
    """NaN where there is no clock."""
    if not TYPE_CHECKING and ON_BOARD and _HAS_CLOCK:
        return time.ticks_diff(now(), start) / 1000
    return now() - start
