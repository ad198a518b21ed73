"""Scaling by the median and the quartiles."""

from math import isfinite

from tinyml.core.buffers import FLOAT_EPSILON, FLOAT_TINY, index_bytes, numbered, zeros
from tinyml.core.params import check_flag, check_that, is_number
from tinyml.ops.sorting import sort_rows
from tinyml.models.affine import Affine
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State
from tinyml.base.transformer import Transformer
from tinyml.preprocessing._scaler import unscaled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Ints, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix


class RobustScaler(Transformer):
    """(x - median) / the range between two percentiles, which outliers hardly move.

    with_centering  whether to subtract the median
    with_scaling    whether to divide by the range. If that is 0, it counts as 1.
    quantile_range  the two percentiles
    copy            if False, `transform` changes a Matrix in place
    unit_variance   only False
    """

    _PARAMS = ("with_centering", "with_scaling", "quantile_range", "copy", "unit_variance")
    _ATTRIBUTES = ("center_", "scale_")
    _KEEPS_SHAPE = True
    center_: "Array[float] | None"
    scale_: "Array[float] | None"

    def __init__(
        self,
        *,
        with_centering: bool = True,
        with_scaling: bool = True,
        quantile_range: "Values" = (25.0, 75.0),
        copy: bool = True,
        unit_variance: bool = False,
    ) -> None:
        self.with_centering = with_centering
        self.with_scaling = with_scaling
        self.quantile_range = quantile_range
        self.copy = copy
        self.unit_variance = unit_variance

    def inverse_transform(self, X: "Table") -> "Array[list[float]]":
        """The rows that `transform` would turn into X."""
        return self._in_units_of_x(unscaled(self._fitted().stage(Affine), X), X)

    def _power_about_zero(self) -> int:
        return int(not self.with_centering)

    def _check_params(self) -> None:
        for name in ("with_centering", "with_scaling", "copy"):
            check_flag(name, getattr(self, name))
        ends = self.quantile_range
        holds = isinstance(ends, (list, tuple)) and len(ends) == 2
        holds = holds and all(is_number(end, 0, 100) for end in ends) and ends[0] <= ends[1]
        check_that(holds, "quantile_range", ends, "two percentiles, the lower first")
        check_that(self.unit_variance is False, "unit_variance", self.unit_variance, "False")

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return index_bytes(n) + 8 * d

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        n, d = rows.n_rows, rows.n_features
        order, centres, scales = numbered(n), zeros("f", d), zeros("f", d)
        for j in range(d):
            sort_rows(order, 0, n, rows.data, j, d)
            low, high = [_percentile(rows, order, j, end) for end in self.quantile_range]
            is_constant = high - low <= max(FLOAT_EPSILON * abs(low), FLOAT_TINY)
            centres[j] = _percentile(rows, order, j, 50) if self.with_centering else 0.0
            scales[j] = high - low if self.with_scaling and not is_constant else 1.0
            if not (isfinite(centres[j]) and isfinite(scales[j])):
                raise ValueError("column %d spreads too far for a 32-bit float" % j)
            progress.tick()
        return State([Affine(centres, scales)])

    def _derive(self, state: State, name: str) -> object:
        stage = state.stage(Affine)
        if name == "center_":
            return list(stage.centres) if self.with_centering else None
        return list(stage.scales) if self.with_scaling else None


def _percentile(rows: "Matrix", order: "Ints", j: int, percent: float) -> float:
    """That of column j, whose rows are in this order. Between two values it is interpolated."""
    position = (rows.n_rows - 1) * percent / 100
    before = int(position)
    after = min(before + 1, rows.n_rows - 1)
    low, high = [rows.data[order[at] * rows.n_features + j] for at in (before, after)]
    return low + (high - low) * (position - before)
