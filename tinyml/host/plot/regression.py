"""A regressor's predictions against the truth."""

from tinyml.core.hints import Column
from tinyml.core.scoring import paired
from tinyml.host.plot.chart import MAX_POINTS, Axis, Chart, Point
from tinyml.host.plot.svg import DASHED
from tinyml.metrics import r2_score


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
