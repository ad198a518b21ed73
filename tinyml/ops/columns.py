"""The reference for keeping kernel columns, and for summing them."""

from tinyml.core.buffers import view, zeros
from tinyml.ops.twins import use_twin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats, Values

scratch = zeros  # a solver's working buffer, which a twin may hold in another form


class ColumnStore:
    """Room for `length` numbers, in which a cache keeps its columns."""

    def __init__(self, typecode: str, length: int) -> None:
        self.values: Floats = zeros(typecode, length)

    def get(self, at: int, length: int) -> "Floats":
        return view(self.values, at, at + length)

    spare = get  # room in which to compute the column that will be put there

    def put(self, at: int, column: "Floats", repeats: int) -> None:
        """Keep that many copies of the column, one after another."""
        for start in range(at, at + repeats * len(column), len(column)):
            self.values[start : start + len(column)] = column


def subtract_all(
    target: "Floats", factors: "Values", count: int, column: "Callable[[int], Values]"
) -> None:
    """target -= factors[j] * column(j), for each of `count` factors that is not 0."""
    for j in range(count):
        factor = factors[j]
        if factor:
            for k, value in enumerate(column(j)):
                target[k] -= factor * value


use_twin("columns")
