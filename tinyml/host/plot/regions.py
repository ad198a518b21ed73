"""A classifier's decision regions over two features, on the plane that fits the rows best."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from tinyml.core.checks import column
from tinyml.core.hints import Column, Label, Table
from tinyml.models.predictor import Predictor, as_predictor
from tinyml.base.inputs import as_matrix
from tinyml.host.data import feature_names
from tinyml.host.plot.chart import BOTTOM, HEIGHT, MAX_POINTS, WIDTH, Axis, Chart, Point
from tinyml.host.plot.margins import contour, has_margins, margin, support_vectors, within_margin
from tinyml.host.plot.plane import Plane, telling_features
from tinyml.host.plot.svg import DASHED, LEFT, colour
from tinyml.host.text import label_text

if TYPE_CHECKING:
    from tinyml.models.predictor import Fitted

CELL_SIZE = 4  # in pixels
MAX_CLASSES_IN_LEGEND = 40


def decision_regions(
    model: "Fitted",
    X: Table,
    y: Column | None = None,
    *,
    names: Sequence[str] | None = None,
    features: tuple[int, int] | None = None,
    title: str = "Decision regions",
) -> str:
    """A classifier's regions over two `features`, by default the most telling, and the rows.

    An SVM also gets its margins, and rings around its support vectors.
    """
    fitted = as_predictor(model)
    matrix = as_matrix(X)
    if not fitted.head:
        raise ValueError("only a classifier has decision regions")
    if names is None:
        names = [f"feature {name}" if name.isdecimal() else name for name in feature_names(fitted)]

    stride = 1 + (len(matrix) - 1) // MAX_POINTS
    rows = [[float(value) for value in row] for row in matrix[::stride]]
    if y is None:
        labels = [fitted.predict_one(row) for row in rows]
    else:
        labels = list(column(y, len(matrix)))[::stride]

    d = matrix.n_features
    if not features:
        features = telling_features(fitted, rows) if d > 2 else (0, d - 1)
    x_axis, y_axis = [Axis(names[j], [row[j] for row in rows]) for j in features]
    chart = Chart(title, x_axis, y_axis, _remark(d, stride))
    plane = Plane(rows, *features)
    grid = Grid(fitted, plane, chart)

    for style, label in enumerate(fitted.classes_):
        chart.elements.append(grid.region(label, colour(style)))
    for style, label in enumerate(dict.fromkeys([*fitted.classes_, *labels])):
        points = [plane.point_of(row) for row, own in zip(rows, labels) if own == label]
        chart.add_marks(points, style, label_text(label) if style < MAX_CLASSES_IN_LEGEND else None)
    if has_margins(model):
        chart.add_lines(grid.margins(), DASHED, "margin")
        if vectors := support_vectors(fitted, rows):
            chart.add_rings(map(plane.point_of, vectors), "support vector")
        else:
            inside = within_margin(fitted, rows, labels)
            chart.add_rings(map(plane.point_of, inside), "on or inside the margin")
    return chart.to_svg()


class Grid:
    """The model's answer at the centre of each cell of a chart, from the bottom line up."""

    def __init__(self, fitted: Predictor, plane: Plane, chart: Chart) -> None:
        self.fitted = fitted
        self.xs = _centres(chart.x, WIDTH // CELL_SIZE)
        self.ys = _centres(chart.y, HEIGHT // CELL_SIZE)
        self.rows = [[plane.row_at(Point(x, y)) for x in self.xs] for y in self.ys]
        self.answers = [[fitted.predict_one(row) for row in line] for line in self.rows]

    def region(self, label: Label, fill: str) -> str:
        """An SVG path over a label's cells, with a rectangle for each run of them."""
        path = ""
        for r, line in enumerate(self.answers):
            x, y = LEFT, BOTTOM - CELL_SIZE * (r + 1)
            for answer, run in groupby(line):
                width = CELL_SIZE * len(list(run))
                if answer == label:
                    path += f"M{x} {y}h{width}v{CELL_SIZE}h{-width}z"
                x += width
        return f'<path d="{path}" fill="{fill}" opacity=".2" shape-rendering="crispEdges"/>'

    def margins(self) -> list[list[Point]]:
        """The lines on which an SVM's answer leads by exactly its margin."""
        heights = [
            [margin(self.fitted, row, answer) - 1 for row, answer in zip(rows, answers)]
            for rows, answers in zip(self.rows, self.answers)
        ]
        return contour(heights, self.xs, self.ys)


def _centres(axis: Axis, n_cells: int) -> list[float]:
    return [axis.value((k + 0.5) / n_cells) for k in range(n_cells)]


def _remark(n_features: int, stride: int) -> str:
    remarks = []
    if n_features > 2:
        remarks.append(
            f"The other {n_features - 2} features follow their linear trend in these two."
        )
    if stride > 1:
        remarks.append(f"One row in {stride} is shown.")
    if n_features == 1:
        remarks.append("There is only one feature.")
    return " ".join(remarks)
