"""Standardising."""

from math import sqrt

from tinyml._estimators.transformer import Scaler
from tinyml.core import packed
from tinyml.core.statistics import moments
from tinyml.models.affine import Affine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data


class StandardScaler(Scaler):
    """(x - mean) / deviation, with the population deviation of the training rows.

    A column that is constant, relative to its own magnitude, has the scale 1.
    """

    _PARAMS = "copy:bool with_mean:bool with_std:bool"
    _DERIVED = "mean_ var_ scale_ n_samples_seen_"

    def __init__(self, *, copy: bool = True, with_mean: bool = True, with_std: bool = True) -> None:
        self.copy, self.with_mean, self.with_std = copy, with_mean, with_std

    def _derive(self, name: str) -> "Data":
        if name == "scale_":
            return list(self._fitted._stages[0].arrays[1])
        return self._seen if name[0] == "n" else self._halves()[name == "var_"]

    def _merge(self, stats: "Buffer", j: int, column: "Data", share: float) -> None:
        mean, variance = moments(*column)
        shift, at = mean - stats[j], len(stats) // 2 + j
        stats[j] += share * shift
        stats[at] = (1.0 - share) * stats[at] + share * (variance + (1.0 - share) * shift * shift)

    def _stage(self, stats: "Buffer", d: int) -> Affine:
        centres, scales = packed("f", range(d)), packed("f", range(d))
        for j in range(d):
            deviation = sqrt(stats[d + j])
            constant = deviation <= max(1.2e-7 * abs(stats[j]), 1e-37)
            centres[j] = stats[j] if self.with_mean else 0.0
            scales[j] = deviation if self.with_std and not constant else 1.0
        return Affine([d, d, 0], [centres, scales, packed("f", [0, 0])])
