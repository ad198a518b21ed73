"""A network's passes over its rows: the batches, the learning rate's schedule, and when to stop."""

from tinyml.core.buffers import INFINITY, index_bytes, numbered, view, zeros
from tinyml.matrix import Matrix
from tinyml.ops.vectors import scaled, scratch
from tinyml.solvers.network.descent import DIVERGED
from tinyml.solvers.primal import PrimalSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.generator import Generator
    from tinyml.core.hints import Ints
    from tinyml.core.progress import Progress
    from tinyml.solvers.network.backprop import TrainingSet
    from tinyml.solvers.network.descent import Descent, Rates

SCHEDULES = ("constant", "invscaling", "adaptive")
CONSTANT, INVERSE_SCALING, ADAPTIVE, LINEAR = 0, 1, 2, 3
LEAST_RATE = 1e-6  # at which the adaptive schedule gives up


class EpochPlan:
    """How training goes. It stops once over `patience` epochs in a row have not gained `tol`.

    The gain is in the loss; or with a `held_out` fraction, in the score on those rows. The rate
    is constant; or divided by rows_seen ** `power`; or, adaptively, by 5 in place of stopping;
    or it falls linearly, to reach 0 after the last epoch.
    """

    def __init__(
        self,
        max_epochs: int,
        batch_size: int,
        shuffle: bool,
        schedule: int,
        power: float,
        tol: float,
        patience: int,
        held_out: "float | None",
    ) -> None:
        self.max_epochs = max_epochs
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.schedule = schedule
        self.power = power
        self.tol = tol
        self.patience = patience
        self.held_out = held_out


def epochs_bytes(n: int, n_weights: int, plan: EpochPlan) -> int:
    """The rows' order and the losses; to stop early, the scores and the best weights."""
    early = 0 if plan.held_out is None else 4 * (plan.max_epochs + n_weights)
    return index_bytes(n) + 4 * plan.max_epochs + early


def epoch(
    descent: "Descent",
    examples: "TrainingSet",
    order: "Sequence[int]",
    batch_size: int,
    rates: "Rates",
    progress: "Progress",
) -> "tuple[float, float]":
    """One pass. Returns its mean loss, and that of its first batch."""
    total, first, count = 0.0, 0.0, 0
    while count < len(order) and not (count and progress.stopped):
        batch = order[count : count + batch_size]
        loss = descent.batch(examples, batch, rates, progress)
        if not count:
            first = loss
        total += loss * len(batch)
        count += len(batch)
    return total / count, first


def train(
    descent: "Descent",
    examples: "TrainingSet",
    rates: "Rates",
    plan: EpochPlan,
    generator: "Generator",
    progress: "Progress",
) -> PrimalSolution:
    n, weights, early = examples.n_rows, descent.weights, plan.held_out is not None
    order, losses = numbered(n), zeros("f", plan.max_epochs)
    scores = zeros("f", plan.max_epochs if early else 0)
    best_weights = scratch("f", len(weights) if early else 0)
    if plan.held_out is not None:
        generator.shuffle(order, n)
        n = _hold_out(examples, order, plan.held_out)
    first_rate, best, idle, start, converged = rates.rate, -INFINITY, 0, 0.0, True
    for count in range(1, plan.max_epochs + 1):
        if plan.shuffle:
            generator.shuffle(order, n)
        loss, first = epoch(descent, examples, view(order, 0, n), plan.batch_size, rates, progress)
        start = start or first + 1.0
        if loss > 1e6 * start:
            raise OverflowError(DIVERGED)
        losses[count - 1], merit = loss, -loss
        if early:
            merit = scores[count - 1] = _score(descent, examples, view(order, n, len(order)))
            if merit > best:
                scaled(best_weights, 1.0, weights, len(weights))
        idle = 0 if merit >= best + plan.tol else idle + 1
        best = max(best, merit)
        if plan.schedule == INVERSE_SCALING:
            rates.rate = first_rate * (count * n + 1.0) ** -plan.power
        elif plan.schedule == LINEAR:
            rates.rate = first_rate * (1.0 - count / plan.max_epochs)
        if idle > plan.patience:
            if plan.schedule != ADAPTIVE or rates.rate <= LEAST_RATE:
                break
            rates.rate, idle = rates.rate / 5.0, 0
        if progress.stopped:
            break
    else:
        converged = False
    solution = PrimalSolution(
        best_weights if early else weights, count, converged, 0, losses[count - 1]
    )
    solution.losses, solution.scores = losses[:count], scores[:count]
    return solution


def _hold_out(examples: "TrainingSet", order: "Ints", fraction: float) -> int:
    """Move that fraction of each class to the end of `order`. Returns how many rows are left."""
    left, y = len(order), examples.y
    owed: dict[int, float] = {}
    for at in range(left - 1, -1, -1):
        c = 0 if isinstance(y, Matrix) else y[order[at]]
        owed[c] = owed.get(c, 0.5) + fraction
        if owed[c] >= 1.0:
            owed[c] -= 1.0
            left -= 1
            order[at], order[left] = order[left], order[at]
    if not 0 < left < len(order):
        raise ValueError("validation_fraction leaves no rows to validate on, or none to train on")
    return left


def _score(descent: "Descent", examples: "TrainingSet", numbers: "Sequence[int]") -> float:
    """The accuracy on these examples; or R^2, pooled over the targets."""
    y, wrong = examples.y, 0.0
    for i in numbers:
        _, outputs = descent.network.forward(descent.weights, [examples.row(i)])
        z = list(outputs[-1])
        if isinstance(y, Matrix):
            wrong += sum([(a - b) * (a - b) for a, b in zip(z, y._row(i))])
        else:
            wrong += y[i] != (z.index(max(z)) if len(z) > 1 else int(z[0] > 0))
    if not isinstance(y, Matrix):
        return 1.0 - wrong / len(numbers)
    spread, m = 0.0, y.n_features
    for c in range(m):
        mean = sum(y.data[i * m + c] for i in numbers) / len(numbers)
        spread += sum((y.data[i * m + c] - mean) ** 2 for i in numbers)
    return 1.0 - wrong / (spread or 1.0)
