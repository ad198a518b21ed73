"""The `plot` command, and the picture of `tune`."""

from argparse import Namespace
from typing import Any

from tinyml.host import _output, _svg
from tinyml.host import plot as pictures
from tinyml.host._dataset import for_model
from tinyml.host._recipe import feature_names
from tinyml.host._table import Table
from tinyml.host._use import predictions


def plot(args: Namespace) -> None:
    _output.check_output(args.output, args.data, args.model)
    fitted = _output.open_model(args.model)
    kind = args.kind or ("regions" if fitted._head else "regression")
    if (kind == "regression") == bool(fitted._head):
        raise ValueError(
            f"--kind {kind} does not suit a {'classifier' if fitted._head else 'regressor'}"
        )
    data = for_model(fitted, args.data, args, None if kind == "regions" else True)
    if not len(data.X):
        raise ValueError(f"{args.data} has no rows to draw")
    target = data.recipe.target
    subject = f"{data.recipe.model or 'model'}" + f" for {target}" * bool(target)
    if kind == "regions":
        names, pair = Table("the model", feature_names(fitted), [], []), None
        if args.features:
            pair = names.place(args.features[0]), names.place(args.features[1])
        y = None if data.recipe.model == "one-class" else data.y
        svg = pictures.decision_regions(
            fitted, data.X, y, features=pair, title=f"Decision regions: {subject}"
        )
    elif kind == "confusion":
        svg = pictures.confusion(
            data.y, predictions(fitted, data), title=f"Confusion matrix: {subject}"
        )
    else:
        svg = pictures.predicted_against_true(
            data.y, predictions(fitted, data), name=target or "value"
        )
    _output.say(data.notes)
    _output.write_file(args.output, svg.encode())
    print(f"Saved {args.output}.")


def front_picture(
    found: list[Any], front: list[Any], best: Any, metric: str, limit: int | None
) -> str:
    floor = min(result.score for result in front)
    shown = [
        result for result in found if result.score >= floor - 0.25 * abs(best.score - floor) - 0.02
    ]
    x = _svg.Axis(
        "file size, bytes", [r.file_bytes for r in shown] + [limit or best.file_bytes], True
    )
    y = _svg.Axis(f"cross-validated {metric}", [r.score for r in shown])
    chart = _svg.Chart(
        "Score against size", x, y, f"{len(shown)} of the {len(found)} models tried are in view."
    )
    steps: list[_svg.Point] = []
    for result in front:
        if not steps or result.score > steps[-1][1]:
            steps += [(result.file_bytes, score) for _, score in steps[-1:]]
            steps.append((result.file_bytes, result.score))
    chart.lines([steps], 'stroke="#555"', "best for its size")
    if limit:
        chart.lines([[(limit, y.low), (limit, y.high)]], _svg.DASHED, "size limit")
    for c, name in enumerate(dict.fromkeys(result.model for result in shown)):
        chart.points([(r.file_bytes, r.score) for r in shown if r.model == name], c, name)
    chart.points([(best.file_bytes, best.score)], None, "saved")
    return chart.svg()
