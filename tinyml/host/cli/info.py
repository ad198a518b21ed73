"""The `info` command."""

import os
from argparse import ArgumentParser, Namespace

from tinyml.models.affine import Affine
from tinyml.models.events import Events
from tinyml.models.linear import LinearModel
from tinyml.models.listening import Listening
from tinyml.models.origin import Origin
from tinyml.models.picture import Picture
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stream
from tinyml.models.tree_sums import TreeSumsModel
from tinyml.models.trees import TreesModel
from tinyml.host.cli import options
from tinyml.host.cli.console import Report
from tinyml.host.data import Recipe, feature_names, recipe_of
from tinyml.host.data.columns.encoding import Column, TextColumn
from tinyml.host.data.recordings.feature_names import feature_set_of, summary_of
from tinyml.host.files import model_path, open_model
from tinyml.host.kinds import (
    describe,
    describe_frame,
    describe_trigger,
    kind_name,
    operations,
    trigger_fields,
)
from tinyml.host.sizes import CODE_ON_DISK, heap_to_predict, on_a_board
from tinyml.host.text import grid, printable, to_single
from tinyml.tree import export_text

SUMMARY = "describe a model, and the rows that it takes"
MIN_DECIMALS = 2
MAX_TERMS = 12  # of an equation


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    options.add_model(parser)
    options.add_json(parser)
    parser.add_argument("--rules", action="store_true", help="print a tree")


def run(args: Namespace) -> None:
    """Describe the model, or print its rules."""
    if args.rules:
        _print_rules(args.model)
    else:
        _report_on(args.model).show(args.json)


def _print_rules(path: str) -> None:
    fitted = open_model(path)
    rules = export_text(fitted, feature_names=feature_names(fitted), decimals=_decimals(fitted))
    for line in rules.removesuffix("\n").split("\n"):
        print(printable(line))


def _decimals(fitted: Predictor) -> int:
    """The fewest, from two up, with which each of a tree's thresholds reads back as itself."""
    tree = fitted.model
    thresholds = tree.thresholds if isinstance(tree, TreesModel | TreeSumsModel) else []
    decimals = MIN_DECIMALS
    for threshold in thresholds:
        while to_single(round(threshold, decimals)) != threshold:
            decimals += 1
    return decimals


def _report_on(path: str) -> Report:
    fitted = open_model(path, must_predict=False)
    recipe = recipe_of(fitted)
    before_head = [stage for stage in fitted.stages if stage is not fitted.head]
    stages = [describe(stage) for stage in before_head]
    kind = kind_name(before_head[-1])
    labels = fitted.classes_ if fitted.head else None
    file_bytes, ram_bytes, work = (
        os.path.getsize(model_path(path)),
        fitted.nbytes(),
        operations(fitted),
    )
    fields: dict[str, object] = {
        "kind": kind,
        "model": recipe.model or None,
        "stages": stages,
        "target": recipe.target,
        "labels": labels,
        "features": recipe.features(),
        "fills": {column.name: column.fill for column in recipe.columns if column.fill is not None},
        "file_bytes": file_bytes,
        "predict_ram_bytes": ram_bytes,
        "board_heap_bytes": heap_to_predict(fitted),
        "operations": work,
    }

    origin = f", trained as {recipe.model}" if recipe.model else ""
    facts = [("Kind", f"{kind} model{origin}")]
    facts += [("" if at else "Stages", stage) for at, stage in enumerate(stages)]
    if isinstance(stream := fitted.stream, Listening):
        fields |= {"rate": stream.rate, "threshold": stream.threshold}
        facts.append(("Rate", f"{stream.rate} samples a second"))
        facts.append(("Threshold", f"{stream.threshold:.2f}"))
    elif fitted.stream:
        facts += _stream_facts(fitted.stream, feature_names(fitted), recipe, fields)
    if equation := _equation(fitted, recipe):
        fields["equation"] = equation
        facts.append(("Equation", equation))
    if recipe.target:
        facts.append(("Target", recipe.target))
    if labels:
        facts.append(("Labels", ", ".join(map(str, labels))))
    facts.append(("File", f"{file_bytes:,} bytes"))
    facts.append(("RAM", f"{ram_bytes:,} bytes to predict, besides code"))
    facts.append(("Board", on_a_board(heap_to_predict(fitted), file_bytes + CODE_ON_DISK)))
    facts.append(("Work", f"{work:,} operations a prediction"))
    if isinstance(first := fitted.stages[0], Picture):
        passes = f"A board passes predict_one {describe_frame(first)}."
        return Report(fields | {"features": []}, [grid(facts, left=(0, 1)), passes])
    call = "push(sample)" if fitted.stream else "predict_one(row)"
    lines = [
        grid(facts, left=(0, 1)),
        f"A board passes these to {call}, unscaled and in this order:",
        _feature_table(recipe),
    ]
    return Report(fields, lines)


def _stream_facts(
    stream: Stream, names: list[str], recipe: Recipe, fields: dict[str, object]
) -> list[tuple[str, str]]:
    """Lines on the features that it makes, and on its trigger. The same go into `fields`."""
    feature_set, magnitude = feature_set_of(stream)
    fields |= {"feature_set": feature_set, "magnitude": magnitude, "rate": recipe.rate}
    fields["stream_features"] = names
    facts, first = [], 0
    for feature in summary_of(stream).features:
        last = first + feature.n_outputs - 1
        which = f"{first} {names[first]!r} to {last} {names[last]!r}"
        facts.append(("" if first else "Features", f"{describe(feature)}: {which}"))
        first = last + 1
    if recipe.rate:
        facts.append(("Rate", f"{recipe.rate:g} samples a second"))
    if isinstance(stream, Events):
        fields["trigger"] = trigger_fields(stream)
        facts.append(("Trigger", describe_trigger(stream)))
    return facts


def _equation(fitted: Predictor, recipe: Recipe) -> str:
    """That of a small linear regression, in the units of its columns; or else ""."""
    model, names = fitted.model, feature_names(fitted)
    if not isinstance(model, LinearModel) or fitted.head or model.n_outputs > 1:
        return ""
    *weights, bias = model.weights[: model.n_inputs + 1]
    (bias,) = fitted.with_targets([bias])
    for scaler in reversed(fitted.transforms):
        if isinstance(scaler, Origin):
            bias -= sum(w * x for w, x in zip(weights, scaler.restored([0.0] * len(weights))))
            continue
        if not isinstance(scaler, Affine) or scaler.clip:
            return ""
        bias += scaler.low * sum(weights)
        weights = [weight / scale for weight, scale in zip(weights, scaler.scales)]
        bias -= sum(weight * centre for weight, centre in zip(weights, scaler.centres))
    digits = 12 if any(isinstance(stage, Origin) for stage in fitted.stages) else 7
    names = [f"column {name}" if name.isdecimal() else name for name in names]
    terms = [f"{'-+'[w >= 0]} {abs(w):.7g} * {name}" for w, name in zip(weights, names)]
    return (
        f"{recipe.target or 'y'} = {bias:.{digits}g} {' '.join(terms)}"
        if len(terms) <= MAX_TERMS
        else ""
    )


def _feature_table(recipe: Recipe) -> str:
    hints = [hint for column in recipe.columns for hint in _hints(column)]
    rows = [(j, name, hint) for j, (name, hint) in enumerate(zip(recipe.features(), hints))]
    return grid(rows, left=(1, 2))


def _hints(column: Column) -> list[str]:
    """What to pass for each of a column's features."""
    if isinstance(column, TextColumn):
        return [
            "1 or 0; 1 if missing" if category == column.fill else "1 or 0"
            for category in column.categories
        ]
    return ["" if column.fill is None else f"if missing, {column.fill}"]
