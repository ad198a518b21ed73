"""Private: the inner loops, and the choice among their versions.

| Reference   | Does                                       | Twins                            |
|-------------|--------------------------------------------|----------------------------------|
| portable.py | dot products and kernels over all rows     | cpython/rows.py, byte_rows.py    |
| search.py   | distances, and the k nearest rows          | cpython/search.py, byte_search.py |
| vectors.py  | working buffers, and adding to them        | cpython/vectors.py               |
| linear.py   | one dot product; scaling                   | cpython/vectors.py               |
| layers.py   | a network layer's three matrix products    | cpython/layers.py, with grid.py  |
| sorting.py  | ordering rows by a column                  | cpython/vectors.py               |
| integer.py  | the loops of 8-bit models                  | viper.py, cpython/integer.py     |

The CPython twins keep their own, bigger copy of the rows. Setting the environment variable
TINYML_OPS to "portable", before the first import, switches them off.
"""

from tinyml.core import INTERPRETER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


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
    from tinyml.ops.cpython import FAST

    if FAST:
        from tinyml.ops.cpython import integer_ops  # noqa: F401
