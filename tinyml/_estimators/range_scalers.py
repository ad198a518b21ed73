"""Scalers that map each column's range onto another."""

from tinyml._estimators.transformer import Scaler
from tinyml.core import packed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data


class RangeScaler(Scaler):
    _DERIVED = "data_min_ data_max_ n_samples_seen_"

    def _derive(self, name: str) -> "Data":
        return self._seen if name[0] == "n" else self._halves()[name == "data_max_"]

    def _merge(self, stats: "Buffer", j: int, column: "Data", share: float) -> None:
        from tinyml.core.statistics import extremes

        (low, high), at = extremes(*column), len(stats) // 2 + j
        first = share == 1.0
        stats[j], stats[at] = (low, high) if first else (min(stats[j], low), max(stats[at], high))


class MinMaxScaler(RangeScaler):
    """Each column's training range onto `feature_range`. A constant column has the range 1."""

    _PARAMS = "feature_range:any copy:bool clip:bool"

    def __init__(
        self, feature_range: "Data" = (0, 1), *, copy: bool = True, clip: bool = False
    ) -> None:
        self.feature_range, self.copy, self.clip = feature_range, copy, clip

    def _stage(self, stats: "Buffer", d: int) -> "Data":
        from tinyml.core.params import real, refuse
        from tinyml.models.affine import Affine

        given = self.feature_range if isinstance(self.feature_range, (list, tuple)) else ()
        ends = [real("feature_range", end) for end in given]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise refuse("feature_range", self.feature_range, "a pair, the lower end first")
        scales = []
        for low, high in zip(stats[:d], stats[d:]):
            constant = high - low <= max(1.2e-7 * abs(low), 1e-30)
            scales.append((1.0 if constant else high - low) / (ends[1] - ends[0]))
        arrays = [packed("f", values) for values in (list(stats[:d]), scales, ends)]
        return Affine([d, d, int(self.clip)], arrays)


class Quantizer(RangeScaler):
    """Each column's training range onto the bytes from -127 to 127. Beyond it, values saturate.

    With `per_column=False` every column takes the widest one's step, so distances keep their shape.
    """

    _PARAMS = "per_column:bool"
    _TYPECODE = "b"

    def __init__(self, *, per_column: bool = True) -> None:
        self.per_column = per_column

    def transform(self, X: "Data") -> "Data":
        """Always a Matrix of bytes, on which SVC and the neighbours train with integer loops."""
        from tinyml.core import sequence
        from tinyml.matrix import Matrix

        fitted, (rows, count) = self._predictor(), sequence(X)
        levels = Matrix(count, self.n_features_in_, "b")
        for i, row in enumerate(rows):
            levels.append(fitted._features(row, i))
        return levels

    def _stage(self, stats: "Buffer", d: int) -> "Data":
        from tinyml.models.rounding import spanning

        return spanning(stats[:d], stats[d:], self.per_column)
