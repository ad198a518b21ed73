"""Learning one row at a time, with classes that come and go.

The estimator checks the labels and picks a kind of `OnlineState`, once. The state does the rest.
"""

from tinyml.core.checks import as_row, checked_row, column, exact_row
from tinyml.core.delay import delayed
from tinyml.core.generator import Generator
from tinyml.core.labels import checked_label, in_order
from tinyml.core.platform import IN_MONTY, IN_WEBASSEMBLY
from tinyml.core.progress import SPARE_BYTES, commit, shortage
from tinyml.matrix import Matrix
from tinyml.models.head import Head
from tinyml.models.stage import Model, require
from tinyml.base.estimator import CLASSIFIER, Learner
from tinyml.base.inputs import as_matrix, as_objects, as_targets
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Protocol, TypeAlias

    from typing_extensions import Self

    from tinyml.core import webassembly
    from tinyml.core.hints import Column, Label, Row, Table, Values
    from tinyml.models.stage import Stage
    from tinyml.solvers.neighbors.row_store import RowStore
    from tinyml.base.inputs import Inputs
    from tinyml.base.state import Buffers

    Target: TypeAlias = int | Row  # a class number, or a regressor's targets
    Change: TypeAlias = Callable[[], None]  # for `commit`

    class Owner(Protocol):
        """What every OnlineState needs of its estimator."""

        _state: State | None

        def _room(self, k: int) -> int: ...

else:
    webassembly = delayed("tinyml.core.webassembly")

LABEL_TYPES = (int, str)


class OnlineState(State):
    """A State that learns by itself, in buffers that it has already allocated.

    It starts with k classes or targets, and has `room` for so many. It reads rates and the like
    from its `learner` at each step. A subclass supplies the last three methods here.
    """

    def __init__(
        self,
        learner: "Owner",
        stages: "Sequence[Stage]",
        k: int,
        seed: "int | None" = None,
        store: "RowStore | None" = None,
    ) -> None:
        State.__init__(self, stages)
        self.learner = learner
        self.room = learner._room(k)
        self.generator = Generator(seed)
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

    def suits_params(self) -> bool:
        """Whether it has the buffers that its learner's parameters ask for."""
        head = self.predictor.head
        return head is None or self.room == self.learner._room(len(head.classes))

    def checked(self, row: object) -> "Row":
        """A user's row, as `learn` takes it. ValueError if it could not be learned."""
        return checked_row(row, self.predictor.n_features_in_)

    def learn_rows(self, X: "Inputs", y: "Sequence[int] | Matrix") -> None:
        """Learn checked rows, in order."""
        for i in range(X.n_rows if isinstance(X, Matrix) else len(X)):
            if IN_WEBASSEMBLY:
                webassembly.check_heap()
            row = X._row(i) if isinstance(X, Matrix) else self.checked(X[i])
            self.learn(row, y._row(i) if isinstance(y, Matrix) else y[i])

    def diverged(self, advice: object) -> ValueError:
        """Leave the learner unfitted, and give the error that says why."""
        self.learner._state = None
        return ValueError("training diverged: %s" % advice)

    def learn(self, row: "Row", target: "Target") -> None:
        """Learn one checked row."""
        raise NotImplementedError

    def adding_class(self, c: int) -> "Change":
        """The change that makes a place for a new class c. This allocates, and changes nothing."""
        raise NotImplementedError

    def removing_class(self, c: int) -> "Change":
        """Likewise, the change that removes class c."""
        raise NotImplementedError


class OnlineLearner(Learner):
    """A subclass has its own kind of OnlineState, and supplies the last three methods here."""

    max_classes: int  # of a classifier
    random_state: "int | None"  # these two, of one that can replay rows
    replay_size: int
    _forgot_all = False

    def learn_one(self, row: object, y: "Label") -> None:
        """Learn one row and its label or target. Only the first call allocates buffers."""
        state = self._state
        if not (self._checked and isinstance(state, OnlineState)):
            self._learn_first(row, y)
            return
        if state.predictor.column_names:
            state.predictor._check_names(row)
        if state.origin is not None:
            row = self._row_to_learn(row)
        if self._ROLE != CLASSIFIER:
            self._learn_targets(state, state.checked(row), y)
        elif isinstance(y, LABEL_TYPES) and y in state.predictor.classes_:
            state.learn(state.checked(row), state.predictor.classes_.index(y))
        else:
            self._learn_label(state, state.checked(row), checked_label(y))
        if IN_MONTY:
            self._publish()

    def _learn_first(self, row: object, y: "Label") -> None:
        """The first row, or the first since a parameter was set."""
        state = self._state
        if state:
            state.predictor._check_names(row)
        self._learn([row], [y], None)
        if not state:
            self._predictor()._take_names(row)

    def _learn_targets(self, state: OnlineState, row: "Row", y: "Label") -> None:
        origin = state.origin
        if origin and origin.n_targets:
            y = origin.learned(exact_row(as_row(y), origin.n_targets), origin.n_inputs)
        state.learn(row, checked_row(as_row(y), state.stage(Model).n_outputs))

    def partial_fit(self, X: "Table", y: "Column", classes: "Column | None" = None) -> "Self":
        """Learn the rows once, in order. `classes` may name labels that are yet to come."""
        self._learn(X, y, classes)
        return self

    def _learn(self, X: "Table", y: "Column", classes: "Column | None") -> None:
        """The long way, which checks the parameters and allocates a State if need be."""
        self._check_params()
        self._apply_params()
        if self._state:
            self._state.predictor._check_names(X)
        origin, moved, answers = self._seen_from(X, y)
        rows = self._checked_rows(moved)
        n = rows.n_rows if isinstance(rows, Matrix) else len(rows)
        targets: Sequence[int] | Matrix
        if self._ROLE == CLASSIFIER:
            labels = [checked_label(label, i) for i, label in enumerate(column(y, n))]
            named = [] if classes is None else [checked_label(label) for label in classes]
            state = self._ready_for_classes(rows, labels + named)
            targets = [state.predictor.classes_.index(label) for label in labels]
        else:
            targets = as_targets(answers, n)
            k = self._state.stage(Model).n_outputs if self._state else targets.n_features
            if targets.n_features != k:
                raise ValueError("y has %d columns, expected %d" % (targets.n_features, k))
            state = self._ready(rows, k, [])
        state.learn_rows(rows, targets)
        if not self._state:
            state.take_origin(origin)
            state.predictor._take_names(X)
        self._state, self._checked = state, True
        self._note_form(X, y)
        self._publish()

    def _learn_label(self, state: OnlineState, row: "Row", label: "Label") -> None:
        """The label may be new. If the row then cannot be learned, its class goes again."""
        new = label not in state.predictor.classes_
        try:
            if new:
                self._add_classes(state, [label])
            state.learn(row, state.predictor.classes_.index(label))
        except BaseException:
            if new and self._state and label in state.predictor.classes_:
                self._remove_class(state, label)
            raise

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
            self._remove_class(state, label)
        self._publish()

    def _apply_params(self) -> None:
        """Buffers that the parameters no longer describe make way for ones that they do."""
        if self._state:
            state = self._fitted()
            self._check_unchanged(state)
            if isinstance(state, OnlineState):
                state.learner = self  # one that was loaded was made beside it
                if not state.suits_params():
                    self._state = self._moved(state)

    def _attribute(self, name: str) -> object:
        if name == "classes_" and self._state is None and self._forgot_all:
            return []
        return Learner._attribute(self, name)

    def _can_resume(self) -> bool:
        return True

    def _room(self, k: int) -> int:
        """The classes or targets for which a State that starts with k has room."""
        return max(k, self.max_classes) if self._ROLE == CLASSIFIER else k

    def _checked_rows(self, X: "Table") -> "Inputs":
        rows = as_objects(X) if self._takes_objects() else as_matrix(X)
        if self._state and isinstance(rows, Matrix):
            checked_row(rows._row(0), self._state.predictor.n_features_in_)
        return rows

    def _ready_for_classes(self, X: "Inputs", labels: "list[Label]") -> OnlineState:
        """`_ready`, with a place for each of these labels."""
        known = self._state.predictor.classes_ if self._state else []
        every = in_order(set(labels + known))
        new = [label for label in every if label not in known]
        if new and not isinstance(self._state, OnlineState):
            check_room(len(every), self.max_classes, new[-1])
        state = self._ready(X, len(known or new), new)
        if known and new:
            self._add_classes(state, new)
        return state

    def _ready(self, X: "Inputs", k: int, classes: "list[Label]") -> OnlineState:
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
        opened.take_origin(state.origin)
        opened.attributes, opened.curves = state.attributes, state.curves
        opened.n_steps = state.n_steps
        opened.predictor.recipe_json = state.predictor.recipe_json
        opened.predictor.column_names = state.predictor.column_names
        return opened

    def _add_classes(self, state: OnlineState, labels: "list[Label]") -> None:
        """Add new classes in their sorted places."""
        classes = state.predictor.classes_
        check_room(len(classes) + len(labels), state.room, labels[-1])
        in_order(classes + labels)  # which refuses a label of the other type
        for label in labels:
            classes = state.predictor.classes_
            c = sum([known < label for known in classes])
            self._reclassify(state, classes[:c] + [label] + classes[c:], state.adding_class(c))

    def _remove_class(self, state: OnlineState, label: "Label") -> None:
        classes = state.predictor.classes_
        c = classes.index(label)
        row_bytes = 24 * state.predictor.n_features_in_ if state.store else 0  # as rows move up
        self._reclassify(state, classes[:c] + classes[c + 1 :], state.removing_class(c), row_bytes)

    def _reclassify(
        self, state: OnlineState, classes: "list[Label]", change: "Change", more_bytes: int = 0
    ) -> None:
        """Change the model and the names of its classes together, or not at all."""
        predictor, head = state.predictor, state.stage(Head)

        def both() -> None:
            change()
            predictor.classes_ = head.classes = classes

        commit(both, SPARE_BYTES + more_bytes)

    def _start(self, X: "Inputs", k: int, classes: "list[Label]") -> OnlineState:
        """A State that has learned nothing, for rows like X's and k classes or targets."""
        raise NotImplementedError

    def _reopen(self, state: State, just_loaded: bool) -> OnlineState:
        """A State that goes on from all that this one has learned."""
        raise NotImplementedError

    def _check_unchanged(self, state: State) -> None:
        """ValueError if the parameters ask for what this State could never become."""


def check_room(n_classes: int, room: int, label: "Label") -> None:
    if n_classes > room:
        raise ValueError("no room for the class %r: max_classes is %d" % (label, room))
