"""The feed-forward network as a classifier."""

from tinyml.core.delay import delayed
from tinyml.core.params import check_choice
from tinyml.models.stage import Model
from tinyml.neural_network._network import Network

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Label, Table
    from tinyml.base.state import State
    from tinyml.neural_network import _floats, _integer
    from tinyml.neural_network._network import Arithmetic
else:
    _floats = delayed("tinyml.neural_network._floats")
    _integer = delayed("tinyml.neural_network._integer")


class MLPClassifier(Network):
    """A network trained by back-propagation, with softmax outputs under cross-entropy.

    hidden_layer_sizes   the width of each hidden layer
    activation           that of the hidden units: "identity", "logistic", "tanh" or "relu"
    solver               "adam", "sgd", or "lbfgs", which cannot learn online
    alpha                the strength of the penalty on the squared weights
    batch_size           the rows in a step; "auto" is 200
    learning_rate        the schedule of "sgd" in a fit: "constant", "invscaling" or "adaptive"
    learning_rate_init   the learning rate at the start
    power_t              under "invscaling", the rate falls as this power of the rows seen
    max_iter             the most passes over the rows, or steps of "lbfgs"
    shuffle              whether each pass takes the rows in a new order
    random_state         the seed for the first weights and the order of the rows
    tol                  the gain in the loss or score that counts as progress
    momentum             that of "sgd"
    nesterovs_momentum   whether "sgd" looks one step ahead
    early_stopping       whether to hold rows out, and keep the weights that score best on them
    validation_fraction  the share of the rows that it holds out
    beta_1               the decay of the mean gradient in "adam"
    beta_2               the decay of the mean squared gradient in "adam"
    epsilon              what keeps "adam" from dividing by 0
    n_iter_no_change     the passes without progress after which it stops
    loss                 "log_loss", or "squared_error" for the textbook's sigmoid outputs
    max_classes          the most classes that it has room for online
    replay_size          the rows that it keeps and rehearses online, so that old classes last
    arithmetic           "float", or "integer" to learn an 8-bit model from rows of bytes
    verbose              accepted and ignored
    warm_start           only False; `partial_fit` goes on from a fit
    max_fun              with "lbfgs" only its default, since `max_iter` is the limit

    Unlike scikit-learn's, online its learning rate is constant.

    In integers it has ReLU units, no momentum and no penalty, and steps after each row. It refuses
    an option that it cannot obey. `learning_rate_init` may be from 0.00001 to 0.1. A fit makes 20
    passes, or enough for 2,000 steps, up to `max_iter`, and halves the rate after each fifth of
    them. The same rows and seed give the same weights on every machine. `learn_one` uses half the
    initial rate, and allocates nothing for a known class. With no fit before it, narrow rows are
    stretched only if the first is within 31 of 0.
    """

    _PARAMS = Network._PARAMS + ("max_classes", "replay_size", "arithmetic")
    classes_: "Array[Label]"

    def __init__(
        self,
        hidden_layer_sizes: "int | Sequence[int]" = (100,),
        activation: str = "relu",
        *,
        solver: str = "adam",
        alpha: float = 1e-4,
        batch_size: "int | str" = "auto",
        learning_rate: str = "constant",
        learning_rate_init: float = 1e-3,
        power_t: float = 0.5,
        max_iter: int = 200,
        shuffle: bool = True,
        random_state: "int | None" = None,
        tol: float = 1e-4,
        momentum: float = 0.9,
        nesterovs_momentum: bool = True,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-8,
        n_iter_no_change: int = 10,
        loss: str = "log_loss",
        max_classes: int = 16,
        replay_size: int = 0,
        arithmetic: str = "float",
        verbose: int = False,
        warm_start: bool = False,
        max_fun: int = 15000,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.solver = solver
        self.alpha = alpha
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.learning_rate_init = learning_rate_init
        self.power_t = power_t
        self.max_iter = max_iter
        self.shuffle = shuffle
        self.random_state = random_state
        self.tol = tol
        self.momentum = momentum
        self.nesterovs_momentum = nesterovs_momentum
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.beta_1 = beta_1
        self.beta_2 = beta_2
        self.epsilon = epsilon
        self.n_iter_no_change = n_iter_no_change
        self.loss = loss
        self.max_classes = max_classes
        self.replay_size = replay_size
        self.arithmetic = arithmetic
        self.verbose = verbose
        self.warm_start = warm_start
        self.max_fun = max_fun

    def decision_function(self, X: "Table") -> "Array[Label]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """For each row, the probability of each of `classes_`."""
        return self._predictor().predict_proba(X)

    def forget(self, label: "Label") -> None:
        """Remove a class. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)

    def _takes_floats(self) -> bool:
        return self.arithmetic != "integer"

    def _check_params(self) -> None:
        Network._check_params(self)
        check_choice("loss", self.loss, "log_loss", "squared_error")
        check_choice("arithmetic", self.arithmetic, "float", "integer")

    def _arithmetic(self, state: "State | None" = None) -> "Arithmetic":
        in_integers = state.stage(Model).integer if state else self.arithmetic == "integer"
        return _integer if in_integers else _floats
