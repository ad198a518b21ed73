"""The models that `tune` tried: their scores against their sizes."""

from tinyml.host.plot.chart import Axis, Chart, Point
from tinyml.host.plot.svg import DASHED, SOLID
from tinyml.host.training import Metric, Result, front_of


def score_against_size(
    found: list[Result], best: Result, metric: Metric, max_bytes: int | None
) -> str:
    """A mark for each model, but for those far below the front, which would squash the rest."""
    front = front_of(found)
    lowest = min(result.quality() for result in front)
    cutoff = lowest - 0.25 * abs(best.quality() - lowest) - 0.02
    shown = [result for result in found if result.quality() >= cutoff]

    sizes = [result.file_bytes for result in shown] + [max_bytes or best.file_bytes]
    x = Axis("file size, bytes", sizes, log=True)
    y = Axis(f"cross-validated {metric.title()}", [result.score for result in shown])
    remark = f"{len(shown)} of the {len(found)} models tried are in view."
    chart = Chart("Score against size", x, y, remark)
    chart.add_lines([_staircase(front)], SOLID, "best for its size")
    if max_bytes:
        chart.add_lines([[Point(max_bytes, y.low), Point(max_bytes, y.high)]], DASHED, "size limit")
    for style, model in enumerate(dict.fromkeys(result.model for result in shown)):
        points = [_point(result) for result in shown if result.model == model]
        chart.add_marks(points, style, model)
    chart.add_rings([_point(best)], "saved")
    return chart.to_svg()


def _point(result: Result) -> Point:
    return Point(result.file_bytes, result.score)


def _staircase(front: list[Result]) -> list[Point]:
    """The corners of the line that gives the best score within each size."""
    best, *others = front
    corners = [_point(best)]
    for result in others:
        if result.quality() > best.quality():
            corners += [Point(result.file_bytes, best.score), _point(result)]
            best = result
    return corners
