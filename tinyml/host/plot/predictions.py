"""Predictions against the truth: a classifier's as shaded cells, and a regressor's as points."""

from tinyml.core.hints import Column
from tinyml.core.scoring import paired
from tinyml.host.plot import svg
from tinyml.host.plot.chart import MAX_POINTS, Axis, Chart, Point
from tinyml.host.plot.svg import DASHED, HALF_TEXT_HEIGHT, LEFT, TOP
from tinyml.host.text import label_text
from tinyml.metrics import accuracy_score, confusion_matrix, r2_score
from tinyml.metrics._by_label import _labels

MAX_LABELS = 100
MAX_NAME_LENGTH = 24
DARK_SHARE = 0.7  # a cell darker than this has white figures
# In pixels:
CHARACTER_WIDTH = 7
USUAL_GRID_SIZE = 400
MIN_CELL_SIZE, MAX_CELL_SIZE = 30, 80
MIN_PICTURE_WIDTH = 480


def confusion(y_true: Column, y_pred: Column, *, title: str = "Confusion matrix") -> str:
    """A row for each true label, and a column for each predicted one.

    A cell's shade is its share of the true label's rows.
    """
    labels = _labels(*paired(y_true, y_pred), None)
    if len(labels) > MAX_LABELS:
        raise ValueError(
            f"a confusion matrix is drawn for up to {MAX_LABELS} labels, not {len(labels)}"
        )
    names = [svg.shortened(label_text(label), MAX_NAME_LENGTH) for label in labels]
    names_width = CHARACTER_WIDTH * max(map(len, names))
    cell_size = max(MIN_CELL_SIZE, min(MAX_CELL_SIZE, USUAL_GRID_SIZE // len(names)))
    grid_size = cell_size * len(names)
    left = max(LEFT, 44 + names_width)
    bottom = TOP + grid_size

    accuracy = accuracy_score(y_true, y_pred)
    elements = [svg.remark(f"Accuracy {accuracy:.3f}. Darker is a larger share of the row.")]
    for r, counts in enumerate(confusion_matrix(y_true, y_pred)):
        y = TOP + r * cell_size
        elements.append(svg.text(left - 8, y + cell_size / 2 + HALF_TEXT_HEIGHT, names[r], "end"))
        elements.append(_slanted(left + (r + 0.5) * cell_size, bottom + 14, names[r]))
        for c, count in enumerate(counts):
            share = count / (sum(counts) or 1)
            elements += _cell(left + c * cell_size, y, cell_size, count, share)

    caption_y = bottom + 0.7 * names_width + 40  # below the slanted names
    elements.append(svg.text(left + grid_size / 2, caption_y, "predicted label", "middle"))
    elements.append(svg.side_label(TOP + grid_size / 2, "true label"))
    width = max(left + grid_size + 30, MIN_PICTURE_WIDTH)
    return svg.document(width, caption_y + 16, title, elements)


def _slanted(x: float, y: float, name: str) -> str:
    return svg.text(x, y, name, "end", f'transform="rotate(-40 {x} {y})"')


def _cell(x: int, y: int, size: int, count: int, share: float) -> list[str]:
    if share > DARK_SHARE:
        ink = "#fff"
    else:
        ink = "#000" if count else "#888"
    box = f'x="{x}" y="{y}" width="{size}" height="{size}" stroke="#ccc"'
    return [
        f'<rect {box} fill="{svg.colour(0)}" fill-opacity="{share:.2f}"/>',
        svg.text(x + size / 2, y + size / 2 + HALF_TEXT_HEIGHT, count, "middle", f'fill="{ink}"'),
    ]


def predicted_against_true(
    y_true: Column, y_pred: Column, *, name: str = "value", title: str = "Predicted against true"
) -> str:
    """A point for each row, which lies on the diagonal if it is right. `name` is the target's."""
    true, predicted = paired(y_true, y_pred)
    x = Axis(f"true {name}", true + predicted)
    y = Axis(f"predicted {name}", true + predicted)
    remark = f"R\u00b2 {r2_score(true, predicted):.3f} on {len(true):,} rows"
    chart = Chart(title, x, y, remark)
    stride = 1 + len(true) // MAX_POINTS
    chart.add_marks(map(Point, true[::stride], predicted[::stride]), 0, "a row")
    chart.add_lines([[Point(x.low, x.low), Point(x.high, x.high)]], DASHED, "no error")
    return chart.to_svg()
