"""Pegasos (Shalev-Shwartz, Singer and Srebro, 2007): sub-gradient descent on the SVM's primal.

    minimise  alpha |w|^2 / 2 + mean of max(0, 1 - y w.x)

Step t has the rate 1 / (alpha t), and ends inside the ball of radius 1 / sqrt(alpha), where the
optimum lies. Each of `n_outputs` has its own w. The bias is the weight of a constant input.
"""

from math import sqrt

from tinyml.core.buffers import numbered, view
from tinyml.core.labels import sign_for
from tinyml.core.progress import MAX_STEPS
from tinyml.ops.vectors import add, dot, scale, scaled, scratch
from tinyml.solvers.primal import PrimalSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Floats, Ints, Row
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix

SAMPLES = 1024  # of w, over a whole fit, from which its mean is taken


def pegasos_step(w: "Floats", n_outputs: int, row: "Row", c: int, alpha: float, t: int) -> None:
    """Learn a row of class c."""
    x = row + (1.0,)
    width = len(x)
    scores = [dot(w, m * width, x) for m in range(n_outputs)]
    scale(w, 0, n_outputs * width, 1.0 - 1.0 / t)
    for m, score in enumerate(scores):
        y, at = sign_for(m, n_outputs, c), m * width
        if y * score < 1.0:
            add(w, at, y / (alpha * t), x)
            excess = alpha * dot(w, at, view(w, at, at + width))
            if excess > 1.0:
                scale(w, at, at + width, 1.0 / sqrt(excess))


def pegasos(
    X: "Matrix",
    ids: "Ints",
    n_outputs: int,
    alpha: float,
    n_epochs: int,
    generator: "Generator",
    progress: "Progress",
) -> PrimalSolution:
    """Shuffled passes. The answer is the mean of w over the second half of them."""
    n, size = X.n_rows, n_outputs * (X.n_features + 1)
    w, total, order = scratch("f", size), scratch("f", size), numbered(n)
    left = n * n_epochs
    half, every = left // 2, 1 + left // SAMPLES
    t = epoch = count = 0
    while left and not progress.stopped:
        generator.shuffle(order, n)
        epoch += 1
        for i in order:
            t = min(t + 1, MAX_STEPS)
            pegasos_step(w, n_outputs, X._row(i), ids[i], alpha, t)
            left -= 1
            if left <= half and left % every == 0:
                add(total, 0, 1.0, w)
                count += 1
            if progress.tick():
                break
    if count:
        scaled(w, 1.0 / count, total, size)
    return PrimalSolution(w, epoch, n_steps=t)
