"""Telling the user, before it starts, that training will take minutes."""

import sys

from tinyml.base.estimator import DETECTOR, Learner
from tinyml.host.cli.report import print_notes
from tinyml.host.data import Dataset
from tinyml.host.training import MODELS, Folds
from tinyml.host.training.effort import fit_seconds, problem_of, validation_seconds

LONG_SECONDS = 90
QUICKER = 3  # times, for another model to be worth naming
MOST_NAMED = 2
# What to try instead, the usually better first:
CLASSIFIERS = ("boosting", "logistic", "bayes")
REGRESSORS = ("boosting-regressor", "ridge")
ONLINE_REGRESSORS = ("recursive-least-squares",)


def announce_long_wait(
    estimator: Learner, data: Dataset, folds: Folds | None, int8: bool, resumable: bool
) -> None:
    """The note goes to stderr at once, so that it is seen wherever the report goes."""
    problem = problem_of(data)

    def total_seconds(learner: Learner) -> float:
        validating = validation_seconds(learner, problem, folds, int8) if folds else 0.0
        return fit_seconds(learner, problem, len(data.X), int8) + validating

    total = total_seconds(estimator)
    if total < LONG_SECONDS:
        return
    claims = [f"{data.recipe.model} may take {_duration(total)} on {len(data.X):,} {data.things()}"]
    if folds:
        alone = fit_seconds(estimator, problem, len(data.X), int8)
        claims[0] += f", or {_duration(alone)} with --folds 0"
    others = {name: total_seconds(MODELS[name]()) for name in _others(estimator, data, resumable)}
    quicker = [
        f"--model {name} ({_duration(seconds)})"
        for name, seconds in others.items()
        if QUICKER * seconds <= total
    ]
    if quicker:
        claims.append(f"for a quicker model, try {' or '.join(quicker[:MOST_NAMED])}")
    print_notes(["; ".join(claims)])
    sys.stderr.flush()


def _others(estimator: Learner, data: Dataset, resumable: bool) -> list[str]:
    if estimator._ROLE == DETECTOR:
        return ["anomaly"]
    if data.regression:
        return list(ONLINE_REGRESSORS if resumable else REGRESSORS)
    return [name for name in CLASSIFIERS if not resumable or MODELS[name]()._can_resume()]


def _duration(seconds: float) -> str:
    """No more exactly than it is known."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < LONG_SECONDS:
        return f"about {round(seconds, -1):.0f} seconds"
    minutes = seconds / 60
    if minutes < 90:
        return f"about {round(minutes, -1 if minutes > 20 else 0):.0f} minutes"
    return f"about {minutes / 60:,.0f} hours"
