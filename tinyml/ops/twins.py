"""The choice between each reference and its twins. A board imports only the one that is chosen."""

from tinyml.core.delay import import_module
from tinyml.core.platform import CPYTHON_TWINS, IN_MONTY, ON_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Values
    from tinyml.ops.byte_rows import ByteRows
    from tinyml.ops.byte_search import ByteSearch
    from tinyml.ops.integer import IntegerOps
    from tinyml.ops.rows import Rows, Sums
    from tinyml.ops.search import Search

# A twin was left out, there is no emitter, it is another chip's, or it has no room.
NO_MACHINE_CODE = (ImportError, SyntaxError, ValueError, MemoryError)

if IN_MONTY:  # which cannot wait
    for _name in ("byte_rows", "byte_search", "integer", "rows", "search"):
        import_module("tinyml.ops." + _name)


def rows_of(
    data: "Floats", width: int, count: int, start: int = 0, in_bytes: bool = False
) -> "Rows":
    if CPYTHON_TWINS:
        tuples: type[Rows] = import_module("tinyml.ops.cpython.rows").TupleRows
        return tuples(data, width, count, start)
    if in_bytes:
        twin: type[ByteRows] = import_module("tinyml.ops.byte_rows").ByteRows
        return twin(data, width, count, start, integer_ops())
    reference: type[Rows] = import_module("tinyml.ops.rows").Rows
    return reference(data, width, count, start)


def sums_of(starts: "Sequence[int]", index: "Sequence[int]", coefs: "Values") -> "Sums":
    if CPYTHON_TWINS:
        twin: type[Sums] = import_module("tinyml.ops.cpython.rows").GatheredSums
        return twin(starts, index, coefs)
    reference: type[Sums] = import_module("tinyml.ops.rows").Sums
    return reference(starts, index, coefs)


def search_of(data: "Floats", typecode: str, width: int, metric: int, p: float) -> "Search":
    if CPYTHON_TWINS:
        tuples: type[Search] = import_module("tinyml.ops.cpython.search").TupleSearch
        return tuples(data, typecode, width, metric, p)
    if typecode == "b":
        twin: type[ByteSearch] = import_module("tinyml.ops.byte_search").ByteSearch
        return twin(data, width, metric, p, integer_ops("tinyml.ops.viper_search"))
    reference: type[Search] = import_module("tinyml.ops.search").Search
    return reference(data, typecode, width, metric, p)


def integer_ops(part: str = "") -> "IntegerOps":
    """The loops for one 8-bit model: machine code, where this port can run it.

    `part` names the viper module that has the loops wanted, if that is not viper.py.
    """
    if CPYTHON_TWINS:
        twin: type[IntegerOps] = import_module("tinyml.ops.cpython.integer").LaneOps
        return twin()
    if ON_BOARD:
        try:
            viper = import_module(part) if part else import_module("tinyml.ops.viper")
        except NO_MACHINE_CODE:
            pass
        else:
            if getattr(viper, "thumb", False) is None:  # it can use that, and has not tried yet
                try:
                    viper.thumb = import_module("tinyml.ops.thumb")
                except NO_MACHINE_CODE:
                    viper.thumb = False
            compiled: IntegerOps = viper
            return compiled
    reference: type[IntegerOps] = import_module("tinyml.ops.integer").IntegerOps
    return reference()


def machine_code(twin: str, reference: str) -> object:
    """The module `twin` where this port can run it, and else the module `reference`."""
    if ON_BOARD:
        try:
            return import_module(twin)
        except NO_MACHINE_CODE:
            pass
    return import_module(reference)


def use_twin(reference: "dict[str, object]", twin: str) -> None:
    """Replace names in a reference module's globals by those in its twin's `__all__`."""
    module = import_module(twin)
    for name in module.__all__:
        reference[name] = getattr(module, name)
