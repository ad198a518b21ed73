"""The `tune` command: the best model whose file fits, found within a time limit."""

import io
from argparse import ArgumentParser, Namespace

from tinyml.host.cli import options
from tinyml.host.cli.report import Report
from tinyml.host.cli.scores import metric_name, scores_of
from tinyml.host.cli.status import Status, predict_with_status
from tinyml.host.data import DataFile, Dataset, Targets, read_for_model, read_for_training
from tinyml.host.data.feature_sets import SPECTRUM, FeatureSet, is_sound, rivals_of
from tinyml.host.files import check_distinct, check_output, write_file
from tinyml.host.plot.front import score_against_size
from tinyml.host.text import grid
from tinyml.host.training import (
    Agenda,
    Budget,
    Folds,
    Plan,
    Result,
    Trials,
    Tuner,
    estimator_for,
    folds_for,
    front_of,
    with_stream,
)
from tinyml.host.training.defaults import Wishes, with_usual_features
from tinyml.modelfile import load

SUMMARY = "search for the best model that fits a size"
MANY_ROWS = 1000  # past this, fewer folds will do
FEW_FOLDS = 3


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    options.add_json(parser)
    options.add_learning(parser)
    add, at_least = parser.add_argument, options.at_least
    add("--max-bytes", metavar="N", type=at_least(1), help="the largest model file to accept")
    add("--seconds", metavar="S", type=at_least(0, float), default=30, help="default: 30")
    add("--jobs", metavar="N", type=at_least(1), default=1, help="processes (default: 1)")
    add(
        "--test",
        metavar="DATA",
        help="a file or a folder that the search never sees, for an honest score",
    )
    add("--plot", metavar="FILE.svg", help="draw the front of score against size")


def run(args: Namespace) -> None:
    """Search, save the best model that fits, and list its rivals."""
    outputs = [args.output, args.plot] if args.plot else [args.output]
    inputs = options.input_files(args.data, *args.more, *filter(None, [args.test]))
    for path in outputs:
        check_output(path, *inputs)
    check_distinct(outputs)
    data = _read(args)
    folds = _choose_folds(data, args.folds, args.seed)
    test = _read_test(data, args) if args.test else None  # now, so that a mistake costs no search

    budget = Budget(args.seconds, args.jobs, args.max_bytes)
    agenda = Agenda(Trials(data, folds, args.scale, args.seed), budget, _rivals(data, args))
    _search(agenda)
    found = agenda.eligible()
    front = front_of(found)
    best = _best_of(front, budget)
    data.notes += best.notes
    if test:
        data.notes += [f"{args.test}: {note}" for note in test.notes]

    metric = metric_name(data)
    fields = {
        **_fields_of(best),
        "validation": folds.describe(),
        "tried": len(agenda.found),
        "notes": data.notes,
        "front": [_fields_of(result) for result in front],
        "optimistic": test is None,
    }
    lines = [
        f"Tried {len(agenda.found)} models on {data.describe()} ({folds.describe()}). "
        "No other beats these:",
        _front_table(front, best, metric),
        *_features_tried(agenda.found, metric),
        f"Saved * as {args.output}: {best.file_bytes:,} bytes.",
    ]
    if test:
        test_score = _score_on(test, best)
        fields["test_score"] = test_score
        lines.append(f"Its {metric} on {args.test}: {test_score:.4f}")
    else:
        lines.append(
            f"Its {metric} is optimistic, as the best of many; --test FILE gives a fair one."
        )
    write_file(args.output, best.content)
    if args.plot:
        check_distinct(outputs)  # again: only now can a disk that ignores case tell
        write_file(args.plot, score_against_size(found, best, metric, budget.max_bytes).encode())
    Report(fields, lines, data.notes).show(args.json)


def _read(args: Namespace) -> Dataset:
    """Sound starts from its spectrum, even in windows, since the statistics say little of it."""
    data = read_for_training(options.data_file(args), options.column_choices(args), role=None)
    names = args.features or (SPECTRUM if is_sound(data.recipe.rate) else None)
    with Status() as status:
        wishes = Wishes(names, args.magnitude, args.seed)
        return with_usual_features(data, wishes, status.follow("making features"))


def _rivals(data: Dataset, args: Namespace) -> list[FeatureSet]:
    if not (data.cuts and data.feature_set):
        return []
    n_channels = data.cuts.samples.n_channels
    return rivals_of(data.feature_set, bool(args.features), n_channels, data.recipe.rate)


def _choose_folds(data: Dataset, count: int | None, seed: int) -> Folds:
    if not count:
        count = FEW_FOLDS if len(data.X) > MANY_ROWS and not data.groups else None
    folds = folds_for(data, count, seed)
    if not folds:
        raise ValueError(
            "there are too few rows or classes to cross-validate, so nothing to tune by"
        )
    return folds


def _read_test(data: Dataset, args: Namespace) -> Dataset:
    """The test rows as the winner will take them. A model that is quick to fit stands in for it."""
    name = "knn-regressor" if data.regression else "knn"
    estimator = estimator_for(name, {"n_neighbors": 1, "algorithm": "brute"}, seed=0)
    stand_in = with_stream(data, Plan(estimator, "none").fit(data.X, data.y)._predictor())
    stand_in._columns = data.recipe.to_bytes()
    file = DataFile(args.test, args.encoding, args.header, label_pattern=args.label_pattern)
    return read_for_model(stand_in, file, args.target, Targets.REQUIRED)


def _score_on(test: Dataset, result: Result) -> float:
    """Only now is it known which features the test's windows or events need."""
    model = load(io.BytesIO(result.content))
    if model._window:
        with Status() as status:
            test = test.through(model._window, status.follow("making features"))
    return scores_of(test, predict_with_status(model, test)).score


def _search(agenda: Agenda) -> None:
    with Status() as status:
        try:
            Tuner(agenda).run(status.show)
        except KeyboardInterrupt:
            if not agenda.found:
                raise
            agenda.trials.data.notes.append("interrupted, so this is the best so far")


def _best_of(front: list[Result], budget: Budget) -> Result:
    if not front:
        raise ValueError("no model could be trained on these rows")
    admitted = [result for result in front if budget.admits(result)]
    if not admitted:
        smallest = min(result.file_bytes for result in front)
        raise ValueError(
            f"no model fits in {budget.max_bytes:,} bytes; the smallest found takes {smallest:,}"
        )
    return min(admitted, key=Result.rank)


def _fields_of(result: Result) -> dict[str, object]:
    fields = {name: value for name, value in vars(result).items() if name != "content"}
    names, magnitude = result.features or (None, None)
    return fields | {"features": names, "magnitude": magnitude}


def _features_tried(found: list[Result], metric: str) -> list[str]:
    """The best score with each set of features, if there were several."""
    best: dict[FeatureSet, float] = {}
    for result in found:
        if result.features:
            best[result.features] = max(result.score, best.get(result.features, result.score))
    if len(best) < 2:
        return []
    rows = [[f"{score:.4f}", features.options()] for features, score in best.items()]
    heading = f"The best {metric} with each set of features. Others must beat the first clearly:"
    return [heading, grid(rows, left=(1,))]


def _front_table(front: list[Result], best: Result, metric: str) -> str:
    rows: list[list[object]] = [["", metric, "bytes", "operations", "--model"]]
    for result in front:
        star = "*" if result is best else ""
        score = f"{result.score:.4f}"
        words = _train_options(result)
        rows.append([star, score, result.file_bytes, result.operations, words])
    return grid(rows, left=(0, 4))


def _train_options(result: Result) -> str:
    """What `train` needs after --model in order to make it again."""
    words = [result.model, "--set"]
    for name, value in result.params.items():
        text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        words.append(f"{name}={text}")
    if result.int8:
        words.append("--int8")
    if result.features:
        words.append(result.features.options())
    return " ".join(words)
