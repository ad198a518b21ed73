"""The `train` command."""

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import NamedTuple

from tinyml.core.hints import Callback
from tinyml.base.estimator import DETECTOR
from tinyml.base.online import OnlineLearner
from tinyml.host.cli import options
from tinyml.host.cli.report import Report
from tinyml.host.cli.scores import metric_name, note_majority, scores_of
from tinyml.host.cli.status import Status
from tinyml.host.data import Dataset, rows_for_training
from tinyml.host.data.file_labels import OUTLIER
from tinyml.host.data.settings import Settings, parse_assignments
from tinyml.host.files import check_output, model_bytes, write_file
from tinyml.host.training import (
    MODELS,
    Folds,
    Plan,
    Validation,
    cross_validate,
    estimator_for,
    false_alarms,
    folds_for,
    model_name,
    normal_folds,
    with_front,
    with_stream,
)
from tinyml.host.training.warned import notes_of
from tinyml.pipeline import Pipeline
from tinyml.quantization import quantize

SUMMARY = "train a model, cross-validate it and save it"
BOARD_CACHE_BYTES = 4096


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    options.add_json(parser)
    options.add_learning(parser)
    add = parser.add_argument
    add("--model", help=f"{', '.join(MODELS)} (default: svc, or svr for a quantity)")
    add("--set", metavar="NAME=VALUE", action="extend", nargs="+", default=[], help="a parameter")
    add("--int8", action="store_true", help="save an 8-bit model, and report what that loses")
    add("--resumable", action="store_true", help="let a board go on learning from the file")


def run(args: Namespace) -> None:
    """Fit on all the rows, cross-validate, save, and report."""
    params = parse_assignments(args.set)
    name = model_name(args.model) if args.model else None
    check_output(args.output, *options.input_files(args.data, *args.more))
    role = estimator_for(name, params, args.seed)._ROLE if name else None
    data = rows_for_training(options.data_file(args), options.column_choices(args), role)
    name = name or _default_model(data)
    data.recipe.model = name
    data.recipe.settings = Settings(args.set, args.scale, args.seed)
    plan = Plan(estimator_for(name, params, args.seed), args.scale)
    args.int8 = args.int8 and not plan.in_integers()  # which leaves nothing to convert
    if args.resumable and (args.int8 or not isinstance(plan.estimator, OnlineLearner)):
        raise ValueError(
            f"--resumable needs a float model that learns online, which this {name} is not"
        )

    with Status() as status, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        pipeline = plan.fit(data.X, data.y, status.follow("fitting on all rows"))
        model = quantize(pipeline, data.X) if args.int8 else pipeline._predictor()
        validation = _validate(plan, data, args, status)
        alarms = _count_false_alarms(plan, data, args, status) if role == DETECTOR else None
    data.notes += notes_of([warning.message for warning in caught], data)

    final = with_stream(data, model) if args.int8 else with_front(data, pipeline)
    content = model_bytes(final, data.recipe.to_bytes(), args.resumable)
    predict_ram, train_ram = final.nbytes(), _training_ram(plan, pipeline, data)
    report = Report(
        {
            "model": name,
            "rows": len(data.X),
            "features": data.recipe.features(),
            "notes": data.notes,
            "converged": pipeline.converged_,
            "score": None,
            "file": args.output,
            "file_bytes": len(content),
            "predict_ram_bytes": predict_ram,
            "train_ram_bytes": train_ram,
        },
        notes=data.notes,
    )
    form = " in integers" if plan.in_integers() else " in 8 bits" if args.int8 else ""
    report.lines.append(f"Trained {name}{form} on {data.describe()}.")
    if validation:
        _report_validation(report, data, validation)
    elif role == DETECTOR:
        _report_outliers(report, data, model.predict(data.X).count(OUTLIER), alarms)
    elif args.folds != 0:
        report.lines.append("There are too few rows, or groups of each class, to cross-validate.")
    write_file(args.output, content)
    report.lines.append(f"Saved {args.output}: {len(content):,} bytes.")
    report.lines.append(
        f"RAM on a board, besides code: {predict_ram:,} bytes to predict, "
        f"{train_ram:,} to train on these rows."
    )
    report.show(args.json)


def _default_model(data: Dataset) -> str:
    if not data.regression:
        return "svc"
    data.notes.append("the target looks like a quantity, so the model is svr")
    return "svr"


def _validate(plan: Plan, data: Dataset, args: Namespace, status: Status) -> Validation | None:
    folds = folds_for(data, args.folds, args.seed)
    if not folds:
        return None

    return cross_validate(plan, data, folds, args.int8, _follower(status, folds))


class FalseAlarms(NamedTuple):
    """The normal rows that a detector called outliers, in folds that held them out."""

    n_rows: int
    folds: Folds


def _count_false_alarms(
    plan: Plan, data: Dataset, args: Namespace, status: Status
) -> FalseAlarms | None:
    folds = normal_folds(data, args.folds, args.seed)
    if not folds:
        return None
    try:
        return FalseAlarms(
            false_alarms(plan, data, folds, args.int8, _follower(status, folds)), folds
        )
    except ValueError as error:  # all the rows were enough, but a fold's are not
        data.notes.append(f"false alarms were not measured, since in a fold: {error}")
        return None


def _follower(status: Status, folds: Folds) -> Callable[[int], Callback]:
    return lambda fold: status.follow(f"fold {fold + 1} of {len(folds.splits)}")


def _report_outliers(
    report: Report, data: Dataset, n_outliers: int, alarms: FalseAlarms | None
) -> None:
    report.fields |= {"outliers": n_outliers, "false_alarm_rate": None}
    report.lines.append(f"It calls {n_outliers:,} of them outliers (-1), and the rest normal (1).")
    if alarms:
        rate, method = alarms.n_rows / len(data.X), alarms.folds.describe()
        report.fields |= {"false_alarm_rate": rate, "validation": method}
        report.lines.append(
            f"False alarms on held-out normal {data.things()}: {rate:.1%}, "
            f"{alarms.n_rows:,} of {len(data.X):,} ({method})"
        )


def _training_ram(plan: Plan, pipeline: Pipeline, data: Dataset) -> int:
    """The bytes that a board needs for the rows, and for the same fit on them."""
    n_outputs = 1 if data.regression else len(pipeline.classes_)
    on_board = pipeline
    if plan.estimator.get_params().get("cache_bytes", 0) is None:  # a board's default is smaller
        on_board = plan.pipeline()
        on_board._final().set_params(cache_bytes=BOARD_CACHE_BYTES)
    buffers = with_front(data, on_board).memory_needed(len(data.X), data.X.n_features, n_outputs)
    return buffers + data.X.nbytes()


def _report_validation(report: Report, data: Dataset, validation: Validation) -> None:
    outcome = validation.int8 or validation.floating  # that of the model that is saved
    scores = scores_of(data, outcome.predicted)
    score, method = outcome.score(), outcome.folds.describe()
    report.fields |= scores.fields
    report.fields |= {"score": score, "validation": method, "fold_scores": outcome.fold_scores()}
    report.lines.append(f"Cross-validated {metric_name(data)}: {score:.4f} ({method})")
    if validation.int8:
        float_score = validation.floating.score()
        loss = float_score - score
        report.fields |= {"float_score": float_score, "int8_loss": loss}
        report.lines.append(f"Lost to 8 bits: {100 * loss:.2f} points, from {float_score:.4f}")
    report.lines.append(scores.details)
    note_majority(data, score)
