"""Online learners whose model ends in one row of numbers for each output."""

from tinyml._estimators.online import Live, Online
from tinyml.core import packed, view, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Label, Layout, Row

ONLINE_PARAMS = " random_state:seed max_classes:2..1024 replay_size:0..65535"


class Gradient(Online):
    """A subclass supplies these:

    _arrays(d, m)          the layout of a model with m outputs; fewer outputs use a prefix of it
    _model(d, m, arrays)   that model
    _rule(model)           a solver with step(row, target, settings), resize(m), steps and state
    _rule_buffers(d, m)    the layout of what that solver allocates
    """

    _TABLE = 0  # the array whose end holds the outputs' rows
    _SPLIT = 1.0  # a single output s becomes two, -s and s times this
    _LINK = 0
    _NEW_RATE = 0.1  # the least rate at which Pegasos starts on a new class
    replay_size = 0
    random_state: "int | None"

    def _outputs(self, k: int) -> int:
        return 1 if k < 3 and self._ROLE == "classifier" else k

    def _room(self, k: int) -> int:
        return max(k, self.max_classes) if self._ROLE == "classifier" else k

    def _start(self, arrays: "list[Buffer]", X: "Data", m: int, chance: "Data") -> None:
        """Fill a new model's arrays, if zeros will not do."""

    def _stages(self, model: "Data", classes: "Data") -> "Data":
        from tinyml.models import Head

        return [model, Head(classes, 0, self._LINK)] if self._ROLE == "classifier" else [model]

    def _live_buffers(self, n: int, d: int, k: int) -> "Layout":
        me: Data = self
        m, size = self._outputs(self._room(k)), self.replay_size
        layout: Layout = me._arrays(d, m) + me._rule_buffers(d, m)
        return layout + [("f", size * d), ("H", size), ("i", size)]

    def _after_fit(self, job: "Data") -> None:
        """The rows to replay have to be taken while X is at hand."""
        if self.replay_size:
            self._begin(None, job.shape[2])
            live = self._live
            live.store.fill(job.y, job.shape[2], lambda at, i: live.rows._store(at, job.X._row(i)))

    def _begin(self, X: "Data", k: int) -> None:
        from tinyml._estimators._outcome import adopt
        from tinyml.core.storage import copy

        me: Data = self
        live = Live(self._room(k), self.random_state)
        d, m = self.n_features_in_ if X is None else X.n_features, self._outputs(k)
        arrays = [zeros(*shape) for shape in me._arrays(d, self._outputs(live.room))]
        if X is None:
            old = self._fitted._model
            if [len(array) for array in old.arrays] != [shape[1] for shape in me._arrays(d, m)]:
                raise ValueError("the model's shape has been set anew since its fit: fit it again")
            for array, values in zip(arrays, old.arrays):
                copy(array, 0, values, 0, len(values))
        else:
            self._start(arrays, X, m, live.chance)
        model = me._model(d, m, arrays)
        live.rule = me._rule(model)
        live.rule.resize(m)
        live.rule.steps = self._seen
        if self.replay_size:
            from tinyml.matrix import Matrix
            from tinyml.solvers.store import Store

            live.rows, live.store = Matrix(self.replay_size, d), Store(zeros("H", self.replay_size))
        adopt(self, self._stages(model, getattr(self, "classes_", None)))
        self._live = live

    def _kept(self) -> "list[tuple[str, Data]]":
        live = self._live
        buffers: list[tuple[str, Data]] = live.kept() + [("f", state) for state in live.rule.state]
        return buffers + ([("H", live.store.ids), ("f", live.rows.data)] if live.store else [])

    def _learn(self, row: "Row", target: "Data") -> None:
        """With a replay buffer, also rehearse one stored row of each other class."""
        live = self._live
        try:
            live.rule.step(row, target, self)
            if live.store:
                k = len(self.classes_)
                for c in range(k):
                    slot = live.store.pick(c, live.chance) if c != target else -1
                    if slot >= 0:
                        live.rule.step(live.rows._row(slot), c, self)
                live.rows._store(live.store.place(target, k, live.chance), row)
        except OverflowError:
            self._diverge()
        self._learned()

    def _learned(self) -> None:
        total = sum(self._fitted._model.arrays[self._TABLE])
        if total - total != 0:
            self._diverge()
        self._seen = self._live.rule.steps
        self._publish()

    def _diverge(self) -> None:
        self._fitted = self._live = None
        raise ValueError("training diverged: scale the data, or lower the learning rate")

    def _admit(self, c: int) -> None:
        """A new class starts from the mean of the others, and so takes no row from them."""
        rows = self._class_rows(len(self.classes_) - 1)
        rows.insert(c, packed("f", [sum(column) / len(rows) for column in zip(*rows)]))
        self._set_class_rows(rows)
        # Turn the clock back until the rate is high enough for it. Pegasos's is 1 / (alpha t).
        young = max(100, int(1.0 / max(self._NEW_RATE * getattr(self, "alpha", 0.01), 1e-6)))
        self._seen = self._live.rule.steps = min(self._seen, young)
        if self._live.store:
            self._live.store.admit(c)

    def _dismiss(self, c: int) -> None:
        rows, live = self._class_rows(len(self.classes_) + 1), self._live
        rows.pop(c)
        self._set_class_rows(rows)
        if live.store:
            live.store.dismiss(c, lambda to, slot: live.rows._store(to, live.rows._row(slot)))

    def _table(self) -> "tuple[Buffer, int, int]":
        """The array with the outputs' rows, where they start, and their width."""
        me: Data = self
        one, two = [me._arrays(self.n_features_in_, m)[self._TABLE][1] for m in (1, 2)]
        return self._fitted._model.arrays[self._TABLE], 2 * one - two, two - one

    def _class_rows(self, k: int) -> "list[Buffer]":
        array, at, width = self._table()
        if k < 3:
            single = view(array, at, at + width)
            return [packed("f", [sign * self._SPLIT * w for w in single]) for sign in (-1, 1)][:k]
        return [array[start : start + width] for start in range(at, at + k * width, width)]

    def _set_class_rows(self, rows: "list[Buffer]") -> None:
        array, at, _ = self._table()
        if len(rows) < 3:
            low, high = rows if len(rows) == 2 else (rows[0], [-w for w in rows[0]])
            rows = [packed("f", [(b - a) / (2 * self._SPLIT) for a, b in zip(low, high)])]
        for row in rows:
            array[at : at + len(row)] = row
            at += len(row)
        self._fitted._model.sizes[1] = len(rows)
        self._live.rule.resize(len(rows))
        self._publish()


class GradientClassifier(Gradient):
    def decision_function(self, X: "Data") -> "Data":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def forget(self, label: "Label") -> None:
        """Remove a class. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)
