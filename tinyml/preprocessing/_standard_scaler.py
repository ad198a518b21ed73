"""Standardising."""

from math import sqrt

from tinyml.core.buffers import FLOAT_EPSILON, FLOAT_TINY, zeros
from tinyml.core.params import check_flag
from tinyml.core.statistics import moments
from tinyml.models.affine import Affine
from tinyml.preprocessing._scaler import Scaler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values
    from tinyml.base.state import State


class StandardScaler(Scaler):
    """(x - mean) / deviation, with the population deviation of the training rows.

    copy       if False, `transform` changes a Matrix in place
    with_mean  whether to subtract the mean
    with_std   whether to divide by the deviation

    A column that is constant, relative to its own magnitude, has the scale 1.
    """

    _PARAMS = ("copy", "with_mean", "with_std")
    _ATTRIBUTES = ("mean_", "n_samples_seen_", "scale_", "var_")
    _KEEPS_SHAPE = True
    mean_: "list[float]"
    scale_: "list[float]"
    var_: "list[float]"

    def __init__(self, *, copy: bool = True, with_mean: bool = True, with_std: bool = True) -> None:
        self.copy = copy
        self.with_mean = with_mean
        self.with_std = with_std

    def _check_params(self) -> None:
        check_flag("copy", self.copy)
        check_flag("with_mean", self.with_mean)
        check_flag("with_std", self.with_std)

    def _merged(
        self, first: float, second: float, data: "Values", j: int, n: int, d: int, share: float
    ) -> "tuple[float, float]":
        """The mean and the variance, by Chan's rule for joining two sets."""
        mean, variance = moments(data, j, n * d, d)
        shift, rest = mean - first, 1.0 - share
        return first + share * shift, rest * second + share * (variance + rest * shift * shift)

    def _stage(self, firsts: "Floats", seconds: "Floats") -> Affine:
        centres, scales = zeros("f", len(firsts)), zeros("f", len(firsts))
        for j, (mean, variance) in enumerate(zip(firsts, seconds)):
            deviation = sqrt(variance)
            constant = deviation <= max(FLOAT_EPSILON * abs(mean), FLOAT_TINY)
            centres[j] = mean if self.with_mean else 0.0
            scales[j] = deviation if self.with_std and not constant else 1.0
        return Affine(centres, scales)

    def _derive(self, state: "State", name: str) -> object:
        means, variances = self._scaler_state().statistics
        if name == "n_samples_seen_":
            return state.n_steps
        if name == "scale_":
            return list(state.stage(Affine).scales)
        return list(means if name == "mean_" else variances)
