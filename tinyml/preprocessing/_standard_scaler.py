"""Standardising."""

from math import sqrt

from tinyml.core.buffers import FLOAT_EPSILON, FLOAT_TINY, zeros
from tinyml.core.params import check_flag
from tinyml.core.statistics import moments
from tinyml.ops.twins import twin_of
from tinyml.models.affine import Affine
from tinyml.preprocessing._scaler import Scaler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Floats, Values
    from tinyml.base.state import State
    from tinyml.preprocessing._scaler import Statistics

columns_twin = twin_of("whole_columns")


def _add(totals: "Floats", j: int, term: float, carries: "Floats | None", at: int) -> None:
    """Kahan's sum. Without the carry, a late row's small share would round to nothing."""
    before = totals[j]
    if carries:
        term += carries[at]
        carries[at] = term - ((before + term) - before)
    totals[j] = before + term


class StandardScaler(Scaler):
    """(x - mean) / deviation, with the population deviation of the training rows.

    copy       if False, `transform` changes a Matrix in place
    with_mean  whether to subtract the mean
    with_std   whether to divide by the deviation

    A column that is constant, relative to its own magnitude, is never magnified: its scale is at
    least 1.
    """

    _PARAMS = ("copy", "with_mean", "with_std")
    _ATTRIBUTES = ("mean_", "n_samples_seen_", "scale_", "var_")
    _KEEPS_SHAPE = True
    _SUMS = True
    mean_: "Array[float]"
    scale_: "Array[float]"
    var_: "Array[float]"

    def __init__(self, *, copy: bool = True, with_mean: bool = True, with_std: bool = True) -> None:
        self.copy = copy
        self.with_mean = with_mean
        self.with_std = with_std

    def _power_about_zero(self) -> int:
        return int(not self.with_mean)

    def _check_params(self) -> None:
        check_flag("copy", self.copy)
        check_flag("with_mean", self.with_mean)
        check_flag("with_std", self.with_std)

    def _merge(
        self, statistics: "Statistics", j: int, data: "Values", n: int, share: float
    ) -> None:
        """The mean and the variance, by Chan's rule for joining two sets."""
        means, variances, carries = statistics
        d = len(means)
        mean, variance = (columns_twin.moments if columns_twin else moments)(data, j, n * d, d)
        shift = mean - means[j] - (carries[j] if carries else 0.0)
        _add(means, j, share * shift, carries, j)
        growth = variance + (1.0 - share) * shift * shift - variances[j]
        _add(variances, j, share * growth, carries, d + j)

    def _stage(self, firsts: "Floats", seconds: "Floats") -> Affine:
        centres, scales = zeros("f", len(firsts)), zeros("f", len(firsts))
        for j, (mean, variance) in enumerate(zip(firsts, seconds)):
            deviation = sqrt(variance)
            if deviation <= max(FLOAT_EPSILON * abs(mean), FLOAT_TINY):
                deviation = max(deviation, 1.0)
            centres[j] = mean if self.with_mean else 0.0
            scales[j] = deviation if self.with_std else 1.0
        return Affine(centres, scales)

    def _derive(self, state: "State", name: str) -> object:
        means, variances = self._scaler_state().statistics
        if name == "n_samples_seen_":
            return state.n_steps
        if name == "scale_":
            return list(state.stage(Affine).scales)
        return list(means if name == "mean_" else variances)
