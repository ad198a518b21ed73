"""What `train` reports of a detector, which has no labels to be scored by."""

from argparse import Namespace
from typing import NamedTuple

from tinyml.host.cli.report import Report
from tinyml.host.cli.status import Status
from tinyml.host.data import Dataset
from tinyml.host.training import Folds, Plan, false_alarms, normal_folds


class FalseAlarms(NamedTuple):
    """The normal rows that a detector called outliers, in folds that held them out."""

    n_rows: int
    folds: Folds


def count_false_alarms(
    plan: Plan, data: Dataset, args: Namespace, status: Status
) -> FalseAlarms | None:
    """None if the rows are too few, or --folds is 0."""
    folds = normal_folds(data, args.folds, args.seed)
    if not folds:
        return None
    try:
        return FalseAlarms(
            false_alarms(plan, data, folds, args.int8, status.follow_folds(folds)), folds
        )
    except ValueError as error:  # all the rows were enough, but a fold's are not
        data.notes.append(f"false alarms were not measured, since in a fold: {error}")
        return None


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
