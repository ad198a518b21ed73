"""A linear classifier in bytes that learns more from a lesson or two."""

from tinyml.core.buffers import copy, packed, zeros
from tinyml.core.delay import delayed
from tinyml.core.labels import MAX_CLASSES, in_order, outputs_for
from tinyml.core.params import check_choice, check_integer, check_positive
from tinyml.core.progress import commit
from tinyml.models.head import Head
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.rounding import Rounding
from tinyml.models.stage import require
from tinyml.solvers.linear.lessons import FINEST, LARGEST, Scorer, taught
from tinyml.base.inputs import as_matrix
from tinyml.base.online import OnlineLearner, OnlineState, check_room
from tinyml.base.state import State, predictor_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Ints, Label, Row, Scores, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.models.stage import Stage
    from tinyml.solvers.linear.lessons import Output
    from tinyml.base.inputs import Inputs
    from tinyml.base.online import Target
    from tinyml.base.state import Buffers
    from tinyml.linear_model import _teachable_start
else:  # a board that only goes on learning needs no solver
    _teachable_start = delayed("tinyml.linear_model._teachable_start")

NO_ROW = -128  # fills the typical row of a class that has had no lesson yet


class TeachableState(OnlineState):
    """`typical` has a row of bytes for each class. Each change makes a new predictor."""

    def __init__(
        self, learner: OnlineLearner, stages: "list[Stage]", typical: "list[Ints]"
    ) -> None:
        OnlineState.__init__(self, learner, stages, len(typical))
        self.typical = typical

    def buffers(self) -> "Buffers":
        return [("b", row) for row in self.typical]

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        State.restore(self, saved)

    def learn(self, row: "Row", target: "Target") -> None:
        """The class's typical row moves halfway to the lesson, and so follows the user."""
        assert isinstance(target, int)
        lesson, typical = self.stage(Rounding).apply(row), list(self.typical)
        old = typical[target] if _is_row(typical[target]) else lesson
        own = typical[target] = packed("b", ((a + b + 1) >> 1 for a, b in zip(old, lesson)))
        others = [other for other in typical if other is not own and _is_row(other)]
        scorer = taught(self._scorer(), target, lesson, own, others)
        self._take_on(scorer, self.predictor.classes_, typical)

    def set_classes(self, classes: "list[Label]") -> None:
        """Those that stay keep their scores. A new one scores -1 until it is taught."""
        scorer, known, d = self._scorer(), self.predictor.classes_, self.predictor.n_features_in_
        outputs = dict(zip(known, _for_each_class(scorer, len(known))))
        typical = dict(zip(known, self.typical))
        for label in classes:
            if label not in known:
                outputs[label], typical[label] = (zeros("b", d), -scorer.one), _no_row(d)
        scorer.outputs = _as_outputs([outputs[label] for label in classes])
        self._take_on(scorer, classes, [typical[label] for label in classes])

    def _scorer(self) -> Scorer:
        model = self.stage(ByteNetworkModel)
        d, biases = model.n_inputs, model.biases
        outputs = [(model.weights[m * d : (m + 1) * d], bias) for m, bias in enumerate(biases)]
        return Scorer(outputs, round(1 / model.unit))

    def _take_on(self, scorer: Scorer, classes: "list[Label]", typical: "list[Ints]") -> None:
        old = self.predictor
        new = predictor_of(_stages(old.stages[:-2], scorer, classes))
        new.recipe_json, new.column_names = old.recipe_json, old.column_names

        def change() -> None:
            self.predictor, self.typical = new, typical

        commit(change)


class TeachableClassifier(OnlineLearner):
    """A linear classifier that a lesson or two adapt to its user, or teach a new class.

    loss         what `fit` minimises: "squared_error" as `RidgeClassifier`, or "log_loss" as
                 `LogisticRegression`
    alpha        the strength of that fit's penalty. None is a quarter of the number of features,
                 or for "log_loss" 1.
    max_classes  the most that it will learn. It takes no room for those that it has not met.

    It standardises its rows by itself, and predicts in integers. `learn_one` changes the weights
    as little as will get a row right, and rehearses one typical row of each class. So it keeps no
    examples, and a class takes two bytes for each feature.
    """

    _PARAMS = ("loss", "alpha", "max_classes")
    _GAINS_BY_COPIES = True
    classes_: "list[Label]"

    def __init__(
        self,
        loss: str = "squared_error",
        *,
        alpha: "float | None" = None,
        max_classes: int = MAX_CLASSES,
    ) -> None:
        self.loss = loss
        self.alpha = alpha
        self.max_classes = max_classes

    def decision_function(self, X: "Table") -> "Scores":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def forget(self, label: "Label") -> None:
        """Remove a class. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)

    def _check_params(self) -> None:
        check_choice("loss", self.loss, "squared_error", "log_loss")
        check_positive("alpha", self.alpha, None)
        check_integer("max_classes", self.max_classes, 2, MAX_CLASSES)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        """The standardised rows, each class's sum of them, and the float learner's buffers."""
        learner = _teachable_start.float_learner(self.loss, self.alpha, d)
        return 4 * d * (n + k) + learner._working_bytes(n, d, k) + self._online_bytes(n, d, k)

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        """The rounding, the typical rows, and the weights. A lesson makes four more of those."""
        return d * (8 + k + 5 * outputs_for(k))

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        rounding = _teachable_start.rounding_for(rows)
        learner = _teachable_start.float_learner(self.loss, self.alpha, rows.n_features)
        scorer, means, shortfall = _teachable_start.fit(learner, rounding, rows, y, progress)
        classes = in_order(means)
        stages = _stages([rounding], scorer, classes)
        state = TeachableState(self, stages, [means[label] for label in classes])
        state.shortfall = shortfall
        return state

    def _start(self, X: "Inputs", k: int, classes: "list[Label]") -> TeachableState:
        rounding = _teachable_start.rounding_for(as_matrix(X))
        d = rounding.n_inputs
        scorer = Scorer(_as_outputs([(zeros("b", d), -FINEST)] * k), FINEST)
        stages = _stages([rounding], scorer, classes)
        return TeachableState(self, stages, [_no_row(d) for _ in classes])

    def _reopen(self, state: State, just_loaded: bool) -> TeachableState:
        model, head = state.stage(ByteNetworkModel), state.stage(Head)
        require(len(model.widths) == 2 and 1 <= 1 / model.unit <= FINEST, "state")
        if isinstance(state, TeachableState):
            typical = state.typical
        else:
            typical = [zeros("b", model.n_inputs) for _ in head.classes]
        return TeachableState(self, [state.stage(Rounding), model, head], typical)

    def _add_classes(self, state: OnlineState, labels: "list[Label]") -> None:
        assert isinstance(state, TeachableState)
        classes = in_order(state.predictor.classes_ + labels)
        check_room(len(classes), state.room, labels[-1])
        state.set_classes(classes)

    def _remove_class(self, state: OnlineState, label: "Label") -> None:
        assert isinstance(state, TeachableState)
        state.set_classes([known for known in state.predictor.classes_ if known != label])


def _no_row(d: int) -> "Ints":
    return packed("b", (NO_ROW for _ in range(d)))


def _is_row(typical: "Ints") -> bool:
    return max(typical) > NO_ROW


def _for_each_class(scorer: Scorer, k: int) -> "list[Output]":
    """A single output stands for the second of two classes. A class that is alone scores 1."""
    if k > 2:
        return scorer.outputs
    ((weights, bias),) = scorer.outputs
    if k == 1:
        return [(zeros("b", len(weights)), scorer.one)]
    return [(packed("b", (min(-weight, LARGEST) for weight in weights)), -bias), (weights, bias)]


def _as_outputs(for_each_class: "list[Output]") -> "list[Output]":
    """`_for_each_class`, the other way."""
    if len(for_each_class) > 2:
        return for_each_class
    (firsts, first_bias), (seconds, second_bias) = for_each_class[0], for_each_class[-1]
    weights = packed("b", ((b - a) >> 1 for a, b in zip(firsts, seconds)))
    return [(weights, (second_bias - first_bias) >> 1)]


def _stages(transforms: "Sequence[Stage]", scorer: Scorer, classes: "list[Label]") -> "list[Stage]":
    n_outputs, d = len(scorer.outputs), len(scorer.outputs[0][0])
    weights, biases = zeros("b", n_outputs * d), zeros("i", n_outputs)
    for m, (own, bias) in enumerate(scorer.outputs):
        copy(weights, m * d, own, 0, d)
        biases[m] = bias
    model = ByteNetworkModel([d, n_outputs], weights, biases, [], [], zeros("h", 0), 1 / scorer.one)
    return list(transforms) + [model, Head(classes)]
