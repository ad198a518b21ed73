"""Rounding features to bytes."""

from tinyml.core.checks import sequence
from tinyml.core.params import check_flag
from tinyml.matrix import Matrix
from tinyml.models.rounding import Rounding, spanning
from tinyml.models.wide_rounding import WideRounding
from tinyml.solvers.quantizing.ranges import SETTLED, extended, usual_range
from tinyml.base.state import State
from tinyml.preprocessing._scaler import RangeScaler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Floats, Ints, Table, Values
    from tinyml.preprocessing._scaler import Statistics


class Quantizer(RangeScaler):
    """Each column's training range onto the bytes from -127 to 127. Beyond it, values saturate.

    per_column  if False, every column takes the widest one's step, so distances keep their shape

    The range leaves out glitches that would use up its levels. In a pipeline that ends in a
    detector or a reject distance, a row to predict does not saturate, and so stays far.

    The bytes from `transform` cannot show how far a row was, so keep the two in one pipeline.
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

    def _settled_levels(self, row: object) -> "Ints | None":
        if self._state is None or self._state.adapts:
            return None
        stage = self._state.predictor.stages[0]
        assert isinstance(stage, Rounding)
        return stage.levels if stage.round_row(row, stage.grid, stage.levels) else None

    def _check_params(self) -> None:
        check_flag("per_column", self.per_column)

    def _merge(
        self, statistics: "Statistics", j: int, data: "Values", n: int, share: float
    ) -> None:
        lows, highs, _ = statistics
        low, high = usual_range(data, j, n, len(lows))
        if n < SETTLED <= n / share - n:  # too few to have a bulk, after enough that had
            low, high = extended(lows[j], highs[j], low, high)
        elif share < 1.0:
            low, high = min(low, lows[j]), max(high, highs[j])
        lows[j], highs[j] = low, high

    def _stage(self, firsts: "Floats", seconds: "Floats") -> Rounding:
        return _with_wide(spanning(firsts, seconds, self.per_column))

    def _reopen(self, state: State, just_loaded: bool) -> State:
        saved = state.stage(Rounding)
        if isinstance(saved, WideRounding):
            state = State([_with_wide(Rounding(saved.centres, saved.scales))])
        return RangeScaler._reopen(self, state, just_loaded)


def _with_wide(stage: Rounding) -> Rounding:
    stage.wide = WideRounding(stage.centres, stage.scales)
    return stage
