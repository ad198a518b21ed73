"""The `tune` command: the best model whose file fits, found within a time limit."""

import io
import time
from argparse import ArgumentParser, Namespace

from tinyml.models.predictor import as_predictor
from tinyml.host.cli import options, tune_report
from tinyml.host.cli.console import Report, Status, print_notes
from tinyml.host.cli.scores import answers_of, baseline_of
from tinyml.host.data import Dataset, Targets, read_for_model, read_for_training
from tinyml.host.data.recordings.feature_sets import FeatureSet, rivals_of
from tinyml.host.files import check_distinct, check_output, write_file
from tinyml.host.plot.front import score_against_size
from tinyml.host.text import listed
from tinyml.host.training.catalog import estimator_for
from tinyml.host.training.copies import originals_of
from tinyml.host.training.defaults import TypedOptions, with_usual_features
from tinyml.host.training.fitting import PipelinePlan, with_stream
from tinyml.host.training.folds import FoldPlan, folds_for
from tinyml.host.training.metric import Metric, commonest, is_lopsided, metric_for
from tinyml.host.training.trials import Budget, Result, TrialRunner, front_of
from tinyml.host.tuning.race import Race, fold_count, is_large, thinned
from tinyml.host.tuning.schedule import Schedule, network_seconds
from tinyml.host.tuning.tuner import Tuner
from tinyml.modelfile import load

SUMMARY = "search for the best model that fits a size"
DETAILS = """\
the search:
  It tries one setting of each family of models, and then settings near the
  best, in floats and in 8 bits. One candidate may take a third of the time.
  The report lists each model that no other beats on score, size and
  operations at once.

  For recordings, up to a quarter of the time goes to other features and the
  magnitude. To win, they must gain 0.02, and more than the folds' standard
  error. --features and --magnitude fix those choices.

  If one class has 90% of the rows, and the others at least 10 rows, it judges
  by balanced accuracy and tries class weights. Under any metric but accuracy
  and log_loss, it tries them once a class is twice the size of another.

large tables:
  Above 2,000 rows the models race, or above 1,000 if the table has over
  200,000 cells. Each family learns from a small sample, and the leaders go on
  to larger ones. All are tested on the same held-out rows, unless you pass
  --folds.

  The winner then learns from all the rows, and keeps its earlier score. That
  fit is skipped if it would break --max-bytes, or overrun --seconds by more
  than a tenth. Reading the file counts towards --seconds.
"""
MANY_ROWS = 1000  # past this, fewer folds will do
FEW_FOLDS = 3
USUAL_SECONDS = 30
NETWORK_TRIALS = 2  # for which a search on pictures has time, besides
GRACE = 0.1  # the share of the time by which the winner's last fit may overrun it


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = DETAILS
    options.add_json(parser)
    options.add_learning(parser)
    options.add_metric(parser, "accuracy or r2, but balanced_accuracy if one class has 90%%")
    add, at_least = parser.add_argument, options.at_least
    add("--max-bytes", metavar="N", type=at_least(1), help="the largest model file to accept")
    add(
        "--seconds",
        metavar="S",
        type=at_least(0, float),
        default=USUAL_SECONDS,
        help="default: 30; more for pictures",
    )
    add("--jobs", metavar="N", type=at_least(1), default=1, help="processes (default: 1)")
    add(
        "--test",
        metavar="DATA",
        help="a file or a folder that the search never sees, for an honest score",
    )
    add("--plot", metavar="FILE.svg", help="draw the front of score against size")


def run(args: Namespace) -> None:
    """GridWalk, save the best model that fits, and list its rivals."""
    began = time.monotonic()
    outputs = [args.output, args.plot] if args.plot else [args.output]
    inputs = options.input_files(args.data, *args.more, *filter(None, [args.test]))
    for path in outputs:
        check_output(path, *inputs)
    check_distinct(outputs)
    data = _read(args)
    metric = _choose_metric(data, args)
    folds = _choose_folds(data, args.folds, args.seed)
    test = _read_test(data, args) if args.test else None  # now, so that a mistake costs no search

    trials = TrialRunner(data, folds, args.scale, args.seed, metric)
    if args.seconds is USUAL_SECONDS:  # and not a float that the user gave
        args.seconds = _usual_seconds(trials)
    schedule = _schedule_for(trials, args, time.monotonic() - began)
    budget = schedule.budget
    found = _search(schedule, began + (1 + GRACE) * args.seconds)
    front = front_of(found)
    best = _best_of(front, budget)
    data.notes += best.notes + tune_report.notes_on(schedule, front, best)
    if test:
        data.notes += [f"{args.test}: {note}" for note in test.notes]

    baseline = baseline_of(data, metric)
    fields = {
        **tune_report.fields_of(best),
        **baseline.fields,
        "validation": tune_report.validation_of(schedule),
        "tried": len(schedule.found),
        "untried": tune_report.untried(schedule),
        "notes": data.notes,
        "front": [tune_report.fields_of(result) for result in front],
        "optimistic": test is None,
    }
    lines = [
        *tune_report.tables(schedule, front, best),
        *baseline.lines,
        f"Saved * as {args.output}: {best.file_bytes:,} bytes.",
        *tune_report.rare_cases_found(data, best),
    ]
    if test:
        test_score = _score_on(test, best, metric)
        fields["test_score"] = test_score
        lines.append(f"Its {metric.title()} on {args.test}: {metric.text(test_score)}")
    else:
        title = metric.title()
        lines.append(
            f"Its {title} is optimistic, as the best of many; --test FILE gives a fair one."
        )
    write_file(args.output, best.content)
    if args.plot:
        check_distinct(outputs)  # again: only now can a disk that ignores case tell
        write_file(args.plot, score_against_size(found, best, metric, budget.max_bytes).encode())
    Report(fields, lines, data.notes).show(args.json)


def _read(args: Namespace) -> Dataset:
    data = read_for_training(options.data_file(args), options.column_choices(args), role=None)
    with Status() as status:
        asked = TypedOptions(args.features, args.magnitude, args.seed)
        return with_usual_features(data, asked, status.follow("making features"))


def _rivals(data: Dataset, args: Namespace) -> list[FeatureSet]:
    if not (data.cuts and data.feature_set):
        return []
    n_channels = data.cuts.samples.n_channels
    return rivals_of(data.feature_set, bool(args.features), n_channels, data.recipe.rate)


def _usual_seconds(trials: TrialRunner) -> float:
    """On pictures, no quick model comes near a convolutional network."""
    seconds = USUAL_SECONDS + round(NETWORK_TRIALS * network_seconds(trials))
    if seconds > 2 * USUAL_SECONDS:
        print_notes([f"networks are slow to try, so the search has --seconds {seconds}"])
    return seconds


def _schedule_for(trials: TrialRunner, args: Namespace, spent: float) -> Schedule:
    """The seconds spent on reading a large table count, up to half of them all."""
    budget = Budget(args.seconds, args.jobs, args.max_bytes)
    if not is_large(trials.data):
        return Schedule(trials, budget, _rivals(trials.data, args))
    return Race(trials, budget._replace(seconds=max(args.seconds - spent, args.seconds / 2)))


def _choose_metric(data: Dataset, args: Namespace) -> Metric:
    """Whoever collects rare cases wants them found, and accuracy rewards overlooking them."""
    if args.metric or not is_lopsided(data):
        return metric_for(data, args.metric, args.positive)
    label = commonest(data.y)
    data.notes.append(
        f"{data.y.count(label) / len(data.y):.1%} of the {data.things()} are {listed([label])}, so "
        "models are judged by balanced accuracy, in which each class counts alike; --metric f1 "
        "gives fewer false alarms, and --metric accuracy the fewest mistakes"
    )
    return metric_for(data, "balanced_accuracy", args.positive)


def _choose_folds(data: Dataset, count: int | None, seed: int) -> FoldPlan:
    """A large table needs only some of its folds, unless the user has asked for a count."""
    can_thin = is_large(data) and not count
    if not count and (len(data.X) > MANY_ROWS or data.picture) and not data.groups:
        count = fold_count(data) if can_thin and not data.files else FEW_FOLDS
    folds = folds_for(data, count or None, seed)
    if not folds:
        raise ValueError(
            "there are too few rows or classes to cross-validate, so nothing to tune by"
        )
    return thinned(data, folds, seed) if can_thin else folds


def _read_test(data: Dataset, args: Namespace) -> Dataset:
    """The test rows as the winner will take them. A model that is quick to fit stands in for it."""
    name = "knn-regressor" if data.regression else "knn"
    estimator = estimator_for(name, {"n_neighbors": 1, "algorithm": "brute"}, seed=0)
    plan = PipelinePlan(estimator, "none", data.picture)
    stand_in = with_stream(data, as_predictor(plan.fit(data.X, data.y)))
    stand_in.recipe_json = data.recipe.to_bytes()
    file = options.data_file(args)._replace(path=args.test, more=())
    return _unseen(read_for_model(stand_in, file, args.target, Targets.REQUIRED), data, args.test)


def _unseen(test: Dataset, data: Dataset, name: str) -> Dataset:
    """The test rows that are no copies of training rows. A note says whom they stand for."""
    n, things = len(data.y), test.things()
    fresh = [i for i, original in enumerate(originals_of(data, test)[n:]) if original >= n]
    if not fresh:
        raise ValueError(
            f"all the {things} of {name} are in the training data, so it tests nothing"
        )
    if n_copies := len(test.y) - len(fresh):
        test.notes.append(f"left out {n_copies:,} {things} that repeat the training data")
    if known := sorted(" ".join(group) for group in set(test.groups) & set(data.groups)):
        test.notes.append(f"training has {listed(known, 3)} too, so its score is not of new groups")
    return test.only(fresh)


def _score_on(test: Dataset, result: Result, metric: Metric) -> float:
    """Only now is it known which features the test's windows or events need."""
    model = load(io.BytesIO(result.content))
    if model.stream:
        with Status() as status:
            test = test.through(model.stream, status.follow("making features"))
    return metric.score(test.y, answers_of(model, test, metric))


def _search(schedule: Schedule, deadline: float) -> list[Result]:
    """The results that may win."""
    with Status() as status:
        try:
            Tuner(schedule).run(status.show)
            if isinstance(schedule, Race):
                status.show("fitting the best on all rows")
                schedule.refit_winner(deadline - time.monotonic())
        except KeyboardInterrupt:
            if not schedule.found:
                raise
            schedule.trials.data.notes.append("interrupted, so this is the best so far")
    return schedule.eligible()


def _best_of(front: list[Result], budget: Budget) -> Result:
    if not front:
        raise ValueError("no model could be trained on these rows")
    if best := budget.winner(front):
        return best
    smallest = min(result.file_bytes for result in front)
    raise ValueError(
        f"no model fits in {budget.max_bytes:,} bytes; the smallest found takes {smallest:,}"
    )
