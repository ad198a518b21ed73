"""The anomaly detector."""

from tinyml.core.buffers import copy, view
from tinyml.core.checks import checked_row, plain
from tinyml.core.delay import delayed
from tinyml.core.params import check_integer, check_real
from tinyml.core.progress import Progress, shortage
from tinyml.models.head import Head
from tinyml.models.modes import MAX_MODES, ModesModel
from tinyml.models.stage import require
from tinyml.solvers.anomalies.learner import ModeLearner, learner_bytes
from tinyml.base.estimator import DETECTOR, SET_ANEW, Learner
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State
from tinyml.anomaly._worst_feature import worst_feature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import Self

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Row, Table, Values
    from tinyml.matrix import Matrix
    from tinyml.base.state import Buffers
else:
    results = delayed("tinyml.core.arrays.results")

LARGEST_VALUE = 1e15  # so that sums of squares fit 32-bit floats
SMALLEST_BLOCK, LARGEST_BLOCK = 32, 4096


class _DetectorState(State):
    """While a review is under way, the rows in the queue follow its other buffers."""

    def __init__(self, learner: ModeLearner, false_alarm_rate: float) -> None:
        State.__init__(self, [learner.model, Head([-1, 1])])
        self.learner = learner
        self.first_rate = false_alarm_rate  # for a review that it restores

    def buffers(self) -> "Buffers":
        own = self.learner
        buffers: Buffers = [("i", [own.n_rows, own.n_unseen]), ("f", own.block.data)]
        buffers += [("f", array) for array in own.summary.arrays()]
        if own.is_reviewing:
            buffers.append(("f", view(own.queue.data, 0, self._n_queued_values(own.n_rows))))
        return buffers

    def fits(self, saved: "Sequence[tuple[str, Values]]") -> bool:
        return State.fits(self, saved) or State.fits(self, saved[:-1])

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        State.restore(self, saved)
        (_, (n_rows, n_unseen)), own = saved[0], self.learner
        is_reviewing = len(saved) > len(self.buffers())
        room = own.block.capacity + (own.queue.capacity if is_reviewing else 0)
        require(0 <= n_unseen <= n_rows < room, "state")
        require(max(map(abs, own.block.data)) <= 2 * LARGEST_VALUE, "state")
        require(own.summary.is_sound(), "state")
        own.n_rows, own.n_unseen = int(n_rows), int(n_unseen)
        if is_reviewing:
            self._restore_review(saved[-1][1])

    def _restore_review(self, queued: "Values") -> None:
        own = self.learner
        first, size = own.n_rows - own.n_unseen, own.block.capacity
        require(first == size or 0 < first <= own.n_rows < size, "state")
        require(len(queued) == self._n_queued_values(own.n_rows), "state")
        for k, value in enumerate(queued):
            require(abs(value) <= 2 * LARGEST_VALUE, "state")
            own.queue.data[k] = value
        own.take_up_review(self.first_rate)

    def _n_queued_values(self, n_rows: int) -> int:
        block = self.learner.block
        return max(n_rows - block.capacity, 0) * block.n_features

    def learn_rows(self, rows: "Matrix", false_alarm_rate: float, progress: Progress) -> None:
        for i in range(rows.n_rows):
            last = progress.tick() or i == rows.n_rows - 1
            self.learner.add_in_bulk(rows._row(i), false_alarm_rate, last)
            if last:
                return


class AnomalyDetector(Learner):
    """Learns from normal rows alone, and then says 1 for a normal row and -1 for any other.

    It finds the modes of the rows, such as a fan's speeds. A row is normal if all its features are
    near enough to one mode, each in units of its own deviation there. So rows need no scaling. How
    near is enough is set on rows that are held out in turn.

    false_alarm_rate  the share of new normal rows that it should call -1
    max_modes         the most modes that it has room for. Any more widen the nearest.
    block_size        the latest rows that it keeps. A new mode needs 6 rows among them.

    A few rows that lie over 10 deviations from every mode are taken for glitches, and not learned.
    Nor are rows that are rare and widely scattered, such as knocks.
    """

    _ROLE = DETECTOR
    _PARAMS = ("false_alarm_rate", "max_modes", "block_size")
    _ATTRIBUTES = ("centers_", "offset_", "radii_")
    centers_: "Array[list[float]]"
    classes_: "Array[int]"
    offset_: float
    radii_: "Array[list[float]]"

    def __init__(
        self, false_alarm_rate: float = 0.01, *, max_modes: int = 8, block_size: int = 128
    ) -> None:
        self.false_alarm_rate = false_alarm_rate
        self.max_modes = max_modes
        self.block_size = block_size

    def learn_one(self, row: object, y: object = None) -> None:
        """Learn one normal row. One that it already calls normal may wait for up to 15 more.

        On a board no call takes long, so any row may wait for dozens. `partial_fit` catches up.
        """
        state = self._state
        if not (self._checked and isinstance(state, _DetectorState)):
            if state:
                state.predictor._check_names(row)
            self._learn([row], False)
            if not state:
                self._predictor()._take_names(row)
            return
        state.predictor._check_names(row)
        values = checked_row(self._row_to_learn(row), state.predictor.n_features_in_)
        _check_range(values, 0)
        state.learner.add_one(values, self.false_alarm_rate)
        self._publish()

    def partial_fit(self, X: "Table", y: "Column | None" = None, classes: object = None) -> "Self":
        """Learn more normal rows, in order. `y` and `classes` are ignored."""
        self._learn(X, True)
        return self

    def fit_predict(self, X: "Table", y: "Column | None" = None) -> "Array[int]":
        """`fit`, and then `predict` the same rows."""
        return self.fit(X).predict(X)

    def decision_function(self, X: "Table") -> "Array[float]":
        """For each row a score of at most 1, which is positive if the row is normal."""
        return self._predictor().decision_function(X)

    def score_samples(self, X: "Table") -> "Array[float]":
        """Minus each row's distance from the nearest mode, in radii. From -1 down is an alarm."""
        return results.result([score - 1.0 for score in plain(self.decision_function(X))], X)

    def worst_feature(self, X: "Table") -> "Array[int]":
        """For each row, the number of the column that lies farthest from normal."""
        return results.result(worst_feature(self, X), X)

    def _check_params(self) -> None:
        check_real("false_alarm_rate", self.false_alarm_rate, 1e-9, 0.5)
        check_integer("max_modes", self.max_modes, 1, MAX_MODES)
        check_integer("block_size", self.block_size, SMALLEST_BLOCK, LARGEST_BLOCK)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return learner_bytes(d, int(self.max_modes), int(self.block_size))

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        return self._working_bytes(n, d, k)

    def _train(self, X: "Table", y: "Column | None", progress: Progress) -> State:
        rows = _checked_rows(X)
        state = self._start(rows.n_features)
        state.learn_rows(rows, self.false_alarm_rate, progress)
        return state

    def _derive(self, state: State, name: str) -> object:
        if name == "offset_":
            return -1.0
        model = state.stage(ModesModel)
        table, d = model.centres if name == "centers_" else model.radii, model.n_inputs
        return [list(table[at : at + d]) for at in range(0, model.n_modes * d, d)]

    def _start(self, d: int) -> _DetectorState:
        learner = ModeLearner(d, int(self.max_modes), int(self.block_size))
        return _DetectorState(learner, self.false_alarm_rate)

    def _learn(self, X: "Table", in_bulk: bool) -> None:
        self._check_params()
        self._apply_params()
        old = self._state
        if old:
            old.predictor._check_names(X)
        origin, moved, _ = self._seen_from(X, None)
        rows = _checked_rows(moved)
        if old:
            checked_row(rows._row(0), old.predictor.n_features_in_)
        state = old if isinstance(old, _DetectorState) else self._allocated(rows.n_features)
        if in_bulk:
            state.learn_rows(rows, self.false_alarm_rate, Progress())
        else:
            state.learner.add_one(rows._row(0), self.false_alarm_rate)
        if not old:
            state.take_origin(origin)
            state.predictor._take_names(X)
        self._state, self._checked = state, True
        self._publish()

    def _allocated(self, d: int) -> _DetectorState:
        try:
            return self._start(d)
        except MemoryError:
            pass  # told below, once what was allocated is free again
        size = self._working_bytes(0, d, 1)
        raise shortage("learning needs %d bytes" % size, size)

    def _apply_params(self) -> None:
        state = self._state
        if isinstance(state, _DetectorState):
            own = state.learner
            sizes = {"max_modes": len(own.summary.counts), "block_size": own.block.capacity}
            for name, size in sizes.items():
                if getattr(self, name) != size:
                    raise ValueError(SET_ANEW % name)
        elif state:
            raise ValueError("invalid model: the state does not match the estimator")

    def _can_resume(self) -> bool:
        return True

    def _reopen(self, state: State, just_loaded: bool) -> State:
        saved = state.stage(ModesModel)
        require(saved.n_modes <= self.max_modes, "state")
        opened = self._start(saved.n_inputs)
        model = opened.learner.model
        model.n_modes = saved.n_modes
        copy(model.centres, 0, saved.centres, 0, len(saved.centres))
        copy(model.radii, 0, saved.radii, 0, len(saved.radii))
        return opened


def _checked_rows(X: "Table") -> "Matrix":
    rows = as_matrix(X)
    for i in range(rows.n_rows):
        _check_range(rows._row(i), i)
    return rows


def _check_range(row: "Row", number: int) -> None:
    for j, value in enumerate(row):
        if abs(value) > LARGEST_VALUE:
            raise ValueError(
                "row %d, column %d: %g is too large to learn; the limit is 1e15"
                % (number, j, value)
            )
