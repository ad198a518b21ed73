"""The class itself."""

from tinyml.core.arrays.methods import Methods
from tinyml.core.arrays.operators import nested

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays.hints import Array as Array
    from tinyml.core.hints import T
else:

    class Array(Methods):
        """A list, or a list of Arrays, that acts like NumPy's array."""


def as_array(values: "list[T]") -> "Array[T]":
    return nested(Array, values)
