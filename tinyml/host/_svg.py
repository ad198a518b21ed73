"""A chart as SVG: axes, marks and a legend."""

import math
from collections.abc import Iterable, Sequence
from xml.sax.saxutils import escape

from tinyml.host._output import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes differ as well.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#333333", "#c9bb1e")
SHAPES = (
    "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0z",
    "m0-4l3.8 6.6h-7.6z",
    "m-2.9-2.9h5.8v5.8h-5.8z",
    "m0-4.2l4.2 4.2-4.2 4.2-4.2-4.2z",
    "m0 4l3.8-6.6h-7.6z",
)
LEFT, TOP, WIDTH, HEIGHT = 76, 56, 480, 360
DASHED = 'stroke="#333" stroke-dasharray="5 4"'
Point = tuple[float, float]


def colour(c: int) -> str:
    return COLOURS[c % len(COLOURS)]


def short(words: object, most: int) -> str:
    shown = printable(words)
    return shown if len(shown) <= most else shown[: most - 1] + "\u2026"


def text(x: float, y: float, words: object, anchor: str = "start", more: str = "") -> str:
    shown = escape(printable(words))
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{shown}</text>'


def mark(x: float, y: float, c: int) -> str:
    path = f"M{x:.1f} {y:.1f}{SHAPES[c % len(SHAPES)]}"
    return f'<path d="{path}" fill="{colour(c)}" stroke="#fff" stroke-width=".6"/>'


def ring(x: float, y: float) -> str:
    return (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="6.5" fill="none" stroke="#222" stroke-width=".9"/>'
    )


def document(width: float, height: float, title: str, parts: Iterable[str]) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:.0f} {height:.0f}" '
        f'font-family="sans-serif" font-size="12" role="img">\n'
        f"<title>{escape(printable(title))}</title>\n"
        f'<rect {size} fill="#fff"/>\n'
        + text(LEFT, 24, short(title, 70), more='font-size="15" font-weight="bold"')
        + "".join("\n" + part for part in parts)
        + "\n</svg>\n"
    )


class Axis:
    """It covers the values, with a little room at each end."""

    def __init__(self, name: str, values: Iterable[float], log: bool = False) -> None:
        self.name, self.log = name, log
        spots = [math.log10(value) if log else value for value in values]
        low, high = min(spots), max(spots)
        room = 0.06 * (high - low) or 0.1 * abs(low) or 1.0
        self.low, self.high = low - room, high + room

    def share(self, value: float) -> float:
        return ((math.log10(value) if self.log else value) - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        return self.low + share * (self.high - self.low)

    def ticks(self) -> list[float]:
        if self.log:
            powers = range(math.floor(self.low), math.ceil(self.high) + 1)
            leads = (1,) if self.high - self.low > 3 else (1, 2, 5)
            return [
                v for p in powers for lead in leads if 0 <= self.share(v := lead * 10.0**p) <= 1
            ]
        power = 10.0 ** math.floor(math.log10((self.high - self.low) / 7))
        step = next(
            s * power for s in (1, 2, 5, 10) if 7 * s * power >= 0.999 * (self.high - self.low)
        )
        return [
            k * step for k in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        ]


class Chart:
    def __init__(self, title: str, x: Axis, y: Axis, remark: str = "") -> None:
        self.title, self.x, self.y, self.remark = title, x, y, remark
        self.parts: list[str] = []
        self.keys: list[str] = []

    def place(self, point: Point) -> Point:
        return LEFT + WIDTH * self.x.share(point[0]), TOP + HEIGHT * (1 - self.y.share(point[1]))

    def _key(self, name: object) -> Point:
        """Add a line to the legend. Returns where its symbol goes."""
        x, y = LEFT + WIDTH + 28, TOP + 10 + 20 * sum("<text" in key for key in self.keys)
        self.keys.append(text(x + 18, y + 4, short(name, 26)))
        return x, y

    def points(self, points: Iterable[Point], c: int | None, name: object) -> None:
        """Marks in style c, or with None rings."""
        draw = ring if c is None else lambda x, y: mark(x, y, c)
        self.parts += [draw(*self.place(point)) for point in points]
        if name is not None:
            self.keys.append(draw(*self._key(name)))

    def lines(self, runs: Iterable[Sequence[Point]], style: str, name: object) -> None:
        path = "".join(
            "M" + "L".join("%.1f %.1f" % self.place(p) for p in run) for run in runs if run
        )
        self.parts.append(f'<path d="{path}" fill="none" {style}/>')
        if name is not None:
            x, y = self._key(name)
            self.keys.append(f'<path d="M{x - 12} {y}h24" {style}/>')

    def svg(self) -> str:
        bottom, middle = TOP + HEIGHT, TOP + HEIGHT / 2
        frame = [
            f'<rect x="{LEFT}" y="{TOP}" width="{WIDTH}" height="{HEIGHT}" '
            'fill="none" stroke="#555"/>',
            text(LEFT, 43, short(self.remark, 100), more='fill="#555"'),
            text(LEFT + WIDTH / 2, bottom + 42, short(self.x.name, 70), "middle"),
            text(
                18, middle, short(self.y.name, 52), "middle", f'transform="rotate(-90 18 {middle})"'
            ),
        ]
        for tick in self.x.ticks():
            x = LEFT + WIDTH * self.x.share(tick)
            frame += [
                f'<path d="M{x:.1f} {bottom}v5" stroke="#555"/>',
                text(x, bottom + 19, f"{tick:.7g}", "middle"),
            ]
        for tick in self.y.ticks():
            y = bottom - HEIGHT * self.y.share(tick)
            frame += [
                f'<path d="M{LEFT} {y:.1f}h-5" stroke="#555"/>',
                text(LEFT - 8, y + 4, f"{tick:.7g}", "end"),
            ]
        height = max(bottom + 58, TOP + 20 + 10 * len(self.keys))
        return document(LEFT + WIDTH + 220, height, self.title, self.parts + frame + self.keys)
