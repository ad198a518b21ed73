"""A classifier's decision regions over two features, on the plane that fits the rows best."""

from collections.abc import Sequence
from itertools import combinations, groupby
from operator import mul
from statistics import fmean, pvariance
from typing import Any

from tinyml.host import _svg
from tinyml.host._svg import HEIGHT, LEFT, TOP, WIDTH, Axis, Chart, Point
from tinyml.models import PAIRS
from tinyml.models.pairs import lead

ACROSS, UP = 120, 90  # cells
MAX_POINTS = 3000


class _Plane:
    """The least-squares plane through the rows, with two of their features as its coordinates."""

    def __init__(self, rows: list[list[float]], pair: Sequence[int]) -> None:
        columns = list(zip(*rows))
        self.pair, self.means = pair, [fmean(column) for column in columns]
        centred = [[v - mean for v in column] for column, mean in zip(columns, self.means)]
        with_u, with_v = [[sum(map(mul, own, centred[j])) for own in centred] for j in pair]
        uu, uv, vv = with_u[pair[0]] or 1.0, with_u[pair[1]], with_v[pair[1]] or 1.0
        area = max(uu * vv - uv * uv, 1e-6 * uu * vv)
        self.slopes = [
            ((a * vv - b * uv) / area, (b * uu - a * uv) / area) for a, b in zip(with_u, with_v)
        ]

    def row(self, point: Sequence[float]) -> list[float]:
        u, v = [value - self.means[j] for value, j in zip(point, self.pair)]
        row = [mean + a * u + b * v for mean, (a, b) in zip(self.means, self.slopes)]
        row[self.pair[1]], row[self.pair[0]] = point[1], point[0]
        return row


def _telling(fitted: Any, rows: list[list[float]]) -> tuple[int, int]:
    """The pair whose slice best agrees with the model, among those that part its labels most."""
    rows = rows[:: 1 + len(rows) // 150]
    labels = [fitted.predict_one(row) for row in rows]

    def parting(j: int) -> tuple[bool, float]:
        column = [row[j] for row in rows]
        means = {c: fmean(v for v, own in zip(column, labels) if own == c) for c in set(labels)}
        return len(set(column)) > 2, pvariance([means[c] for c in labels]) / (
            pvariance(column) or 1
        )

    def agreement(pair: tuple[int, int]) -> int:
        plane = _Plane(rows, pair)
        sliced = (plane.row([row[j] for j in pair]) for row in rows)
        return sum(fitted.predict_one(row) == label for row, label in zip(sliced, labels))

    ranked = sorted(((parting(j), j) for j in range(len(rows[0]))), reverse=True)[:8]
    varied = [j for (many, _), j in ranked if many]  # a one-hot column makes a poor axis
    first, second = max(
        combinations(varied if len(varied) > 1 else [j for _, j in ranked], 2), key=agreement
    )
    return min(first, second), max(first, second)


def _margin(fitted: Any, row: list[float], label: Any) -> float:
    """How far a label leads at this row, in units of the SVM's margin."""
    model, classes, features = fitted._model, fitted.classes_, fitted._features(row, 0)
    if label not in classes:
        return 0.0
    state, c, k = model.apply(features), classes.index(label), len(classes)
    if fitted._head.rule == PAIRS:
        score = min(lead(model, state, c, other, k) for other in range(k) if other != c)
    else:
        score = model.output(state, c) if k > 2 else model.output(state, 0) * (1 if c else -1)
    return float(score * model.unit)


def _contour(heights: list[list[float]], xs: list[float], ys: list[float]) -> list[list[Point]]:
    """Where the heights cross zero (marching squares), joined into runs so that dashes show."""
    links: dict[Any, list[Any]] = {}
    for r in range(len(ys) - 1):
        for c in range(len(xs) - 1):
            corners = [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)]
            edges = [tuple(sorted(edge)) for edge in zip(corners, corners[1:] + corners[:1])]
            crossed = [
                e
                for e in edges
                if (heights[e[0][0]][e[0][1]] > 0) != (heights[e[1][0]][e[1][1]] > 0)
            ]
            for a, b in zip(crossed[::2], crossed[1::2]):
                links.setdefault(a, []).append(b)
                links.setdefault(b, []).append(a)
    runs = []
    for edge in sorted(links, key=lambda edge: len(links[edge])):
        run: list[Point] = []
        while links[edge] or run:
            (r0, c0), (r1, c1) = edge
            t = heights[r0][c0] / (heights[r0][c0] - heights[r1][c1])
            run.append((xs[c0] + t * (xs[c1] - xs[c0]), ys[r0] + t * (ys[r1] - ys[r0])))
            if not links[edge]:
                break
            following = links[edge].pop()
            links[following].remove(edge)
            edge = following
        runs.append(run)
    return runs


def _supports(fitted: Any, rows: list[list[float]], labels: list[Any]) -> tuple[list[bool], str]:
    """Which rows the model holds as vectors; or, if it holds none, which would be."""
    model = fitted._model
    if model.kind in (17, 25):
        d, data = model.sizes[0], model.arrays[0]
        vectors = {tuple(data[at : at + d]) for at in range(0, len(data), d)}
        held = [tuple(fitted._features(row, 0)) in vectors for row in rows]
        if any(held):
            return held, "support vector"
    return [
        _margin(fitted, row, y) < 1.002 for row, y in zip(rows, labels)
    ], "on or inside the margin"


def regions(
    fitted: Any, X: Any, y: Any, names: Sequence[str], pair: Any, title: str, svm: bool
) -> str:
    every = [[float(value) for value in row] for row in X]
    stride, d = 1 + (len(every) - 1) // MAX_POINTS, len(every[0])
    rows, flat = every[::stride], d == 1
    labels = [fitted.predict_one(row) for row in rows] if y is None else list(y)[::stride]
    pair = pair or ((0, d - 1) if d < 3 else _telling(fitted, rows))
    axes = [Axis(names[j], [row[j] for row in rows]) for j in pair]
    remarks = [f"The other {d - 2} features follow their linear trend in these two."] * (d > 2)
    remarks += [f"One row in {stride} is shown."] * (stride > 1)
    chart = Chart(
        title, axes[0], axes[1], " ".join(remarks + ["There is only one feature."] * flat)
    )
    xs, ys = [[axis.value((k + 0.5) / n) for k in range(n)] for axis, n in zip(axes, (ACROSS, UP))]
    plane = _Plane(rows, pair)
    cells = [[plane.row((a, b)) for a in xs] for b in ys]
    answers = [[fitted.predict_one(cell) for cell in line] for line in cells]
    classes = list(dict.fromkeys([*fitted.classes_, *labels]))
    w, h = WIDTH // ACROSS, HEIGHT // UP
    for c, label in enumerate(fitted.classes_):
        path = ""
        for r, line in enumerate(answers):
            at = 0
            for own, run in groupby(line):
                length = len(list(run))
                if own == label:
                    path += f"M{LEFT + w * at} {TOP + HEIGHT - h * (r + 1)}"
                    path += f"h{w * length}v{h}h{-w * length}z"
                at += length
        chart.parts.append(
            f'<path d="{path}" fill="{_svg.colour(c)}" opacity=".2" shape-rendering="crispEdges"/>'
        )
    spots = [(row[pair[0]], row[pair[1]]) for row in rows]
    for c, label in enumerate(classes):
        name = "(unknown)" if label is None else label
        chart.points(
            [spot for spot, own in zip(spots, labels) if own == label], c, name if c < 40 else None
        )
    if svm:
        heights = [
            [_margin(fitted, *both) - 1 for both in zip(*lines)] for lines in zip(cells, answers)
        ]
        chart.lines(_contour(heights, xs, ys), _svg.DASHED, "margin")
        ringed, name = _supports(fitted, rows, labels)
        chart.points([spot for spot, held in zip(spots, ringed) if held], None, name)
    return chart.svg()
