"""What the linear classifiers that learn online share."""

from tinyml.core.buffers import FAR, copy, zeros
from tinyml.core.labels import outputs_for
from tinyml.models.head import NO_LINK, SCORES, Head
from tinyml.models.linear import LinearModel
from tinyml.base.families.gradient import (
    GradientState,
    after_fit,
    check_replay,
    fit_bytes,
    replay_bytes,
)
from tinyml.base.families.linear import linear_attribute
from tinyml.base.inputs import as_matrix
from tinyml.base.online import OnlineLearner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Label, Table
    from tinyml.matrix import Matrix
    from tinyml.solvers.primal import PrimalSolution
    from tinyml.base.inputs import Inputs
    from tinyml.base.state import State


def linear_bytes(d: int, k: int) -> int:
    """Those of the weights for k classes."""
    return 4 * outputs_for(k) * (d + 1)


class LinearState(GradientState):
    """It starts from weights of 0."""

    LINK = NO_LINK

    def __init__(self, learner: OnlineLearner, d: int, classes: "list[Label]") -> None:
        k = len(classes)
        weights = zeros("f", outputs_for(learner._room(k)) * (d + 1))
        self.model = LinearModel(d, outputs_for(learner._room(k)), weights)
        self.model.n_outputs = outputs_for(k)
        stages = [self.model, Head(classes, SCORES, self.LINK)]
        GradientState.__init__(self, learner, stages, k, weights, 0, d + 1)


class OnlineLinearClassifier(OnlineLearner):
    """A subclass names its `_STATE`, and supplies `_train` and `_solver_bytes`."""

    _STATE = LinearState
    _ATTRIBUTES = ("coef_", "intercept_", "n_iter_")
    classes_: "Array[Label]"
    coef_: "Array[list[float]]"
    intercept_: "Array[float]"
    n_iter_: int

    def decision_function(self, X: "Table") -> "Array[Label]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def forget(self, label: "Label") -> None:
        """Remove a class. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)

    def _far_limit(self) -> float:
        return FAR

    def _check_params(self) -> None:
        check_replay(self)

    def _solver_bytes(self, n: int, d: int, k: int) -> int:
        raise NotImplementedError

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return fit_bytes(self, self._solver_bytes(n, d, k), linear_bytes(d, k), d, k)

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        return linear_bytes(d, self._room(k)) + replay_bytes(self, d)

    def _after_fit(
        self,
        solution: "PrimalSolution",
        advice: str,
        X: "Matrix",
        classes: "list[Label]",
        ids: "Sequence[int]",
    ) -> "State":
        model = LinearModel(X.n_features, outputs_for(len(classes)), solution.weights)
        stages = [model, Head(classes, SCORES, self._STATE.LINK)]
        return after_fit(self, stages, solution, advice, X, ids)

    def _start(self, X: "Inputs", k: int, classes: "list[Label]") -> LinearState:
        return self._STATE(self, as_matrix(X).n_features, classes)

    def _reopen(self, state: "State", just_loaded: bool) -> LinearState:
        old = state.stage(LinearModel)
        new = self._STATE(self, old.n_inputs, state.predictor.classes_)
        copy(new.weights, 0, old.weights, 0, old.n_outputs * new.width)
        new.take_replay_of(state)
        return new

    def _derive(self, state: "State", name: str) -> object:
        return linear_attribute(state, name)
