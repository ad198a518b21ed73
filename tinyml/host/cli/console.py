"""What a command shows: a status line while it works, and then its notes and its report."""

import json
import math
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TextIO

from tinyml.core.hints import Callback, Label, T
from tinyml.models.predictor import Predictor
from tinyml.host.data import DataFile, Dataset, Targets, rows_for_model
from tinyml.host.data.recordings.extraction import unknown_in
from tinyml.host.text import printable
from tinyml.host.training.fitting import without_stream
from tinyml.host.training.folds import FoldPlan

QUIET_SECONDS = 0.3  # work that is done by then shows nothing
REFRESH_SECONDS = 0.2
MIN_COLUMNS = 20
ERASE_TO_END = "\x1b[K"


class Status:
    """One line on stderr that keeps changing, if that is a terminal and the work takes a while."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._due = self._start + QUIET_SECONDS if sys.stderr.isatty() else math.inf
        self._shown = False

    def show(self, text: str) -> None:
        """Replace the line, unless it was changed a moment ago."""
        now = time.monotonic()
        if now < self._due:
            return
        line = printable(f"[{now - self._start:.0f} s] {text}")
        columns = max(shutil.get_terminal_size().columns, MIN_COLUMNS)
        self._write(line[: columns - 1])
        self._due = now + REFRESH_SECONDS
        self._shown = True

    def follow(self, task: str) -> Callback:
        """A callback for `fit`, which shows the task and its steps."""
        if self._due == math.inf:
            return lambda _: None
        return lambda step: self.show(f"{task}, step {step}" if step else task)

    def follow_folds(self, folds: FoldPlan) -> Callable[[int], Callback]:
        """What gives such a callback for each fold."""
        return lambda fold: self.follow(f"fold {fold + 1} of {len(folds.splits)}")

    def __enter__(self) -> "Status":
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._write("")

    def _write(self, line: str) -> None:
        print(f"\r{line}{ERASE_TO_END}", end="", file=sys.stderr, flush=True)


def rows_with_status(
    fitted: Predictor, file: DataFile, target: str | None, targets: Targets
) -> Dataset:
    """`rows_for_model`, while a status counts any windows or events."""
    with Status() as status:
        return rows_for_model(fitted, file, target, targets, status.follow("making features"))


def predict_with_status(fitted: Predictor, data: Dataset) -> list[Label]:
    """The model's answer for each row, while a status counts them."""
    return with_unknown(fitted, data, each_with_status(without_stream(fitted).predict_one, data))


def with_unknown(fitted: Predictor, data: Dataset, answers: list[Label]) -> list[Label]:
    """The answers, with "unknown" for each event that is like none of the model's examples."""
    if fitted.stream and data.cuts:
        return fitted.with_unknown(answers, unknown_in(fitted.stream, data.cuts))
    return answers


def each_with_status(answer: Callable[[list[float]], T], data: Dataset) -> list[T]:
    """A function of each row, while a status counts them."""
    answers = []
    with Status() as status:
        for row in data.X:
            answers.append(answer(row))
            status.show(f"row {len(answers):,} of {len(data.X):,}")
    return answers


def print_notes(notes: Sequence[str], stream: TextIO | None = None) -> None:
    """Tell the user what was done unasked: by default on stderr, apart from the results."""
    for note in notes:
        print("Note:", printable(note), file=stream or sys.stderr, flush=True)


@dataclass
class Report:
    """The same facts twice: `fields` for --json, and otherwise `notes` and `lines`."""

    fields: dict[str, object]
    lines: list[str] = field(default_factory=list)
    notes: Sequence[str] = ()

    def show(self, as_json: bool) -> None:
        """Print one form or the other."""
        if as_json:
            print(json.dumps(self.fields, indent=2))
        else:
            print_notes(self.notes, sys.stdout)
            print("\n".join(self.lines))
