"""The convolutional network, for series and pictures."""

from tinyml.core.buffers import FAR, INFINITY
from tinyml.core.filters import Filters
from tinyml.core.generator import Generator
from tinyml.core.labels import class_weights, encode, outputs_for
from tinyml.core.params import (
    check_choice,
    check_class_weight,
    check_integer,
    check_nonnegative,
    check_positive,
    check_seed,
    check_that,
    is_function,
    is_integer,
)
from tinyml.ops.vectors import scratch
from tinyml.models.convolutional import (
    MAX_LAYERS,
    MAX_OUTPUTS,
    MAX_WEIGHTS,
    ConvolutionalModel,
    n_weights,
)
from tinyml.models.head import SCORES, SOFTMAX, Head
from tinyml.models.stage import MAX_WIDTH
from tinyml.solvers.augmentation.pictures import shifted
from tinyml.solvers.network import epochs
from tinyml.solvers.network.convolutional import (
    Pictures,
    convolutional_bytes,
    network_of,
    randomise,
)
from tinyml.solvers.network.descent import Descent, Rates, descent_bytes
from tinyml.solvers.network.epochs import LINEAR, EpochPlan, epochs_bytes
from tinyml.base.estimator import Learner
from tinyml.base.inputs import as_matrix
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from tinyml.core.hints import ClassWeight, Column, Label, Row, Scores, Table
    from tinyml.core.progress import Progress

LONG_SIDE = 12  # from which the usual layers halve a picture


class CNNClassifier(Learner):
    """A small convolutional network of ReLUs, trained by Adam. It scales each channel itself.

    A row is a series or a picture, flat, with the channels of each sample or pixel together.

    input_shape         (length, channels) or (height, width, channels); None is a plain series
    layers              (filters, size, stride) for each; "auto" is three, or more for a long side
    pooling             "flatten"; or "mean" over time or place, where the position is no clue
    augment             "shift"; "auto", which shifts only pictures; None; or a function of (row,
                        its number, a random generator) that gives a fresh row for each pass
    alpha               the strength of the penalty on the squared weights
    batch_size          the rows in a step
    learning_rate_init  the learning rate in the first pass, from which it falls evenly to 0
    max_iter            the passes over the rows
    class_weight        a weight for each label, or "balanced"
    random_state        the seed for the first weights, the order of the rows and `augment`

    Multiples of 8 filters are quickest on a board. A shift moves a row by up to a twelfth of each
    side. A fit makes all its passes.
    """

    _PARAMS = (
        "input_shape",
        "layers",
        "pooling",
        "augment",
        "alpha",
        "batch_size",
        "learning_rate_init",
        "max_iter",
        "class_weight",
        "random_state",
    )
    _ATTRIBUTES = ("loss_", "loss_curve_", "n_iter_")
    classes_: "list[Label]"
    loss_: float
    loss_curve_: "list[float]"
    n_iter_: int

    def __init__(
        self,
        input_shape: "Sequence[int] | None" = None,
        layers: "Sequence[Sequence[int]] | str" = "auto",
        *,
        pooling: str = "flatten",
        augment: "Callable[[Row, int, Generator], object] | str | None" = "auto",
        alpha: float = 1e-3,
        batch_size: int = 16,
        learning_rate_init: float = 5e-3,
        max_iter: int = 30,
        class_weight: "ClassWeight" = None,
        random_state: "int | None" = None,
    ) -> None:
        self.input_shape = input_shape
        self.layers = layers
        self.pooling = pooling
        self.augment = augment
        self.alpha = alpha
        self.batch_size = batch_size
        self.learning_rate_init = learning_rate_init
        self.max_iter = max_iter
        self.class_weight = class_weight
        self.random_state = random_state

    def decision_function(self, X: "Table") -> "Scores":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def predict_proba(self, X: "Table") -> "list[list[float]]":
        """For each row, the probability of each of `classes_`."""
        return self._predictor().predict_proba(X)

    def _far_limit(self) -> float:
        """A picture's bright border must stay where it is, since its pixels share their weights."""
        return 0.0 if self.input_shape else FAR

    def _check_params(self) -> None:
        shape, layers = self.input_shape, self.layers
        wanted = "(length, channels) or (height, width, channels)"
        check_that(_are_sizes(shape, 2) or _are_sizes(shape, 3), "input_shape", shape, wanted, None)
        holds = isinstance(layers, (list, tuple)) and 0 < len(layers) < MAX_LAYERS
        holds = holds and all(_are_sizes(layer, 3) for layer in layers)
        check_that(holds, "layers", layers, "1 to 15 of (filters, size, stride)", "auto")
        check_choice("pooling", self.pooling, "flatten", "mean")
        holds = is_function(self.augment)
        check_that(holds, "augment", self.augment, "a function", "auto", "shift", None)
        check_nonnegative("alpha", self.alpha)
        check_integer("batch_size", self.batch_size, 1)
        check_positive("learning_rate_init", self.learning_rate_init)
        check_integer("max_iter", self.max_iter, 1, 1000000)
        check_class_weight(self.class_weight)
        check_seed(self.random_state)

    def _picture_shape(self, d: int) -> "tuple[int, int, int]":
        """The height, width and channels of a row of d numbers."""
        if d > MAX_WIDTH:
            raise ValueError("a row may have up to %d numbers, not %d" % (MAX_WIDTH, d))
        sides = [1] + [int(side) for side in self.input_shape or (d, 1)]
        height, width, n_channels = sides[-3:]
        if height * width * n_channels != d:
            raise ValueError(
                "input_shape %r needs rows of %d numbers, not %d"
                % (self.input_shape, height * width * n_channels, d)
            )
        return height, width, n_channels

    def _filters(self, d: int, k: int) -> "list[Filters]":
        """Those of all layers, from d inputs to the outputs for k classes."""
        shape, layers = self._picture_shape(d), []
        sizes = _usual_layers(shape) if isinstance(self.layers, str) else self.layers
        for count, size, stride in sizes:
            rows, columns = min(int(size), shape[0]), min(int(size), shape[1])
            layers.append(Filters(shape, int(count), rows, columns, int(stride)))
            shape = layers[-1].out_shape
        rows, columns = shape[:2] if self.pooling == "flatten" else (1, 1)
        layers.append(Filters(shape, outputs_for(k), rows, columns, 1))
        if n_weights(layers) > MAX_WEIGHTS or max([f.n_outputs for f in layers]) > MAX_OUTPUTS:
            raise ValueError("layers asks for over 2**24 weights, or 2**20 outputs of one layer")
        return layers

    def _plan(self) -> EpochPlan:
        """It makes every pass, since the last ones, at the lowest rates, settle the weights."""
        return EpochPlan(
            max_epochs=self.max_iter,
            batch_size=self.batch_size,
            shuffle=True,
            schedule=LINEAR,
            power=0.0,
            tol=-INFINITY,
            patience=self.max_iter,
            held_out=None,
        )

    def _alteration(
        self, shape: "tuple[int, int, int]", generator: Generator
    ) -> "Callable[[Row, int], object] | None":
        """What `augment` does to row i."""
        augment, (height, width, n_channels) = self.augment, shape
        if augment is None or (augment == "auto" and height == 1):
            return None
        if isinstance(augment, str):
            return lambda row, _: shifted(row, height, width, n_channels, generator)
        return lambda row, i: augment(row, i, generator)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        layers = self._filters(d, k)
        count = n_weights(layers)
        size = 4 * count + descent_bytes(count, True) + convolutional_bytes(layers)
        return size + epochs_bytes(n, count, self._plan())

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        classes, ids = encode(y, rows.n_rows)
        layers = self._filters(rows.n_features, len(classes))
        shape, generator = layers[0].shape, Generator(self.random_state)
        examples = Pictures(rows, ids, shape[2], self._alteration(shape, generator))
        weights, network = scratch("f", n_weights(layers)), network_of("f", layers)
        network.class_weights = class_weights(self.class_weight, classes, ids)
        randomise(weights, layers, generator)
        rates = Rates(
            alpha=self.alpha,
            rate=self.learning_rate_init,
            momentum=0.0,
            nesterov=False,
            beta_1=0.9,
            beta_2=0.999,
            epsilon=1e-8,
        )
        descent = Descent(network, weights, True, scratch)
        solution = epochs.train(descent, examples, rates, self._plan(), generator, progress)
        examples.fold_scaling(solution.weights, layers[0])
        stages = [ConvolutionalModel(layers, solution.weights), Head(classes, SCORES, SOFTMAX)]
        state = State(stages, n_iter_=solution.n_iterations, loss_=solution.loss)
        state.curves = {"loss_curve_": solution.losses}
        return state

    def _derive(self, state: State, name: str) -> object:
        if name == "loss_curve_":
            return list(state.curves.get(name, ()))
        raise AttributeError(name)


def _are_sizes(value: object, count: int) -> bool:
    if not isinstance(value, (list, tuple)) or len(value) != count:
        return False
    return all(is_integer(size, 1, MAX_WIDTH) for size in value)


def _usual_layers(shape: "tuple[int, int, int]") -> "list[tuple[int, int, int]]":
    """At least three, which halve the picture for as long as it has a long side."""
    height, width, _ = shape
    side = max(height, width)
    layers: list[tuple[int, int, int]] = []
    while len(layers) < 3 or side >= LONG_SIDE:
        stride = 2 if side >= LONG_SIDE else 1
        size = 5 if height == 1 else 4 if stride == 2 and not layers else 3
        layers.append((24 if layers else 16, size, stride))
        side = (side - size) // stride + 1
    return layers
