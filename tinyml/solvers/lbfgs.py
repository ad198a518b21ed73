"""Limited-memory BFGS (Nocedal, 1980): minimise a smooth function of the weights.

The last MEMORY steps s, and the changes y that they made in the gradient, stand in for the
inverse Hessian. Each step's length is cut back until the loss falls enough (Armijo's rule).
"""

from math import isfinite, sqrt

from tinyml.ops.vectors import add, dot, scaled, scratch
from tinyml.solvers.primal import PrimalSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from tinyml.core.hints import Floats
    from tinyml.core.progress import Progress

    Objective: TypeAlias = Callable[[Floats, Floats], float]  # fills a gradient; gives the loss
    Pair: TypeAlias = tuple[Floats, Floats, float]  # s, y, and their curvature s.y

MEMORY = 8
MAX_CUTS = 24  # of one step's length
STALLED_TOL = 1e-2  # what counts as flat, once rounding hides any further gain


def lbfgs_bytes(n_weights: int) -> int:
    """The gradient, the direction, and each s and y."""
    return 4 * n_weights * (2 + 2 * MEMORY)


def _direction(direction: "Floats", gradient: "Floats", pairs: "list[Pair]") -> None:
    """Minus the estimated inverse Hessian times the gradient, by the two-loop recursion."""
    size, shares = len(direction), []
    scaled(direction, -1.0, gradient, size)
    for s, y, curvature in reversed(pairs):
        shares.append(dot(s, 0, direction) / curvature)
        add(direction, 0, -shares[-1], y)
    if pairs:
        _, y, curvature = pairs[-1]
        scaled(direction, curvature / dot(y, 0, y), direction, size)
    else:
        scaled(direction, 1.0 / max(1.0, sqrt(dot(gradient, 0, gradient))), direction, size)
    for s, y, curvature in pairs:
        add(direction, 0, shares.pop() - dot(y, 0, direction) / curvature, s)


def _line_search(
    objective: "Objective",
    weights: "Floats",
    gradient: "Floats",
    direction: "Floats",
    start: "Floats",
    before: float,
) -> "float | None":
    """Move the weights from `start`, where the loss is `before`. Returns the lower loss, if any."""
    slope, length = dot(gradient, 0, direction), 1.0
    for _ in range(MAX_CUTS):
        add(weights, 0, length, direction)
        loss = objective(weights, gradient)
        if loss < before and loss <= before + 1e-4 * length * slope:
            return loss
        scaled(weights, 1.0, start, len(weights))
        excess = loss - before - length * slope  # aim for the bottom of the parabola
        length *= min(max(-0.5 * length * slope / excess, 0.1), 0.5) if excess > 0 else 0.1
    return None


def minimise(
    objective: "Objective", weights: "Floats", tol: float, max_steps: int, progress: "Progress"
) -> PrimalSolution:
    """Step from these weights until no slope exceeds `tol`."""
    size = len(weights)
    gradient, direction = scratch("f", size), scratch("f", size)
    spare = [scratch("f", size) for _ in range(2 * MEMORY)]
    pairs: list[Pair] = []
    loss, steps = objective(weights, gradient), 0
    if not isfinite(loss):
        raise OverflowError("the loss overflowed; scale the features")
    while max(map(abs, gradient)) > tol and steps < max_steps and not progress.stopped:
        _direction(direction, gradient, pairs)
        if spare:
            s, y = spare.pop(), spare.pop()
        else:
            s, y, _ = pairs.pop(0)
        scaled(s, 1.0, weights, size)  # s and y hold the starting point for now
        scaled(y, 1.0, gradient, size)
        lower = _line_search(objective, weights, gradient, direction, s, loss)
        if lower is None:  # rounding hides any further gain, unless the estimate was at fault
            scaled(gradient, 1.0, y, size)
            if not pairs:
                tol = max(tol, STALLED_TOL)
                break
            spare += [s, y]
            while pairs:
                s, y, _ = pairs.pop()
                spare += [s, y]
            continue
        loss, steps = lower, steps + 1
        for old, new in ((s, weights), (y, gradient)):
            scaled(old, -1.0, old, size)
            add(old, 0, 1.0, new)
        curvature = dot(s, 0, y)
        if curvature > 1e-10 * dot(y, 0, y) > 0:
            pairs.append((s, y, curvature))
        else:
            spare += [s, y]
    return PrimalSolution(weights, steps, not max(map(abs, gradient)) > tol, loss=loss)
