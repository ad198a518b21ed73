"""Running a search's trials in worker processes, until the time or the candidates run out."""

import math
import multiprocessing
import os
import queue
import signal
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tinyml.host.data.settings import Settings
from tinyml.host.training.families import classifier_families, regressor_families
from tinyml.host.training.search import Candidate, Search
from tinyml.host.training.trials import Result, Trials, front_of

if TYPE_CHECKING:  # importing it fails where there are no processes
    from multiprocessing.pool import Pool

# What starting a pool raises in Pyodide, and in sandboxes without fork, semaphores or threads:
NO_PROCESSES = (ImportError, OSError, RuntimeError, AttributeError, ValueError)
TRIALS_IN_BUDGET = 3  # one candidate may take a third of the time
MIN_TRIAL_SECONDS = 1.0
POLL_SECONDS = 0.1
OVERSIZE_COST = 0.05  # the merit that a file loses for each doubling past the limit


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


class Finished(NamedTuple):
    """A worker's answer."""

    candidate: Candidate
    results: list[Result]


class Tuner:
    """Collects results in `found`, where they survive a Ctrl-C."""

    def __init__(self, trials: Trials, budget: Budget) -> None:
        self.trials = trials
        self.budget = budget
        self.found: list[Result] = []
        families = regressor_families if trials.data.regression else classifier_families
        n_rows = min(len(split.train) for split in trials.folds.splits)
        self._search = Search(families(n_rows, trials.data.X.n_features))
        self._answers: queue.Queue[Finished | BaseException] = queue.Queue()
        self._n_running = 0

    def run(self, show: Callable[[str], None]) -> None:
        """Search, and `show` how it goes. However short the time, it waits for a first result."""
        deadline = time.monotonic() + self.budget.seconds
        jobs = min(self.budget.jobs, os.cpu_count() or 1)
        try:
            pool = multiprocessing.Pool(jobs, _start_worker, (self.trials,))
        except NO_PROCESSES:
            if jobs > 1:
                self.trials.data.notes.append("there are no processes here, so --jobs is 1")
            self._run_here(deadline, show)
            return
        with pool:
            while not self.found or time.monotonic() < deadline:
                while self._n_running < jobs and (candidate := self._search.next()):
                    self._start(pool, candidate)
                if not self._n_running:
                    return
                show(self._summary())
                self._collect()

    def _run_here(self, deadline: float, show: Callable[[str], None]) -> None:
        """Without workers nothing can stop a trial from outside, so each is told the time left."""
        while not self.found or time.monotonic() < deadline:
            candidate = self._search.next()
            if not candidate:
                return
            show(self._summary())
            seconds = self._trial_seconds()
            if self.found:
                seconds = min(seconds, deadline - time.monotonic())
            name, params = self._search.model(candidate), self._search.params(candidate)
            self._take(Finished(candidate, _try(self.trials, name, params, seconds)))

    def _trial_seconds(self) -> float:
        if self.found or self._n_running:
            return max(self.budget.seconds / TRIALS_IN_BUDGET, MIN_TRIAL_SECONDS)
        return math.inf  # for the only hope of a result

    def _start(self, pool: "Pool", candidate: Candidate) -> None:
        seconds = self._trial_seconds()
        pool.apply_async(
            _run_trial,
            (self._search.model(candidate), self._search.params(candidate), seconds),
            callback=lambda results: self._answers.put(Finished(candidate, results)),
            error_callback=self._answers.put,
        )
        self._n_running += 1

    def _collect(self) -> None:
        """Take in one worker's answer, if one comes soon."""
        try:
            answer = self._answers.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return
        if isinstance(answer, BaseException):
            raise answer
        self._n_running -= 1
        self._take(answer)

    def _take(self, answer: Finished) -> None:
        if not answer.results:
            return
        self.found += answer.results
        self._search.report(answer.candidate, max(map(self.budget.merit, answer.results)))
        front = {id(result) for result in front_of(self.found)}
        for result in self.found:
            if id(result) not in front:  # only the front can win, so only its files are kept
                result.content = b""

    def _summary(self) -> str:
        summary = f"{len(self.found)} models tried"
        if scores := [result.score for result in self.found if self.budget.admits(result)]:
            summary += f", best {max(scores):.4f}"
        return summary


_worker_trials: Trials  # set once in each worker, so that the rows are not sent with every task


def _start_worker(trials: Trials) -> None:
    global _worker_trials
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    _worker_trials = trials


def _run_trial(name: str, params: dict[str, object], seconds: float) -> list[Result]:
    return _try(_worker_trials, name, params, seconds)


def _try(trials: Trials, name: str, params: dict[str, object], seconds: float) -> list[Result]:
    """Run a trial whose files record the settings with which `train` would make them."""
    assignments = [f"{param}={value}" for param, value in params.items()]
    trials.data.recipe.settings = Settings(assignments, trials.scaler, trials.seed)
    return trials.run(name, params, seconds)
