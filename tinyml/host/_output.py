"""What commands write: reports, progress, and files that are never left half-written."""

import io
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from tinyml.host._dataset import Dataset
from tinyml.metrics import _labels, accuracy_score, confusion_matrix, mean_squared_error, r2_score
from tinyml.modelfile import load, save
from tinyml.modelfile._writer import replace_file

Progress = Callable[[int], object] | None


def printable(text: object) -> str:
    """Users' text, without the characters that would steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def say(notes: Sequence[str], stream: Any = None) -> None:
    for note in notes:
        print("Note:", printable(note), file=stream or sys.stderr)


def grid(rows: Sequence[Sequence[object]], left: Sequence[int] = (0,)) -> str:
    """Aligned columns. Those in `left` hold text, and the others numbers."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = [
        "  ".join(
            c.ljust(w) if j in left else c.rjust(w) for j, (c, w) in enumerate(zip(row, widths))
        )
        for row in cells
    ]
    return "\n".join("  " + line.rstrip() for line in lines)


def scores(data: Dataset, predicted: list[Any]) -> dict[str, Any]:
    if data.regression:
        error = mean_squared_error(data.y, predicted)
        return {"metric": "r2", "score": r2_score(data.y, predicted), "rmse": error**0.5}
    labels = _labels(data.y, predicted, None)
    if len(labels) > 1100:
        raise ValueError(f"the target has {len(labels)} different labels; is it the right column?")
    return {
        "metric": "accuracy",
        "score": accuracy_score(data.y, predicted),
        "labels": labels,
        "confusion_matrix": confusion_matrix(data.y, predicted, labels=labels),
    }


def details(report: dict[str, Any]) -> str:
    """The lines that follow a score."""
    if "rmse" in report:
        return f"Root mean squared error: {report['rmse']:.6g}"
    names = ["(unknown)" if label is None else label for label in report["labels"]]
    if len(names) > 40:
        return f"The confusion matrix has {len(names)} labels; --json prints it."
    heads = names
    if sum(len(str(name)) + 2 for name in names) > 70:  # too wide, so number them
        heads = list(range(1, len(names) + 1))
        names = [f"{number} {name}" for number, name in zip(heads, names)]
    rows = [["", *heads]] + [[name, *row] for name, row in zip(names, report["confusion_matrix"])]
    return "Confusion matrix (a row for each true label):\n" + grid(rows)


def metric_name(report: dict[str, Any]) -> str:
    return "R^2" if report["metric"] == "r2" else "accuracy"


def finish(report: dict[str, Any], lines: list[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps(report, indent=2))
    else:
        say(report.get("notes", ()), sys.stdout)
        print("\n".join(lines))


def check_output(path: str, *inputs: str | None) -> None:
    """Refuse, before the work, a place where the result could not or should not go."""
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise ValueError(f"cannot write {path}: it is a folder, or its folder does not exist")
    for source in inputs:
        if (
            source
            and os.path.exists(source)
            and os.path.exists(path)
            and os.path.samefile(source, path)
        ):
            raise ValueError(f"the output {path} would overwrite an input")


def write_file(path: str, data: bytes) -> None:
    replace_file(path, lambda stream: stream.write(data))


def model_bytes(model: Any, recipe: bytes, resumable: bool = False) -> bytes:
    model._predictor()._columns, stream = recipe, io.BytesIO()
    save(model, stream, resumable)
    return stream.getvalue()


def open_model(path: str, predicts: bool = True) -> Any:
    try:
        fitted = load(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}")
    if predicts and not fitted._model:
        raise ValueError(f"{path} holds only transforms, and no model")
    return fitted


class Status:
    """One line on stderr that keeps changing, if that is a terminal and the work takes a while."""

    def __init__(self) -> None:
        self.start, self.shown = time.monotonic(), False
        self.due = self.start + 0.3 if sys.stderr.isatty() else float("inf")

    def show(self, text: str) -> None:
        now = time.monotonic()
        if now >= self.due:
            line = printable(f"[{now - self.start:.0f} s] {text}")
            line = line[: max(shutil.get_terminal_size().columns, 20) - 1]
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
            self.due, self.shown = now + 0.2, True

    def __enter__(self) -> "Status":
        return self

    def __exit__(self, *_: object) -> None:
        if self.shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
