"""Private: the inner loops, and the choice among their versions.

| Reference   | Does                                       | Twins                            |
|-------------|--------------------------------------------|----------------------------------|
| portable.py | dot products and kernels over all rows     | cpython/rows.py, byte_rows.py    |
| search.py   | distances, and the k nearest rows          | cpython/search.py, byte_search.py |
| vectors.py  | working buffers, and adding to them        | cpython/vectors.py               |
| linear.py   | one dot product; scaling                   | cpython/vectors.py               |
| layers.py   | a network layer's three matrix products    | cpython/layers.py                |
| sorting.py  | ordering rows by a column                  | cpython/vectors.py               |
| integer.py  | the loops of 8-bit models                  | viper.py, cpython/integer.py     |

The CPython twins keep their own, bigger copy of the rows. Setting the environment variable
TINYML_OPS to "portable", before the first import, switches them off.
"""

from tinyml.core import INTERPRETER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data
    from tinyml.ops.portable import Rows, Sums


def rows_of(data: "Buffer", typecode: str, width: int, count: int, start: int = 0) -> "Rows":
    """The fastest `Rows` for this typecode."""
    if typecode == "b":
        from tinyml.ops.byte_rows import ByteRows

        return ByteRows(data, width, count, start)
    from tinyml.ops.portable import Rows

    return Rows(data, width, count, start)


def sums_of(starts: "Buffer", index: "Buffer", coefs: "Buffer") -> "Sums":
    from tinyml.ops.portable import Sums

    return Sums(starts, index, coefs)


def integer_ops() -> "Data":
    """The loops for one 8-bit model: viper.py's where this port can run them."""
    if INTERPRETER == "micropython":
        try:
            from tinyml.ops import viper

            return viper
        except (ImportError, SyntaxError, ValueError):  # left out, no emitter, or another chip's
            pass
    from tinyml.ops import integer

    return integer


FAST = False
if INTERPRETER == "cpython" and not TYPE_CHECKING:
    from tinyml.ops.cpython import choose

    choose(globals())
