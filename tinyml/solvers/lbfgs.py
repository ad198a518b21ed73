"""Limited-memory BFGS (Nocedal, 1980): minimise a smooth function of the weights.

The last MEMORY steps s, and the changes y that they made in the gradient, stand in for the
inverse Hessian. Each step's length is cut back until the loss falls enough (Armijo's rule).
"""

from math import sqrt

from tinyml.core import view
from tinyml.ops.linear import dot, scaled
from tinyml.ops.vectors import add, scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout

MEMORY = 8


def lbfgs_layout(size: int) -> "Layout":
    """The gradient, the direction, and each s and y."""
    return [("f", size)] * (2 + 2 * MEMORY)


def _direction(direction: "Buffer", gradient: "Buffer", pairs: "list[Data]") -> None:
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


def minimise(objective: "Data", weights: "Buffer", settings: "Data", job: "Data") -> int:
    """Step until no slope exceeds `settings.tol`, or for `settings.max_iter` steps.

    `objective(weights, gradient)` fills the gradient and returns the loss. Returns the steps.
    """
    size = len(weights)
    spare = [scratch(*shape) for shape in lbfgs_layout(size)]
    gradient, direction = spare.pop(), spare.pop()
    pairs: list[Data] = []
    loss, steps, stalled = objective(weights, gradient), 0, False
    if loss - loss != 0:
        raise OverflowError("the loss overflowed; scale the features")
    while max(map(abs, gradient)) > settings.tol and steps < settings.max_iter and not job.stopped:
        _direction(direction, gradient, pairs)
        s, y = (spare.pop(), spare.pop()) if spare else pairs.pop(0)[:2]
        scaled(s, 1.0, weights, size)  # s and y hold the starting point for now
        scaled(y, 1.0, gradient, size)
        slope, length, before = dot(gradient, 0, direction), 1.0, loss
        for _ in range(24):
            add(weights, 0, length, direction)
            loss = objective(weights, gradient)
            if loss < before and loss <= before + 1e-4 * length * slope:
                break
            scaled(weights, 1.0, s, size)
            excess = loss - before - length * slope  # aim for the bottom of the parabola
            length *= min(max(-0.5 * length * slope / excess, 0.1), 0.5) if excess > 0 else 0.1
        else:  # rounding hides any further gain, unless the estimate was at fault
            scaled(gradient, 1.0, y, size)
            loss, stalled = before, not pairs
            if stalled:
                break
            spare += [s, y] + [part for pair in pairs for part in pair[:2]]
            pairs = []
            continue
        steps += 1
        for old, new in ((s, weights), (y, gradient)):
            scaled(old, -1.0, old, size)
            add(old, 0, 1.0, view(new, 0, size))
        curvature = dot(s, 0, y)
        if curvature > 1e-10 * dot(y, 0, y) > 0:
            pairs.append((s, y, curvature))
        else:
            spare += [s, y]
    if max(map(abs, gradient)) > (max(settings.tol, 1e-2) if stalled else settings.tol):
        job.cause = "scale the features, or raise max_iter"
    return steps


def fit_smooth(
    network: "Data", weights: "Buffer", penalties: "Data", settings: "Data", job: "Data"
) -> "tuple[int, float]":
    """Minimise a `Backprop`'s mean loss plus its penalty. Returns the steps and the last loss.

    `penalties` are those on the weights and on the biases; None for the latter holds them at 0.
    """
    alpha, bias = penalties
    last = [0.0]

    def objective(weights: "Buffer", gradient: "Buffer") -> float:
        last[0] = network.penalty(weights, gradient, alpha, bias or 0.0)
        last[0] += network.over(weights, gradient, job, range(job.X.n_rows))
        if bias is None:
            for at in range(job.X.n_features, len(weights), job.X.n_features + 1):
                gradient[at] = 0.0
        return last[0]

    return minimise(objective, weights, settings, job), last[0]
