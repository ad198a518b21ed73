"""The SVG elements that pictures are made of. Places are in pixels, from the top left."""

from collections.abc import Iterable
from html import escape

from tinyml.host.text import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes differ as well.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#333333", "#c9bb1e")
SHAPES = (
    "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0z",  # a circle
    "m0-4l3.8 6.6h-7.6z",  # a triangle that points up
    "m-2.9-2.9h5.8v5.8h-5.8z",  # a square
    "m0-4.2l4.2 4.2-4.2 4.2-4.2-4.2z",  # a diamond
    "m0 4l3.8-6.6h-7.6z",  # a triangle that points down
)
SOLID = 'stroke="#555"'
DASHED = 'stroke="#333" stroke-dasharray="5 4"'

LEFT, TOP = 76, 56  # the margins
TITLE_Y, REMARK_Y = 24, 43
SIDE_LABEL_X = 18
HALF_TEXT_HEIGHT = 4  # from the middle of a line of text down to its baseline
MAX_TITLE_LENGTH = 70
MAX_REMARK_LENGTH = 100


def colour(style: int) -> str:
    """The colour of the series with this number."""
    return COLOURS[style % len(COLOURS)]


def shortened(words: object, most: int) -> str:
    """At most `most` characters, of which the last may be an ellipsis."""
    shown = printable(words)
    return shown if len(shown) <= most else shown[: most - 1] + "\u2026"


def _escaped(words: object) -> str:
    return escape(printable(words), quote=False)


def text(x: float, y: float, words: object, anchor: str = "start", attributes: str = "") -> str:
    """A line of text. `anchor` says whether x is its "start", "middle" or "end"."""
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f"<text {place} {attributes}>{_escaped(words)}</text>"


def remark(words: str) -> str:
    """The grey line under the title."""
    return text(LEFT, REMARK_Y, shortened(words, MAX_REMARK_LENGTH), attributes='fill="#555"')


def side_label(y: float, words: str) -> str:
    """The name of the vertical axis, turned to run up the left edge."""
    return text(SIDE_LABEL_X, y, words, "middle", f'transform="rotate(-90 {SIDE_LABEL_X} {y})"')


def mark(x: float, y: float, style: int) -> str:
    """A point of the series with this number."""
    path = f"M{x:.1f} {y:.1f}{SHAPES[style % len(SHAPES)]}"
    return f'<path d="{path}" fill="{colour(style)}" stroke="#fff" stroke-width=".6"/>'


def ring(x: float, y: float) -> str:
    """A circle that picks out the mark inside it."""
    centre = f'cx="{x:.1f}" cy="{y:.1f}"'
    return f'<circle {centre} r="6.5" fill="none" stroke="#222" stroke-width=".9"/>'


def document(width: float, height: float, title: str, elements: Iterable[str]) -> str:
    """A whole file: the title, and the elements on a white ground."""
    size = f'width="{width:.0f}" height="{height:.0f}"'
    heading = shortened(title, MAX_TITLE_LENGTH)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:.0f} {height:.0f}" '
        'font-family="sans-serif" font-size="12" role="img">',
        f"<title>{_escaped(title)}</title>",
        f'<rect {size} fill="#fff"/>',
        text(LEFT, TITLE_Y, heading, attributes='font-size="15" font-weight="bold"'),
        *elements,
        "</svg>",
    ]
    return "\n".join(lines) + "\n"
