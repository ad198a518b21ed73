"""Learning online by gradient steps, on a model with a row of weights for each output."""

from math import isfinite

from tinyml.core.buffers import copy, packed, zeros
from tinyml.core.delay import delayed
from tinyml.core.labels import MAX_CLASSES, outputs_for
from tinyml.core.params import check_integer, check_seed
from tinyml.core.progress import MAX_STEPS
from tinyml.matrix import Matrix
from tinyml.models.stage import Model
from tinyml.base.estimator import CLASSIFIER
from tinyml.base.online import OnlineState
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Row
    from tinyml.models.stage import Stage
    from tinyml.solvers.neighbors import row_store
    from tinyml.solvers.primal import PrimalSolution
    from tinyml.base.online import Change, OnlineLearner, Target
    from tinyml.base.state import Buffers
else:
    row_store = delayed("tinyml.solvers.neighbors.row_store")

YOUNG = 100  # steps: a new class turns the clock back no further
ADVICE = "scale the data, or lower the learning rate"


class GradientState(OnlineState):
    """Output m owns `width` weights from first + m * width. A subclass supplies `step`.

    Its model comes with room for more outputs. With a `replay_size`, the store's rows are in
    `replay`.
    """

    learner: "OnlineLearner"
    NEW_RATE = 0.1  # the least rate at which a new class starts
    split = 1.0  # two classes' single output s stands for the scores -s and s times this
    memory: "Sequence[Floats]" = ()  # the buffers that its optimiser carries from step to step

    def __init__(
        self,
        learner: "OnlineLearner",
        stages: "Sequence[Stage]",
        k: int,
        weights: "Floats",
        first: int,
        width: int,
    ) -> None:
        self.weights = weights
        self.first = first
        self.width = width
        size = int(learner.replay_size)
        self.replay = Matrix(size, stages[0].n_inputs)
        store = row_store.RowStore(size) if size else None
        OnlineState.__init__(self, learner, stages, k, learner.random_state, store)

    def step(self, row: "Row", target: "Target", t: int) -> None:
        """Take step number t, on one row."""
        raise NotImplementedError

    def regularisation(self) -> float:
        """The alpha of a rate that falls as 1 / (alpha t)."""
        return 0.01

    def resize(self, n_outputs: int) -> None:
        self.stage(Model).n_outputs = n_outputs

    def buffers(self) -> "Buffers":
        buffers = OnlineState.buffers(self) + [("f", buffer) for buffer in self.memory]
        if self.store:
            buffers += [("H", self.store.ids), ("f", self.replay.data)]
        return buffers

    def suits_params(self) -> bool:
        return self.replay.capacity == self.learner.replay_size and OnlineState.suits_params(self)

    def keep_for_replay(self, X: Matrix, ids: "Sequence[int]") -> None:
        """Fill the store, which is empty, with a fair share of these rows."""
        if self.store:
            k = len(self.predictor.classes_)
            self.store.fill(ids, k, lambda slot, i: self.replay._store(slot, X._row(i)))

    def take_replay_of(self, old: State) -> None:
        if isinstance(old, GradientState) and old.store:
            self.keep_for_replay(old.replay, old.store.ids[: old.store.count])

    def learn(self, row: "Row", target: "Target") -> None:
        """With rows to replay, also rehearse one of each other class."""
        self._take_step(row, target)
        store, replay = self.store, self.replay
        if store and isinstance(target, int):
            k = len(self.predictor.classes_)
            for c in range(k):
                slot = store.pick(c, self.generator) if c != target else -1
                if slot >= 0:
                    self._take_step(replay._row(slot), c)
            store.add(target, k, self.generator, lambda slot: replay._store(slot, row))
        self.check_weights()

    def _take_step(self, row: "Row", target: "Target") -> None:
        self.n_steps = min(self.n_steps + 1, MAX_STEPS)
        try:
            self.step(row, target, self.n_steps)
        except OverflowError:
            raise self.diverged(ADVICE)

    def check_weights(self) -> None:
        if not isfinite(sum(self.weights)):
            raise self.diverged(ADVICE)

    def adding_class(self, c: int) -> "Change":
        """A new class starts from the mean of the others, and so takes no row from them."""
        rows = self._class_rows()
        mean = zeros("f", self.width)  # a list of floats would take five times the room
        for j, column in enumerate(zip(*rows)):
            mean[j] = sum(column) / len(rows)
        rows.insert(c, mean)
        # Turn the clock back until the rate is high enough for it.
        young = max(YOUNG, int(1.0 / max(self.NEW_RATE * self.regularisation(), 1e-6)))
        renumber = self.store.adding_class(c) if self.store else None
        return self._rewriting(rows, renumber, min(self.n_steps, young))

    def removing_class(self, c: int) -> "Change":
        rows = self._class_rows()
        rows.pop(c)
        free = self.store.removing_class(c, self._move) if self.store else None
        return self._rewriting(rows, free, self.n_steps)

    def _move(self, to: int, slot: int) -> None:
        self.replay._store(to, self.replay._row(slot))

    def _class_rows(self) -> "list[Floats]":
        """A copy of each class's weights. A single output w stands for -+ split w."""
        k = len(self.predictor.classes_)
        starts = range(self.first, self.first + outputs_for(k) * self.width, self.width)
        rows = [self.weights[at : at + self.width] for at in starts]
        if k > 2:
            return rows
        return [packed("f", [sign * self.split * w for w in rows[0]]) for sign in (-1, 1)][:k]

    def _rewriting(self, rows: "list[Floats]", in_store: "Change | None", n_steps: int) -> "Change":
        """The change that gives it classes with these weights: `_class_rows`, the other way."""
        if len(rows) < 3:
            low, high = rows if len(rows) == 2 else (rows[0], [-w for w in rows[0]])
            rows = [packed("f", [(b - a) / (2 * self.split) for a, b in zip(low, high)])]

        def change() -> None:
            for m, row in enumerate(rows):
                copy(self.weights, self.first + m * self.width, row, 0, self.width)
            self.resize(len(rows))
            if in_store:
                in_store()
            self.n_steps = n_steps

        return change


def check_replay(learner: "OnlineLearner") -> None:
    check_seed(learner.random_state)
    if learner._ROLE == CLASSIFIER:
        check_integer("max_classes", learner.max_classes, 2, MAX_CLASSES)
        check_integer("replay_size", learner.replay_size, 0, 65535)


def replay_bytes(learner: "OnlineLearner", d: int) -> int:
    return learner.replay_size * (4 * d + 6)


def fit_bytes(learner: "OnlineLearner", solver: int, model: int, d: int, k: int) -> int:
    """A fit's working bytes. Replay is set up beside the model, once the solver's are free."""
    return max(solver, model + learner._online_bytes(0, d, k)) if learner.replay_size else solver


def after_fit(
    learner: "OnlineLearner",
    stages: "Sequence[Stage]",
    solution: "PrimalSolution",
    advice: str,
    X: Matrix,
    ids: "Sequence[int]",
) -> State:
    """The State that a fit ends in. Rows to replay have to be taken while X is at hand."""
    state = State(stages)
    if learner.replay_size:
        state = learner._reopen(state, False)
        assert isinstance(state, GradientState)
        state.keep_for_replay(X, ids)
    state.shortfall = "" if solution.converged else advice
    state.attributes["n_iter_"] = solution.n_iterations
    state.n_steps = solution.n_steps
    return state
