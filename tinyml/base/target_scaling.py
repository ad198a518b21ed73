"""Fitting a regressor as the command line does: on its target, standardised.

The default `C`, `epsilon` and learning rates suit a target of unit spread. Only the command and
the bundles that it writes import this.
"""

from tinyml.core.buffers import NARROW, zeros
from tinyml.core.precision import check_targets, far_columns
from tinyml.models.kernel import KernelModel
from tinyml.models.linear import LinearModel
from tinyml.models.network import NetworkModel
from tinyml.models.origin import at_zero
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol, TypeVar

    from tinyml.core.hints import Callback, Floats, Table
    from tinyml.base.estimator import Estimator

    class Steps(Protocol):
        def fit(self, X: Table, y: Floats, progress: Callback | None) -> object: ...
        def _final(self) -> Estimator: ...

    P = TypeVar("P", bound=Steps)


def fit_standardized(
    pipeline: "P", X: "Table", y: "Sequence[float]", progress: "Callback | None" = None
) -> "P":
    """Fit a pipeline to (y - mean) / spread, and then make it predict in the units of y."""
    n = len(y)
    if not n:
        raise ValueError("y has no rows")
    first = y[0]  # sums of differences keep the digits that sums of large targets would lose
    shift = sum(value - first for value in y) / n
    spread = (sum((value - first - shift) ** 2 for value in y) / n) ** 0.5
    mean = first + shift
    check_targets(y, "y")
    spread = spread or 1.0
    standardized = zeros("f", n)
    for i, value in enumerate(y):
        standardized[i] = (value - first - shift) / spread
    pipeline.fit(X, standardized, progress)
    state = pipeline._final()._fitted()
    model, origin = state.stage(Model), state.origin
    for far in far_columns(y, NARROW):  # which the bias could not hold
        origin = at_zero(model.n_inputs, 1)
        if state.origin:
            origin.take_columns_of(state.origin)
        origin.place(model.n_inputs, far)
        mean = origin.take_off(model.n_inputs, first) + shift
    state.predictor, state.origin = Predictor([_rescaled(model, spread, mean)]), None
    state.take_origin(origin)
    return pipeline


def _rescaled(model: Model, factor: float, offset: float) -> Model:
    """A model whose one output is factor * output + offset. It takes over this model's arrays.

    It is made anew, since a model's inner loops may keep a copy of its numbers.
    """
    if isinstance(model, KernelModel):
        terms = model.terms
        for t in range(len(terms.coefs)):
            terms.coefs[t] *= factor
        terms.biases[0] *= factor
        terms.biases[0] += offset
        return KernelModel(model.n_inputs, model.kernel, model.vectors, terms, model.in_bytes)
    if isinstance(model, LinearModel):
        _rescale_last_unit(model.weights, model.n_inputs, factor, offset)
        return LinearModel(model.n_inputs, model.n_outputs, model.weights)
    if isinstance(model, NetworkModel):
        widths = [model.n_inputs] + model.hidden
        _rescale_last_unit(model.weights, widths[-1], factor, offset)
        return NetworkModel(widths + [model.n_outputs], model.activation, model.weights)
    raise NotImplementedError("the output of a %s cannot be rescaled" % type(model).__name__)


def _rescale_last_unit(weights: "Floats", n_inputs: int, factor: float, offset: float) -> None:
    """The array ends with that unit's weights, and then its bias."""
    for at in range(len(weights) - n_inputs - 1, len(weights)):
        weights[at] *= factor
    weights[-1] += offset
