"""Kernel ridge regression: solve (K + alpha I) dual = y, for each target.

K + alpha I is factored as L D L^T, a row at a time. The triangle holds L below the diagonal and D
on it. A fit that is stopped has solved the problem for the rows so far.
"""

from tinyml.core import view, zeros
from tinyml.ops.linear import dot
from tinyml.ops.vectors import add, scratch, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Duals, Layout


def ridge_layout(n: int, m: int) -> "Layout":
    """The duals, the triangle, and a working row."""
    return [("f", n * m), ("f", n * (n + 1) // 2), ("f", n)]


def solve_ridge(job: "Data", alpha: float) -> "Duals":
    n, _, m = job.shape
    layout, rows = ridge_layout(n, m), job.rows
    dual, triangle, u = zeros(*layout[0]), scratch(*layout[1]), scratch(*layout[2])
    rows.select(None, n)
    count = 0
    while count < n and not (job.tick() and count):
        i, count = count, count + 1
        store(u, 0, rows.kernel_values(job.kernel, rows.row(i), u))
        at, pivot = i * (i + 1) // 2, u[i] + alpha
        size = abs(pivot)
        for j in range(i):  # u_j becomes L_ij D_j
            start = j * (j + 1) // 2
            u[j] -= dot(triangle, start, view(u, 0, j))
            triangle[at + j] = u[j] / triangle[start + j]
            pivot -= u[j] * triangle[at + j]
        if not abs(pivot) > min(1e-7 * size, 0.5 * alpha or size):
            raise OverflowError("K + alpha I is singular; raise alpha, or scale the features")
        triangle[at + i] = pivot
    for target in range(m):
        for i in range(count):
            u[i] = job.y.data[i * m + target] - dot(triangle, i * (i + 1) // 2, view(u, 0, i))
        for i in range(count):
            u[i] /= triangle[i * (i + 3) // 2]
        for i in range(count - 1, -1, -1):
            at = i * (i + 1) // 2
            add(u, 0, -u[i], view(triangle, at, at + i))
            dual[target * n + i] = u[i]
    return [dual, zeros("f", m), [count], [], None]
