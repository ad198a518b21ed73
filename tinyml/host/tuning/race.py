"""How `tune` shares its time on a large table: in heats, on growing samples of the rows.

Every family enters the first heat, the cheapest first. Each heat spends its share of the time on
the neighbours of what did best, larger values first, since many rows reward a larger model. The
families that might yet win, and others if they cost little, then take their best settings on to
the next heat. All are tested on the same rows, so the results of all heats compare. What time is
held back goes to fitting the winner on all the rows.
"""

import math
import random
from collections import Counter
from dataclasses import replace

from tinyml.host.data import Dataset
from tinyml.host.training.catalog import estimator_for
from tinyml.host.training.effort import fit_seconds, size_of, validation_seconds
from tinyml.host.training.folds import Fold, FoldPlan
from tinyml.host.training.trials import Budget, ModelTrial, Result, TrialRunner
from tinyml.host.tuning.grid_walk import GridPoint, GridWalk
from tinyml.host.tuning.schedule import MIN_TRIAL_SECONDS, Schedule, Task

HEAT_GROWTH = 2  # each heat has so many times the seconds of the one before
CONTENDER_MARGIN = 0.03  # in merit, within which more rows may yet put a family first
# Shares of the time:
OPENING_SHARE = 0.15  # that a family's first trial may take
RUNNER_UP_SHARE = 0.1  # that one in the better half may take to go on, if it is no contender
STRAGGLER_SHARE = 0.02  # and one in the worse half
REFIT_SHARE = 0.4  # that may be held back
CAUTION = 1.25  # times an estimate, that must be left for it
PATIENCE = 3  # times its estimate, after which a trial is given up

# The samples:
LARGE_ROWS = 2000
LARGE_CELLS = 200_000  # which make a table of half as many rows large too
FIRST_CELLS, FIRST_ROWS = 50_000, (300, 1000)  # the first sample's size, and the limits of its rows
TESTED_CELLS, TESTED_ROWS = 200_000, (1000, 4000)  # likewise for the rows that test each model
RARE_TO_LEARN, RARE_TO_TEST = 30, 100  # rows outside the commonest class
FOLD_COUNTS = (3, 10)
SAMPLE_GROWTH = 3.5  # about, from one sample to the next


class Race(Schedule):
    """A schedule for a large table. It starts no trial that it does not expect to finish."""

    def __init__(self, trials: TrialRunner, budget: Budget) -> None:
        super().__init__(trials, budget, rivals=[])
        self.samples = growing_samples(trials.data, trials.folds, trials.seed)
        self._size = size_of(trials.data)
        self._heat = 0
        families = [replace(family, is_late=False) for family in self.families()]
        self._walk = GridWalk(families, upwards=True)
        self._walk.starts.sort(key=lambda start: self._estimate(start, 0))
        self._heat_ends = self._share_of_heat() * budget.seconds
        self._merits: dict[GridPoint, float] = {}  # in this heat
        self._running: dict[GridPoint, float] = {}  # when each began
        self._refitted: Result | None = None
        # For each model, the seconds that its last trial took for each one that was estimated:
        self._pace: dict[str, float] = {}

    def next(self, now: float) -> Task | None:
        """None if nothing is waiting, or if the heat is over but for the trials that still run."""
        while True:
            is_over = now >= self._heat_ends and not self._walk.starts
            candidate = None if is_over and self._can_advance(now) else self._affordable(now)
            if candidate:
                self._running[candidate] = now
                return Task(self._trial(candidate, self._heat), candidate)
            if self._running or not self._can_advance(now):
                return None
            self._advance(now)

    def seconds_for(self, task: Task, now: float) -> float:
        """How long a trial may take."""
        assert task.candidate
        allowed = self._time_for(task.candidate, now)
        patience = PATIENCE * self._expected(task.candidate, self._heat)
        return min(allowed, max(patience, OPENING_SHARE * self.budget.seconds, MIN_TRIAL_SECONDS))

    def report(self, task: Task, results: list[Result], now: float) -> None:
        """Take in a task's results. One that was given up would have taken longer still."""
        assert task.candidate
        took = now - self._running.pop(task.candidate)
        pace, model = took / self._estimate(task.candidate, self._heat), task.trial.model
        self._pace[model] = pace if results else max(self._pace.get(model, 1.0), 2 * pace)
        if results:
            self.found += results
            self._merits[task.candidate] = max(map(self.budget.merit, results))
            self._walk.report(task.candidate, self._merits[task.candidate])

    def refit_winner(self, seconds: float) -> None:
        """Fit the best on all the rows, if that takes at most so long, and its file still fits."""
        winner = self.budget.winner(self.found)
        if not winner or self._refit_seconds(winner) > seconds:
            return
        refitted = self.trials.refitted(winner, seconds)
        if refitted and self.budget.admits(refitted):
            self._refitted = refitted

    def eligible(self) -> list[Result]:
        """The results, but for those that the same settings beat with more rows."""
        found = [result for result in self.found if not self._is_outgrown(result)]
        if not self._refitted:
            return found
        tie = self._refitted.rank()[0]  # in which one from fewer rows would win by its size
        return [self._refitted, *(result for result in found if result.rank()[0] != tie)]

    def _is_outgrown(self, result: Result) -> bool:
        return any(
            (other.model, other.params) == (result.model, result.params)
            and other.rows > result.rows
            and other.rank()[0] < result.rank()[0]
            and self.budget.admits(other)
            for other in self.found
        )

    def _refit_seconds(self, result: Result) -> float:
        estimator = estimator_for(result.model, result.params, self.trials.seed)
        estimate = fit_seconds(estimator, self._size, len(self.trials.data.X), result.int8)
        return self._pace[result.model] * estimate

    def _affordable(self, now: float) -> GridPoint | None:
        """The search's next that there is time for. Until there is a result, any will do."""
        while candidate := self._walk.next():
            if not (self.found or self._running) or self._fits(candidate, self._heat, now):
                return candidate
        return None

    def _fits(self, candidate: GridPoint, heat: int, now: float) -> bool:
        needed = CAUTION * self._expected(candidate, heat)
        if self._is_opening(candidate) and needed > OPENING_SHARE * self.budget.seconds:
            return False
        return needed <= self._time_for(candidate, now)

    def _time_for(self, candidate: GridPoint, now: float) -> float:
        """Nothing is held back from a family's first trial, since the leader may yet change."""
        return self.budget.seconds - now if self._is_opening(candidate) else self._time_left(now)

    def _is_opening(self, candidate: GridPoint) -> bool:
        return self._walk.model(candidate) not in self._pace

    def _time_left(self, now: float) -> float:
        """For trials. The leader's fit on all the rows comes off it, unless that is too long."""
        held_back = 0.0
        if self.found:
            leader = max(self.found, key=self.budget.merit)
            held_back = CAUTION * self._refit_seconds(leader)
        if held_back > REFIT_SHARE * self.budget.seconds:
            held_back = 0.0
        return self.budget.seconds - now - held_back

    def _can_advance(self, now: float) -> bool:
        """Whether there are more rows, and time to give them to a family that might win."""
        if self._heat + 1 == len(self.samples) or not self._merits:
            return False
        return any(
            self._is_contender(best) and self._fits(best, self._heat + 1, now)
            for best in self._best_of_each_family()
        )

    def _is_contender(self, candidate: GridPoint) -> bool:
        return self._merits[candidate] >= max(self._merits.values()) - CONTENDER_MARGIN

    def _advance(self, now: float) -> None:
        ranked, starts = self._best_of_each_family(), []
        self._heat += 1
        for place, best in enumerate(ranked):
            share = RUNNER_UP_SHARE if 2 * place < len(ranked) else STRAGGLER_SHARE
            is_cheap = self._expected(best, self._heat) <= share * self.budget.seconds
            if is_cheap or self._is_contender(best):
                starts.append(best)
        self._walk = GridWalk(self._walk.families, starts, upwards=True)
        self._merits = {}
        self._heat_ends = now + self._share_of_heat() * self._time_left(now)

    def _share_of_heat(self) -> float:
        """This one's, of the time that is left."""
        n_left = len(self.samples) - self._heat
        return 1 / sum(float(HEAT_GROWTH**later) for later in range(n_left))

    def _best_of_each_family(self) -> list[GridPoint]:
        """In this heat, the best first."""
        best: dict[int, GridPoint] = {}
        for candidate in sorted(self._merits, key=self._merits.__getitem__, reverse=True):
            best.setdefault(candidate.family, candidate)
        return list(best.values())

    def _trial(self, candidate: GridPoint, heat: int) -> ModelTrial:
        """8-bit copies wait for the last heat, unless the size may decide."""
        model, params = self._walk.model(candidate), self._walk.params(candidate)
        int8 = heat + 1 == len(self.samples) or self.budget.max_bytes is not None
        return ModelTrial(None, model, params, self.samples[heat], int8)

    def _expected(self, candidate: GridPoint, heat: int) -> float:
        return self._pace.get(self._walk.model(candidate), 1.0) * self._estimate(candidate, heat)

    def _estimate(self, candidate: GridPoint, heat: int) -> float:
        trial = self._trial(candidate, heat)
        estimator = estimator_for(trial.model, trial.params, self.trials.seed)
        return validation_seconds(estimator, self._size, self.samples[heat], trial.int8)


def is_large(data: Dataset) -> bool:
    """Whether it is a table on which to cross-validate every family would take too long."""
    n = len(data.X)
    is_wide = n * data.X.n_features > LARGE_CELLS
    return not (data.cuts or data.picture) and n > (LARGE_ROWS // 2 if is_wide else LARGE_ROWS)


def fold_count(data: Dataset) -> int:
    """So many that, if the rows allow, a single fold has enough of them to test on."""
    return _within(len(data.X) // _rows_to_test(data), FOLD_COUNTS)


def thinned(data: Dataset, folds: FoldPlan, seed: int) -> FoldPlan:
    """No more folds and test rows than it takes to compare models. Each group stays tested."""
    wanted, splits = _rows_to_test(data), folds.splits
    if not (data.groups or data.files):
        splits = splits[: max(1, round(wanted / len(splits[0].test)))]
    each = math.ceil(1.5 * wanted / len(splits))
    kept = [Fold(train, sorted(_mixed(data, test, seed)[:each])) for train, test in splits]
    return folds._replace(splits=kept)


def growing_samples(data: Dataset, folds: FoldPlan, seed: int) -> list[FoldPlan]:
    """The same tests, after ever more of each fold's training rows, and at last all of them."""
    most = max(len(split.train) for split in folds.splits)
    first = _within(FIRST_CELLS // data.X.n_features, FIRST_ROWS)
    first = min(most, max(first, _rows_with_rare(data, RARE_TO_LEARN)))
    n_steps = round(math.log(most / first, SAMPLE_GROWTH))
    sizes = [round(first * (most / first) ** (step / n_steps)) for step in range(n_steps)]
    mixed = [Fold(_mixed(data, train, seed), test) for train, test in folds.splits]
    samples = [
        folds._replace(splits=[Fold(sorted(train[:size]), test) for train, test in mixed])
        for size in sizes
    ]
    return [*samples, folds]


def _mixed(data: Dataset, rows: list[int], seed: int) -> list[int]:
    """The rows in a random order, any start of which has every class at about its share."""
    shuffled = random.Random(seed).sample(rows, len(rows))
    if data.regression:
        return shuffled
    sizes, seen, place = Counter(data.y[i] for i in rows), Counter[object](), {}
    for i in shuffled:
        label = data.y[i]
        place[i] = seen[label] / sizes[label]
        seen[label] += 1
    return sorted(shuffled, key=place.__getitem__)


def _rows_to_test(data: Dataset) -> int:
    usual = _within(TESTED_CELLS // data.X.n_features, TESTED_ROWS)
    return max(usual, _rows_with_rare(data, RARE_TO_TEST))


def _rows_with_rare(data: Dataset, n_rare: int) -> int:
    """How many rows hold so many that are not of the commonest class."""
    if data.regression:
        return 0
    n = len(data.y)
    return n_rare * n // max(1, n - max(Counter(data.y).values()))


def _within(value: int, limits: tuple[int, int]) -> int:
    low, high = limits
    return max(low, min(value, high))
