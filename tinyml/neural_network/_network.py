"""What the two feed-forward networks share: their parameters, and a choice of arithmetic."""

from tinyml.core.activations import ACTIVATIONS
from tinyml.core.buffers import FAR, SMALL_INT_MAX
from tinyml.core.labels import outputs_for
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
from tinyml.models.network import MAX_HIDDEN_LAYERS, n_weights
from tinyml.solvers.network.epochs import SCHEDULES
from tinyml.base.estimator import CLASSIFIER, SET_ANEW
from tinyml.base.families.gradient import check_replay
from tinyml.base.inputs import as_matrix
from tinyml.base.online import OnlineLearner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Protocol

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Table
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.base.inputs import Inputs
    from tinyml.base.online import OnlineState
    from tinyml.base.state import State

    class Arithmetic(Protocol):
        """All that differs between floats and integers. _floats.py and _integer.py are each one."""

        def check_params(self, learner: "Network") -> None: ...

        def as_rows(self, X: Table) -> Matrix: ...

        def working_bytes(self, learner: "Network", n: int, d: int, k: int) -> int: ...

        def online_bytes(self, learner: "Network", d: int, k: int) -> int: ...

        def train(
            self, learner: "Network", X: Matrix, y: Column | None, progress: Progress
        ) -> State: ...

        def start(
            self, learner: "Network", X: Matrix, k: int, classes: list[Label]
        ) -> OnlineState: ...

        def reopen(self, learner: "Network", old: State) -> OnlineState: ...

        def check_unchanged(self, learner: "Network", state: State) -> None: ...

        def real_weights(self, state: State, name: str) -> list[object]: ...


MAX_WEIGHTS = 1 << 24


class Network(OnlineLearner):
    """A subclass has a `loss`, and picks its `_arithmetic`."""

    _PARAMS: "tuple[str, ...]" = (
        "hidden_layer_sizes",
        "activation",
        "solver",
        "alpha",
        "batch_size",
        "learning_rate",
        "learning_rate_init",
        "power_t",
        "max_iter",
        "shuffle",
        "random_state",
        "tol",
        "momentum",
        "nesterovs_momentum",
        "early_stopping",
        "validation_fraction",
        "beta_1",
        "beta_2",
        "epsilon",
        "n_iter_no_change",
        "loss",
        "verbose",
        "warm_start",
        "max_fun",
    )
    _ATTRIBUTES = ("coefs_", "intercepts_", "loss_", "loss_curve_", "n_iter_", "validation_scores_")
    coefs_: "list[Array[list[float]]]"
    intercepts_: "list[Array[float]]"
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
    loss: str
    replay_size = 0

    def _far_limit(self) -> float:
        return FAR

    def _arithmetic(self, state: "State | None" = None) -> "Arithmetic":
        """The one that the parameters ask for, or else the one that made this State."""
        raise NotImplementedError

    def _check_params(self) -> None:
        check_replay(self)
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
        self._arithmetic().check_params(self)

    def _widths(self, d: int, k: int) -> "list[int]":
        """Those of all layers, from d inputs to the outputs for k classes or targets."""
        sizes = self.hidden_layer_sizes
        hidden: Sequence[Any] = sizes if isinstance(sizes, (list, tuple)) else [sizes]
        check_integer("the length of hidden_layer_sizes", len(hidden), 0, MAX_HIDDEN_LAYERS)
        for size in hidden:
            check_integer("hidden_layer_sizes", size, 1, 65535)
        n_outputs = outputs_for(k) if self._ROLE == CLASSIFIER else k
        widths = [d] + [int(size) for size in hidden] + [n_outputs]
        if n_weights(widths) > MAX_WEIGHTS:
            raise ValueError(
                "hidden_layer_sizes asks for %d weights; the limit is 2**24" % n_weights(widths)
            )
        return widths

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return self._arithmetic().working_bytes(self, n, d, k)

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        return self._arithmetic().online_bytes(self, d, k)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        arithmetic = self._arithmetic()
        return arithmetic.train(self, arithmetic.as_rows(X), y, progress)

    def _checked_rows(self, X: "Table") -> "Inputs":
        return OnlineLearner._checked_rows(self, self._arithmetic().as_rows(X))

    def _start(self, X: "Inputs", k: int, classes: "list[Label]") -> "OnlineState":
        return self._arithmetic().start(self, as_matrix(X), k, classes)

    def _reopen(self, state: "State", just_loaded: bool) -> "OnlineState":
        return self._arithmetic().reopen(self, state)

    def _check_unchanged(self, state: "State") -> None:
        arithmetic = self._arithmetic()
        if arithmetic is not self._arithmetic(state):
            raise ValueError(SET_ANEW % "arithmetic")
        arithmetic.check_unchanged(self, state)

    def _derive(self, state: "State", name: str) -> object:
        if name in ("loss_curve_", "validation_scores_"):
            return list(state.curves.get(name, ()))
        if name in ("coefs_", "intercepts_"):
            return self._arithmetic(state).real_weights(state, name)
        raise AttributeError(name)
