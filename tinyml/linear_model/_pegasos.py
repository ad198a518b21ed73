"""The linear SVM by stochastic sub-gradient descent."""

from tinyml.core.buffers import index_bytes
from tinyml.core.generator import Generator
from tinyml.core.labels import encode, outputs_for
from tinyml.core.params import check_integer, check_positive
from tinyml.solvers.linear.pegasos import pegasos, pegasos_step
from tinyml.base.inputs import as_matrix
from tinyml.linear_model._online_linear import LinearState, OnlineLinearClassifier, linear_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Row, Table
    from tinyml.core.progress import Progress
    from tinyml.base.online import Target
    from tinyml.base.state import State


class _PegasosState(LinearState):
    learner: "Pegasos"

    def step(self, row: "Row", target: "Target", t: int) -> None:
        assert isinstance(target, int)
        pegasos_step(self.weights, self.model.n_outputs, row, target, self.learner.alpha, t)

    def regularisation(self) -> float:
        return self.learner.alpha


class Pegasos(OnlineLinearClassifier):
    """A linear SVM that learns a row at a time:

        minimise  alpha |w|^2 / 2 + mean of max(0, 1 - y w.x)

    alpha         lambda, the strength of the penalty, which is 1 / (n C)
    max_iter      the passes that `fit` makes over the rows
    random_state  the seed for the order of the rows, and for replay
    max_classes   the most classes that it has room for online
    replay_size   the rows that it keeps and rehearses online, so that old classes last
    """

    _STATE = _PegasosState
    _PARAMS = ("alpha", "max_iter", "random_state", "max_classes", "replay_size")

    def __init__(
        self,
        alpha: float = 1e-3,
        *,
        max_iter: int = 20,
        random_state: "int | None" = None,
        max_classes: int = 16,
        replay_size: int = 0,
    ) -> None:
        self.alpha = alpha
        self.max_iter = max_iter
        self.random_state = random_state
        self.max_classes = max_classes
        self.replay_size = replay_size

    def _check_params(self) -> None:
        OnlineLinearClassifier._check_params(self)
        check_positive("alpha", self.alpha)
        check_integer("max_iter", self.max_iter, 1)

    def _solver_bytes(self, n: int, d: int, k: int) -> int:
        return 2 * linear_bytes(d, k) + index_bytes(n)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        n_outputs, generator = outputs_for(len(classes)), Generator(self.random_state)
        solution = pegasos(rows, ids, n_outputs, self.alpha, self.max_iter, generator, progress)
        return self._after_fit(solution, "", rows, classes, ids)
