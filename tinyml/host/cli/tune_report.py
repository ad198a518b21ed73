"""What `tune` reports of the models that it tried, and of those that it did not."""

import json
import shlex

from tinyml.host.cli.scores import never_found
from tinyml.host.data import Dataset, FeatureSet
from tinyml.host.text import grid, listed
from tinyml.host.training.metric import Metric, commonest, is_lopsided
from tinyml.host.training.trials import Result
from tinyml.host.tuning.race import Race
from tinyml.host.tuning.schedule import Schedule

LARGE_FILE = 100_000  # bytes, which is much of a usual board's heap
PRIVATE_FIELDS = ("content", "confusion", "worth")


def fields_of(result: Result) -> dict[str, object]:
    """For JSON."""
    fields = {name: value for name, value in vars(result).items() if name not in PRIVATE_FIELDS}
    names, magnitude = result.features or (None, None)
    return fields | {"features": names, "magnitude": magnitude}


def validation_of(schedule: Schedule) -> str:
    """How the models were scored."""
    folds, n_rows = schedule.trials.folds, len(schedule.trials.data.X)
    n_tested = sum(len(split.test) for split in folds.splits)
    if isinstance(schedule, Race) and n_tested < n_rows:
        return f"tested on {n_tested:,} held-out rows, {folds.method}"
    return folds.describe()


def untried(schedule: Schedule) -> list[str]:
    """The options that would have `train` try what has no result."""
    models = [f"--model {name}" for name in schedule.untried_models()]
    return models + [features.options() for features in schedule.untried_features()]


def tables(schedule: Schedule, front: list[Result], best: Result) -> list[str]:
    """The models that no other beats, how far each rival got, and what was never tried."""
    data, metric = schedule.trials.data, schedule.trials.metric
    is_race = isinstance(schedule, Race)
    features_tried = _features_tried(schedule.found, metric)
    proviso = ", except narrowly with other features" if features_tried else ""
    lines = [
        f"Tried {len(schedule.found)} models on {data.describe()} ({validation_of(schedule)}). "
        f"No other beats these{proviso}:",
        _front_table(front, best, metric, with_rows=is_race),
        *(_families_tried(schedule.found, metric) if is_race else []),
        *features_tried,
    ]
    if left := untried(schedule):
        lines.append(f"Never tried, or not to the end: {'; '.join(left)}. More --seconds may help.")
    return lines


def notes_on(schedule: Schedule, front: list[Result], best: Result) -> list[str]:
    """What might disappoint in the winner."""
    data, metric, notes = schedule.trials.data, schedule.trials.metric, []
    if missed := never_found(best.confusion):
        remedy = "tune with --metric balanced_accuracy, which rewards finding them"
        if metric.name == "balanced_accuracy":
            remedy = "the features may say too little of them"
        notes.append(f"in validation the winner {missed}; {remedy}")
    if best.rows < len(data.X):
        limits = "--seconds and --max-bytes" if schedule.budget.max_bytes else "--seconds"
        notes.append(
            f"to keep to {limits}, the winner learned from only {best.rows:,} of the "
            f"{len(data.X):,} rows; allow more, or run train with --model " + _train_options(best)
        )
    if best.file_bytes > LARGE_FILE and schedule.budget.max_bytes is None:
        note = f"the winner's {best.file_bytes:,} bytes are too many for most boards"
        if small := [result for result in front if result.file_bytes <= LARGE_FILE]:
            other = min(small, key=Result.rank)
            note += f", while {other.model} scores {metric.text(other.score)}"
            note += f" in {other.file_bytes:,}"
        notes.append(f"{note}; --max-bytes sets a limit")
    return notes


def rare_cases_found(data: Dataset, best: Result) -> list[str]:
    """Where one class has nearly all the rows, what the winner makes of the others."""
    if not is_lopsided(data):
        return []
    usual, counts = commonest(data.y), best.confusion.items()
    rare = list(dict.fromkeys(label for label in data.y if label != usual))
    n_rare = sum(n for (truth, _), n in counts if truth != usual)
    n_found = sum(best.confusion[label, label] for label in rare)
    n_false = sum(n for (truth, said), n in counts if truth == usual != said)
    return [
        f"In validation it finds {n_found:,} of the {n_rare:,} cases of {listed(rare, 5)}, with "
        f"{n_false:,} false alarms among the {best.confusion.total() - n_rare:,} others."
    ]


def _front_table(front: list[Result], best: Result, metric: Metric, with_rows: bool) -> str:
    rows: list[list[object]] = [
        ["", metric.title(), "bytes", "operations", *["rows"] * with_rows, "--model"]
    ]
    for result in front:
        star = "*" if result is best else ""
        sizes = [result.file_bytes, result.operations, *[result.rows] * with_rows]
        rows.append([star, metric.text(result.score), *sizes, _train_options(result)])
    return grid(rows, left=(0, len(rows[0]) - 1))


def _families_tried(found: list[Result], metric: Metric) -> list[str]:
    """Each family's best score, and how far it got in the race."""
    best: dict[str, Result] = {}
    for result in sorted(found, key=Result.rank):
        best.setdefault(result.model, result)
    rows = [
        [metric.text(own.score), max(r.rows for r in found if r.model == model), model]
        for model, own in best.items()
    ]
    return ["Each family's best, and the most rows that it was raced on:", grid(rows, left=(2,))]


def _features_tried(found: list[Result], metric: Metric) -> list[str]:
    """The best score with each set of features, if there were several."""
    best: dict[FeatureSet, Result] = {}
    for result in found:
        if result.features:
            best[result.features] = min(result, best.get(result.features, result), key=Result.rank)
    if len(best) < 2:
        return []
    rows = [[metric.text(own.score), features.options()] for features, own in best.items()]
    heading = f"The best {metric.title()} with each set of features."
    return [f"{heading} Others must beat the first clearly:", grid(rows, left=(1,))]


def _train_options(result: Result) -> str:
    """What `train` needs after --model in order to make it again, as a shell takes it."""
    words = [result.model, "--set"] if result.params else [result.model]
    for name, value in result.params.items():
        text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        if isinstance(value, dict):  # in the quotes that a shell's own leave alone
            text = _dict_text(value)
        words.append(shlex.quote(f"{name}={text}"))
    if result.int8:
        words.append("--int8")
    if result.features:
        words.append(result.features.options())
    return " ".join(words)


def _dict_text(weights: dict[object, object]) -> str:
    pairs = [f"{json.dumps(label, ensure_ascii=False)}:{own}" for label, own in weights.items()]
    return "{" + ",".join(pairs) + "}"
