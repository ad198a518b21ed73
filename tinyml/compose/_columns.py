"""Which columns of a table a ColumnTransformer's entry means."""

from tinyml.core.checks import plain
from tinyml.core.params import is_function, is_integer
from tinyml.models.cells import shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Table
    from tinyml.base.families.tables import RawTable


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
