"""CPython's twins, each named after its reference. They move loops inside builtins.

They hold rows as tuples and working buffers as lists, at eight times the memory of an array.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def _rows_of(data: "Data", typecode: str, width: int, count: int, start: int = 0) -> "Data":
    from tinyml.ops.cpython.rows import TupleRows

    return TupleRows(data, width, count, start)


def _sums_of(starts: "Data", index: "Data", coefs: "Data") -> "Data":
    from tinyml.ops.cpython.rows import GatheredSums

    return GatheredSums(starts, index, coefs)


def _integer_ops() -> "Data":
    from tinyml.ops.cpython.integer import LaneOps

    return LaneOps()


def choose(names: "dict[str, Data]") -> None:
    """Put the twins among the names of `tinyml.ops`. Here, a board pays nothing for them."""
    if os.environ.get("TINYML_OPS") != "portable":
        names.update(FAST=True, rows_of=_rows_of, sums_of=_sums_of, integer_ops=_integer_ops)
