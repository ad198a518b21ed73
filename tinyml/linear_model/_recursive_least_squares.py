"""Recursive least squares."""

from tinyml.core.buffers import NARROW, copy, zeros
from tinyml.core.params import check_flag, check_positive, check_real
from tinyml.models.linear import LinearModel
from tinyml.models.stage import require
from tinyml.solvers.linear.recursive_least_squares import Recursion, recursion_bytes
from tinyml.base.estimator import REGRESSOR, SET_ANEW
from tinyml.base.families.linear import regression_attribute
from tinyml.base.inputs import as_matrix, as_targets
from tinyml.base.online import OnlineLearner, OnlineState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Label, Row, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.base.inputs import Inputs
    from tinyml.base.online import Target
    from tinyml.base.state import Buffers, State

MAX_FEATURES = 1000  # its memory, and the time of each step, grow with their square


class _RecursiveState(OnlineState):
    learner: "RecursiveLeastSquares"

    def __init__(self, learner: "RecursiveLeastSquares", d: int, n_targets: int) -> None:
        if d > MAX_FEATURES:
            raise ValueError("X has %d columns; the limit is %d" % (d, MAX_FEATURES))
        model = LinearModel(d, n_targets, zeros("f", n_targets * (d + 1)))
        self.recursion = Recursion(model.weights, d, learner.alpha, learner.fit_intercept)
        OnlineState.__init__(self, learner, [model], n_targets)

    def buffers(self) -> "Buffers":
        own = self.recursion
        floats: Buffers = [("f", part) for part in (own.triangle, own.latest, own.lag, own.mass)]
        return floats + [("i", own.turn)]

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        OnlineState.restore(self, saved)
        own = self.recursion
        require(own.mass[0] >= 0 and 0 <= own.turn[0] < own.d, "state")

    def learn(self, row: "Row", target: "Target") -> None:
        assert isinstance(target, tuple)
        try:
            self.recursion.step(row, target, self.learner.forgetting, self.learner.alpha)
        except OverflowError as error:
            raise self.diverged(error)


class RecursiveLeastSquares(OnlineLearner):
    """A linear regression that learns a row at a time, and follows a relation that drifts:

        minimise  sum_i weight_i (y_i - w.x_i - b)^2

    A row's weight fades only in the directions in which later rows move, so an input that comes to
    rest does not undo its calibration.

    forgetting     what is left of a row's weight after each later row, from 0.5 to 1. It remembers
                   about 1 / (1 - forgetting) rows. With 1 it forgets nothing, and is `Ridge`.
    alpha          the ridge penalty at the start, and later the least that it stays sure of w: the
                   covariance stays under about 1 / alpha. Raise it if w wanders while x is at rest.
    fit_intercept  whether there is a bias b

    `fit` starts afresh and takes the rows in order. `partial_fit` and `learn_one` go on from there.

    For example, `RecursiveLeastSquares(forgetting=0.9).fit(counts, degrees)` calibrates a
    thermometer, and `learn_one([count], degree)` then follows its drift.
    """

    _ROLE = REGRESSOR
    _PARAMS = ("forgetting", "alpha", "fit_intercept")
    _ATTRIBUTES = ("coef_", "intercept_")
    coef_: "Array[Label]"
    intercept_: "Label"  # of the same form as a prediction

    def __init__(
        self, forgetting: float = 0.99, *, alpha: float = 1e-4, fit_intercept: bool = True
    ) -> None:
        self.forgetting = forgetting
        self.alpha = alpha
        self.fit_intercept = fit_intercept

    def _check_params(self) -> None:
        check_real("forgetting", self.forgetting, 0.5, 1)
        check_positive("alpha", self.alpha)
        check_flag("fit_intercept", self.fit_intercept)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return recursion_bytes(d, k) + 4 * k * (d + 1)

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        return self._working_bytes(n, d, k)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        rows = as_matrix(X)
        targets = as_targets(y, rows.n_rows)
        state = self._start(rows, targets.n_features, [])
        for i in range(rows.n_rows):
            state.recursion.step(rows._row(i), targets._row(i), self.forgetting, self.alpha)
            if progress.tick():
                break
        return state

    def _far_limit(self) -> float:
        return NARROW  # the solver takes out the means, but the bias must put them back

    def _derive(self, state: "State", name: str) -> object:
        return regression_attribute(state, name)

    def _start(self, X: "Inputs", k: int, classes: "list[Label]") -> _RecursiveState:
        return _RecursiveState(self, as_matrix(X).n_features, k)

    def _reopen(self, state: "State", just_loaded: bool) -> OnlineState:
        model = state.stage(LinearModel)
        opened = _RecursiveState(self, model.n_inputs, model.n_outputs)
        copy(opened.recursion.weights, 0, model.weights, 0, len(model.weights))
        return opened

    def _check_unchanged(self, state: "State") -> None:
        if (
            isinstance(state, _RecursiveState)
            and state.recursion.has_intercept != self.fit_intercept
        ):
            raise ValueError(SET_ANEW % "fit_intercept")
