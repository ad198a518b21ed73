"""What the two feed-forward networks share."""

from tinyml._estimators.gradient import Gradient
from tinyml.core import Room
from tinyml.core.activations import ACTIVATIONS
from tinyml.models.network import NetworkModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Layout


class Network(Gradient):
    _PARAMS = (
        "hidden_layer_sizes:any activation:identity|logistic|tanh|relu solver:adam|sgd|lbfgs "
        "alpha:nonnegative batch_size:auto|1.. learning_rate:constant|invscaling|adaptive "
        "learning_rate_init:positive power_t:0.0..8.0 max_iter:1..1000000 shuffle:bool "
        "tol:nonnegative momentum:0.0..1.0 nesterovs_momentum:bool early_stopping:bool "
        "validation_fraction:0.0..1.0 beta_1:0.0..0.999999 beta_2:0.0..0.999999 epsilon:positive "
        "n_iter_no_change:1.."
    )
    _DERIVED = "coefs_ intercepts_ loss_curve_ validation_scores_"
    _SPLIT = 0.5
    _curves: "Data" = ((), ())
    n_iter_: int
    loss_: float

    def __init__(
        self,
        hidden_layer_sizes: "Data" = (100,),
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
    ) -> None:
        self.hidden_layer_sizes, self.activation, self.alpha = hidden_layer_sizes, activation, alpha
        self.solver, self.batch_size, self.shuffle = solver, batch_size, shuffle
        self.learning_rate, self.learning_rate_init = learning_rate, learning_rate_init
        self.power_t, self.momentum, self.nesterovs_momentum = power_t, momentum, nesterovs_momentum
        self.beta_1, self.beta_2, self.epsilon = beta_1, beta_2, epsilon
        self.max_iter, self.tol, self.n_iter_no_change = max_iter, tol, n_iter_no_change
        self.early_stopping, self.validation_fraction = early_stopping, validation_fraction
        self.random_state = random_state

    def _loss(self) -> int:
        """As losses.py numbers them."""
        return 0

    def _widths(self, d: int, m: int) -> "list[int]":
        from tinyml.core.params import whole

        sizes = self.hidden_layer_sizes
        sizes = sizes if isinstance(sizes, (list, tuple)) else [sizes]
        whole("the length of hidden_layer_sizes", len(sizes), 0, 64)
        return [d] + [whole("hidden_layer_sizes", size, 1, 65535) for size in sizes] + [m]

    def _derive(self, name: str) -> "Data":
        if name in ("loss_curve_", "validation_scores_"):
            return list(self._curves[name[0] == "v"])
        found = []
        for rows, _ in self._fitted._model.layers:
            units = [rows.row(j) for j in range(rows.count)]
            by_input = [list(column) for column in zip(*units)]
            found.append(by_input[:-1] if name == "coefs_" else by_input[-1])
        return found

    def _arrays(self, d: int, m: int) -> "Layout":
        from tinyml.solvers.backprop import n_weights

        size = n_weights(self._widths(d, m))
        if size > 1 << 24:
            raise ValueError("hidden_layer_sizes asks for %d weights; the limit is 2**24" % size)
        return [("f", size)]

    def _rule_buffers(self, d: int, m: int) -> "Layout":
        from tinyml.solvers.backprop import backprop_layout
        from tinyml.solvers.descent import descent_layout

        size, widths = self._arrays(d, m)[0][1], self._widths(d, m)
        return (
            descent_layout(size, self.solver) + backprop_layout(widths) + [("f", sum(widths[1:]))]
        )

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        from tinyml.solvers.epochs import epochs_layout
        from tinyml.solvers.lbfgs import lbfgs_layout

        weights, own = self._arrays(d, self._outputs(k)), self._rule_buffers(d, self._outputs(k))
        if self.solver == "lbfgs":
            return weights + own[-2:-1] + lbfgs_layout(weights[0][1])
        return weights + own[:-1] + epochs_layout(n, weights[0][1], self)

    def _start(self, arrays: "list[Buffer]", X: "Data", m: int, chance: "Data") -> None:
        from tinyml.solvers.backprop import randomise

        randomise(
            arrays[0], self._widths(X.n_features, m), ACTIVATIONS.index(self.activation), chance
        )

    def _sizes(self, d: int, m: int) -> "list[int]":
        return [d, m, ACTIVATIONS.index(self.activation)] + self._widths(d, m)[1:-1]

    def _model(self, d: int, m: int, arrays: "list[Buffer]") -> NetworkModel:
        if self.solver == "lbfgs":
            raise ValueError('learning online needs the solver "adam" or "sgd"')
        model = NetworkModel(self._sizes(d, m), arrays)
        model.wire(True)
        return model

    def _rule(self, model: "Data") -> "Data":
        from tinyml.core import zeros
        from tinyml.solvers.descent import Descent, descent_layout

        d, weights = model.sizes[0], model.arrays[0]
        buffers = [zeros(*shape) for shape in descent_layout(len(weights), self.solver)]
        network = self._backprop(d, self._outputs(self._room(model.sizes[1])))
        return Descent(network, weights, buffers)

    def _backprop(self, d: int, m: int) -> "Data":
        from tinyml.solvers.backprop import Backprop

        return Backprop("f", self._widths(d, m), ACTIVATIONS.index(self.activation), self._loss())

    def _set_class_rows(self, rows: "list[Buffer]") -> None:
        Gradient._set_class_rows(self, rows)
        self._fitted._model.wire(True)

    def _learn_rows(self, X: "Data", targets: "Data") -> None:
        """In mini-batches, unless each row has others replayed after it."""
        if self._live.store or X.n_rows == 1:
            return Gradient._learn_rows(self, X, targets)
        from tinyml.matrix import Matrix
        from tinyml.solvers import Job
        from tinyml.solvers.epochs import epoch

        job = Job()
        job.X, job.y = X, list(targets)
        if self._ROLE == "regressor":
            job.y, rows = Matrix(X.n_rows, len(job.y[0])), job.y
            for row in rows:
                job.y.append(row)
        try:
            self.loss_ = epoch(self._live.rule, job, range(X.n_rows), self)[0]
        except OverflowError:
            self._diverge()
        self._live.rule.network.layers[0].release()
        self._learned()

    def _train(self, job: "Data") -> "Data":
        with Room():
            from tinyml.core.generator import Generator
            from tinyml.ops.vectors import scratch

        n, d, k = job.shape
        m, chance = self._outputs(k), Generator(self.random_state)
        weights, network = scratch(*self._arrays(d, m)[0]), self._backprop(d, m)
        self._start([weights], job.X, m, chance)
        if self.solver == "lbfgs":
            from tinyml.solvers.lbfgs import fit_smooth

            self.n_iter_, self.loss_ = fit_smooth(
                network, weights, (self.alpha / n, 0.0), self, job
            )
            self._curves = (), ()
        else:
            with Room():
                from tinyml.solvers.descent import Descent, descent_layout
                from tinyml.solvers.epochs import train

            buffers = [scratch(*shape) for shape in descent_layout(len(weights), self.solver)]
            self._curves = train(Descent(network, weights, buffers), job, chance, self)
            self.n_iter_, self.loss_ = len(self._curves[0]), self._curves[0][-1]
        model = NetworkModel(self._sizes(d, m), [job.settled(weights)])
        return self._stages(model, getattr(job, "classes", None))
