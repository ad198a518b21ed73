"""The choice between each reference and its twins. A board imports only the one that is chosen."""

from tinyml.core.delay import delayed, import_module
from tinyml.core.platform import CPYTHON_TWINS, ON_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Values
    from tinyml.ops import byte_rows, byte_search, integer, rows, search
    from tinyml.ops.cpython import integer as cpython_integer
    from tinyml.ops.cpython import rows as cpython_rows
    from tinyml.ops.cpython import search as cpython_search
else:
    byte_rows = delayed("tinyml.ops.byte_rows")
    byte_search = delayed("tinyml.ops.byte_search")
    integer = delayed("tinyml.ops.integer")
    rows = delayed("tinyml.ops.rows")
    search = delayed("tinyml.ops.search")
    if CPYTHON_TWINS:
        cpython_integer = delayed("tinyml.ops.cpython.integer")
        cpython_rows = delayed("tinyml.ops.cpython.rows")
        cpython_search = delayed("tinyml.ops.cpython.search")


def rows_of(
    data: "Floats", width: int, count: int, start: int = 0, in_bytes: bool = False
) -> "rows.Rows":
    if CPYTHON_TWINS:
        return cpython_rows.TupleRows(data, width, count, start)
    if in_bytes:
        return byte_rows.ByteRows(data, width, count, start, integer_ops())
    return rows.Rows(data, width, count, start)


def sums_of(starts: "Sequence[int]", index: "Sequence[int]", coefs: "Values") -> "rows.Sums":
    if CPYTHON_TWINS:
        return cpython_rows.GatheredSums(starts, index, coefs)
    return rows.Sums(starts, index, coefs)


def search_of(data: "Floats", typecode: str, width: int, metric: int, p: float) -> "search.Search":
    if CPYTHON_TWINS:
        return cpython_search.TupleSearch(data, typecode, width, metric, p)
    if typecode == "b":
        return byte_search.ByteSearch(data, width, metric, p, integer_ops())
    return search.Search(data, typecode, width, metric, p)


def integer_ops() -> "integer.IntegerOps":
    """The loops for one 8-bit model: machine code, where this port can run it."""
    if CPYTHON_TWINS:
        return cpython_integer.LaneOps()
    if ON_BOARD:
        try:
            machine_code: integer.IntegerOps = import_module("tinyml.ops.viper")
            return machine_code
        except (ImportError, SyntaxError, ValueError):  # left out, no emitter, or another chip's
            pass
    return integer.IntegerOps()


def use_twin(reference: "dict[str, object]", twin: str) -> None:
    """Replace names in a reference module's globals by those in its twin's `__all__`."""
    module = import_module(twin)
    for name in module.__all__:
        reference[name] = getattr(module, name)
