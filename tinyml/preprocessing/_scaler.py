"""What the scalers share: two statistics of each column, which more rows can update."""

from math import isfinite

from tinyml.core.buffers import SMALL_INT_MAX, packed, zeros
from tinyml.core.checks import checked_row, sequence
from tinyml.core.platform import SINGLE
from tinyml.core.statistics import extremes
from tinyml.matrix import Matrix
from tinyml.ops.twins import twin_of
from tinyml.models.affine import Affine
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State
from tinyml.base.transformer import Transformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypeAlias

    from typing_extensions import Self

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Floats, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.models.rounding import Rounding
    from tinyml.base.state import Buffers

    Statistics: TypeAlias = tuple[Floats, Floats, Floats | None]  # both, and their carries

columns_twin = twin_of("whole_columns")


def unscaled(stage: "Affine | Rounding", X: "Table") -> "list[list[float]]":
    """The rows that a scaler's stage would turn into X."""
    low = stage.low if isinstance(stage, Affine) else 0.0
    rows = [checked_row(row, stage.n_inputs, i) for i, row in enumerate(sequence(X)[0])]
    return [
        [(x - low) * scale + centre for x, centre, scale in zip(row, stage.centres, stage.scales)]
        for row in rows
    ]


class ScalerState(State):
    """`statistics` are two buffers, each with a number for every column. `n_steps` counts rows."""

    carries: "Floats | None" = None  # what rounding has left out of each statistic; never saved

    def __init__(self, stage: "Affine | Rounding", statistics: "tuple[Floats, Floats]") -> None:
        State.__init__(self, [stage])
        self.transform = stage
        self.statistics = statistics

    def buffers(self) -> "Buffers":
        first, second = self.statistics
        return [("d", list(first) + list(second))]

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        ((_, both),) = saved
        d = self.transform.n_inputs
        self.statistics = packed("d", both[:d]), packed("d", both[d:])


class Scaler(Transformer):
    """A subclass supplies `_merge` and `_stage`."""

    _STAGE: "type[Affine | Rounding]" = Affine
    _SUMS = False  # whether its statistics are running sums
    _state: "ScalerState | None" = None
    n_samples_seen_: int

    def partial_fit(self, X: "Table", y: "Column | None" = None) -> "Self":
        """Take more rows into account."""
        if self._state is None:
            return self.fit(X)
        self._check_params()
        self._state.predictor._check_names(X)
        _, moved, _ = self._seen_from(X, None)
        rows = as_matrix(moved)
        checked_row(rows._row(0), self._state.transform.n_inputs)
        self._extend(self._state, rows.data, rows.n_rows)
        self._note_form(X, y)
        return self

    def learn_one(self, row: object) -> None:
        """Take one more row into account."""
        if self._state is None:
            self.fit([row])._predictor()._take_names(row)
            return
        if not self._checked:
            self._check_params()
            self._checked = True
        self._state.predictor._check_names(row)
        values = checked_row(self._row_to_learn(row), self._state.transform.n_inputs)
        self._extend(self._state, values, 1)

    def inverse_transform(self, X: "Table") -> "Array[list[float]]":
        """The rows that `transform` would turn into X."""
        return self._in_units_of_x(unscaled(self._scaler_state().transform, X), X)

    def _scaler_state(self) -> ScalerState:
        state = self._fitted()
        assert isinstance(state, ScalerState)
        return state

    def _transform_matrix(self, X: Matrix, in_place: bool) -> Matrix:
        stage = self._predictor().stages[0]  # which may be an origin
        is_plain = X.typecode == "f" and X.n_features == stage.n_inputs and not in_place
        if columns_twin and is_plain and isinstance(stage, Affine) and not stage.clip:
            data = columns_twin.scaled(X.data, X.n_rows, stage.centres, stage.scales, stage.low)
            if data:  # or else the rows name the fault
                return Matrix(X.n_rows, X.n_features, "f", data)
        return Transformer._transform_matrix(self, X, in_place)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return 24 * d

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        nothing = zeros("d", rows.n_features), zeros("d", rows.n_features), None
        state = self._summary(nothing, 0, rows.data, rows.n_rows)
        progress.tick()
        return state

    def _extend(self, old: ScalerState, data: "Values", n: int) -> None:
        firsts, seconds = old.statistics
        carries = None
        if SINGLE and self._SUMS:
            carries = old.carries[:] if old.carries else zeros("f", 2 * len(firsts))
        new = self._summary((firsts[:], seconds[:], carries), old.n_steps, data, n)
        new.take_origin(old.origin)
        new.attributes, new.adapts = old.attributes, old.adapts
        new.predictor.column_names = old.predictor.column_names
        self._state = new
        self._publish()

    def _summary(
        self, statistics: "Statistics", n_seen: int, data: "Values", n: int
    ) -> ScalerState:
        """Fold n flat rows into the statistics of `n_seen` others."""
        firsts, seconds, carries = statistics
        for j in range(len(firsts)):
            self._merge(statistics, j, data, n, n / (n_seen + n))
        stage = self._stage(firsts, seconds)
        for j, (centre, scale) in enumerate(zip(stage.centres, stage.scales)):
            if not (isfinite(centre) and isfinite(scale) and scale > 0):
                raise ValueError("column %d spreads too far for a 32-bit float" % j)
        state = ScalerState(stage, (firsts, seconds))
        state.carries = carries
        state.n_steps = min(n_seen + n, SMALL_INT_MAX)
        return state

    def _learn_along(self, row: object) -> None:
        self.partial_fit([row])
        self._fitted().adapts = True

    def _can_resume(self) -> bool:
        return True

    def _reopen(self, state: State, just_loaded: bool) -> State:
        stage = state.stage(self._STAGE)
        return ScalerState(stage, (zeros("d", stage.n_inputs), zeros("d", stage.n_inputs)))

    def _merge(
        self, statistics: "Statistics", j: int, data: "Values", n: int, share: float
    ) -> None:
        """Update column j's statistics with n more flat rows, which are that share of all."""
        raise NotImplementedError

    def _stage(self, firsts: "Floats", seconds: "Floats") -> "Affine | Rounding":
        """The transform that follows from every column's statistics."""
        raise NotImplementedError


class RangeScaler(Scaler):
    """Its statistics are each column's least and greatest value."""

    _ATTRIBUTES = ("data_max_", "data_min_", "n_samples_seen_")
    data_max_: "Array[float]"
    data_min_: "Array[float]"

    def _merge(
        self, statistics: "Statistics", j: int, data: "Values", n: int, share: float
    ) -> None:
        lows, highs, _ = statistics
        low, high = extremes(data, j, n * len(lows), len(lows))
        if share < 1.0:
            low, high = min(low, lows[j]), max(high, highs[j])
        lows[j], highs[j] = low, high

    def _derive(self, state: State, name: str) -> object:
        lows, highs = self._scaler_state().statistics
        if name == "n_samples_seen_":
            return state.n_steps
        return list(lows if name == "data_min_" else highs)
