"""A network's `Arithmetic` in floats: how it is fitted, and how it learns online."""

from tinyml.core.activations import ACTIVATIONS
from tinyml.core.buffers import copy, zeros
from tinyml.core.delay import delayed
from tinyml.core.generator import Generator
from tinyml.core.labels import encode
from tinyml.core.progress import Progress
from tinyml.matrix import Matrix
from tinyml.ops.vectors import scratch
from tinyml.models.head import SCORES, SIGMOIDS, SOFTMAX, Head
from tinyml.models.network import NetworkModel, n_weights
from tinyml.solvers.losses import LOG, SIGMOID_SQUARED, SQUARED
from tinyml.solvers.network import epochs
from tinyml.solvers.network.backprop import Backprop, TrainingSet, backprop_bytes, randomise
from tinyml.solvers.network.descent import Descent, Rates, descent_bytes
from tinyml.solvers.network.epochs import SCHEDULES, EpochPlan, epoch, epochs_bytes
from tinyml.base.estimator import CLASSIFIER, SET_ANEW
from tinyml.base.families.gradient import ADVICE, GradientState, after_fit, fit_bytes, replay_bytes
from tinyml.base.inputs import as_matrix, as_targets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Label, Row
    from tinyml.models.stage import Stage
    from tinyml.solvers.network import smooth
    from tinyml.base import inputs
    from tinyml.base.online import Target
    from tinyml.base.state import State
    from tinyml.neural_network._network import Network
else:
    smooth = delayed("tinyml.solvers.network.smooth")

AUTO_BATCH = 200


class FloatState(GradientState):
    """A network that is learning. It starts from weights of 0."""

    learner: "Network"

    def __init__(self, learner: "Network", d: int, k: int, classes: "list[Label]") -> None:
        if learner.solver == "lbfgs":
            raise ValueError('learning online needs the solver "adam" or "sgd"')
        widths, self.solver = learner._widths(d, learner._room(k)), learner.solver
        weights, activation = zeros("f", n_weights(widths)), ACTIVATIONS.index(learner.activation)
        backprop = Backprop("f", widths, activation, _loss(learner))
        self.descent = Descent(backprop, weights, learner.solver == "adam", zeros)
        self.memory = self.descent.memory
        self.network = NetworkModel(widths, activation, weights, True)
        self.split = 0.5 if learner.loss == "log_loss" else 1.0
        last, stages = backprop.layers[-1], _stages(learner, self.network, classes)
        self.resize(learner._widths(d, k)[-1])
        GradientState.__init__(self, learner, stages, k, weights, last.at, last.n_in + 1)

    def suits_params(self) -> bool:
        return self.solver == self.learner.solver and GradientState.suits_params(self)

    def resize(self, n_outputs: int) -> None:
        self.network.resize(n_outputs)
        self.descent.resize(n_outputs)

    def regularisation(self) -> float:
        return self.learner.alpha

    def step(self, row: "Row", target: "Target", t: int) -> None:
        self.descent.n_steps = t - 1
        self.descent.step(row, target, _rates(self.learner))

    def learn_rows(self, X: "inputs.Inputs", y: "Sequence[int] | Matrix") -> None:
        """In mini-batches, unless it has rows to replay after each one."""
        if self.store or not isinstance(X, Matrix) or X.n_rows == 1:
            return GradientState.learn_rows(self, X, y)
        descent, size, rates = self.descent, _plan(self.learner).batch_size, _rates(self.learner)
        descent.n_steps = self.n_steps
        try:
            loss, _ = epoch(descent, TrainingSet(X, y), range(X.n_rows), size, rates, Progress())
        except OverflowError:
            raise self.diverged(ADVICE)
        self.n_steps, self.attributes["loss_"] = descent.n_steps, loss
        self.check_weights()


def _loss(learner: "Network") -> int:
    """As losses.py numbers them."""
    if learner._ROLE != CLASSIFIER:
        return SQUARED
    return LOG if learner.loss == "log_loss" else SIGMOID_SQUARED


def _stages(learner: "Network", model: NetworkModel, classes: "list[Label]") -> "list[Stage]":
    link = SOFTMAX if learner.loss == "log_loss" else SIGMOIDS
    return [model, Head(classes, SCORES, link)] if classes else [model]


def _rates(learner: "Network") -> Rates:
    return Rates(
        alpha=learner.alpha,
        rate=learner.learning_rate_init,
        momentum=learner.momentum,
        nesterov=learner.nesterovs_momentum,
        beta_1=learner.beta_1,
        beta_2=learner.beta_2,
        epsilon=learner.epsilon,
    )


def _plan(learner: "Network") -> EpochPlan:
    return EpochPlan(
        max_epochs=learner.max_iter,
        batch_size=AUTO_BATCH if isinstance(learner.batch_size, str) else learner.batch_size,
        shuffle=learner.shuffle,
        schedule=SCHEDULES.index(learner.learning_rate if learner.solver == "sgd" else "constant"),
        power=learner.power_t,
        tol=learner.tol,
        patience=learner.n_iter_no_change,
        held_out=learner.validation_fraction if learner.early_stopping else None,
    )


def check_params(learner: "Network") -> None:
    """Floats honour them all."""


as_rows = as_matrix


def working_bytes(learner: "Network", n: int, d: int, k: int) -> int:
    widths = learner._widths(d, k)
    count = n_weights(widths)
    if learner.solver == "lbfgs":
        size = smooth.smooth_bytes(widths, count)
    else:
        size = 4 * count + descent_bytes(count, learner.solver == "adam") + backprop_bytes(widths)
        size += epochs_bytes(n, count, _plan(learner))
    return fit_bytes(learner, size, 4 * count, d, k)


def online_bytes(learner: "Network", d: int, k: int) -> int:
    widths = learner._widths(d, learner._room(k))
    count = n_weights(widths)
    step = descent_bytes(count, learner.solver != "sgd") + backprop_bytes(widths)
    return 4 * count + step + 4 * sum(widths[1:]) + replay_bytes(learner, d)


def train(learner: "Network", X: Matrix, y: "Column | None", progress: Progress) -> "State":
    classes: list[Label] = []
    ids: Sequence[int] = ()
    if learner._ROLE == CLASSIFIER:
        classes, ids = encode(y, X.n_rows)
        examples, k = TrainingSet(X, ids), len(classes)
    else:
        targets = as_targets(y, X.n_rows)
        examples, k = TrainingSet(X, targets), targets.n_features
    widths = learner._widths(X.n_features, k)
    activation, generator = ACTIVATIONS.index(learner.activation), Generator(learner.random_state)
    weights = scratch("f", n_weights(widths))
    network = Backprop("f", widths, activation, _loss(learner))
    randomise(weights, widths, activation, generator)
    if learner.solver == "lbfgs":
        alpha, advice = learner.alpha / X.n_rows, "scale the features, or raise max_iter"
        solution = smooth.fit_smooth(
            network, weights, examples, alpha, 0.0, learner.tol, learner.max_iter, progress
        )
    else:
        advice = "the loss was still falling; raise max_iter, or scale the features"
        rates, plan, adam = _rates(learner), _plan(learner), learner.solver == "adam"
        solution = epochs.train(
            Descent(network, weights, adam, scratch), examples, rates, plan, generator, progress
        )
    model = NetworkModel(widths, activation, solution.weights)
    state = after_fit(learner, _stages(learner, model, classes), solution, advice, X, ids)
    state.attributes["loss_"] = solution.loss
    state.curves = {"loss_curve_": solution.losses, "validation_scores_": solution.scores}
    return state


def start(learner: "Network", X: "Matrix", k: int, classes: "list[Label]") -> FloatState:
    d = X.n_features
    state = FloatState(learner, d, k, classes)
    randomise(state.weights, learner._widths(d, k), state.network.activation, state.generator)
    return state


def reopen(learner: "Network", old: "State") -> FloatState:
    model = old.stage(NetworkModel)
    classes = old.predictor.classes_ if learner._ROLE == CLASSIFIER else []
    d, k = model.n_inputs, len(classes) or model.n_outputs
    check_unchanged(learner, old)
    new = FloatState(learner, d, k, classes)
    copy(new.weights, 0, model.weights, 0, n_weights(learner._widths(d, k)))
    new.take_replay_of(old)
    return new


def check_unchanged(learner: "Network", state: "State") -> None:
    model = state.stage(NetworkModel)
    if model.hidden != learner._widths(1, 1)[1:-1]:
        raise ValueError(SET_ANEW % "hidden_layer_sizes")
    if model.activation != ACTIVATIONS.index(learner.activation):
        raise ValueError(SET_ANEW % "activation")


def real_weights(state: "State", name: str) -> "list[object]":
    """`coefs_` or `intercepts_`."""
    found: list[object] = []
    for units in state.stage(NetworkModel).layers:
        *by_input, biases = [list(own) for own in zip(*map(units.row, range(units.count)))]
        found.append(by_input if name == "coefs_" else biases)
    return found
