"""The list that acts like a NumPy array, since scikit-learn's scripts count on one."""

# From the bottom up, since a board's stack has no room for these imports one within another.
import tinyml.core.summaries  # noqa: I001
import tinyml.core.arrays.shapes
import tinyml.core.arrays.indexing
import tinyml.core.arrays.list_base
import tinyml.core.arrays.operators
import tinyml.core.arrays.methods  # noqa: F401
from tinyml.core.arrays.array import Array, as_array

__all__ = ("Array", "as_array")
