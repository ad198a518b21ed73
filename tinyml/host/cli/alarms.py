"""What `train` reports of a detector, which has no labels to be scored by."""

from typing import NamedTuple

from tinyml.anomaly import AnomalyDetector
from tinyml.host.cli.report import Report
from tinyml.host.cli.status import Status
from tinyml.host.data import Dataset
from tinyml.host.training import Folds, Plan, false_alarms

EXCESS = 4  # times the alarms that were asked for
MANY_ALARMS = 0.1


class FalseAlarms(NamedTuple):
    """The normal rows that a detector called outliers, in folds that held them out."""

    n_rows: int
    folds: Folds


def count_false_alarms(
    plan: Plan, data: Dataset, folds: Folds, int8: bool, status: Status
) -> FalseAlarms | None:
    """None if a fold's rows are too few."""
    try:
        n_rows = false_alarms(plan, data, folds, int8, status.follow_folds(folds))
    except ValueError as error:  # all the rows were enough, but a fold's are not
        data.notes.append(f"false alarms were not measured, since in a fold: {error}")
        return None
    _note_excess(plan, data, n_rows)
    return FalseAlarms(n_rows, folds)


def _note_excess(plan: Plan, data: Dataset, n_alarms: int) -> None:
    detector = plan.estimator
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


def report_outliers(
    report: Report, data: Dataset, n_outliers: int, alarms: FalseAlarms | None
) -> None:
    """`n_outliers` are those among the rows that it learned from."""
    report.fields |= {"outliers": n_outliers, "false_alarm_rate": None}
    report.lines.append(f"It calls {n_outliers:,} of them outliers (-1), and the rest normal (1).")
    if alarms:
        rate, method = alarms.n_rows / len(data.X), alarms.folds.describe()
        report.fields |= {"false_alarm_rate": rate, "validation": method}
        report.lines.append(
            f"False alarms on held-out normal {data.things()}: {rate:.1%}, "
            f"{alarms.n_rows:,} of {len(data.X):,} ({method})"
        )
