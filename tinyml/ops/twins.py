"""The choice between each reference and its twins. No other file makes it.

`twin_of` chooses, and the rest of this file hands its choice over in the form that a caller needs.
A board imports only what is chosen.
"""

import sys

from tinyml.core import platform
from tinyml.core.delay import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

    from tinyml.core.hints import Floats, Values
    from tinyml.ops.cpython.covariance import Covariance as Covariance
    from tinyml.ops.cpython.gaps import Gaps as Gaps
    from tinyml.ops.integer import IntegerOps
    from tinyml.ops.rows import ByteRows, Rows, Sums
    from tinyml.ops.search import ByteSearch, NeighborSearch

# The files of viper/. They are listed here, so that a model with no twin imports nothing of it.
IN_VIPER = (
    "byte_filters",
    "byte_layers",
    "byte_trees",
    "convolution",
    "fixed_loops",
    "fixed_spectrum",
    "integer",
    "integer_io",
    "integer_search",
    "levels",
    "measures",
    "pixels",
    "resampling",
    "rounding",
    "samples",
    "statistics",
)
# The twins that only linked code for an ARM gets. To import one in the midst of a fit would take
# too much of a board's stack.
IN_THUMB = ("rows", "search")

_unloadable: "list[str]" = []  # machine code that is here, but is another chip's or has no room

if platform.IN_MONTY:  # which cannot wait
    for _name in ("byte_filters", "byte_trees", "integer", "pixels", "rounding", "rows", "search"):
        import_module("tinyml.ops." + _name)


def twin_of(name: str) -> "ModuleType | None":
    """The twin of this name that can run here, or None."""
    twin: ModuleType | None = None
    if platform.CPYTHON_TWINS and name in import_module("tinyml.ops.cpython").TWINS:
        twin = import_module("tinyml.ops.cpython." + name)
    elif platform.MACHINE_CODE and name in IN_VIPER:
        twin = _machine_code("tinyml.ops.viper." + name)
        if getattr(twin, "thumb", False) is None:  # it can use assembler, and has not tried yet
            setattr(twin, "thumb", _machine_code(assembler_for(name)) or False)  # noqa: B010
    return twin


def assembler_for(name: str) -> str:
    """The module of thumb/ that this file of viper/ calls."""
    return "tinyml.ops.thumb." + ("integer" if name == "integer_search" else name)


def _machine_code(module: str) -> "ModuleType | None":
    loaded: ModuleType | None = None
    try:
        if module not in _unloadable:
            loaded = import_module(module)
    except (ImportError, SyntaxError):
        pass  # it was left out, or is source and this board has no emitter for it
    except Exception as error:
        if not _unloadable:
            cure = "free some heap" if isinstance(error, MemoryError) else "check bundle's --march"
            platform.warn("machine code cannot load (%r), so slower loops run: %s" % (error, cure))
        _unloadable.append(module)
    return loaded


def fastest(name: str) -> "ModuleType":
    """The twin of this name, or else the reference."""
    module: ModuleType = twin_of(name) or import_module("tinyml.ops." + name)
    return module


def use_twin(name: str) -> None:
    """End a reference with this, and plain imports find the names in its twin's `__all__`."""
    twin = twin_of(name)
    if twin:
        for each in twin.__all__:
            setattr(sys.modules["tinyml.ops." + name], each, getattr(twin, each))


def integer_ops(part: str = "integer") -> "IntegerOps":
    """The loops for one 8-bit model. `part` is the file of viper/ that has those it calls."""
    module = twin_of(part) or fastest("integer")
    if hasattr(module, "IntegerOps"):
        ops: IntegerOps = module.IntegerOps()
        ops.part = part
        return ops
    return module  # type: ignore[return-value]  # machine code has functions in place of methods


def rows_of(
    data: "Floats", width: int, count: int, start: int = 0, in_bytes: bool = False
) -> "Rows":
    if in_bytes and not platform.CPYTHON_TWINS:
        of_bytes: type[ByteRows] = import_module("tinyml.ops.rows").ByteRows
        return of_bytes(data, width, count, start, integer_ops())
    kind: type[Rows] = fastest("rows").Rows
    return kind(data, width, count, start)


def sums_of(starts: "Sequence[int]", index: "Sequence[int]", coefs: "Values") -> "Sums":
    kind: type[Sums] = fastest("rows").Sums
    return kind(starts, index, coefs)


def search_of(data: "Floats", typecode: str, width: int, metric: int, p: float) -> "NeighborSearch":
    if typecode == "b" and not platform.CPYTHON_TWINS:
        of_bytes: type[ByteSearch] = import_module("tinyml.ops.search").ByteSearch
        return of_bytes(data, width, metric, p, integer_ops("integer_search"))
    kind: type[NeighborSearch] = fastest("search").NeighborSearch
    return kind(data, typecode, width, metric, p)
