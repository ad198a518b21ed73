"""How good some predictions are, as a report gives it."""

from collections import Counter
from typing import NamedTuple

from tinyml.core.hints import Label
from tinyml.host.data import Dataset
from tinyml.host.text import grid, label_text
from tinyml.metrics import accuracy_score, confusion_matrix, mean_squared_error, r2_score
from tinyml.metrics._by_label import _labels

MAX_LABELS = 1100  # a model's 1,024 classes, and some that it never saw
MAX_LABELS_PRINTED = 40
MAX_HEADING_WIDTH = 70
LOPSIDED = 0.7  # with this share in one class, an accuracy can look good and mean nothing
SLIGHT_GAIN = 0.01


class Scores(NamedTuple):
    """Accuracy or R^2; that and more as fields for JSON; and the lines that follow the score."""

    score: float
    fields: dict[str, object]
    details: str


def metric_name(data: Dataset) -> str:
    """What the score is called in a sentence."""
    return "R^2" if data.regression else "accuracy"


def scores_of(data: Dataset, predicted: list[Label]) -> Scores:
    """Compare predictions with the dataset's targets."""
    if data.regression:
        rmse = mean_squared_error(data.y, predicted) ** 0.5
        r2 = r2_score(data.y, predicted)
        fields = {"metric": "r2", "score": r2, "rmse": rmse}
        return Scores(r2, fields, f"Root mean squared error: {rmse:.6g}")

    labels = _labels(data.y, predicted, None)
    if len(labels) > MAX_LABELS:
        raise ValueError(f"the target has {len(labels)} different labels; is it the right column?")
    accuracy = accuracy_score(data.y, predicted)
    counts = confusion_matrix(data.y, predicted, labels=labels)
    fields = {"metric": "accuracy", "score": accuracy, "labels": labels, "confusion_matrix": counts}
    return Scores(accuracy, fields, _confusion_table(labels, counts))


def note_majority(data: Dataset, accuracy: float) -> None:
    """Add a note if an accuracy is only that of always answering the commonest class."""
    counts = Counter(data.y)
    [(label, count)] = counts.most_common(1)
    share = count / len(data.y)
    if not data.regression and LOPSIDED <= share < 1 and accuracy <= share + SLIGHT_GAIN:
        data.notes.append(f"always answering {label!r} would score {share:.4f}")


def _confusion_table(labels: list[Label], counts: list[list[int]]) -> str:
    if len(labels) > MAX_LABELS_PRINTED:
        return f"The confusion matrix has {len(labels)} labels; --json prints it."
    names = [label_text(label) for label in labels]
    headings = names
    if sum(len(name) + 2 for name in names) > MAX_HEADING_WIDTH:  # so number them instead
        headings = [str(number) for number in range(1, len(names) + 1)]
        names = [f"{number} {name}" for number, name in zip(headings, names)]
    rows: list[list[object]] = [["", *headings]]
    rows += [[name, *row] for name, row in zip(names, counts)]
    return "Confusion matrix (a row for each true label):\n" + grid(rows)
