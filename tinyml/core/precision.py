"""Finding the columns that lie far from 0 and vary little, as a Unix time does.

A 32-bit float spends its seven digits on what such values share. base/origins.py takes that off.
"""

from tinyml.core.buffers import FLOAT_EPSILON, FLOAT_MAX, NARROW, rounded, view
from tinyml.core.checks import as_row, plain, sequence
from tinyml.core.platform import SINGLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.hints import Label, Table

N_PROBES = 10  # rows, so that the search takes no time beside a fit

# A column's spread, relative to its size:
FEW_DIGITS = 50 * FLOAT_EPSILON  # a 32-bit float has about fifty values left for it
NOISE = 1e-13  # it is a constant, computed in two ways

# A column's size:
LARGE = 1 << 16  # under this, a spread of a few steps is taken for a constant's rounding errors
HUGE = 1 << 25  # from here, a lone row is taken to start a narrow column
MAX_WHOLE = 1 << 24  # up to here, a 32-bit float holds every integer

# Why digits are lost before an origin can be taken off:
IN_SINGLE = "this interpreter's floats have 32 bits"
IN_FLOATS = IN_SINGLE + ", and it is not a list's integers"
IN_A_MATRIX = 'a Matrix rounds it to 32 bits, unless its typecode is "d"'


class FarColumn:
    """Column j, whose values lie around `middle`. All but its glitches have been added."""

    def __init__(self, j: int, middle: float) -> None:
        self.j = j
        self.middle = self.low = self.high = middle
        self.is_whole = True
        self.rounds = False  # whether some value has more digits than a 32-bit float

    def add(self, x: float) -> None:
        self.low, self.high = min(self.low, x), max(self.high, x)
        self.is_whole = self.is_whole and x == int(x)
        self.rounds = self.rounds or x != (int(rounded(x)) if isinstance(x, int) else rounded(x))

    def spread(self) -> float:
        """Relative to its size. It is 0 for a lone row."""
        return (self.high - self.low) / abs(self.middle)

    def is_too_fine(self, power: int = 1) -> bool:
        return is_too_fine(abs(self.middle), self.spread(), self.is_whole, power)

    def loss(self, name: str, cause: str) -> ValueError:
        return lost_digits(self.j, name, self.middle, cause)


def lost_digits(j: int, name: str, middle: float, cause: str) -> ValueError:
    return ValueError(
        "column %d of %s loses its digits, since %s: subtract about %.7g from it before the fit"
        % (j, name, cause, middle)
    )


def is_too_fine(size: float, spread: float, is_whole: bool, power: int = 1) -> bool:
    """Whether 32-bit floats leave too few digits to tell a column's values, or powers, apart."""
    least_size = (MAX_WHOLE if is_whole else LARGE) ** (1 / power)
    return bool(size >= least_size and 0 < spread < FEW_DIGITS ** (1 / power))


def far_columns(table: "Table", limit: float) -> "list[FarColumn]":
    """Those whose spread is under this limit. A bad table has none, and is refused elsewhere."""
    try:
        rows, n = sequence(table)
        suspects = _suspects(_probes(rows, n), limit)
        # If classes take turns, the probes may all be of one. So every row has its say.
        strays = [0] * len(suspects)
        for row in map(_cells, rows) if suspects else ():
            for at, column in enumerate(suspects):
                x = as_real(row[column.j])
                if abs(x - column.middle) < limit * abs(column.middle):
                    column.add(x)
                else:
                    strays[at] += 1
    except (TypeError, ValueError, LookupError, OverflowError):
        return []
    most_glitches = (n > 4) + n // (2 * N_PROBES)
    return [column for column, count in zip(suspects, strays) if count <= most_glitches]


def would_lose_digits(table: "Table") -> bool:
    """Whether a copy in 32-bit floats would lack digits that an estimator could have kept."""
    return any(column.rounds or not column.spread() for column in far_columns(table, NARROW))


def check_targets(y: "Table", name: str) -> None:
    """Where all arithmetic has 32 bits, no answer or error can have more digits than that."""
    for column in far_columns(y, NARROW) if SINGLE else ():
        if column.is_too_fine():
            raise column.loss(name, IN_SINGLE)


def as_real(cell: "Label") -> float:
    """An integer stays one, and so keeps all its digits on any interpreter."""
    return cell if isinstance(cell, int) else float(+cell)  # text has no +


def _cells(row: object) -> "Sequence[Label]":
    """Those of a row, or of a target."""
    cells: Sequence[Label] = plain(row)
    return as_row(cells) if isinstance(cells, (int, float)) else cells


def _probes(rows: "Iterable[object]", n: int) -> "list[Sequence[Label]]":
    stride, d = max(1, n // N_PROBES), getattr(rows, "n_features", 0)
    if d:  # a Matrix, whose rows need no copy
        return [view(getattr(rows, "data", ()), i * d, i * d + d) for i in range(0, n, stride)]
    if isinstance(rows, list):
        return [_cells(rows[i]) for i in range(0, n, stride)]
    return [_cells(row) for i, row in enumerate(rows) if i % stride == 0]


def _suspects(probes: "list[Sequence[Label]]", limit: float) -> "list[FarColumn]":
    end = int(len(probes) > 4)  # the two extremes may be glitches
    suspects = []
    for j, cells in enumerate(zip(*probes)):
        values = sorted(map(as_real, cells))
        middle, spread = values[len(values) // 2], values[-1 - end] - values[end]
        noise = 0.0 if isinstance(middle, int) else NOISE * abs(middle)
        is_far = noise < spread < limit * abs(middle) if len(values) > 1 else abs(middle) >= HUGE
        if is_far and abs(middle) <= FLOAT_MAX:
            suspects.append(FarColumn(j, middle))
    return suspects
