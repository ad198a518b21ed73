"""How `tune` shares its time between the usual features and their rivals.

The search of models on the usual features comes first. Once that stops gaining, each rival set of
features is scouted with two quick models, in a limited share of the time. Only a rival that is
then clearly better gets a search of its own, and only such a one can win.
"""

from statistics import stdev
from typing import NamedTuple

from tinyml.host.data import FeatureSet
from tinyml.host.training.catalog import estimator_for
from tinyml.host.training.defaults import usual_params
from tinyml.host.training.effort import fit_seconds, size_of, validation_seconds
from tinyml.host.training.trials import SCORE_DIGITS, Budget, ModelTrial, Result, TrialRunner
from tinyml.host.tuning.families import Family, families_for, scouts_for
from tinyml.host.tuning.grid_walk import GridPoint, GridWalk

STALLED_SHARE = 0.25  # of the time, with no gain
LATEST_SHARE = 0.75  # by when the scouting starts in any case
SCOUTING_SHARE = 0.25
LEAST_GAIN = 0.002  # in merit, that counts as one
CLEAR_MARGIN = 0.02
TRIALS_IN_BUDGET = 3  # one candidate may take a third of the time
MIN_TRIAL_SECONDS = 1.0


class Task(NamedTuple):
    """A trial, and its place in a search unless it is a scout."""

    trial: ModelTrial
    candidate: GridPoint | None


class Schedule:
    """Times are seconds since the start. `found` has every result so far."""

    def __init__(self, trials: TrialRunner, budget: Budget, rivals: list[FeatureSet]) -> None:
        self.trials = trials
        self.budget = budget
        self.found: list[Result] = []
        self.usual = trials.data.feature_set
        self._walks = {self.usual: self._walk_for(trials.data.X.n_features)}
        self._scouts = [
            ModelTrial(rival, model, params)
            for rival in rivals
            for model, params in scouts_for(trials.metric)
        ]
        self._rivals = rivals
        self._scouting_ends: float | None = None
        self._best_merit, self._gained_at = float("-inf"), 0.0

    def next(self, now: float) -> Task | None:
        """None if nothing is waiting."""
        if self._scouting_ends is None and self._has_stalled(now):
            self._scouting_ends = now + SCOUTING_SHARE * self.budget.seconds
        if self._scouts and self.scouting_left(now):
            return Task(self._scouts.pop(0), None)
        for features in (self._leader(), self.usual):
            walk = self._walks[features]
            if candidate := walk.next():
                trial = ModelTrial(features, walk.model(candidate), walk.params(candidate))
                return Task(trial, candidate)
        return Task(self._scouts.pop(0), None) if self._scouts else None

    def seconds_for(self, task: Task, now: float) -> float:
        """How long a trial may take."""
        if task.trial.model == "cnn" and network_seconds(self.trials) < self.budget.seconds:
            return self.budget.seconds
        usual = max(self.budget.seconds / TRIALS_IN_BUDGET, MIN_TRIAL_SECONDS)
        return usual if task.candidate else self.scouting_left(now) or usual

    def scouting_left(self, now: float) -> float:
        """0 before the scouting and after it."""
        return max(0.0, (self._scouting_ends or 0.0) - now)

    def report(self, task: Task, results: list[Result], now: float) -> None:
        """Take in a task's results, of which there are none if it failed or was given up."""
        if not results:
            return
        features, merit = task.trial.features, max(map(self.budget.merit, results))
        self.found += results
        if task.candidate:
            self._walks[features].report(task.candidate, merit)
        elif features not in self._walks:
            self._walks[features] = self._walk_for(results[0].n_features)
        if merit >= self._best_merit + LEAST_GAIN:
            self._best_merit, self._gained_at = merit, now

    def families(self) -> list[Family]:
        """Those that are searched on the usual features."""
        return self._walks[self.usual].families

    def untried_models(self) -> list[str]:
        """The families that have no result."""
        scored = {result.model for result in self.found if result.features == self.usual}
        models = dict.fromkeys(family.model for family in self.families())
        return [model for model in models if model not in scored]

    def untried_features(self) -> list[FeatureSet]:
        """The rivals that have no result."""
        scored = {result.features for result in self.found}
        return [rival for rival in self._rivals if rival not in scored]

    def eligible(self) -> list[Result]:
        """All the results, but for a rival's that would win by a tie, or by what may be chance."""
        best = self.budget.winner(r for r in self.found if r.features == self.usual)
        if not best:
            return self.found
        return [
            result
            for result in self.found
            if result.features == self.usual
            or round(result.quality() - best.quality(), SCORE_DIGITS) < 0
            or _is_clearly_better(result, best)
        ]

    def _leader(self) -> FeatureSet | None:
        return max(self.eligible(), key=self.budget.merit).features if self.found else self.usual

    def _has_stalled(self, now: float) -> bool:
        """Each family has had its turn, and the best of them a few more."""
        seconds = self.budget.seconds
        is_stale = now - self._gained_at > STALLED_SHARE * seconds or now > LATEST_SHARE * seconds
        return is_stale and self._walks[self.usual].is_under_way()

    def _walk_for(self, n_features: int) -> GridWalk:
        n_rows = min(len(split.train) for split in self.trials.folds.splits)
        return GridWalk(families_for(self.trials.data, self.trials.metric, n_rows, n_features))


def network_seconds(trials: TrialRunner) -> float:
    """About how long a trial of the usual network takes on pictures; and 0 for other rows."""
    data = trials.data
    if not data.picture:
        return 0.0
    network, size = estimator_for("cnn", usual_params("cnn", data, None), 0), size_of(data)
    validating = validation_seconds(network, size, trials.folds, int8=True)
    return validating + fit_seconds(network, size, len(data.X), int8=True)


def _is_clearly_better(result: Result, other: Result) -> bool:
    """By a margin, and by more than the standard error of the folds' differences."""
    differences = [ours - theirs for ours, theirs in zip(result.fold_scores, other.fold_scores)]
    error = stdev(differences) / len(differences) ** 0.5 if len(differences) > 1 else 0.0
    gain = result.quality() - other.quality()
    return gain > CLEAR_MARGIN and gain > abs(result.worth) * error
