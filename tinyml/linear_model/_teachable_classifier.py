"""A linear classifier in bytes that learns more from a lesson or two."""

from tinyml.core.buffers import zeros
from tinyml.core.delay import delayed
from tinyml.core.labels import MAX_CLASSES, in_order, outputs_for
from tinyml.core.params import check_choice, check_integer, check_positive
from tinyml.core.progress import commit
from tinyml.models.head import Head
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.rounding import Rounding
from tinyml.models.stage import require
from tinyml.solvers.linear.teaching import Pupil, flat, pupil_of, saved_typical, untaught
from tinyml.base.inputs import as_matrix
from tinyml.base.online import OnlineLearner, OnlineState, check_room
from tinyml.base.state import State, predictor_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Label, Row, Scores, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.base.inputs import Inputs
    from tinyml.base.online import Target
    from tinyml.base.state import Buffers
    from tinyml.linear_model import _teachable_start
else:  # a board that only goes on learning needs no solver
    _teachable_start = delayed("tinyml.linear_model._teachable_start")


class TeachableState(OnlineState):
    """Each change makes a new predictor."""

    def __init__(
        self, learner: OnlineLearner, rounding: Rounding, pupil: Pupil, classes: "list[Label]"
    ) -> None:
        OnlineState.__init__(self, learner, [rounding, pupil.model(), Head(classes)], len(classes))
        self.typical = pupil.typical

    def buffers(self) -> "Buffers":
        return [("b", flat(self.typical))]

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        ((_, rows),) = saved
        self.typical = saved_typical(self.stage(ByteNetworkModel), len(self.typical), rows)

    def pupil(self) -> Pupil:
        return pupil_of(self.stage(ByteNetworkModel), self.typical)

    def learn(self, row: "Row", target: "Target") -> None:
        assert isinstance(target, int)
        lesson = self.stage(Rounding).apply(row)
        self._become(self.pupil().after_lesson(lesson, target), self.predictor.classes_)

    def set_classes(self, classes: "list[Label]") -> None:
        self._become(self.pupil().with_classes(self.predictor.classes_, classes), classes)

    def _become(self, pupil: Pupil, classes: "list[Label]") -> None:
        old = self.predictor
        new = predictor_of(list(old.stages[:-2]) + [pupil.model(), Head(classes)])
        new.recipe_json, new.column_names = old.recipe_json, old.column_names

        def change() -> None:
            self.predictor, self.typical = new, pupil.typical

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
        """The rounding, the typical rows, and the weights. A lesson makes two more of those."""
        return d * (13 + k + 3 * outputs_for(k))

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = as_matrix(X)
        rounding = _teachable_start.rounding_for(rows)
        learner = _teachable_start.float_learner(self.loss, self.alpha, rows.n_features)
        pupil, classes, shortfall = _teachable_start.fit(learner, rounding, rows, y, progress)
        state = TeachableState(self, rounding, pupil, classes)
        state.shortfall = shortfall
        return state

    def _start(self, X: "Inputs", k: int, classes: "list[Label]") -> TeachableState:
        rounding = _teachable_start.rounding_for(as_matrix(X))
        return TeachableState(self, rounding, untaught(rounding.n_inputs, k), classes)

    def _reopen(self, state: State, just_loaded: bool) -> TeachableState:
        model, classes = state.stage(ByteNetworkModel), state.stage(Head).classes
        if isinstance(state, TeachableState):
            pupil = state.pupil()
        else:
            require(len(model.widths) == 2, "state")
            pupil = pupil_of(model, [zeros("b", model.n_inputs)] * len(classes))
        return TeachableState(self, state.stage(Rounding), pupil, classes)

    def _add_classes(self, state: OnlineState, labels: "list[Label]") -> None:
        assert isinstance(state, TeachableState)
        classes = in_order(state.predictor.classes_ + labels)
        check_room(len(classes), state.room, labels[-1])
        state.set_classes(classes)

    def _remove_class(self, state: OnlineState, label: "Label") -> None:
        assert isinstance(state, TeachableState)
        state.set_classes([known for known in state.predictor.classes_ if known != label])
