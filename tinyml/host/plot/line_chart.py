"""Named curves on one pair of axes."""

from collections.abc import Mapping, Sequence

from tinyml.host.plot.chart import Axis, Chart, Point
from tinyml.host.plot.svg import colour


def curves(
    series: Mapping[str, Sequence[tuple[float, float]]], *, x: str, y: str, title: str
) -> str:
    """A line through each named list of points. `x` and `y` name the axes."""
    lines = {name: [Point(*pair) for pair in pairs] for name, pairs in series.items()}
    points = [point for line in lines.values() for point in line]
    x_axis = Axis(x, [point.x for point in points])
    y_axis = Axis(y, [point.y for point in points])
    chart = Chart(title, x_axis, y_axis)
    for style, (name, line) in enumerate(lines.items()):
        chart.add_lines([line], f'stroke="{colour(style)}" stroke-width="1.8"')
        chart.add_marks(line, style, name)
    return chart.to_svg()
