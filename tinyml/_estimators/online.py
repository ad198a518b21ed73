"""Learning one row at a time, with classes that come and go."""

from tinyml._estimators import Learner
from tinyml.core import Room, checked_row, shed
from tinyml.core.labels import checked_label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Label, T


class Online(Learner):
    """A subclass supplies these:

    _begin(X, k)        allocate all that learning needs, as `_live`; X is None after a fit
    _learn(row, target) learn a checked row; the target is a class number or a tuple of numbers
    _admit(c)           class c has joined `classes_`
    _dismiss(c)         class c has left
    _kept()             the typecodes and buffers that resuming needs, besides the model
    """

    max_classes: int

    def learn_one(self, row: "Data", y: "Data") -> None:
        """Learn one row and its label or target. Only the first call allocates buffers."""
        me: Data = self
        if not (self._live and self._checked):
            self.partial_fit([row], [y])
        elif self._ROLE == "regressor":
            from tinyml.core.scoring import as_row

            target = checked_row(as_row(y), self._fitted._model.sizes[1])
            me._learn(self._checked_row(row), target)
        else:
            row, y = self._checked_row(row), checked_label(y)
            if y not in self.classes_:
                self._welcome([y])
            me._learn(row, self.classes_.index(y))

    def partial_fit(self: "T", X: "Data", y: "Data", classes: "Data" = None) -> "T":
        """Learn the rows once, in order. `classes` may name labels that are yet to come."""
        me: Data = self
        step: Data
        with Room():
            from tinyml._estimators._inputs import batch as step
        (X, y, new, (n, d, k)), step = step(me, X, y, classes), None
        if not me._live:
            if not me._fitted:
                me.classes_, me._seen, new = new, 0, []
            try:
                me._begin(None if me._fitted else X, k)
            except MemoryError:
                raise MemoryError("learning needs %d bytes" % me.memory_needed(n, d, k, True))
        me._checked = True
        shed()
        if new:
            me._welcome(new)
        regresses = me._ROLE == "regressor"
        me._learn_rows(X, (y._row(i) if regresses else me.classes_.index(y[i]) for i in range(n)))
        return self

    def _forget(self, label: "Label") -> None:
        me: Data = self
        if label not in self._predictor().classes_:
            raise ValueError("cannot forget %r: it is not among the classes" % (label,))
        if len(self.classes_) == 1:
            self._fitted = self._live = None
            self.classes_ = []
            return
        if not self._live:
            me._begin(None, len(self.classes_))
        c = self.classes_.index(label)
        self.classes_.pop(c)
        me._dismiss(c)

    def _checked_row(self, row: "Data") -> "Data":
        return checked_row(row, self.n_features_in_)

    def _welcome(self, labels: "list[Label]") -> None:
        """Add new classes in their sorted places, or else none of them."""
        me: Data = self
        classes = self.classes_
        if len(classes) + len(labels) > self._live.room:
            raise ValueError(
                "no room for the class %r: max_classes is %d" % (labels[-1], self._live.room)
            )
        for label in labels:
            if isinstance(label, str) != isinstance(classes[0], str):
                raise ValueError("y mixes integer and string labels")
        for label in labels:
            c = sum([known < label for known in classes])
            classes.insert(c, label)
            me._admit(c)

    def _learn_rows(self, X: "Data", targets: "Data") -> None:
        me: Data = self
        for i, target in enumerate(targets):
            me._learn(X[i] if isinstance(X, list) else X._row(i), target)


class Live:
    """What an online learner holds between rows."""

    store: "Data" = None
    rows: "Data" = None
    rule: "Data" = None

    def __init__(self, room: int, seed: "int | None") -> None:
        from tinyml.core.generator import Generator

        self.room, self.chance = room, Generator(seed)

    def kept(self) -> "list[tuple[str, Data]]":
        buffers: list[tuple[str, Data]] = [("i", self.chance.state)]
        if self.store:
            buffers += [("i", self.store.counters), ("i", self.store.stamps)]
        return buffers
