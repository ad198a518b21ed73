"""The perceptron."""

from tinyml.core.buffers import index_bytes
from tinyml.core.generator import Generator
from tinyml.core.labels import encode, outputs_for
from tinyml.core.params import (
    check_choice,
    check_flag,
    check_integer,
    check_nonnegative,
    check_off,
    check_positive,
    check_real,
)
from tinyml.solvers.linear.perceptron import perceptron, perceptron_step
from tinyml.base.inputs import as_matrix
from tinyml.linear_model._online_linear import LinearState, OnlineLinearClassifier, linear_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column, Row, Table
    from tinyml.core.progress import Progress
    from tinyml.base.online import Target
    from tinyml.base.state import State

ADVICE = "no plane may separate the classes; set tol, or raise max_iter"


class _PerceptronState(LinearState):
    learner: "Perceptron"

    def step(self, row: "Row", target: "Target", t: int) -> None:
        assert isinstance(target, int)
        rate, constant = self.learner.eta0, float(self.learner.fit_intercept)
        perceptron_step(self.weights, self.model.n_outputs, row, target, rate, constant)


class Perceptron(OnlineLinearClassifier):
    """Some plane that separates the classes, if one does; for several, each against the rest.

    fit_intercept     whether there is a bias
    max_iter          the most passes over the rows. A pass without mistakes is the last.
    tol               the fall in the loss that counts as progress, or None never to give up
    shuffle           whether each pass takes the rows in a new order
    eta0              the learning rate
    n_iter_no_change  the passes without progress after which it gives up
    random_state      the seed for the order of the rows, and for replay
    max_classes       the most classes that it has room for online
    replay_size       the rows that it keeps and rehearses online, so that old classes last
    penalty, class_weight
                      only None
    early_stopping, warm_start
                      only False
    alpha, l1_ratio, validation_fraction
                      ignored, since there is no penalty and no early stopping
    n_jobs, verbose   accepted and ignored
    """

    _STATE = _PerceptronState
    _PARAMS = (
        "fit_intercept",
        "max_iter",
        "tol",
        "shuffle",
        "eta0",
        "n_iter_no_change",
        "random_state",
        "max_classes",
        "replay_size",
        "n_jobs",
        "penalty",
        "alpha",
        "l1_ratio",
        "early_stopping",
        "validation_fraction",
        "class_weight",
        "warm_start",
        "verbose",
    )

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        tol: "float | None" = 1e-3,
        shuffle: bool = True,
        eta0: float = 1.0,
        n_iter_no_change: int = 5,
        random_state: "int | None" = 0,
        max_classes: int = 16,
        replay_size: int = 0,
        n_jobs: "int | None" = None,
        penalty: None = None,
        alpha: float = 1e-4,
        l1_ratio: float = 0.15,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        class_weight: None = None,
        warm_start: bool = False,
        verbose: int = 0,
    ) -> None:
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter
        self.tol = tol
        self.shuffle = shuffle
        self.eta0 = eta0
        self.n_iter_no_change = n_iter_no_change
        self.random_state = random_state
        self.max_classes = max_classes
        self.replay_size = replay_size
        self.n_jobs = n_jobs
        self.penalty = penalty
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.verbose = verbose

    def _check_params(self) -> None:
        OnlineLinearClassifier._check_params(self)
        check_flag("fit_intercept", self.fit_intercept)
        check_integer("max_iter", self.max_iter, 1)
        check_nonnegative("tol", self.tol, None)
        check_flag("shuffle", self.shuffle)
        check_positive("eta0", self.eta0)
        check_integer("n_iter_no_change", self.n_iter_no_change, 1)
        check_choice("penalty", self.penalty, None)
        check_nonnegative("alpha", self.alpha)
        check_real("l1_ratio", self.l1_ratio, 0, 1)
        check_off("early_stopping", self.early_stopping)
        check_real("validation_fraction", self.validation_fraction, 0, 1)
        check_choice("class_weight", self.class_weight, None)
        check_off("warm_start", self.warm_start)

    def _solver_bytes(self, n: int, d: int, k: int) -> int:
        return linear_bytes(d, k) + index_bytes(n)

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        solution = perceptron(
            rows,
            ids,
            outputs_for(len(classes)),
            rate=self.eta0,
            constant=float(self.fit_intercept),
            max_epochs=self.max_iter,
            tol=self.tol,
            patience=self.n_iter_no_change,
            generator=Generator(self.random_state) if self.shuffle else None,
            progress=progress,
        )
        return self._after_fit(solution, ADVICE, rows, classes, ids)
