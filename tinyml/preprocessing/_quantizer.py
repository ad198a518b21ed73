"""Rounding features to bytes."""

from tinyml.core.checks import sequence
from tinyml.core.params import check_flag
from tinyml.matrix import Matrix
from tinyml.models.rounding import Rounding, spanning
from tinyml.preprocessing._scaler import RangeScaler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Floats, Table


class Quantizer(RangeScaler):
    """Each column's training range onto the bytes from -127 to 127. Beyond it, values saturate.

    per_column  if False, every column takes the widest one's step, so distances keep their shape
    """

    _PARAMS = ("per_column",)
    _TYPECODE = "b"
    _STAGE = Rounding

    def __init__(self, *, per_column: bool = True) -> None:
        self.per_column = per_column

    def transform(self, X: "Table") -> Matrix:
        """Always a Matrix of bytes, on which SVC and the neighbours train with integer loops."""
        predictor, (rows, count) = self._predictor(), sequence(X)
        levels = Matrix(count, predictor.n_features_in_, "b")
        for i, row in enumerate(rows):
            levels.append(predictor._features(row, i))
        return levels

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> Matrix:
        """`fit`, and then `transform` the same rows."""
        return self.fit(X).transform(X)

    def _check_params(self) -> None:
        check_flag("per_column", self.per_column)

    def _stage(self, firsts: "Floats", seconds: "Floats") -> Rounding:
        return spanning(firsts, seconds, self.per_column)
