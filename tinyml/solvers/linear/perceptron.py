"""Rosenblatt's perceptron: on a mistake, y w.x <= 0, add rate y x to w.

Each of `n_outputs` has its own w. The bias is the weight of an input that is always `constant`.
"""

from tinyml.core.buffers import INFINITY, numbered
from tinyml.core.labels import sign_for
from tinyml.ops.vectors import add, dot, scratch
from tinyml.solvers.primal import PrimalSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Floats, Ints, Row
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix


def perceptron_step(
    weights: "Floats", n_outputs: int, row: "Row", c: int, rate: float, constant: float
) -> "tuple[float, bool]":
    """Learn a row of class c. Returns its loss, sum max(0, -y w.x), and whether it erred."""
    x, loss, erred = row + (constant,), 0.0, False
    for m in range(n_outputs):
        y = sign_for(m, n_outputs, c)
        margin = y * dot(weights, m * len(x), x)
        if margin <= 0.0:
            add(weights, m * len(x), rate * y, x)
            loss -= margin
            erred = True
    return loss, erred


def perceptron(
    X: "Matrix",
    ids: "Ints",
    n_outputs: int,
    rate: float,
    constant: float,
    max_epochs: int,
    tol: "float | None",
    patience: int,
    generator: "Generator | None",
    progress: "Progress",
) -> PrimalSolution:
    """Until a pass makes no mistake, or for `patience` passes the loss has not fallen by `tol`.

    With a generator, each pass takes the rows in a new order.
    """
    n = X.n_rows
    weights, order = scratch("f", n_outputs * (X.n_features + 1)), numbered(n)
    best, idle = INFINITY, 0
    for epoch in range(1, max_epochs + 1):
        if generator:
            generator.shuffle(order, n)
        mean_loss, mistakes = 0.0, 0
        for i in order:
            loss, erred = perceptron_step(weights, n_outputs, X._row(i), ids[i], rate, constant)
            mean_loss += loss / n
            mistakes += erred
            if progress.tick():
                return PrimalSolution(weights, epoch)
        if tol is not None:
            idle = idle + 1 if mean_loss > best - tol else 0
            best = min(best, mean_loss)
        if not mistakes or idle >= patience:
            return PrimalSolution(weights, epoch)
    return PrimalSolution(weights, max_epochs, converged=False)
