"""Rows less their means, condensed to no more than it takes to keep the columns' dot products."""

from tinyml.ops.vectors import add, scratch
from tinyml.solvers.givens import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Floats, Row, Values
    from tinyml.core.progress import Progress


def column_means(row: "Callable[[int], Row]", n: int) -> "Floats":
    """Those of n rows. Sums are taken about the first, so a constant column's mean is exact."""
    first = row(0)
    means = scratch("f", len(first))
    for i in range(1, n):
        add(means, 0, 1.0 / n, [cell - origin for cell, origin in zip(row(i), first)])
    add(means, 0, 1.0, first)
    return means


def centred(
    row: "Callable[[int], Row]", n: int, means: "Values", size: int, progress: "Progress"
) -> "Floats":
    """`size` flat rows, whose columns have the same dot products as those of the centred rows.

    `size` is n, for those rows themselves; or else their width, for a triangle that they are
    folded into. If it is stopped, it has the rows so far.
    """
    width = len(means)
    rows, equation = scratch("f", size * width), scratch("f", width)
    for i in range(n):
        for j, cell in enumerate(row(i)):
            equation[j] = cell - means[j]
        if size == n:
            add(rows, i * width, 1.0, equation)
        else:
            fold(rows, size, equation)
        if progress.tick():
            break
    return rows
