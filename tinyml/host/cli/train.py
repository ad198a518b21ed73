"""The `train` command."""

import io
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from tinyml.models.events import Events
from tinyml.models.predictor import as_predictor
from tinyml.base.estimator import DETECTOR
from tinyml.host import sizes
from tinyml.host.cli import listen, options
from tinyml.host.cli.console import Report, Status, print_notes
from tinyml.host.cli.scores import (
    count_false_alarms,
    details_of,
    never_found,
    note_majority,
    report_faults,
    report_outliers,
)
from tinyml.host.data import Dataset, read_for_training
from tinyml.host.data.columns.verdicts import OUTLIER
from tinyml.host.data.faults import without_faults
from tinyml.host.data.recordings.feature_sets import STATS
from tinyml.host.data.recordings.sensor_steps import count_copies
from tinyml.host.data.settings import Settings, parse_assignments
from tinyml.host.files import check_output, model_bytes, write_file
from tinyml.host.kinds import describe_frame, describe_picture, describe_trigger, trigger_fields
from tinyml.host.text import printable
from tinyml.host.training import catalog, defaults
from tinyml.host.training.effort import long_wait_notes
from tinyml.host.training.fitting import (
    PipelinePlan,
    notes_of,
    warnings_heard,
    with_sensor_step,
    with_stream,
)
from tinyml.host.training.folds import folds_for, normal_folds
from tinyml.host.training.metric import metric_for
from tinyml.host.training.validation import Validation, cross_validate
from tinyml.modelfile import load
from tinyml.pipeline import Pipeline
from tinyml.quantization import quantize

SUMMARY = "train a model, cross-validate it and save it"
DETAILS = """\
models:
  Kernel and network regressors learn a standardised target, so C and epsilon
  are in standard deviations. Predictions are in the original units.

  With --set arithmetic=integer, svc and mlp learn an 8-bit model directly. A
  Quantizer then replaces the scaler, or follows the one that --scale names.

  bayes gets var_smoothing=0.1 if there are text columns. Otherwise a category
  that one class never has would overrule every other column.

  If training should take over 90 seconds, a note names quicker models. That
  estimate may be out by a factor of three.

windows and events:
  A window's features are stats, or for sound spectrum. Sound has 7,000
  samples a second or more.

  Events of sound get spectrum and logistic. Other events get stats,kernels
  and a ridge model, which --resumable makes teachable. If the median event
  has over 200 samples, stats,spectrum is tried too. A detector's events get
  stats,spectrum, and its sound a spectrum of one frame.

  --set also takes n_bands, n_frames, n_points, n_kernels and n_copies.

pictures:
  The frame is by default the size of most files, up to 320x240; otherwise it
  has about 1,000 pixels. Every file is turned upright and stretched to it,
  and what is transparent lies on white. The default --shrink leaves at most
  1,600 pixels. The model also takes a list of numbers of that shrunk size.

  Flat .npy files count as pictures if there are at least 8, with sides of at
  least 8, and neither side is over four times the other. --shrink 1 says so
  of any others.
"""
BOARD_CACHE_BYTES = 4096


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = DETAILS
    options.add_json(parser)
    options.add_learning(parser)
    options.add_metric(parser)
    add = parser.add_argument
    add("--model", help=f"{', '.join(catalog.MODELS)} (default: one that suits the data)")
    add("--set", metavar="NAME=VALUE", action="extend", nargs="+", default=[], help="a parameter")
    add(
        "--normal",
        metavar="LABEL",
        action="extend",
        nargs="+",
        default=[],
        help="the labels that a detector learns from; the others are faults",
    )
    add("--listen", action="store_true", help="each subfolder is a word to listen for in a stream")
    add(
        "--false-alarms",
        metavar="N",
        type=options.above_zero,
        help="in an hour, for which --listen sets its threshold (default: 8)",
    )
    add("--int8", action="store_true", help="save an 8-bit model, and report what that loses")
    add("--resumable", action="store_true", help="let a board go on learning from the file")


def run(args: Namespace) -> None:
    """Fit on all the rows, cross-validate, save, and report."""
    if args.listen:
        return listen.train(args)
    if args.false_alarms:
        raise ValueError("--false-alarms needs --listen; a detector has --set false_alarm_rate")
    data, faults, plan = _prepare(args)
    name, role = data.recipe.model, catalog.role_of(plan.estimator)
    args.int8 = args.int8 and not plan.in_integers()  # which leaves nothing to convert
    if args.resumable and (args.int8 or not catalog.can_resume(plan.estimator)):
        raise ValueError(
            f"--resumable needs a float model that learns online, which this {name} is not"
        )
    if args.resumable and data.picture:
        raise ValueError("a model of pictures cannot be --resumable")
    if role == DETECTOR and args.metric:
        raise ValueError(f"--metric needs labels, and {name} learns from none; give it to evaluate")
    metric = metric_for(data, args.metric, args.positive)
    folds = (normal_folds if role == DETECTOR else folds_for)(data, args.folds, args.seed)
    # To stderr at once, so that it is seen in time wherever the report goes:
    print_notes(long_wait_notes(plan.estimator, data, folds, args.int8, args.resumable))

    validation = n_alarms = None
    with Status() as status, warnings_heard() as heard:
        pipeline = plan.fit_on(data, status.follow("fitting on all rows"))
        model = quantize(pipeline, data.X) if args.int8 else as_predictor(pipeline)
        if folds and role == DETECTOR:
            n_alarms = count_false_alarms(plan, data, folds, args.int8, status)
        elif folds:
            follow = status.follow_folds(folds)
            validation = cross_validate(plan, data, folds, metric, args.int8, follow)
    data.notes += notes_of(heard, data)

    final = with_stream(data, model) if args.int8 else with_sensor_step(data, pipeline)
    content = model_bytes(final, data.recipe.to_bytes(), args.resumable)
    predict_ram, train_ram = final.nbytes(), _training_ram(plan, pipeline, data)
    heap = sizes.heap_to_predict(load(io.BytesIO(content)))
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
            "board_heap_bytes": heap,
        },
        notes=data.notes,
    )
    form = " in integers" if plan.in_integers() else " in 8 bits" if args.int8 else ""
    report.lines.append(f"Trained {name}{form} on {data.describe()}.")
    _report_stream(report, data)
    if data.picture:
        report.fields |= {"features": [], "picture": describe_picture(data.picture)}
        report.lines.append(f"Pictures: {describe_picture(data.picture)}.")
        report.lines.append(f"A board passes {describe_frame(data.picture)}.")
    if n_copies := count_copies(data, plan.estimator):
        report.fields["n_copies"] = n_copies
        report.lines.append(
            f"Augmented with altered copies of each event: --set n_copies={n_copies}"
        )
    if validation:
        _report_validation(report, plan, validation)
    elif role == DETECTOR:
        report_outliers(report, data, model.predict(data.X).count(OUTLIER), n_alarms, folds)
        if faults:
            report_faults(report, faults.through(data.stream) if data.stream else faults, model)
    elif args.folds == 0 and args.metric:
        data.notes.append("with --folds 0 nothing is scored; give --metric to evaluate")
    elif args.folds != 0:
        report.lines.append("There are too few rows, or groups of each class, to cross-validate.")
    write_file(args.output, content)
    report.lines.append(f"Saved {args.output}: {len(content):,} bytes.")
    on_board = sizes.on_a_board(heap, len(content) + sizes.CODE_ON_DISK)
    report.lines.append(f"On a board it takes {on_board}.")
    if not data.picture:
        to_train = sizes.in_kb(train_ram + sizes.CODE_TO_TRAIN)
        report.lines.append(f"To train there on these rows takes about {to_train}.")
    report.show(args.json)


def _prepare(args: Namespace) -> tuple[Dataset, Dataset | None, PipelinePlan]:
    """The rows, a detector's faults, and the learner.

    The recipe records what was chosen as if it had been typed.
    """
    typed = parse_assignments(args.set)
    sensor_params, params = catalog.split_params(typed)
    name = catalog.model_name(args.model) if args.model else None
    check_output(args.output, *options.input_files(args.data, *args.more))
    role = catalog.role_of(catalog.estimator_for(name, params, args.seed)) if name else None
    if args.normal and role != DETECTOR:
        raise ValueError("--normal needs a detector, such as --model anomaly")
    choices = replace(options.column_choices(args), normal=args.normal)
    data, faults = read_for_training(options.data_file(args), choices, role), None
    if role == DETECTOR:
        data, faults = without_faults(data)
    asked = defaults.TypedOptions(
        args.features, args.magnitude, args.seed, role, args.resumable, sensor_params
    )
    with Status() as status:
        data = defaults.with_usual_features(data, asked, status.follow("making features"))

    chosen = defaults.usual_sensor_params(data, asked)
    if name:
        usual = defaults.usual_params(name, data, args.scale)
        data.notes += [
            f"these columns call for --set {key}={value}, so that is the default"
            for key, value in usual.items()
            if key not in typed and not data.picture
        ]
    else:
        name, usual = defaults.usual_learner(data, asked)
        if data.regression:
            data.notes.append(f"the target looks like a quantity, so the model is {name}")
    chosen |= usual
    params = usual | params
    implied = [f"{key}={value}" for key, value in chosen.items() if key not in typed]
    data.recipe.model = name
    data.recipe.settings = Settings([*implied, *args.set], args.scale, args.seed)
    estimator = catalog.estimator_for(name, params, args.seed)
    return data, faults, PipelinePlan(estimator, args.scale, data.picture)


def _report_stream(report: Report, data: Dataset) -> None:
    """The plain statistics of a window go without saying."""
    if not (data.feature_set and data.cuts):
        return
    names, magnitude = data.feature_set
    report.fields |= {"feature_set": names, "magnitude": magnitude, "rate": data.recipe.rate}
    if data.feature_set != (STATS, None) or not data.cuts.window:
        assignments = data.recipe.settings.assignments if data.recipe.settings else ()
        settings = " ".join(["", "--set", *assignments]) if assignments else ""
        words = f"{data.feature_set.options()} --model {data.recipe.model}{settings}"
        report.lines.append(f"Options: {printable(words)}")
    if isinstance(data.stream, Events):
        report.fields["trigger"] = trigger_fields(data.stream)
        report.lines.append(f"Trigger: {describe_trigger(data.stream)}.")


def _training_ram(plan: PipelinePlan, pipeline: Pipeline, data: Dataset) -> int:
    """The bytes that a board needs for the rows, and for the same fit on them."""
    n_outputs = 1 if data.regression else len(pipeline.classes_)
    on_board = pipeline
    if plan.estimator.get_params().get("cache_bytes", 0) is None:  # a board's default is smaller
        on_board = plan.pipeline()
        _, learner = on_board.steps[-1]
        learner.set_params(cache_bytes=BOARD_CACHE_BYTES)
    width = data.X.n_features
    if data.cuts and not data.cuts.window:  # for events, a pipeline asks how long they are
        width = len(data.cuts.samples) // len(data.X)
    working = with_sensor_step(data, on_board).memory_needed(len(data.X), width, n_outputs)
    return working + data.X.nbytes()


def _report_validation(report: Report, plan: PipelinePlan, validation: Validation) -> None:
    outcome = validation.int8 or validation.floating  # that of the model that is saved
    data, metric = outcome.data, outcome.metric
    details = details_of(data, metric, outcome.predicted())
    score, method = outcome.score(), outcome.folds.describe()
    report.fields |= details.fields
    report.fields |= {"score": score, "validation": method, "fold_scores": outcome.fold_scores()}
    report.lines.append(f"Cross-validated {metric.title()}: {metric.text(score)} ({method})")
    if validation.int8:
        float_score = validation.floating.score()
        loss = score - float_score if metric.is_loss() else float_score - score
        amount = metric.text(loss) if metric.is_loss() else f"{100 * loss:.2f} points"
        report.fields |= {"float_score": float_score, "int8_loss": loss}
        report.lines.append(f"Lost to 8 bits: {amount}, from {metric.text(float_score)}")
    report.lines += details.lines
    note_majority(data, metric, outcome.predicted())
    if missed := never_found(outcome.confusion()):
        can_weigh = plan.estimator.get_params().get("class_weight", "") is None
        remedy = "--set class_weight=balanced" if can_weigh else "tune --metric balanced_accuracy"
        data.notes.append(f"in cross-validation the model {missed}; try {remedy}")
