"""A linear model under a smooth loss, by L-BFGS on a network with no hidden layer.

minimise  (|w|^2 + bias |b|^2) / (2 n C) + mean of the loss, weighted by class
"""

from tinyml.ops.vectors import scratch
from tinyml.solvers.backprop import Backprop, backprop_layout
from tinyml.solvers.lbfgs import fit_smooth, lbfgs_layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout


def smooth_layout(d: int, m: int) -> "Layout":
    return [("f", m * (d + 1))] + backprop_layout([d, m]) + lbfgs_layout(m * (d + 1))


def fit_linear(
    job: "Data", loss: int, bias: "float | None", settings: "Data"
) -> "tuple[Buffer, int]":
    """The weights and the number of steps. With `bias` None there is no intercept."""
    n, d, k = job.shape
    m, alpha = 1 if k == 2 else k, 1.0 / (n * settings.C)
    weights, network = scratch("f", m * (d + 1)), Backprop("f", [d, m], 0, loss)
    network.class_weights = job.weights
    penalties = alpha, None if bias is None else alpha * bias
    return weights, fit_smooth(network, weights, penalties, settings, job)[0]
