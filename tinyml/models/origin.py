"""The stage that takes an origin off each column, before its values are rounded to 32 bits."""

from tinyml.core.buffers import zeros
from tinyml.core.checks import TRANSFORMED, checked_row
from tinyml.core.platform import SINGLE
from tinyml.core.precision import (
    IN_A_MATRIX,
    IN_FLOATS,
    IN_SINGLE,
    MAX_WHOLE,
    FarColumn,
    is_too_fine,
    lost_digits,
)
from tinyml.core.probes import as_real
from tinyml.models.stage import Record, Transform, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tinyml.core.hints import Floats, Ints, Layout, Row, Values

# The digits that a column needs: those of a 32-bit float, more, or it has not yet varied.
ORDINARY, FINE, UNKNOWN = 0, 1, 2
SPLITTER = float((1 << 29) + 1)  # Veltkamp's, which leaves a double its first 24 bits


class Origin(Transform):
    """(x - high) - low for each of d columns, in all the digits that x came with.

    Each array goes on past the d columns, with an entry for each of a regressor's targets. The
    predictor adds their origins to the model's outputs.
    """

    kind = 13
    takes_all_digits = True

    def __init__(self, d: int, highs: "Floats", lows: "Floats", needs: "Ints") -> None:
        self.n_inputs = self.n_outputs = d
        self.n_targets = len(highs) - d
        self.highs = highs
        self.lows = lows
        self.needs = needs

    def apply(self, row: "Values") -> "Row":
        values = [self.take_off(j, x, self.needs[j]) for j, x in enumerate(row)]
        return checked_row(values, len(values), TRANSFORMED)

    def check_rounded_rows(self) -> None:
        for j in range(self.n_inputs):
            if self.needs[j] == FINE:
                raise lost_digits(j, "X", self.highs[j], IN_A_MATRIX)

    def with_targets(self, outputs: "list[float]") -> "list[float]":
        """A regressor's answers, from its model's outputs."""
        if SINGLE and FINE in list(self.needs[self.n_inputs :]):
            raise self._loss(self.n_inputs + list(self.needs[self.n_inputs :]).index(FINE))
        return [self.put_back(self.n_inputs + m, output) for m, output in enumerate(outputs)]

    def take_off(self, j: int, cell: float, need: int = ORDINARY) -> float:
        x, high = as_real(cell), self.highs[j]
        if SINGLE and need == FINE and (j >= self.n_inputs or not isinstance(x, int)):
            raise self._loss(j)
        in_integers = isinstance(x, int) and abs(high) >= MAX_WHOLE
        return (x - int(high) if in_integers else x - high) - self.lows[j]

    def put_back(self, j: int, x: float) -> float:
        return (x + self.lows[j]) + self.highs[j]

    def restored(self, row: "Iterable[float]") -> "list[float]":
        """The row that `apply` would turn into this one."""
        return [self.put_back(j, x) for j, x in enumerate(row)]

    def learned(self, cells: "Values", first: int) -> "list[float]":
        """A row or its targets to learn, less their origins. They show how far each varies."""
        values = []
        for j, cell in enumerate(cells, first):
            x, need = self.take_off(j, cell), self.needs[j]
            if x and need != ORDINARY:
                size = abs(self.highs[j]) or 1.0
                need = FINE if is_too_fine(size, abs(x) / size, x == int(x)) else ORDINARY
            values.append(self.take_off(j, cell, need))
            self.needs[j] = need
        return values

    def place(self, j: int, column: FarColumn) -> None:
        """Put origin j in the middle of this column."""
        high = float(column.middle)
        if not SINGLE:
            high = SPLITTER * high - (SPLITTER * high - high)
        self.highs[j], self.lows[j] = high, 0.0
        self.lows[j] = self.take_off(j, column.middle)
        self.needs[j] = FINE if column.is_too_fine() else ORDINARY if column.spread() else UNKNOWN

    def take_columns_of(self, other: "Origin") -> None:
        d = self.n_inputs
        self.highs[:d], self.lows[:d], self.needs[:d] = other.highs, other.lows, other.needs

    def _loss(self, j: int) -> ValueError:
        if j < self.n_inputs:
            return lost_digits(j, "X", self.highs[j], IN_FLOATS)
        return lost_digits(j - self.n_inputs, "y", self.highs[j], IN_SINGLE)

    def record(self) -> Record:
        sizes = [self.n_inputs, self.n_outputs, self.n_targets]
        return Record(self.kind, sizes, [self.highs, self.lows, self.needs])

    def check(self) -> None:
        require(max(self.needs) <= UNKNOWN, "origin")

    def nbytes(self) -> int:
        return 9 * len(self.highs)


def at_zero(d: int, n_targets: int) -> Origin:
    """One that changes nothing, until its columns are placed."""
    count = d + n_targets
    return Origin(d, zeros("f", count), zeros("f", count), zeros("B", count))


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 3, "origin")
    n_inputs, n_outputs, n_targets = sizes
    require(n_inputs == n_outputs, "origin")
    count = n_inputs + n_targets
    return [("f", count), ("f", count), ("B", count)]


def from_record(record: Record) -> Origin:
    n_inputs, _, _ = record.sizes
    highs, lows, needs = record.arrays
    return Origin(n_inputs, highs, lows, needs)
