"""Finding the columns that lie far from 0 and vary little, as a Unix time does.

A 32-bit float spends its seven digits on what such values share. base/origins.py takes that off.
"""

from tinyml.core.buffers import FLOAT_EPSILON, NARROW, rounded
from tinyml.core.checks import sequence
from tinyml.core.platform import SINGLE
from tinyml.core.probes import N_PROBES, as_real, cells_of, suspects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Table

# A column's spread, relative to its size:
FEW_DIGITS = 50 * FLOAT_EPSILON  # a 32-bit float has about fifty values left for it

# A column's size:
LARGE = 1 << 16  # under this, a spread of a few steps is taken for a constant's rounding errors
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
        columns = [FarColumn(j, middle) for j, middle in suspects(table, limit)]
        # If classes take turns, the probes may all be of one. So every row has its say.
        strays = [0] * len(columns)
        for row in map(cells_of, rows) if columns else ():
            for at, column in enumerate(columns):
                x = as_real(row[column.j])
                if abs(x - column.middle) < limit * abs(column.middle):
                    column.add(x)
                else:
                    strays[at] += 1
    except (TypeError, ValueError, LookupError, OverflowError):
        return []
    most_glitches = (n > 4) + n // (2 * N_PROBES)
    return [column for column, count in zip(columns, strays) if count <= most_glitches]


def check_targets(y: "Table", name: str) -> None:
    """Where all arithmetic has 32 bits, no answer or error can have more digits than that."""
    for column in far_columns(y, NARROW) if SINGLE else ():
        if column.is_too_fine():
            raise column.loss(name, IN_SINGLE)
