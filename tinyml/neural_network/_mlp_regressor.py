"""The feed-forward network as a regressor."""

from tinyml.core.delay import delayed
from tinyml.core.params import check_choice
from tinyml.base.estimator import REGRESSOR
from tinyml.neural_network._network import Network

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.base.state import State
    from tinyml.neural_network import _floats
    from tinyml.neural_network._network import Arithmetic
else:
    _floats = delayed("tinyml.neural_network._floats")


class MLPRegressor(Network):
    """A network with a linear output for each target, under the loss (1/2) sum (output - y)^2.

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
    loss                 only "squared_error"
    verbose              accepted and ignored
    warm_start           only False; `partial_fit` goes on from a fit
    max_fun              with "lbfgs" only its default, since `max_iter` is the limit

    Unlike scikit-learn's, online its learning rate is constant.
    """

    _ROLE = REGRESSOR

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
        loss: str = "squared_error",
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
        self.verbose = verbose
        self.warm_start = warm_start
        self.max_fun = max_fun

    def _check_params(self) -> None:
        Network._check_params(self)
        check_choice("loss", self.loss, "squared_error")

    def _arithmetic(self, state: "State | None" = None) -> "Arithmetic":
        return _floats
