"""Running a search's trials in worker processes, until the time or the candidates run out."""

import math
import multiprocessing
import os
import queue
import signal
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from tinyml.host.training.trials import ModelTrial, Result, TrialRunner, front_of
from tinyml.host.tuning.schedule import Schedule, Task

if TYPE_CHECKING:  # importing it fails where there are no processes
    from multiprocessing.pool import Pool

# What starting a pool raises in Pyodide, and in sandboxes without fork, semaphores or threads:
NO_PROCESSES = (ImportError, OSError, RuntimeError, AttributeError, ValueError)
POLL_SECONDS = 0.1


class Tuner:
    """Collects results in its schedule, where they survive a Ctrl-C."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.trials = schedule.trials
        self.budget = schedule.budget
        self.found = schedule.found
        self._began = time.monotonic()
        self._answers: queue.Queue[tuple[Task, list[Result]] | BaseException] = queue.Queue()
        self._n_running = 0

    def run(self, show: Callable[[str], None]) -> None:
        """GridWalk, and `show` how it goes. However short the time, it waits for a first result."""
        deadline = self._began + self.budget.seconds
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
                while self._n_running < jobs and (task := self.schedule.next(self._now())):
                    self._start(pool, task)
                if not self._n_running:
                    return
                show(self._summary())
                self._collect()

    def _run_here(self, deadline: float, show: Callable[[str], None]) -> None:
        """Without workers nothing can stop a trial from outside, so each is told the time left."""
        while not self.found or time.monotonic() < deadline:
            task = self.schedule.next(self._now())
            if not task:
                return
            show(self._summary())
            seconds = self._seconds_for(task)
            if self.found:
                seconds = min(seconds, deadline - time.monotonic())
            self._take(task, self.trials.run(task.trial, seconds))

    def _now(self) -> float:
        return time.monotonic() - self._began

    def _seconds_for(self, task: Task) -> float:
        if not (self.found or self._n_running):
            return math.inf  # for the only hope of a result
        return self.schedule.seconds_for(task, self._now())

    def _start(self, pool: "Pool", task: Task) -> None:
        pool.apply_async(
            _run_trial,
            (task.trial, self._seconds_for(task)),
            callback=lambda results: self._answers.put((task, results)),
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
        self._take(*answer)

    def _take(self, task: Task, results: list[Result]) -> None:
        self.schedule.report(task, results, self._now())
        usual = [result for result in self.found if result.features == self.schedule.usual]
        front = {id(result) for result in front_of(usual)}
        for result in usual:
            if id(result) not in front:  # only the front can win, so only its files are kept
                result.content = b""

    def _summary(self) -> str:
        summary = f"{len(self.found)} models tried"
        if best := self.budget.winner(self.found):
            summary += f", best {self.trials.metric.text(best.score)}"
        return summary


_worker_trials: (
    TrialRunner  # set once in each worker, so that the rows are not sent with every task
)


def _start_worker(trials: TrialRunner) -> None:
    global _worker_trials
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    _worker_trials = trials


def _run_trial(trial: ModelTrial, seconds: float) -> list[Result]:
    return _worker_trials.run(trial, seconds)
