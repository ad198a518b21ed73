"""A network or a linear model under a smooth loss, by L-BFGS on all rows at once.

minimise  (alpha |w|^2 + bias_alpha |b|^2) / 2 + mean of the loss
"""

from tinyml.core.activations import IDENTITY
from tinyml.core.labels import outputs_for
from tinyml.ops.vectors import scratch
from tinyml.solvers.lbfgs import lbfgs_bytes, minimise
from tinyml.solvers.network.backprop import Backprop, TrainingSet, backprop_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.solvers.primal import PrimalSolution


def smooth_bytes(widths: "list[int]", n_weights: int) -> int:
    return 4 * n_weights + backprop_bytes(widths) + lbfgs_bytes(n_weights)


def fit_smooth(
    network: Backprop,
    weights: "Floats",
    examples: TrainingSet,
    alpha: float,
    bias_alpha: "float | None",
    tol: float,
    max_steps: int,
    progress: "Progress",
) -> "PrimalSolution":
    """From these weights. With `bias_alpha` None, a linear model's biases stay at 0."""
    d = network.layers[0].n_in

    def objective(weights: "Floats", gradient: "Floats") -> float:
        loss = network.penalty(weights, gradient, alpha, bias_alpha or 0.0)
        loss += network.over(weights, gradient, examples, range(examples.n_rows), progress)
        if bias_alpha is None:
            for at in range(d, len(weights), d + 1):
                gradient[at] = 0.0
        return loss

    return minimise(objective, weights, tol, max_steps, progress)


def fit_linear(
    X: "Matrix",
    ids: "Ints",
    class_weights: "list[float]",
    loss: int,
    C: float,
    bias_penalty: "float | None",
    tol: float,
    max_steps: int,
    progress: "Progress",
) -> "PrimalSolution":
    """minimise  (|w|^2 + bias_penalty |b|^2) / 2 + C sum_i class_weight_i loss_i

    That is a network with no hidden layer. With `bias_penalty` None there is no bias.
    """
    d, m, alpha = X.n_features, outputs_for(len(class_weights)), 1.0 / (X.n_rows * C)
    weights, network = scratch("f", m * (d + 1)), Backprop("f", [d, m], IDENTITY, loss)
    network.class_weights = class_weights
    bias_alpha = None if bias_penalty is None else alpha * bias_penalty
    examples = TrainingSet(X, ids)
    return fit_smooth(network, weights, examples, alpha, bias_alpha, tol, max_steps, progress)
