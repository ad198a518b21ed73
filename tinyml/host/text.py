"""Users' names and values, made fit to show in a message or a table."""

from array import array
from collections.abc import Container, Sequence

MAX_NAME_LENGTH = 60
SHORT_LIMIT = 1e7  # from here, seven digits would need an exponent


def printable(text: object) -> str:
    """Users' text, without the characters that would steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def as_typed(text: str) -> str:
    """In an ASCII locale, Python hands over the bytes of an accented name or argument undecoded."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def listed(names: Sequence[object], most: int = 12) -> str:
    """The first few names, quoted, and a count of the rest."""
    shown = ", ".join(_shortened(repr(name)) for name in names[:most])
    if len(names) > most:
        return f"{shown} and {len(names) - most} more"
    return shown


def _shortened(name: str) -> str:
    """A path is known by its end, and anything else by its start."""
    if len(name) > MAX_NAME_LENGTH and ("/" in name or "\\\\" in name):
        return f"{name[0]}...{name[-MAX_NAME_LENGTH:]}"
    return name[:MAX_NAME_LENGTH]


def label_text(label: object) -> str:
    """A label as a table or a legend shows it."""
    return "(unknown)" if label is None else str(label)


def to_single(value: float) -> float:
    """The nearest 32-bit float, which is what a model stores."""
    return array("f", [value])[0]


def number_text(value: float) -> str:
    """All of a number's digits. A stored 0.1 is "0.1", since that reads back as the same float."""
    short = f"{value:.7g}"
    if abs(value) < SHORT_LIMIT and to_single(float(short)) == value:
        return short
    return repr(value).removesuffix(".0")


def grid(rows: Sequence[Sequence[object]], left: Container[int] = (0,)) -> str:
    """Aligned columns. Those in `left` hold text, and the others numbers."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = []
    for row in cells:
        padded = [
            cell.ljust(width) if j in left else cell.rjust(width)
            for j, (cell, width) in enumerate(zip(row, widths))
        ]
        lines.append("  " + "  ".join(padded).rstrip())
    return "\n".join(lines)
