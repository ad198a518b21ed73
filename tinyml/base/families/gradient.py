"""Online learners that take gradient steps on a model with a row of weights for each output."""

from math import isfinite

from tinyml.core.buffers import copy, packed, zeros
from tinyml.core.delay import delayed
from tinyml.core.generator import Generator
from tinyml.core.labels import MAX_CLASSES, outputs_for
from tinyml.core.params import check_integer, check_seed
from tinyml.core.progress import MAX_STEPS
from tinyml.matrix import Matrix
from tinyml.models.head import NO_LINK, SCORES, Head
from tinyml.models.stage import Model
from tinyml.base.estimator import CLASSIFIER
from tinyml.base.online import OnlineLearner, OnlineState
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinyml.core.hints import Floats, Label, Row
    from tinyml.models.stage import Stage
    from tinyml.solvers.neighbors import row_store
    from tinyml.solvers.primal import PrimalSolution
    from tinyml.base.online import Change, Target
    from tinyml.base.state import Buffers
else:
    row_store = delayed("tinyml.solvers.neighbors.row_store")

YOUNG = 100  # steps: a new class turns the clock back no further
SHAPE_CHANGED = "%s has been set anew since it learned: set it back, or fit it again"


class OnlineModel:
    """A model with room for more outputs. Output m owns `width` weights from first + m * width.

    `memory` lists the buffers that its optimiser carries from step to step.
    """

    def __init__(self, model: Model, weights: "Floats", first: int, width: int) -> None:
        self.model = model
        self.weights = weights
        self.first = first
        self.width = width
        self.memory: list[Floats] = []

    def resize(self, n_outputs: int) -> None:
        self.model.n_outputs = n_outputs

    def class_rows(self, k: int, split: float) -> "list[Floats]":
        """A copy of each of k classes' weights. A single output w stands for -+ split w."""
        starts = range(self.first, self.first + outputs_for(k) * self.width, self.width)
        rows = [self.weights[at : at + self.width] for at in starts]
        if k > 2:
            return rows
        return [packed("f", [sign * split * w for w in rows[0]]) for sign in (-1, 1)][:k]

    def rewriting(self, rows: "list[Floats]", split: float) -> "Change":
        """The change that gives it classes with these weights: `class_rows`, the other way."""
        if len(rows) < 3:
            low, high = rows if len(rows) == 2 else (rows[0], [-w for w in rows[0]])
            rows = [packed("f", [(b - a) / (2 * split) for a, b in zip(low, high)])]

        def change() -> None:
            for m, row in enumerate(rows):
                copy(self.weights, self.first + m * self.width, row, 0, self.width)
            self.resize(len(rows))

        return change


class GradientState(OnlineState):
    """With a `replay_size`, the store's rows are in `replay`."""

    def __init__(
        self,
        stages: "Sequence[Stage]",
        online: OnlineModel,
        room: int,
        generator: Generator,
        replay_size: int,
    ) -> None:
        self.online = online
        self.replay = Matrix(replay_size, online.model.n_inputs)
        store = row_store.RowStore(replay_size) if replay_size else None
        OnlineState.__init__(self, stages, room, generator, store)

    def buffers(self) -> "Buffers":
        buffers = OnlineState.buffers(self) + [("f", buffer) for buffer in self.online.memory]
        if self.store:
            buffers += [("H", self.store.ids), ("f", self.replay.data)]
        return buffers

    def move(self, to: int, slot: int) -> None:
        self.replay._store(to, self.replay._row(slot))


class GradientLearner(OnlineLearner):
    """A subclass supplies `_train`, and the last four methods here."""

    _NEW_RATE = 0.1  # the least rate at which a new class starts
    replay_size = 0
    random_state: "int | None"

    def _link(self) -> int:
        return NO_LINK

    def _split(self) -> float:
        """Two classes' single output s stands for the scores -s and s times this."""
        return 1.0

    def _regularisation(self) -> float:
        """The alpha of a rate that falls as 1 / (alpha t)."""
        return 0.01

    def _check_params(self) -> None:
        check_seed(self.random_state)
        if self._ROLE == CLASSIFIER:
            check_integer("max_classes", self.max_classes, 2, MAX_CLASSES)
            check_integer("replay_size", self.replay_size, 0, 65535)

    def _n_outputs(self, k: int) -> int:
        return outputs_for(k) if self._ROLE == CLASSIFIER else k

    def _room(self, k: int) -> int:
        return max(k, self.max_classes) if self._ROLE == CLASSIFIER else k

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        most = self._n_outputs(self._room(k))
        replay = self.replay_size * (4 * d + 6)
        return self._model_bytes(d, most) + self._step_bytes(d, most) + replay

    def _with_replay_bytes(self, solver_bytes: int, n: int, d: int, k: int) -> int:
        """A fit's working bytes. Replay is set up once the solver's buffers are free."""
        if not self.replay_size:
            return solver_bytes
        fitted = self._model_bytes(d, self._n_outputs(k))
        return max(solver_bytes, fitted + self._online_bytes(n, d, k))

    def _stages(self, model: Model, classes: "list[Label]") -> "list[Stage]":
        return [model, Head(classes, SCORES, self._link())] if classes else [model]

    def _after_fit(
        self,
        model: Model,
        solution: "PrimalSolution",
        advice: str,
        X: Matrix,
        classes: "list[Label]",
        ids: "Sequence[int]",
    ) -> State:
        """The State that a fit ends in. Rows to replay have to be taken while X is at hand."""
        state = State(self._stages(model, classes))
        if self.replay_size:
            state = opened = self._reopen(state, False)
            if isinstance(opened, GradientState) and opened.store:
                opened.store.fill(
                    ids, len(classes), lambda at, i: opened.replay._store(at, X._row(i))
                )
        state.shortfall = "" if solution.converged else advice
        state.attributes["n_iter_"] = solution.n_iterations
        state.n_steps = solution.n_steps
        return state

    def _start(self, X: Matrix, k: int, classes: "list[Label]") -> OnlineState:
        return self._new_state(X, k, classes)

    def _reopen(self, state: State, just_loaded: bool) -> OnlineState:
        model = state.stage(Model)
        classes = state.predictor.classes_ if self._ROLE == CLASSIFIER else []
        new = self._new_state(model, len(classes) or model.n_outputs, classes)
        if isinstance(state, GradientState) and state.store and new.store:
            old, ids = state.replay, state.store.ids[: state.store.count]
            new.store.fill(ids, len(classes), lambda at, i: new.replay._store(at, old._row(i)))
        return new

    def _suits(self, state: State) -> bool:
        if not isinstance(state, GradientState):
            return False
        if self._ROLE != CLASSIFIER:
            return True
        replay_size = len(state.store.ids) if state.store else 0
        room = self._room(len(state.predictor.classes_))
        return state.room == room and replay_size == self.replay_size

    def _new_state(self, source: "Model | Matrix", k: int, classes: "list[Label]") -> GradientState:
        room, generator = self._room(k), Generator(self.random_state)
        online = self._online_model(source, self._n_outputs(k), self._n_outputs(room), generator)
        online.resize(self._n_outputs(k))
        stages = self._stages(online.model, classes)
        return GradientState(stages, online, room, generator, int(self.replay_size))

    def _learn(self, state: GradientState, row: "Row", target: "Target") -> None:
        """With rows to replay, also rehearse one of each other class."""
        self._take_step(state, row, target)
        store, replay = state.store, state.replay
        if store and isinstance(target, int):
            k = len(state.predictor.classes_)
            for c in range(k):
                slot = store.pick(c, state.generator) if c != target else -1
                if slot >= 0:
                    self._take_step(state, replay._row(slot), c)
            store.add(target, k, state.generator, lambda slot: replay._store(slot, row))
        self._check_weights(state)

    def _take_step(self, state: GradientState, row: "Row", target: "Target") -> None:
        state.n_steps = min(state.n_steps + 1, MAX_STEPS)
        try:
            self._step(state.online, row, target, state.n_steps)
        except OverflowError:
            self._diverge()

    def _check_weights(self, state: GradientState) -> None:
        if not isfinite(sum(state.online.weights)):
            self._diverge()

    def _diverge(self) -> None:
        self._state = None
        raise ValueError("training diverged: scale the data, or lower the learning rate")

    def _admission(self, state: GradientState, c: int) -> "Change":
        """A new class starts from the mean of the others, and so takes no row from them."""
        rows = state.online.class_rows(len(state.predictor.classes_), self._split())
        mean = zeros("f", state.online.width)  # a list of floats would take five times the room
        for j, column in enumerate(zip(*rows)):
            mean[j] = sum(column) / len(rows)
        rows.insert(c, mean)
        rewrite = state.online.rewriting(rows, self._split())
        renumber = state.store.admission(c) if state.store else None
        # Turn the clock back until the rate is high enough for it.
        young = max(YOUNG, int(1.0 / max(self._NEW_RATE * self._regularisation(), 1e-6)))

        def change() -> None:
            rewrite()
            if renumber:
                renumber()
            state.n_steps = min(state.n_steps, young)

        return change

    def _dismissal(self, state: GradientState, c: int) -> "Change":
        rows = state.online.class_rows(len(state.predictor.classes_), self._split())
        rows.pop(c)
        rewrite = state.online.rewriting(rows, self._split())
        free = state.store.dismissal(c, state.move) if state.store else None

        def change() -> None:
            rewrite()
            if free:
                free()

        return change

    # Each subclass narrows the types of its model and its targets.

    def _online_model(
        self, source: "Model | Matrix", n_outputs: int, most: int, generator: Generator
    ) -> OnlineModel:
        """One with room for `most` outputs: a copy of a model, or a new one for rows like these."""
        raise NotImplementedError

    def _step(self, online: "Any", row: "Row", target: "Any", t: int) -> None:
        """Take step number t, on one row."""
        raise NotImplementedError

    def _model_bytes(self, d: int, n_outputs: int) -> int:
        raise NotImplementedError

    def _step_bytes(self, d: int, n_outputs: int) -> int:
        """What `_step` needs besides the model."""
        return 0
