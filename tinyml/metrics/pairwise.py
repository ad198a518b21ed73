"""How alike rows are."""

from math import sqrt

from tinyml.core.arrays import results
from tinyml.ops.vectors import dot
from tinyml.base.inputs import as_matrix

__all__ = ("cosine_similarity",)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Row, Table


def cosine_similarity(
    X: "Table", Y: "Table | None" = None, dense_output: bool = True
) -> "Array[list[float]]":
    """The cosine of the angle between each row of X and each of Y, which is X by default.

    A row of zeros is like nothing, and gets 0. The result is dense, whatever `dense_output` says.
    """
    first = _directions(X)
    second = first if Y is None else _directions(Y)
    if len(first[0]) != len(second[0]):
        raise ValueError("X has %d columns but Y has %d" % (len(first[0]), len(second[0])))
    return results.result([[dot(a, 0, b) for b in second] for a in first], X, Y)


def _directions(X: "Table") -> "list[Row]":
    """The rows at length 1. Each is first brought near that, so that no square overflows."""
    directions = []
    for row in as_matrix(X):
        largest = max([abs(x) for x in row]) or 1.0
        scaled = tuple([x / largest for x in row])
        length = sqrt(dot(scaled, 0, scaled)) or 1.0
        directions.append(tuple([x / length for x in scaled]))
    return directions
