"""CPython's twins, each named after its reference. They move loops inside builtins.

They hold rows as tuples and working buffers as lists, at eight times the memory of an array.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

FAST = os.environ.get("TINYML_OPS") != "portable"


def rows_of(data: "Data", typecode: str, width: int, count: int, start: int = 0) -> "Data":
    from tinyml.ops.cpython.rows import TupleRows

    return TupleRows(data, width, count, start)


def sums_of(starts: "Data", index: "Data", coefs: "Data") -> "Data":
    from tinyml.ops.cpython.rows import GatheredSums

    return GatheredSums(starts, index, coefs)


def integer_ops() -> "Data":
    from tinyml.ops.cpython.integer import LaneOps

    return LaneOps()
