"""One entry of a ColumnTransformer: the columns that it means, and the transform that they get."""

from tinyml.core.checks import plain, sequence
from tinyml.core.delay import delayed
from tinyml.core.params import is_function, is_integer
from tinyml.models.affine import Affine
from tinyml.models.cells import shown
from tinyml.models.encoding import Encoding, checked_cells
from tinyml.models.origin import Origin
from tinyml.models.raw_rows import rows_of
from tinyml.base._clone import clone
from tinyml.base.estimator import Estimator
from tinyml.base.nesting import method_of
from tinyml.base.unsaved import Unsaved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.arrays import results
    from tinyml.core.hints import Column, Table
    from tinyml.models.stage import Stage
    from tinyml.base.families.tables import RawTable
else:
    results = delayed("tinyml.core.arrays.results")


class Branch:
    """`transformer` is "drop", "passthrough", or a copy of the user's. `columns` are as given."""

    width = 0  # of its result

    def __init__(
        self, name: str, transformer: object, columns: object, places: "list[int]", is_alone: bool
    ) -> None:
        self.name = name
        self.transformer: object = (
            transformer if isinstance(transformer, str) else clone(transformer)
        )
        self.columns = columns
        self.places = places
        self.is_alone = is_alone
        self.passes = isinstance(transformer, str) and transformer == "passthrough"
        self.is_used = bool(places) and (self.passes or not isinstance(transformer, str))

    def fit(self, table: "RawTable", X: "Table", y: "Column | None") -> None:
        if self.passes:
            self.width = len(self.places)
            return
        try:
            method_of(self.transformer, "fit")(self._part(table.rows, X, self.places), y)
        except ValueError as error:
            raise self._fault(table, self.places, error)
        for step in self.transformer._steps() if isinstance(self.transformer, Estimator) else ():
            step._note_form(X, y)
        start = X.head(1) if hasattr(X, "head") and hasattr(X, "iloc") else ()
        self.width = len(self._results(self._part(table.rows[:1], start, self.places), 1)[0])

    def transform(self, table: "RawTable", X: "Table", places: "list[int]") -> "list[list[object]]":
        """`places` says where its columns are in this table."""
        if self.passes:
            return [[plain(row[j]) for j in places] for row in table.rows]
        try:
            return self._results(self._part(table.rows, X, places), len(table.rows))
        except ValueError as error:
            raise self._fault(table, places, error)

    def _part(self, rows: "list[list[object]]", X: "Table", places: "list[int]") -> object:
        """A DataFrame's part is a DataFrame too, or a Series."""
        if hasattr(X, "iloc"):
            return X.iloc[:, places[0] if self.is_alone else places]
        part = [row[places[0]] if self.is_alone else [row[j] for j in places] for row in rows]
        is_own = not isinstance(self.transformer, Estimator)  # which may count on an array
        return results.result(part, X) if is_own else part

    def _results(self, part: object, n_rows: int) -> "list[list[object]]":
        result = method_of(self.transformer, "transform")(part)
        dense = result.toarray() if hasattr(result, "toarray") else result
        rows, count = sequence(rows_of(dense, False), "its result")
        if count != n_rows:
            raise ValueError("its result has %d rows, not %d" % (count, n_rows))
        return [checked_cells(plain(row), self.width or None, i) for i, row in enumerate(rows)]

    def _fault(self, table: "RawTable", places: "list[int]", error: ValueError) -> ValueError:
        columns = [table.names[j] if table.names else j for j in places]
        given = columns[0] if self.is_alone else columns
        return ValueError("in %r, which takes %r: %s" % (self.name, given, error))

    def stages(self) -> "Sequence[Stage]":
        """Those of its transform; an `Unsaved` unless each works on single cells."""
        if self.passes:
            return []
        what = "a " + type(self.transformer).__name__
        if isinstance(self.transformer, Estimator) and not self.is_alone:
            stages = self.transformer._predictor().stages
            if all(isinstance(stage, (Affine, Encoding, Origin)) for stage in stages):
                return stages
            what = stages[0].what if isinstance(stages[0], Unsaved) else what
        return [Unsaved("a ColumnTransformer whose %r is %s" % (self.name, what))]

    def names_out(self, names: "list[str]") -> "list[str]":
        own = [names[j] for j in self.places]
        if self.passes:
            return own
        if not hasattr(self.transformer, "get_feature_names_out"):
            raise ValueError("the transformer %r has no get_feature_names_out" % self.name)
        return list(self.transformer.get_feature_names_out(own))


def places_of(given: object, table: "RawTable", X: "Table") -> "tuple[list[int], bool]":
    """Their positions; and whether one stood alone, so that a transform gets cells and not rows."""
    columns = plain(given)
    if is_function(columns) and not isinstance(columns, (slice, range)):
        columns = plain(columns(X))
    if isinstance(columns, slice):
        start, stop = columns.start, columns.stop
        if isinstance(start, str):
            start = _place(start, table)
        if isinstance(stop, str):  # a slice of names includes its end
            stop = _place(stop, table) + 1
        return list(range(table.width))[start : stop : columns.step], False
    if not isinstance(columns, (list, tuple, range)):
        return [_place(columns, table)], True
    keys = [plain(key) for key in columns]
    if keys and all(isinstance(key, bool) for key in keys):
        if len(keys) != table.width:
            raise ValueError("a mask has %d flags for %d columns" % (len(keys), table.width))
        return [j for j, is_wanted in enumerate(keys) if is_wanted], False
    return [_place(key, table) for key in keys], False


def _place(key: "str | int", table: "RawTable") -> int:
    if isinstance(key, str):
        if not table.names:
            raise ValueError("a name such as %r needs rows that are dicts, or a DataFrame" % key)
        if key not in table.names:
            raise ValueError("X has no column %r; it has %s" % (key, shown(table.names)))
        return table.names.index(key)
    if not is_integer(key, -table.width, table.width - 1):
        raise ValueError("%r is not the name or position of one of %d columns" % (key, table.width))
    return int(key) % table.width
