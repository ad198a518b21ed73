"""How good a model is, as a report gives it: by its score, or a detector by its false alarms."""

from collections import Counter
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from tinyml.core.hints import Label
from tinyml.models.predictor import Predictor
from tinyml.anomaly import AnomalyDetector
from tinyml.host.cli.console import Report, Status, each_with_status, with_unknown
from tinyml.host.data import Dataset
from tinyml.host.data.columns.verdicts import OUTLIER
from tinyml.host.text import grid, label_text, listed
from tinyml.host.training.fitting import PipelinePlan, without_stream
from tinyml.host.training.folds import FoldPlan
from tinyml.host.training.metric import Answer, Metric, commonest
from tinyml.host.training.validation import Confusion, cross_validate
from tinyml.metrics import accuracy_score, confusion_matrix, mean_squared_error

MAX_LABELS = 1100  # a model's 1,024 classes, and some that it never saw
MAX_LABELS_PRINTED = 40
MAX_HEADING_WIDTH = 70
LOPSIDED = 0.7  # with this share in one class, an accuracy can look good and mean nothing
SLIGHT_GAIN = 0.01
FEWEST_MISSED = 5  # rows of a class, from which finding none of them is no accident
EXCESS = 4  # times the alarms that were asked for
MANY_ALARMS = 0.1


class Details(NamedTuple):
    """What goes with a score: as fields for JSON, and as the lines that follow it."""

    fields: dict[str, object]
    lines: list[str]


def answers_of(fitted: Predictor, data: Dataset, metric: Metric) -> list[Answer]:
    """What the metric needs to know of the model on each row."""
    answers = each_with_status(partial(metric.answer, without_stream(fitted)), data)
    labels = with_unknown(fitted, data, [answer.label for answer in answers])
    return [answer._replace(label=label) for answer, label in zip(answers, labels)]


def baseline_of(data: Dataset, metric: Metric) -> Details:
    """The score of a guess that ignores the features, which a model must beat."""
    score = metric.baseline(data.y)
    guess = "the mean" if data.regression else listed([commonest(data.y)])
    if metric.name == "log_loss":
        guess = "each class's share"
    fields: dict[str, object] = {"metric": metric.name, "baseline": score}
    if metric.positive is not None:
        fields["positive"] = metric.positive
    return Details(fields, [f"Always guessing {guess} scores {metric.text(score)}."])


def details_of(data: Dataset, metric: Metric, predicted: list[Label]) -> Details:
    """The baseline, and then the error or the confusion matrix."""
    fields, lines = baseline_of(data, metric)
    if data.regression:
        rmse = mean_squared_error(data.y, predicted) ** 0.5
        if metric.name != "rmse":
            lines.append(f"Root mean squared error: {rmse:.6g}")
        return Details(fields | {"rmse": rmse}, lines)

    labels = sorted({*data.y, *predicted}, key=lambda c: (c is None, isinstance(c, str), c))
    if len(labels) > MAX_LABELS:
        raise ValueError(f"the target has {len(labels)} different labels; is it the right column?")
    counts = confusion_matrix(data.y, predicted, labels=labels)
    fields |= {"labels": labels, "confusion_matrix": counts}
    return Details(fields, [*lines, _confusion_table(labels, counts)])


def scores_by_group(data: Dataset, metric: Metric, answers: list[Answer]) -> Details:
    """Each group's own score. One whose rows cannot give this metric has none."""
    members: dict[str, list[int]] = {}
    for i, key in enumerate(data.groups):
        members.setdefault(" ".join(key), []).append(i)
    if not members:
        return Details({}, [])
    scores: dict[str, float | None] = dict.fromkeys(members)
    table: list[list[object]] = [["", data.things(), metric.title()]]
    for name, rows in members.items():
        with suppress(ValueError):
            scores[name] = metric.score([data.y[i] for i in rows], [answers[i] for i in rows])
        score = scores[name]
        table.append([label_text(name), len(rows), "" if score is None else metric.text(score)])
    return Details({"group_scores": scores}, ["By group:\n" + grid(table)])


def note_majority(data: Dataset, metric: Metric, predicted: list[Label]) -> None:
    """Add a note if an accuracy is only that of always answering the commonest class."""
    if metric.name != "accuracy":
        return
    label = commonest(data.y)
    share = data.y.count(label) / len(data.y)
    if LOPSIDED <= share < 1 and accuracy_score(data.y, predicted) <= share + SLIGHT_GAIN:
        data.notes.append(f"always answering {label!r} would score {share:.4f}")


def never_found(confusion: Confusion) -> str:
    """Words for the classes of which no row was predicted rightly, or "" if there are none."""
    sizes = Counter(truth for truth, _ in confusion.elements())
    missed = [c for c, size in sizes.items() if size >= FEWEST_MISSED and not confusion[c, c]]
    if not missed:
        return ""
    names = listed(missed, 5) if isinstance(missed[0], str) else f"class {listed(missed, 5)}"
    return f"finds none of the {sum(sizes[c] for c in missed):,} cases of {names}"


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


def count_false_alarms(
    plan: PipelinePlan, data: Dataset, folds: FoldPlan, int8: bool, status: Status
) -> int | None:
    """The normal rows that a detector calls outliers, held out. None if a fold has too few."""
    follow = status.follow_folds(folds)
    try:
        floating, small = cross_validate(plan, data, folds, Metric("accuracy"), int8, follow)
    except ValueError as error:  # all the rows were enough, but a fold's are not
        data.notes.append(f"false alarms were not measured, since in a fold: {error}")
        return None
    n_alarms, detector = (small or floating).predicted().count(OUTLIER), plan.estimator
    if isinstance(detector, AnomalyDetector):
        if n_alarms > EXCESS * max(1, detector.false_alarm_rate * len(data.X)):
            data.notes.append(
                "there are far more false alarms than false_alarm_rate asks for: the held-out "
                f"{data.things()} show states that the others lack, so record more of each"
            )
    elif n_alarms > MANY_ALARMS * len(data.X):
        data.notes.append(
            "one-class rejects a share nu of its own rows, or more of new ones; for few false "
            "alarms, use --model anomaly"
        )
    return n_alarms


def report_outliers(
    report: Report, data: Dataset, n_outliers: int, n_alarms: int | None, folds: FoldPlan | None
) -> None:
    """`n_outliers` are those among the rows that it learned from."""
    report.fields |= {"outliers": n_outliers, "false_alarm_rate": None}
    report.lines.append(f"It calls {n_outliers:,} of them outliers (-1), and the rest normal (1).")
    if folds and n_alarms is not None:
        rate, method = n_alarms / len(data.X), folds.describe()
        report.fields |= {"false_alarm_rate": rate, "validation": method}
        report.lines.append(
            f"False alarms on held-out normal {data.things()}: {rate:.1%}, "
            f"{n_alarms:,} of {len(data.X):,} ({method})"
        )


def report_faults(report: Report, faults: Dataset, detector: Predictor) -> None:
    """How many it catches of those that are labelled as faults, from which it did not learn."""
    count, n_caught = len(faults.X), detector.predict(faults.X).count(OUTLIER)
    report.fields |= {"normal": faults.recipe.normal, "faults": count, "faults_caught": n_caught}
    report.lines.append(
        f"It learned only from {listed(faults.recipe.normal, 5)}. Of the {count:,} other "
        f"{faults.things()}, it catches {n_caught:,} ({n_caught / count:.1%})."
    )
