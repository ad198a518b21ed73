"""What the two feed-forward networks share: all but their loss."""

from tinyml.core.activations import ACTIVATIONS
from tinyml.core.buffers import SMALL_INT_MAX, copy, zeros
from tinyml.core.delay import delayed
from tinyml.core.generator import Generator
from tinyml.core.labels import encode
from tinyml.core.params import (
    check_choice,
    check_flag,
    check_integer,
    check_nonnegative,
    check_off,
    check_positive,
    check_real,
    check_that,
)
from tinyml.core.progress import Progress
from tinyml.matrix import Matrix
from tinyml.ops.vectors import scratch
from tinyml.models.network import MAX_HIDDEN_LAYERS, NetworkModel, n_weights
from tinyml.solvers.network.backprop import Backprop, Examples, backprop_bytes, randomise
from tinyml.solvers.network.descent import Descent, Rates, descent_bytes
from tinyml.solvers.network.epochs import SCHEDULES, Plan, epoch, epochs_bytes, train
from tinyml.base.estimator import CLASSIFIER
from tinyml.base.families.gradient import SHAPE_CHANGED, GradientLearner, GradientState, OnlineModel
from tinyml.base.inputs import as_matrix, as_targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tinyml.core.hints import Column, Label, Row, Table
    from tinyml.models.stage import Model
    from tinyml.solvers.network import smooth
    from tinyml.base import inputs
    from tinyml.base.online import OnlineState, Target
    from tinyml.base.state import State
else:
    smooth = delayed("tinyml.solvers.network.smooth")

MAX_WEIGHTS = 1 << 24
AUTO_BATCH = 200


class _OnlineNetworkModel(OnlineModel):
    def __init__(self, network: NetworkModel, descent: Descent) -> None:
        last = descent.network.layers[-1]
        OnlineModel.__init__(self, network, network.weights, last.at, last.n_in + 1)
        self.network = network
        self.descent = descent
        self.memory = descent.memory

    def resize(self, n_outputs: int) -> None:
        self.network.resize(n_outputs)
        self.descent.resize(n_outputs)


class Network(GradientLearner):
    """A subclass supplies `_loss`, as losses.py numbers them."""

    _ATTRIBUTES = ("coefs_", "intercepts_", "loss_", "loss_curve_", "n_iter_", "validation_scores_")
    coefs_: "list[list[list[float]]]"
    intercepts_: "list[list[float]]"
    loss_: float
    loss_curve_: "list[float]"
    n_iter_: int
    validation_scores_: "list[float]"

    hidden_layer_sizes: "int | Sequence[int]"
    activation: str
    solver: str
    alpha: float
    batch_size: "int | str"
    learning_rate: str
    learning_rate_init: float
    power_t: float
    max_iter: int
    shuffle: bool
    tol: float
    momentum: float
    nesterovs_momentum: bool
    early_stopping: bool
    validation_fraction: float
    beta_1: float
    beta_2: float
    epsilon: float
    n_iter_no_change: int
    warm_start: bool
    max_fun: int

    def _loss(self) -> int:
        raise NotImplementedError

    def _check_params(self) -> None:
        GradientLearner._check_params(self)
        self._widths(1, 1)
        check_choice("activation", self.activation, *ACTIVATIONS)
        check_choice("solver", self.solver, "adam", "sgd", "lbfgs")
        check_nonnegative("alpha", self.alpha)
        check_integer("batch_size", self.batch_size, 1, SMALL_INT_MAX, "auto")
        check_choice("learning_rate", self.learning_rate, *SCHEDULES)
        check_positive("learning_rate_init", self.learning_rate_init)
        check_real("power_t", self.power_t, 0, 8)
        check_integer("max_iter", self.max_iter, 1, 1000000)
        check_flag("shuffle", self.shuffle)
        check_nonnegative("tol", self.tol)
        check_real("momentum", self.momentum, 0, 1)
        check_flag("nesterovs_momentum", self.nesterovs_momentum)
        check_flag("early_stopping", self.early_stopping)
        check_real("validation_fraction", self.validation_fraction, 0, 1)
        check_real("beta_1", self.beta_1, 0, 0.999999)
        check_real("beta_2", self.beta_2, 0, 0.999999)
        check_positive("epsilon", self.epsilon)
        check_integer("n_iter_no_change", self.n_iter_no_change, 1)
        check_off("warm_start", self.warm_start)
        check_integer("max_fun", self.max_fun, 1)
        holds = self.solver != "lbfgs" or self.max_fun == 15000
        check_that(holds, "max_fun", self.max_fun, "15000 (set max_iter instead)")

    def _widths(self, d: int, n_outputs: int) -> "list[int]":
        """Those of all layers, from the inputs to the outputs."""
        sizes = self.hidden_layer_sizes
        hidden: Sequence[Any] = sizes if isinstance(sizes, (list, tuple)) else [sizes]
        check_integer("the length of hidden_layer_sizes", len(hidden), 0, MAX_HIDDEN_LAYERS)
        for size in hidden:
            check_integer("hidden_layer_sizes", size, 1, 65535)
        widths = [d] + [int(size) for size in hidden] + [n_outputs]
        if n_weights(widths) > MAX_WEIGHTS:
            raise ValueError(
                "hidden_layer_sizes asks for %d weights; the limit is 2**24" % n_weights(widths)
            )
        return widths

    def _rates(self) -> Rates:
        return Rates(
            alpha=self.alpha,
            rate=self.learning_rate_init,
            momentum=self.momentum,
            nesterov=self.nesterovs_momentum,
            beta_1=self.beta_1,
            beta_2=self.beta_2,
            epsilon=self.epsilon,
        )

    def _plan(self) -> Plan:
        return Plan(
            max_epochs=self.max_iter,
            batch_size=AUTO_BATCH if isinstance(self.batch_size, str) else self.batch_size,
            shuffle=self.shuffle,
            schedule=SCHEDULES.index(self.learning_rate if self.solver == "sgd" else "constant"),
            power=self.power_t,
            tol=self.tol,
            patience=self.n_iter_no_change,
            held_out=self.validation_fraction if self.early_stopping else None,
        )

    def _model_bytes(self, d: int, n_outputs: int) -> int:
        return 4 * n_weights(self._widths(d, n_outputs))

    def _step_bytes(self, d: int, n_outputs: int) -> int:
        widths = self._widths(d, n_outputs)
        descent = descent_bytes(n_weights(widths), self.solver != "sgd")
        return descent + backprop_bytes(widths) + 4 * sum(widths[1:])

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        widths = self._widths(d, self._n_outputs(k))
        count = n_weights(widths)
        if self.solver == "lbfgs":
            size = smooth.smooth_bytes(widths, count)
        else:
            size = 4 * count + descent_bytes(count, self.solver == "adam") + backprop_bytes(widths)
            size += epochs_bytes(n, count, self._plan())
        return self._with_replay_bytes(size, n, d, k)

    def _train(self, X: "Table", y: "Column | None", progress: Progress) -> "State":
        rows = as_matrix(X)
        classes: list[Label] = []
        ids: Sequence[int] = ()
        if self._ROLE == CLASSIFIER:
            classes, ids = encode(y, rows.n_rows)
            examples, k = Examples(rows, ids), len(classes)
        else:
            targets = as_targets(y, rows.n_rows)
            examples, k = Examples(rows, targets), targets.n_features
        widths = self._widths(rows.n_features, self._n_outputs(k))
        activation, generator = ACTIVATIONS.index(self.activation), Generator(self.random_state)
        weights = scratch("f", n_weights(widths))
        network = Backprop("f", widths, activation, self._loss())
        randomise(weights, widths, activation, generator)
        if self.solver == "lbfgs":
            alpha, advice = self.alpha / rows.n_rows, "scale the features, or raise max_iter"
            solution = smooth.fit_smooth(
                network, weights, examples, alpha, 0.0, self.tol, self.max_iter, progress
            )
        else:
            advice = "the loss was still falling; raise max_iter, or scale the features"
            rates, plan, adam = self._rates(), self._plan(), self.solver == "adam"
            solution = train(
                Descent(network, weights, adam, scratch), examples, rates, plan, generator, progress
            )
        model = NetworkModel(widths, activation, solution.weights)
        state = self._after_fit(model, solution, advice, rows, classes, ids)
        state.attributes["loss_"] = solution.loss
        state.curves = {"loss_curve_": solution.losses, "validation_scores_": solution.scores}
        return state

    def _online_model(
        self, source: "Model | Matrix", n_outputs: int, most: int, generator: Generator
    ) -> OnlineModel:
        if self.solver == "lbfgs":
            raise ValueError('learning online needs the solver "adam" or "sgd"')
        d = source.n_features if isinstance(source, Matrix) else source.n_inputs
        widths, activation = self._widths(d, most), ACTIVATIONS.index(self.activation)
        weights = zeros("f", n_weights(widths))
        if isinstance(source, Matrix):
            randomise(weights, self._widths(d, n_outputs), activation, generator)
        elif isinstance(source, NetworkModel) and source.hidden == widths[1:-1]:
            activation = source.activation
            copy(weights, 0, source.weights, 0, n_weights(self._widths(d, n_outputs)))
        else:
            raise ValueError(SHAPE_CHANGED % "hidden_layer_sizes")
        backprop = Backprop("f", widths, activation, self._loss())
        descent = Descent(backprop, weights, self.solver == "adam", zeros)
        return _OnlineNetworkModel(NetworkModel(widths, activation, weights, True), descent)

    def _suits(self, state: "State") -> bool:
        model = state.stage(NetworkModel)
        if model.hidden != self._widths(1, 1)[1:-1]:
            raise ValueError(SHAPE_CHANGED % "hidden_layer_sizes")
        if model.activation != ACTIVATIONS.index(self.activation):
            raise ValueError(SHAPE_CHANGED % "activation")
        if not isinstance(state, GradientState):
            return False
        solver = "adam" if len(state.online.memory) == 2 else "sgd"  # Adam keeps two moments
        return solver == self.solver and GradientLearner._suits(self, state)

    def _step(self, online: _OnlineNetworkModel, row: "Row", target: "Target", t: int) -> None:
        online.descent.n_steps = t - 1
        online.descent.step(row, target, self._rates())

    def _learn_rows(
        self, state: "OnlineState", X: "inputs.Examples", y: "Sequence[int] | Matrix"
    ) -> None:
        """In mini-batches, unless it works in integers or has rows to replay after each one."""
        in_batches = isinstance(state, GradientState) and not state.store
        if not in_batches or not isinstance(X, Matrix) or X.n_rows == 1:
            return GradientLearner._learn_rows(self, state, X, y)
        assert isinstance(state, GradientState) and isinstance(state.online, _OnlineNetworkModel)
        descent, size = state.online.descent, self._plan().batch_size
        descent.n_steps = state.n_steps
        try:
            loss, _ = epoch(
                descent, Examples(X, y), range(X.n_rows), size, self._rates(), Progress()
            )
        except OverflowError:
            self._diverge()
        state.n_steps, state.attributes["loss_"] = descent.n_steps, loss
        self._check_weights(state)

    def _split(self) -> float:
        return 0.5

    def _regularisation(self) -> float:
        return self.alpha

    def _derive(self, state: "State", name: str) -> object:
        if name in ("loss_curve_", "validation_scores_"):
            return list(state.curves.get(name, ()))
        if name not in ("coefs_", "intercepts_"):
            raise AttributeError(name)
        found: list[object] = []
        for units in state.stage(NetworkModel).layers:
            *by_input, biases = [list(own) for own in zip(*map(units.row, range(units.count)))]
            found.append(by_input if name == "coefs_" else biases)
        return found
