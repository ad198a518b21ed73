"""Learning one row at a time, with classes that come and go."""

from tinyml.core.checks import as_row, checked_row, column
from tinyml.core.labels import checked_label, in_order
from tinyml.core.platform import shortage, warn
from tinyml.core.progress import SPARE_BYTES, commit
from tinyml.matrix import Matrix
from tinyml.models.head import Head
from tinyml.models.stage import Model, require
from tinyml.base.estimator import CLASSIFIER, Learner
from tinyml.base.inputs import as_matrix, as_objects, as_targets
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeAlias

    from typing_extensions import Self

    from tinyml.core.generator import Generator
    from tinyml.core.hints import Column, Label, Row, Table, Values
    from tinyml.models.stage import Stage
    from tinyml.solvers.neighbors.row_store import RowStore
    from tinyml.base.inputs import Examples
    from tinyml.base.state import Buffers

    Target: TypeAlias = int | Row  # a class number, or a regressor's targets
    Change: TypeAlias = Callable[[], None]  # for `commit`


class OnlineState(State):
    """A State with all that learning needs already allocated, for up to `room` classes."""

    def __init__(
        self, stages: "Sequence[Stage]", room: int, generator: "Generator", store: "RowStore | None"
    ) -> None:
        State.__init__(self, stages)
        self.room = room
        self.generator = generator
        self.store = store

    def buffers(self) -> "Buffers":
        buffers: Buffers = [("i", self.generator.state)]
        if self.store:
            buffers += [("i", [self.store.count, self.store.clock]), ("i", self.store.stamps)]
        return buffers

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        State.restore(self, saved)
        if self.store:
            _, (_, (count, clock)), *_ = saved
            require(0 <= count <= len(self.store.ids), "state")
            self.store.count, self.store.clock = int(count), int(clock)


class OnlineLearner(Learner):
    """A subclass has its own kind of OnlineState, and supplies the last six methods here."""

    max_classes: int
    _forgot_all = False

    def learn_one(self, row: object, y: "Label") -> None:
        """Learn one row and its label or target. Only the first call allocates buffers."""
        state = self._state
        if not (self._checked and isinstance(state, OnlineState)):
            if state:
                state.predictor._check_names(row)
            self.partial_fit([row], [y])
            if not state:
                self._predictor()._take_names(row)
            return
        state.predictor._check_names(row)
        row = self._checked_row(self._fitted(), row)
        target: Target
        if self._ROLE == CLASSIFIER:
            label = checked_label(y)
            if label not in state.predictor.classes_:
                self._learn_new_class(state, row, label)
                return
            target = state.predictor.classes_.index(label)
        else:
            target = checked_row(as_row(y), state.stage(Model).n_outputs)
        self._learn(state, row, target)
        self._publish()

    def partial_fit(self, X: "Table", y: "Column", classes: "Column | None" = None) -> "Self":
        """Learn the rows once, in order. `classes` may name labels that are yet to come."""
        self._check_params()
        self._apply_params()
        if self._state:
            self._state.predictor._check_names(X)
        rows = self._checked_rows(X)
        n = rows.n_rows if isinstance(rows, Matrix) else len(rows)
        targets: Sequence[int] | Matrix
        if self._ROLE == CLASSIFIER:
            labels = [checked_label(label, i) for i, label in enumerate(column(y, n))]
            named = [] if classes is None else [checked_label(label) for label in classes]
            state = self._ready_for_classes(rows, labels + named)
            targets = [state.predictor.classes_.index(label) for label in labels]
        else:
            targets = as_targets(y, n)
            k = self._state.stage(Model).n_outputs if self._state else targets.n_features
            if targets.n_features != k:
                raise ValueError("y has %d columns, expected %d" % (targets.n_features, k))
            state = self._ready(rows, k, [])
        self._learn_rows(state, rows, targets)
        if not self._state:
            state.predictor._take_names(X)
        warning = "" if self._state else self._precision_warning(state, X, y)
        self._state, self._checked = state, True
        self._publish()
        if warning:
            warn(warning)
        return self

    def _learn_new_class(self, state: OnlineState, row: object, label: "Label") -> None:
        """If the row cannot be learned, its class goes again."""
        try:
            self._admit(state, [label])
            self._learn(state, row, state.predictor.classes_.index(label))
        except BaseException:
            if self._state and label in state.predictor.classes_:
                self._dismiss(state, label)
            raise
        self._publish()

    def _forget(self, label: "Label") -> None:
        state = self._fitted()
        classes = state.predictor.classes_
        if label not in classes:
            raise ValueError("cannot forget %r: it is not among the classes" % (label,))
        if len(classes) == 1:
            self._forgot_all, self._state = True, None
        else:
            self._check_params()
            self._apply_params()
            self._state = state = self._open(self._fitted())
            self._dismiss(state, label)
        self._publish()

    def _apply_params(self) -> None:
        """Buffers that the parameters no longer describe make way for ones that they do."""
        if self._state:
            state = self._fitted()
            if not self._suits(state) and isinstance(state, OnlineState):
                self._state = self._moved(state)

    def _attribute(self, name: str) -> object:
        if name == "classes_" and self._state is None and self._forgot_all:
            return []
        return Learner._attribute(self, name)

    def _can_resume(self) -> bool:
        return True

    def _checked_row(self, state: State, row: object) -> object:
        return checked_row(row, state.predictor.n_features_in_)

    def _checked_rows(self, X: "Table") -> "Examples":
        rows = as_objects(X) if self._takes_objects() else as_matrix(X)
        if self._state and isinstance(rows, Matrix):
            checked_row(rows._row(0), self._state.predictor.n_features_in_)
        return rows

    def _ready_for_classes(self, X: "Examples", labels: "list[Label]") -> OnlineState:
        """`_ready`, with a place for each of these labels."""
        known = self._state.predictor.classes_ if self._state else []
        every = in_order(set(labels + known))
        new = [label for label in every if label not in known]
        if new and not isinstance(self._state, OnlineState):
            _check_room(len(every), self.max_classes, new[-1])
        state = self._ready(X, len(known or new), new)
        if known and new:
            self._admit(state, new)
        return state

    def _ready(self, X: "Examples", k: int, classes: "list[Label]") -> OnlineState:
        """The State in which to learn X. `classes` are those of one that starts from nothing."""
        try:
            if self._state is None:
                return self._start(X, k, classes)  # and is taken on once it has learned something
            self._state = state = self._open(self._state)
            return state
        except MemoryError:
            pass  # told below, once what was allocated is free again
        n, d = (X.n_rows, X.n_features) if isinstance(X, Matrix) else (len(X), 1)
        size = self.memory_needed(n, d, k, True)
        raise shortage("learning needs %d bytes" % size, size)

    def _open(self, state: State) -> OnlineState:
        return state if isinstance(state, OnlineState) else self._moved(state)

    def _moved(self, state: State) -> OnlineState:
        """All that it has learned, in new buffers."""
        opened = self._reopen(state, False)
        opened.attributes, opened.curves = state.attributes, state.curves
        opened.n_steps = state.n_steps
        opened.predictor.recipe_json = state.predictor.recipe_json
        opened.predictor.column_names = state.predictor.column_names
        return opened

    def _admit(self, state: OnlineState, labels: "list[Label]") -> None:
        """Add new classes in their sorted places."""
        classes = state.predictor.classes_
        _check_room(len(classes) + len(labels), state.room, labels[-1])
        in_order(classes + labels)  # which refuses a label of the other type
        for label in labels:
            classes = state.predictor.classes_
            c = sum([known < label for known in classes])
            self._reclassify(state, classes[:c] + [label] + classes[c:], self._admission(state, c))

    def _dismiss(self, state: OnlineState, label: "Label") -> None:
        classes = state.predictor.classes_
        c = classes.index(label)
        row_bytes = 24 * state.predictor.n_features_in_ if state.store else 0  # as rows move up
        self._reclassify(
            state, classes[:c] + classes[c + 1 :], self._dismissal(state, c), row_bytes
        )

    def _reclassify(
        self, state: OnlineState, classes: "list[Label]", change: "Change", more_bytes: int = 0
    ) -> None:
        """Change the model and the names of its classes together, or not at all."""
        predictor, head = state.predictor, state.stage(Head)

        def both() -> None:
            change()
            predictor.classes_ = head.classes = classes

        commit(both, SPARE_BYTES + more_bytes)

    def _learn_rows(self, state: OnlineState, X: "Examples", y: "Sequence[int] | Matrix") -> None:
        for i in range(X.n_rows if isinstance(X, Matrix) else len(X)):
            row = X._row(i) if isinstance(X, Matrix) else X[i]
            self._learn(state, row, y._row(i) if isinstance(y, Matrix) else y[i])

    # Each subclass narrows the types of its State and its rows.

    def _start(self, X: "Any", k: int, classes: "list[Label]") -> OnlineState:
        """A State that has learned nothing, for rows like X's and k classes or targets."""
        raise NotImplementedError

    def _reopen(self, state: State, just_loaded: bool) -> OnlineState:
        raise NotImplementedError

    def _suits(self, state: State) -> bool:
        """Whether it has the buffers that the parameters ask for. ValueError if it never could."""
        raise NotImplementedError

    def _learn(self, state: "Any", row: "Any", target: "Target") -> None:
        """Learn one checked row."""
        raise NotImplementedError

    def _admission(self, state: "Any", c: int) -> "Change":
        """The change that makes a place for a new class c. This allocates, and changes nothing."""
        raise NotImplementedError

    def _dismissal(self, state: "Any", c: int) -> "Change":
        """Likewise, the change that removes class c."""
        raise NotImplementedError


def _check_room(n_classes: int, room: int, label: "Label") -> None:
    if n_classes > room:
        raise ValueError("no room for the class %r: max_classes is %d" % (label, room))
