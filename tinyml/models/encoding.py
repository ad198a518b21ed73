"""The stage that makes a row of numbers from a row of a table."""

import json
from math import isfinite

from tinyml.core.buffers import FLOAT_MAX, packed, rounded
from tinyml.core.checks import sequence, within
from tinyml.core.delay import delayed
from tinyml.core.frames import names_of
from tinyml.core.platform import ON_BOARD, warn
from tinyml.models.affine import Affine
from tinyml.models.cells import Code, Fill, OneHot, Rule, as_cell, shown
from tinyml.models.stage import MAX_WIDTH, Record, Transform, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Cell, Layout
    from tinyml.models import origin
    from tinyml.models.origin import Origin
else:
    origin = delayed("tinyml.models.origin")

MAX_CELLS = 1 << 20  # of the inputs and all that the rules make
UNKNOWN = (
    "Found unknown categories in columns [%r] during transform. They are encoded as all zeros, "
    "just as the dropped category is"
)


class Scale(Rule):
    """One column of a scaler."""

    def __init__(self, centre: float, scale: float, low: float, high: float, clip: bool) -> None:
        self.scaler = Affine(packed("f", [centre]), packed("f", [scale]), low, high, clip)

    def apply(self, cell: "Cell") -> "Sequence[Cell]":
        return self.scaler.apply([rounded(as_number(cell))])

    def fields(self) -> "list[object]":
        own = self.scaler
        return ["scale", own.centres[0], own.scales[0], own.low, own.high, own.clip]


class Move(Rule):
    """One column of an origin."""

    def __init__(self, high: float, low: float, need: int) -> None:
        highs, lows = packed("f", [high]), packed("f", [low])
        self.origin: Origin = origin.Origin(1, highs, lows, packed("B", [need]))

    def apply(self, cell: "Cell") -> "Sequence[Cell]":
        return self.origin.apply([as_number(cell)])

    def fields(self) -> "list[object]":
        own = self.origin
        high = own.highs[0]  # as an integer, a board's JSON keeps all its digits
        return ["origin", int(high) if high == int(high) else high, own.lows[0], own.needs[0]]


def as_number(cell: "Cell") -> float:
    if cell is None:
        raise ValueError("it is missing; fill the gaps first, with a SimpleImputer")
    if isinstance(cell, str) or not within(cell, -FLOAT_MAX, FLOAT_MAX):
        raise ValueError("%r is not a finite number that fits a 32-bit float" % (cell,))
    return cell


class Encoding(Transform):
    """It starts from a list of the row's cells, which have these `names` or none.

    Each of `rules` is the place of a cell in that list, and a rule whose results join its end.
    The new row is the cells at the places `outputs`.
    """

    kind = 7
    takes_cells = True

    def __init__(
        self,
        n_inputs: int,
        names: "Sequence[str]",
        rules: "list[tuple[int, Rule]]",
        outputs: "list[int]",
    ) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = len(outputs)
        self.names = names
        self.rules = rules
        self.outputs = outputs
        read = set(outputs + [place for place, _ in rules])
        self.needed = [j for j in range(n_inputs) if j in read]

    def encode(self, row: object, number: int, as_numbers: bool) -> "list[Cell]":
        """Row `number`, which is a sequence or has names. `as_numbers` refuses any other result."""
        given = self._by_position(row, number)
        cells: list[Cell] = [None] * self.n_inputs
        place = 0
        try:
            for place in self.needed:
                cells[place] = as_cell(given[place])
            for place, rule in self.rules:
                cells.extend(rule.apply(cells[place]))
                if isinstance(rule, Code) and rule.is_mistaken(cells[place]):
                    warn(UNKNOWN % self._title(place), 4)
            for place in self.outputs if as_numbers else ():
                as_number(cells[place])
        except ValueError as error:
            raise ValueError("row %d, column %r: %s" % (number, self._title(place), error))
        return [cells[place] for place in self.outputs]

    def _title(self, place: int) -> "str | int":
        """The name or number of the column from which this cell was made."""
        j = self.origins()[place]
        return self.names[j] if self.names else j

    def _by_position(self, row: object, number: int) -> "Sequence[object]":
        if self.names and hasattr(row, "iloc") and names_of(row):
            row = dict(zip(names_of(row), checked_cells(row, None, number)))
        if isinstance(row, dict) and self.names:
            absent = [self.names[j] for j in self.needed if self.names[j] not in row]
            if absent:
                others = [key for key in row if key not in self.names]
                hint = "; it has the unknown " + shown(others) if others else ""
                raise ValueError("row %d lacks the columns %s%s" % (number, shown(absent), hint))
            return [row.get(name) for name in self.names]
        return checked_cells(row, self.n_inputs, number)

    def origins(self) -> "list[int]":
        """The column from which each cell of the list was made."""
        origins = list(range(self.n_inputs))
        for source, rule in self.rules:
            origins += [origins[source]] * rule.width
        return origins

    def record(self) -> Record:
        rules = [[place] + rule.fields() for place, rule in self.rules]
        fields = [list(self.names), rules, self.outputs]
        if ON_BOARD:  # which never escapes a letter, and cannot read every escape
            text = json.dumps(fields).encode()
        else:
            text = json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode()
        sizes = [self.n_inputs, self.n_outputs, len(text)] + self.later_sizes()
        return Record(self.kind, sizes, [packed("B", text)])

    def later_sizes(self) -> "list[int]":
        """The number of its origins, if it has any. That tells a file that it needs version 3."""
        count = len([rule for _, rule in self.rules if isinstance(rule, Move)])
        return [count] if count else []

    def check(self) -> None:
        require(len(self.names) in (0, self.n_inputs), "names")
        require(all(isinstance(name, str) for name in self.names), "names")
        count = self.n_inputs
        for place, rule in self.rules:
            require(_is_below(place, count) and _is_sound(rule), "encoding")
            count += rule.width
        require(count <= MAX_CELLS, "encoding")
        require(all(_is_below(place, count) for place in self.outputs), "encoding")

    def nbytes(self) -> int:
        """Those of its text, although the objects made from that take several times more."""
        (text,) = self.record().arrays
        return len(text)


def checked_cells(row: object, width: "int | None", number: int) -> "list[object]":
    """A row that is a sequence, of this width if one is given."""
    if isinstance(row, dict):
        raise ValueError("row %d is a dict, but the rows of the fit had no names" % number)
    try:
        cells = list(sequence(row)[0])
    except ValueError:
        raise ValueError("row %d must be a sequence of cells, not %r" % (number, row))
    if width is not None and len(cells) != width:
        raise ValueError("row %d has %d columns, expected %d" % (number, len(cells), width))
    return cells


def _is_below(place: object, count: int) -> bool:
    return isinstance(place, int) and 0 <= place < count


def _is_sound(rule: Rule) -> bool:
    if isinstance(rule, Scale):
        rule.scaler.check()
    if isinstance(rule, Move):
        rule.origin.check()
    cells: list[object] = []
    for field in rule.fields():
        cells += field if isinstance(field, list) else [field]
    return _is_below(rule.width, MAX_WIDTH + 1) and all(map(_is_cell, cells))


def _is_cell(value: object) -> bool:
    if isinstance(value, float):
        return isfinite(value)
    return value is None or isinstance(value, (str, int, bool))


RULES: "dict[str, type[Rule]]" = {
    "fill": Fill,
    "code": Code,
    "one-hot": OneHot,
    "scale": Scale,
    "origin": Move,
}


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) in (3, 4), "encoding")
    _, _, n_bytes, *_ = sizes
    return [("B", n_bytes)]


def from_record(record: Record) -> Encoding:
    n_inputs, n_outputs, _, *later = record.sizes
    (text,) = record.arrays
    try:
        names, entries, outputs = json.loads(str(bytes(text), "utf-8"))
        rules = [(entry[0], RULES[entry[1]](*entry[2:])) for entry in entries]
        stage = Encoding(n_inputs, list(names), rules, outputs)
        stage.check()
    except (ValueError, TypeError, LookupError, OverflowError, RuntimeError):
        raise ValueError("invalid model: bad encoding")
    require(stage.n_outputs == n_outputs, "width")
    require(stage.later_sizes() == later, "encoding")
    return stage
