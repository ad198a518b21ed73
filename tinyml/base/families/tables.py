"""What the transforms of raw tables share: reading the columns, and the rows that they return."""

from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.core.frames import names_of
from tinyml.core.platform import ON_BOARD
from tinyml.models.affine import Affine
from tinyml.models.cells import as_cell, shown
from tinyml.models.encoding import Encoding, Move, Scale, checked_cells
from tinyml.models.origin import Origin
from tinyml.models.raw_rows import rows_of
from tinyml.models.stage import MAX_WIDTH
from tinyml.base.state import State
from tinyml.base.transformer import Transformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Cell, Label, T, Table
    from tinyml.models.cells import Rule
    from tinyml.models.stage import Stage
else:
    results = delayed("tinyml.core.arrays.results")

MAX_CELLS = 1 << 26  # in one result of an encoder or a vectoriser


def title(names: "Sequence[str]", j: int) -> str:
    """What a message calls column j."""
    return "column %r" % (names[j] if names else j)


def counted(items: "Iterable[T]") -> "dict[T, int]":
    counts: dict[T, int] = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


class RawTable:
    """X as `rows` of `width` unchecked cells, with the columns' `names` if it has any.

    The names of dicts are the first row's keys: sorted on a board, whose dicts have no order.
    """

    def __init__(self, X: "Table") -> None:
        given, count = sequence(rows_of(X, False))
        if not count:
            raise ValueError("X has no rows")
        first = next(iter(given))
        self.names = names_of(X)
        if isinstance(first, dict):
            if not all(isinstance(key, str) for key in first):
                raise ValueError("row 0 is a dict, so its keys must be strings")
            self.names = sorted(first) if ON_BOARD else list(first)
        self.width = len(self.names or checked_cells(first, None, 0))
        if not self.width:
            raise ValueError("row 0 is empty")
        if len(set(self.names)) < len(self.names):
            raise ValueError("X has two columns of the same name")
        self.rows = [self._listed(row, i) for i, row in enumerate(given)]

    def _listed(self, row: object, number: int) -> "list[object]":
        if not (isinstance(row, dict) and self.names):
            return checked_cells(row, self.width, number)
        absent = [name for name in self.names if name not in row]
        if absent:
            raise ValueError("row %d lacks the columns %s" % (number, shown(absent)))
        return [row[name] for name in self.names]

    def column(self, j: int) -> "list[Cell]":
        cells = []
        for i, row in enumerate(self.rows):
            try:
                cells.append(as_cell(row[j]))
            except ValueError as error:
                raise self.fault(i, j, error)
        return cells

    def title(self, j: int) -> str:
        return title(self.names, j)

    def fault(self, i: int, j: int, problem: object) -> ValueError:
        return ValueError("row %d, %s: %s" % (i, self.title(j), problem))


class EncodingPlan:
    """An Encoding in the making."""

    def __init__(self, width: int, names: "Sequence[str]") -> None:
        self.width = self.n_cells = width
        self.names = names
        self.rules: list[tuple[int, Rule]] = []
        self.outputs: list[int] = []

    def add(self, place: int, rule: "Rule") -> "list[int]":
        """Apply a rule to the cell at this place. Returns the places of its results."""
        self.rules.append((place, rule))
        self.n_cells += rule.width
        return list(range(self.n_cells - rule.width, self.n_cells))

    def through(self, places: "list[int]", stages: "Sequence[Stage]") -> "list[int]":
        """Apply encodings and scalers to the cells at these places. Returns those of the result."""
        for stage in stages:
            if isinstance(stage, Encoding):
                own = list(places)  # where each of that stage's cells is in this plan
                for place, rule in stage.rules:
                    own += self.add(own[place], rule)
                places = [own[place] for place in stage.outputs]
            elif isinstance(stage, Origin):
                places = [
                    self.add(place, Move(high, low, need))[0] if high else place
                    for place, high, low, need in zip(places, stage.highs, stage.lows, stage.needs)
                ]
            else:
                assert isinstance(stage, Affine)
                places = [
                    self.add(place, Scale(centre, scale, stage.low, stage.high, stage.clip))[0]
                    for place, centre, scale in zip(places, stage.centres, stage.scales)
                ]
        return places

    def stage(self) -> Encoding:
        if not 0 < len(self.outputs) <= MAX_WIDTH:
            raise ValueError(
                "the table becomes %d columns, but must have 1 to %d"
                % (len(self.outputs), MAX_WIDTH)
            )
        return Encoding(self.width, self.names, self.rules, self.outputs)

    def state(self, **attributes: object) -> State:
        state = State([self.stage()], "", **attributes)
        state.predictor.column_names = self.names
        return state


class TableTransformer(Transformer):
    """A transform whose rows need not be numbers."""

    _IS_NUMERIC = False

    def transform(self, X: "Table") -> "Array[list[Label]]":
        """The new rows."""
        rows = self._transformed(X)
        return results.in_place_of_sparse(rows, X) if self._is_sparse() else results.result(rows, X)

    def transform_one(self, row: object) -> "list[Label]":
        """`transform` for a single row."""
        return self._transformed([row])[0]

    def _transformed(self, X: "Table") -> "list[list[Label]]":
        predictor = self._predictor()
        check_size(sequence(X)[1], predictor.stages[0].n_outputs, "encode fewer categories")
        return predictor.transformed(X)

    def _is_sparse(self) -> bool:
        """Whether scikit-learn's would give a sparse matrix."""
        return False

    def _takes_objects(self) -> bool:
        return True

    def _width_for(self, d: int) -> int:
        if self._state is None:
            raise ValueError("fit the %s first: only that tells its width" % type(self).__name__)
        return len(self.get_feature_names_out())


def check_size(n_rows: int, width: int, advice: str) -> None:
    if n_rows * width > MAX_CELLS:
        raise ValueError(
            "%d rows of %d columns are past the limit of %d cells, since results are dense: %s, "
            "or take fewer rows at a time" % (n_rows, width, MAX_CELLS, advice)
        )
