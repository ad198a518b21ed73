"""A chart: two axes, marks and lines between them, and a legend."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from tinyml.host.plot import svg
from tinyml.host.plot.svg import HALF_TEXT_HEIGHT, LEFT, SOLID, TOP, colour

WIDTH, HEIGHT = 480, 360  # of the frame
RIGHT, BOTTOM = LEFT + WIDTH, TOP + HEIGHT
LEGEND_WIDTH, LEGEND_LINE_HEIGHT = 220, 20
MAX_POINTS = 3000  # of more rows than this, a picture shows a sample
MAX_STEPS = 7  # between the ticks of an axis


class Point(NamedTuple):
    """A place: in a chart's own units, or in pixels."""

    x: float
    y: float


class Axis:
    """It covers the values, with a little room at each end.

    On a logarithmic axis, `low` and `high` are powers of ten.
    """

    def __init__(self, name: str, values: Iterable[float], log: bool = False) -> None:
        self.name = name
        self.log = log
        places = [math.log10(value) if log else value for value in values]
        low, high = min(places), max(places)
        room = 0.06 * (high - low) or 0.1 * abs(low) or 1.0
        self.low = low - room
        self.high = high + room

    def share(self, value: float) -> float:
        """How far along the axis a value is, from 0 to 1."""
        place = math.log10(value) if self.log else value
        return (place - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        """The value that far along a linear axis."""
        return self.low + share * (self.high - self.low)

    def ticks(self) -> list[float]:
        """A few round values within its ends."""
        span = self.high - self.low
        if self.log:
            powers = range(math.floor(self.low), math.ceil(self.high) + 1)
            digits = (1,) if span > 3 else (1, 2, 5)
            values = [digit * 10.0**power for power in powers for digit in digits]
            return [value for value in values if 0 <= self.share(value) <= 1]
        unit = 10.0 ** math.floor(math.log10(span / MAX_STEPS))
        step = next(k * unit for k in (1, 2, 5, 10) if MAX_STEPS * k * unit >= 0.999 * span)
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        return [k * step for k in range(first, last + 1)]


class Chart:
    """What is added later is drawn on top. Each series that has a name joins the legend."""

    def __init__(self, title: str, x: Axis, y: Axis, remark: str = "") -> None:
        self.title = title
        self.remark = remark
        self.x = x
        self.y = y
        self.elements: list[str] = []
        self._legend: list[str] = []
        self._n_entries = 0

    def add_marks(self, points: Iterable[Point], style: int, name: object = None) -> None:
        """A mark at each point, in the colour and shape with that number."""
        self._add_symbols(points, partial(svg.mark, style=style), name)

    def add_rings(self, points: Iterable[Point], name: object = None) -> None:
        """A ring around each point."""
        self._add_symbols(points, svg.ring, name)

    def add_lines(self, runs: Iterable[Sequence[Point]], stroke: str, name: object = None) -> None:
        """A line through each run of points. `stroke` holds its SVG attributes."""
        path = ""
        for run in runs:
            if run:
                path += "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in map(self._pixel, run))
        self.elements.append(f'<path d="{path}" fill="none" {stroke}/>')
        if name is not None:
            x, y = self._add_entry(name)
            self._legend.append(f'<path d="M{x - 12} {y}h24" {stroke}/>')

    def to_svg(self) -> str:
        """The text of the file."""
        height = max(BOTTOM + 58, TOP + LEGEND_LINE_HEIGHT * (self._n_entries + 1))
        elements = self.elements + self._frame() + self._legend
        return svg.document(RIGHT + LEGEND_WIDTH, height, self.title, elements)

    def _pixel(self, point: Point) -> Point:
        x = LEFT + WIDTH * self.x.share(point.x)
        y = TOP + HEIGHT * (1 - self.y.share(point.y))
        return Point(x, y)

    def _add_symbols(
        self, points: Iterable[Point], draw: Callable[[float, float], str], name: object
    ) -> None:
        self.elements += [draw(x, y) for x, y in map(self._pixel, points)]
        if name is not None:
            x, y = self._add_entry(name)
            self._legend.append(draw(x, y))

    def _add_entry(self, name: object) -> Point:
        """Add a line to the legend. Returns where its symbol goes."""
        x, y = RIGHT + 28, TOP + 10 + LEGEND_LINE_HEIGHT * self._n_entries
        self._legend.append(svg.text(x + 18, y + HALF_TEXT_HEIGHT, svg.shortened(name, 26)))
        self._n_entries += 1
        return Point(x, y)

    def _frame(self) -> list[str]:
        elements = [
            f'<rect x="{LEFT}" y="{TOP}" width="{WIDTH}" height="{HEIGHT}" fill="none" {SOLID}/>',
            svg.remark(self.remark),
            svg.text(LEFT + WIDTH / 2, BOTTOM + 42, svg.shortened(self.x.name, 70), "middle"),
            svg.side_label(TOP + HEIGHT / 2, svg.shortened(self.y.name, 52)),
        ]
        for tick in self.x.ticks():
            x = LEFT + WIDTH * self.x.share(tick)
            elements.append(f'<path d="M{x:.1f} {BOTTOM}v5" {SOLID}/>')
            elements.append(svg.text(x, BOTTOM + 19, f"{tick:.14g}", "middle"))
        for tick in self.y.ticks():
            y = BOTTOM - HEIGHT * self.y.share(tick)
            elements.append(f'<path d="M{LEFT} {y:.1f}h-5" {SOLID}/>')
            elements.append(svg.text(LEFT - 8, y + HALF_TEXT_HEIGHT, f"{tick:.14g}", "end"))
        return elements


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
