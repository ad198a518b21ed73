"""CPython's quick way to check and flatten a whole table, where others go a row at a time."""

from array import array
from itertools import chain
from math import isfinite
from struct import error, pack

from tinyml.core.checks import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats


def flattened(table: object, width: int) -> "Floats | None":
    """All the rows as 32-bit floats; or None, if any needs a closer look."""
    rows = plain(table)
    if set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) == {width}:
        try:
            flat = array("f", pack("=%df" % (width * len(rows)), *chain.from_iterable(rows)))
        except (error, OverflowError):
            return None
        return flat if isfinite(sum(flat)) else None
    return None
