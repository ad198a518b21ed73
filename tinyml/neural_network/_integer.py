"""A network's `Arithmetic` in integers, which MLPClassifier has under arithmetic="integer"."""

from tinyml.core.buffers import copy, packed, view, zeros
from tinyml.core.checks import checked_row
from tinyml.core.delay import delayed
from tinyml.core.generator import Generator
from tinyml.core.labels import encode, outputs_for
from tinyml.core.params import check_real
from tinyml.matrix import checked_bytes
from tinyml.ops.twins import integer_ops
from tinyml.models.head import SCORES, SOFTMAX, Head
from tinyml.models.int8.limits import MAX_INPUTS, SummingModel
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.rounding import Rounding
from tinyml.models.stage import require
from tinyml.solvers.network import byte_backprop, stretching
from tinyml.solvers.network.byte_backprop import MAX_WEIGHT, WEIGHT_ONE, ZERO, LearningNetwork
from tinyml.base.estimator import SET_ANEW
from tinyml.base.inputs import as_byte_matrix
from tinyml.base.online import OnlineState
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Ints, Label, Row, Values
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.models.stage import Stage
    from tinyml.solvers.neighbors import byte_store
    from tinyml.base.online import Change, Target
    from tinyml.base.state import Buffers
    from tinyml.neural_network._network import Network
else:
    byte_store = delayed("tinyml.solvers.neighbors.byte_store")

# The options that it has no use for. Each may have its default, or a value that says what it does.
FIXED = (
    ("activation", "relu"),
    ("solver", "adam", "sgd"),
    ("alpha", 1e-4, 0),
    ("batch_size", "auto", 1),
    ("learning_rate", "constant"),
    ("power_t", 0.5),
    ("tol", 1e-4),
    ("momentum", 0.9, 0),
    ("early_stopping", False),
    ("validation_fraction", 0.1),
    ("beta_1", 0.9),
    ("beta_2", 0.999),
    ("epsilon", 1e-8),
    ("n_iter_no_change", 10),
    ("loss", "log_loss"),
)
RATE_ONE = 1 << 21  # a `learning_rate_init` of 1, as an integer
ONLINE_HALVINGS = 1  # online, the rate stays at half of that with which a fit starts
TAKEN: "Row" = ()  # stands for the row that `checked` has put in `levels`


class IntegerState(OnlineState):
    """A network that is learning. `levels` holds the row at hand."""

    learner: "Network"

    def __init__(
        self, learner: "Network", rounding: stretching.Stretching, classes: "list[Label]"
    ) -> None:
        d, k = rounding.n_inputs, len(classes)
        widths = learner._widths(d, learner._room(k))
        self.network = LearningNetwork(widths, outputs_for(k), rounding)
        self.levels = zeros("b", d)
        self.row_types = (type(self.levels), list, tuple, type(view(self.levels, 0, 0)))
        self.ops = integer_ops("integer_io")
        self.rate = 0.0  # the `learning_rate_init` that the network has been given
        size = int(learner.replay_size)
        self.replay = byte_store.ByteStore(size, self.levels) if size else None
        stages = _stages(rounding, self.network, classes)
        OnlineState.__init__(self, learner, stages, k, learner.random_state, self.replay)

    def buffers(self) -> "Buffers":
        buffers = OnlineState.buffers(self)
        buffers += [("i", layer.weights) for layer in self.network.layers]
        if self.replay:
            buffers += [("H", self.replay.ids), ("b", self.replay.rows)]
        return buffers

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        OnlineState.restore(self, saved)
        for layer in self.network.layers:
            require(0 <= min(layer.weights) <= max(layer.weights) <= MAX_WEIGHT, "state")
        if self.replay:
            k = len(self.predictor.classes_)
            require(all(c < k for c in view(self.replay.ids, 0, self.replay.count)), "state")

    def suits_params(self) -> bool:
        size = len(self.replay.ids) if self.replay else 0
        return size == self.learner.replay_size and OnlineState.suits_params(self)

    def checked(self, row: object) -> "Row":
        """Put a user's row in `levels`. A plain row of integers allocates nothing."""
        plain: Ints = row  # type: ignore[assignment]  # which the next line checks
        fits = isinstance(row, self.row_types) and len(plain) == len(self.levels)
        if not (fits and self.ops.take(plain, self.levels, len(plain))):
            self._convert(row)
        return TAKEN

    def _convert(self, row: object) -> None:
        """The slow way, which accepts whole floats, and names the column at fault."""
        self.levels[:] = packed("b", checked_bytes(checked_row(row, len(self.levels)), 0))

    def learn(self, row: "Row", target: "Target") -> None:
        assert isinstance(target, int)
        if row is not TAKEN:
            self.checked(row)
        rate = self.learner.learning_rate_init
        if rate != self.rate:
            self.network.set_rate(_whole_rate(rate) >> ONLINE_HALVINGS)
            self.rate = rate
        self.network.step(self.levels, 0, target)
        if self.replay:
            self._rehearse(self.replay, target)

    def _rehearse(self, replay: "byte_store.ByteStore", target: int) -> None:
        """Learn a stored row of each other class, and then store the row at hand."""
        k = len(self.predictor.classes_)
        for c in range(k):
            slot = replay.pick(c, self.generator) if c != target else -1
            if slot >= 0:
                self.network.step(replay.rows, slot * replay.width, c)
        replay.take_in(target, k, self.generator)

    def adding_class(self, c: int) -> "Change":
        """A new class starts from the mean of the others, and so takes no row from them."""
        rows = self._class_rows()
        rows.insert(c, packed("i", (sum(column) // len(rows) for column in zip(*rows))))
        return self._rewriting(rows, self.replay.adding_class(c) if self.replay else None)

    def removing_class(self, c: int) -> "Change":
        rows, replay = self._class_rows(), self.replay
        rows.pop(c)
        return self._rewriting(rows, replay.removing_class(c, replay.move) if replay else None)

    def _class_rows(self) -> "list[Ints]":
        """A copy of each class's weights. A single output w stands for -w / 2 and w / 2."""
        last, k = self.network.layers[-1], len(self.predictor.classes_)
        rows = [last.weights[m * last.width : (m + 1) * last.width] for m in range(last.n_units)]
        if k > 2:
            return rows
        signs = (-1, 1)[:k]
        return [packed("i", (ZERO + sign * (w - ZERO) // 2 for w in rows[0])) for sign in signs]

    def _rewriting(self, rows: "list[Ints]", in_store: "Change | None") -> "Change":
        """The change that gives it classes with these weights: `_class_rows`, the other way."""
        network, last = self.network, self.network.layers[-1]
        if len(rows) < 3:
            gaps = packed("i", (b - a for a, b in zip(rows[0], rows[-1])))
            halve = int(ZERO + min(gaps) < 0 or ZERO + max(gaps) > MAX_WEIGHT)  # keeps its sign
            rows = [packed("i", (min(ZERO + (gap >> halve), MAX_WEIGHT) for gap in gaps))]

        def change() -> None:
            for m, row in enumerate(rows):
                copy(last.weights, m * last.width, row, 0, last.width)
            network.resize(len(rows))
            if in_store:
                in_store()

        return change


as_rows = as_byte_matrix


def check_params(learner: "Network") -> None:
    for name, *allowed in FIXED:
        value = getattr(learner, str(name))
        if not any(_same(value, other) for other in allowed):
            raise ValueError('arithmetic="integer" cannot honour %s=%r' % (name, value))
    _whole_rate(learner.learning_rate_init)
    if max(learner._widths(1, 1)) > MAX_INPUTS:
        raise ValueError('arithmetic="integer" takes hidden_layer_sizes of up to 8192')


def _same(value: object, other: object) -> bool:
    """A float may have come through a file from a machine of another precision."""
    if isinstance(value, float) and isinstance(other, float):
        return abs(value - other) <= 1e-6 * other
    return value == other


def _whole_rate(rate: float) -> int:
    check_real('learning_rate_init, under arithmetic="integer",', rate, 1e-5, 0.1)
    return int(rate * RATE_ONE + 0.5)


def _stages(rounding: Rounding, model: SummingModel, classes: "list[Label]") -> "list[Stage]":
    return [rounding, model, Head(classes, SCORES, SOFTMAX)]


def train(learner: "Network", X: "Matrix", y: "Column | None", progress: "Progress") -> State:
    classes, ids = encode(y, X.n_rows)
    rounding = stretching.for_rows(X)
    model, losses = _fitted_model(learner, X, rounding, ids, len(classes), progress)
    state = State(_stages(rounding, model, classes))
    if learner.replay_size:  # rows to replay have to be taken while X is at hand
        state = opened = reopen(learner, state)
        _fill(opened, X.data, ids)  # type: ignore[arg-type]  # X holds bytes
    state.attributes["n_iter_"], state.attributes["loss_"] = len(losses), losses[-1]
    state.curves = {"loss_curve_": losses}
    return state


def _fitted_model(
    learner: "Network",
    X: "Matrix",
    rounding: stretching.Stretching,
    ids: "Ints",
    k: int,
    progress: "Progress",
) -> "tuple[ByteNetworkModel, Values]":
    network = LearningNetwork(learner._widths(X.n_features, k), outputs_for(k), rounding)
    generator = Generator(learner.random_state)
    network.randomise(generator)
    rate = _whole_rate(learner.learning_rate_init)
    passes = byte_backprop.n_passes(X.n_rows, int(learner.max_iter))
    shuffler = generator if learner.shuffle else None
    losses = byte_backprop.train(network, X, ids, rate, passes, shuffler, progress)
    return network.frozen(), losses


def _fill(state: IntegerState, rows: "Ints", ids: "Sequence[int]") -> None:
    replay = state.replay
    if replay:
        replay.fill(ids, len(state.predictor.classes_), lambda slot, i: replay.put(slot, rows, i))


def start(learner: "Network", X: "Matrix", k: int, classes: "list[Label]") -> IntegerState:
    state = IntegerState(learner, stretching.for_first_row(X._row(0)), classes)
    state.network.randomise(state.generator)
    return state


def reopen(learner: "Network", old: State) -> IntegerState:
    new = IntegerState(learner, stretching.like(old.stage(Rounding)), old.predictor.classes_)
    if not isinstance(old, IntegerState):
        new.network.thaw(old.stage(ByteNetworkModel))
        return new
    for layer, source in zip(new.network.layers, old.network.layers):
        copy(layer.weights, 0, source.weights, 0, layer.width * layer.n_units)
    if old.replay:
        _fill(new, old.replay.rows, old.replay.ids[: old.replay.count])
    return new


def check_unchanged(learner: "Network", state: State) -> None:
    model = state.network if isinstance(state, IntegerState) else state.stage(ByteNetworkModel)
    if model.widths[1:-1] != learner._widths(1, 1)[1:-1]:
        raise ValueError(SET_ANEW % "hidden_layer_sizes")


def online_bytes(learner: "Network", d: int, k: int) -> int:
    """The network, the rounding before it, two copies of a row, and the rows to replay."""
    widths = learner._widths(d, learner._room(k))
    return byte_backprop.network_bytes(widths) + 13 * d + int(learner.replay_size) * (d + 6)


def working_bytes(learner: "Network", n: int, d: int, k: int) -> int:
    """Replay is set up once the solver's buffers are free."""
    widths = learner._widths(d, k)
    passes = byte_backprop.n_passes(n, int(learner.max_iter))
    solver = byte_backprop.network_bytes(widths) + byte_backprop.train_bytes(n, passes)
    replay = online_bytes(learner, d, k) if learner.replay_size else 0
    return byte_backprop.frozen_bytes(widths) + 12 * d + max(solver, replay)


def real_weights(state: State, name: str) -> "list[object]":
    """`coefs_` or `intercepts_`, as the weights of a float network that takes the same bytes."""
    online = isinstance(state, IntegerState)
    model = state.stage(LearningNetwork).frozen() if online else state.stage(ByteNetworkModel)
    found: list[object] = []
    at = first = 0
    rounding = state.stage(Rounding)  # which folds into the first layer
    for width, count in zip(model.widths, model.widths[1:]):
        steps = [1 / WEIGHT_ONE] * width if at else [model.unit / s for s in rounding.scales]
        starts = range(at, at + width * count, width)
        weights = [[model.weights[own + j] * steps[j] for own in starts] for j in range(width)]
        biases = [bias * model.unit for bias in model.biases[first : first + count]]
        for centre, row in () if at else zip(rounding.centres, weights):
            biases = [bias - centre * weight for bias, weight in zip(biases, row)]
        found.append(weights if name == "coefs_" else biases)
        at += width * count
        first += count
    return found
