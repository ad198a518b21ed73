"""A network's passes over its rows: the batches, the learning rate's schedule, and when to stop."""

from tinyml.core import INFINITY, view, zeros
from tinyml.core.storage import index_type, numbered
from tinyml.ops.linear import scaled
from tinyml.ops.vectors import scratch
from tinyml.solvers.descent import DIVERGED
from tinyml.solvers.losses import SQUARED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Buffer, Data, Ints, Layout
    from tinyml.solvers.descent import Descent


def epochs_layout(n: int, size: int, settings: "Data") -> "Layout":
    """The rows' order and the loss curve; to stop early, the scores and the best weights."""
    early = [("f", settings.max_iter), ("f", size)] if settings.early_stopping else []
    return [(index_type(n), n), ("f", settings.max_iter)] + early


def epoch(descent: "Descent", job: "Data", rows: "Data", settings: "Data") -> "tuple[float, float]":
    """One pass. Returns its mean loss, and that of its first batch."""
    size = 200 if settings.batch_size == "auto" else settings.batch_size
    total, first, count = 0.0, 0.0, 0
    while count < len(rows) and not (count and job.stopped):
        batch = rows[count : count + size]
        loss = descent.batch(job, batch, settings)
        total, first = total + loss * len(batch), first if count else loss
        count += len(batch)
    return total / count, first


def _hold_out(job: "Data", order: "Ints", fraction: float, by_class: bool) -> int:
    """Move that fraction of each class to the end of `order`. Returns how many rows are left."""
    left, owed = len(order), [0.5] * job.shape[2]
    for at in range(left - 1, -1, -1):
        c = job.y[order[at]] if by_class else 0
        owed[c] += fraction
        if owed[c] >= 1.0:
            owed[c] -= 1.0
            left -= 1
            order[at], order[left] = order[left], order[at]
    if not 0 < left < len(order):
        raise ValueError("validation_fraction leaves no rows to validate on, or none to train on")
    return left


def _score(descent: "Descent", job: "Data", rows: "Data") -> float:
    """The accuracy on these rows; or R^2, pooled over the targets."""
    network, wrong, spread = descent.network, 0.0, float(len(rows))
    if network.loss == SQUARED:
        spread, m = 0.0, job.y.n_features
        for c in range(m):
            mean = sum(job.y.data[i * m + c] for i in rows) / len(rows)
            spread += sum((job.y.data[i * m + c] - mean) ** 2 for i in rows)
    for i in rows:
        z = list(network.forward(descent.weights, job.X._row(i))[-1])
        if network.loss == SQUARED:
            wrong += sum([(a - b) * (a - b) for a, b in zip(z, job.y._row(i))])
        else:
            wrong += job.y[i] != (z.index(max(z)) if len(z) > 1 else int(z[0] > 0))
    return 1.0 - wrong / (spread or 1.0)


def train(descent: "Descent", job: "Data", chance: "Generator", settings: "Data") -> "list[Buffer]":
    """Returns each epoch's loss, and its validation score if there is one."""
    n, weights, early = job.X.n_rows, descent.weights, settings.early_stopping
    order, losses = numbered(n), zeros("f", settings.max_iter)
    scores, best_weights = zeros("f", len(losses) * early), scratch("f", len(weights) * early)
    if early:
        chance.shuffle(order, n)
        n = _hold_out(job, order, settings.validation_fraction, descent.network.loss != SQUARED)
    schedule = settings.learning_rate if settings.solver == "sgd" else "constant"
    best, idle, start = -INFINITY, 0, 0.0
    for count in range(1, len(losses) + 1):
        if settings.shuffle:
            chance.shuffle(order, n)
        loss, first = epoch(descent, job, view(order, 0, n), settings)
        start = start or first + 1.0
        if loss > 1e6 * start:
            raise OverflowError(DIVERGED)
        losses[count - 1], merit = loss, -loss
        if early:
            merit = scores[count - 1] = _score(descent, job, view(order, n, len(order)))
            if merit > best:
                scaled(best_weights, 1.0, weights, len(weights))
        idle, best = 0 if merit >= best + settings.tol else idle + 1, max(best, merit)
        if schedule == "invscaling":
            descent.pace = (count * n + 1.0) ** -settings.power_t
        if idle > settings.n_iter_no_change:
            if schedule != "adaptive" or descent.pace * settings.learning_rate_init <= 1e-6:
                break
            descent.pace, idle = descent.pace / 5.0, 0
        if job.stopped:
            break
    else:
        job.cause = "the loss was still falling; raise max_iter, or scale the features"
    if early:
        scaled(weights, 1.0, best_weights, len(weights))
    return [losses[:count], scores[:count]]
