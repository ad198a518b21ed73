"""The commands that use a saved model: `predict`, `evaluate` and `info`."""

import csv
import io
import os
import sys
from argparse import Namespace
from typing import Any

from tinyml.host import _output
from tinyml.host._dataset import Dataset, for_model
from tinyml.host._recipe import recipe_of

KINDS = {1: "window", 2: "scaler", 3: "polynomial", 4: "rounding", 32: "head"}
KINDS |= {16: "linear", 17: "kernel", 18: "network", 19: "neighbors", 20: "trees"}
KINDS |= {24: "8-bit network", 25: "8-bit kernel", 26: "8-bit neighbors", 27: "8-bit trees"}


def predictions(fitted: Any, data: Dataset) -> list[Any]:
    with _output.Status() as status:
        found = []
        for row in data.X:
            found.append(fitted.predict_one(row))
            status.show(f"row {len(found):,} of {len(data.X):,}")
    return found


def _by_sample(data: Dataset, answers: list[Any]) -> list[Any]:
    """Each sample gets its recording's latest answer, and those before the first get that one."""
    by_end, start, latest = dict(zip(data.ends, answers)), 0, None
    spread: list[Any] = []
    for i in range(data.n_rows):
        if data.series and data.series[i] != data.series[start]:
            start, latest = i, None
        if i in by_end:
            if latest is None:
                spread[start:] = [by_end[i]] * (i - start)
            latest = [by_end[i]]
        spread.append(latest and latest[0])
    return spread


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe leads."""
    if isinstance(value, str) and len(value) > 1 and value.lstrip(" ")[:1] in tuple("=+-@\t\r"):
        return "'" + value
    return f"{value:.7g}" if isinstance(value, float) else value


def predict(args: Namespace) -> None:
    if args.output:
        _output.check_output(args.output, args.data, args.model)
    fitted = _output.open_model(args.model)
    data = for_model(fitted, args.data, args, False)
    answers, text = predictions(fitted, data), io.StringIO()
    width = 1 if fitted._head else fitted._model.sizes[1]
    if data.window:
        answers = _by_sample(data, answers)
        data.notes += ["rows in no whole window, or unknown, are left blank"] * (None in answers)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["prediction"] + [f"prediction_{m + 1}" for m in range(1, width)])
    writer.writerows(
        map(_cell, answer if isinstance(answer, list) else [answer]) for answer in answers
    )
    _output.say(data.notes)
    if args.output:
        _output.write_file(args.output, text.getvalue().encode())
    else:
        sys.stdout.write(text.getvalue())


def evaluate(args: Namespace) -> None:
    fitted = _output.open_model(args.model)
    data = for_model(fitted, args.data, args, True)
    report = {"rows": len(data.X), "notes": data.notes}
    report |= _output.scores(data, predictions(fitted, data))
    heading = _output.metric_name(report).capitalize()
    things = "windows" if data.window else "rows"
    line = f"{heading}: {report['score']:.4f} on {len(data.X):,} {things}"
    _output.finish(report, [line, _output.details(report)], args.json)


def operations(fitted: Any) -> int:
    """About how many multiplications or comparisons one prediction takes, at worst."""
    total = 0
    for stage in fitted._stages:
        kind, (d, m, *rest) = stage.kind, getattr(stage, "sizes", (0, 0))
        if kind in (16, 18, 24):
            widths = [d, *rest[kind == 18 :], m]
            total += sum(a * b for a, b in zip(widths, widths[1:]))
        elif kind in (17, 25, 19, 26):
            total += rest[0] * d + (rest[1] if kind in (17, 25) else 0)
        elif kind in (20, 27):
            roots, features, _, links, _ = stage.arrays
            depths = [0] * len(links)
            for node in reversed(range(len(links))):
                if features[node] != 65535:
                    depths[node] = 1 + max(depths[links[node]], depths[links[node] + 1])
            total += sum(depths[root] for root in roots)
        else:
            total += m * rest[0] if kind == 1 else m
    return total


def _stage(stage: Any) -> str:
    kind, (d, m, *rest) = stage.kind, stage.sizes
    name, detail = KINDS[kind], ""
    if kind == 1:
        detail = f"{rest[0]} samples, every {rest[1]}, "
    elif kind in (17, 25):
        detail = f"{rest[0]:,} vectors, "
        detail += ("linear, ", "poly, ", "rbf, ", "sigmoid, ")[rest[2]] if kind == 17 else ""
    elif kind in (18, 24):
        hidden = rest[kind == 18 :]
        name = name if hidden or kind == 18 else "8-bit linear"
        detail = f"hidden layers {'-'.join(map(str, hidden))}, " * bool(hidden)
    elif kind in (19, 26):
        detail = f"{rest[1]} nearest of {rest[0]:,} rows, "
    elif kind in (20, 27):
        detail = f"{rest[0]:,} with {rest[1]:,} nodes, "
    return f"{name} ({detail}{d} in, {m} out)"


def info(args: Namespace) -> None:
    fitted = _output.open_model(args.model, False)
    recipe, stages = recipe_of(fitted), [_stage(s) for s in fitted._stages if s.kind != 32]
    fills = [(c.name, c.fill) for c in recipe.columns if c.fill == c.fill]
    report = {
        "kind": stages[-1].partition(" (")[0],
        "model": recipe.model or None,
        "stages": stages,
        "target": recipe.target,
        "labels": fitted.classes_ if fitted._head else None,
        "features": recipe.features(),
        "fills": dict(fills),
        "file_bytes": os.path.getsize(args.model + ".new" * (not os.path.exists(args.model))),
        "predict_ram_bytes": fitted.nbytes(),
        "operations": operations(fitted),
    }
    facts = [
        ("Kind", f"{report['kind']} model" + f", trained as {recipe.model}" * bool(recipe.model))
    ]
    facts += [("" if at else "Stages", stage) for at, stage in enumerate(stages)]
    facts += [("Target", recipe.target)] if recipe.target else []
    facts += [("Labels", ", ".join(map(str, fitted.classes_)))] if fitted._head else []
    facts += [("File", f"{report['file_bytes']:,} bytes")]
    facts += [("RAM", f"{fitted.nbytes():,} bytes to predict, besides code")]
    facts += [("Work", f"{report['operations']:,} operations a prediction")]
    call = "push(sample)" if fitted._window else "predict_one(row)"
    lines = [
        _output.grid(facts, (0, 1)),
        f"A board passes these to {call}, unscaled and in this order:",
    ]
    rows: list[list[object]] = []
    for column in recipe.columns:
        fill = f"if missing, {column.fill}" if column.fill == column.fill else ""
        for name, value in zip(column.features(), column.categories or [""]):
            usual = "; 1 if missing" * (value == column.fill)
            rows.append([len(rows), name, fill if not value else "1 or 0" + usual])
    _output.finish(report, [*lines, _output.grid(rows, (1, 2))], args.json)


def show_rules(args: Namespace) -> None:
    from tinyml.host._recipe import feature_names
    from tinyml.tree import export_text

    fitted = _output.open_model(args.model)
    for line in export_text(fitted, feature_names=feature_names(fitted)).split("\n")[:-1]:
        print(_output.printable(line))
