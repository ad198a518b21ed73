"""Rounding features to bytes."""

from tinyml.core.checks import sequence
from tinyml.core.params import check_flag
from tinyml.core.platform import warn
from tinyml.matrix import Matrix
from tinyml.models.rounding import Rounding, spanning
from tinyml.base.inputs import as_matrix
from tinyml.preprocessing._scaler import RangeScaler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Floats, Table
    from tinyml.core.progress import Progress
    from tinyml.base.state import State

FEW_LEVELS = 4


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
        predictor._check_names(X)
        levels = Matrix(count, predictor.n_features_in_, "b")
        for i, row in enumerate(rows):
            levels.append(predictor.features_of(row, i))
        return levels

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> Matrix:
        """`fit`, and then `transform` the same rows."""
        return self.fit(X).transform(X)

    def _check_params(self) -> None:
        check_flag("per_column", self.per_column)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        rows = as_matrix(X)
        state = RangeScaler._train(self, rows, y, progress)
        d, stride = rows.n_features, 1 + rows.n_rows // 64
        for j, step in enumerate(state.stage(Rounding).scales):
            values = sorted({rows.data[i * d + j] for i in range(0, rows.n_rows, stride)})
            # Without the two extremes, many different values are left with hardly a level.
            if self.per_column and len(values) > 5 and values[-2] - values[1] < FEW_LEVELS * step:
                warn("a glitch in column %d of X uses up the Quantizer's levels: remove it" % j, 3)
                break
        return state

    def _stage(self, firsts: "Floats", seconds: "Floats") -> Rounding:
        return spanning(firsts, seconds, self.per_column)
