"""What the naive Bayes classifiers share. They are online by nature: to learn is to tally.

The model is written anew from the tallies after each change. So rows that come one at a time give
the same model as a fit on all of them, and to forget a class is to have never seen it.
"""

from math import exp, log

from tinyml.core.buffers import SMALL_INT_MAX, view
from tinyml.core.checks import plain
from tinyml.core.delay import delayed
from tinyml.core.labels import MAX_CLASSES, encode, outputs_for
from tinyml.core.params import check_integer, check_that, is_number
from tinyml.core.progress import SPARE_BYTES, commit
from tinyml.matrix import Matrix
from tinyml.ops.vectors import scale, scratch
from tinyml.models.head import SCORES, SOFTMAX, Head
from tinyml.models.stage import Model, require
from tinyml.base.inputs import as_matrix
from tinyml.base.online import OnlineLearner, OnlineState
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Floats, Ints, Label, Row, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.models.stage import Stage
    from tinyml.base.inputs import Inputs
    from tinyml.base.online import Change, Target
    from tinyml.base.state import Buffers
else:
    results = delayed("tinyml.core.arrays.results")

LARGEST = 1e15  # of a value that is learned, so that sums of squares fit a 32-bit float
NEVER = -1e30  # stands for the logarithm of 0, since a model holds only finite numbers


def log_prior(prior: float) -> float:
    return log(prior) if prior > 0 else NEVER


def check_priors(name: str, given: object) -> None:
    priors = plain(given)
    holds = isinstance(priors, (list, tuple)) and all(is_number(p, 0, LARGEST) for p in priors)
    check_that(holds and sum(priors) > 0, name, given, "a probability for each class", None)


class TallyState(State):
    """Each class has a count of its rows, and a tally that sums them up.

    `tallies` ends with any empty ones to spare. `smoothing` and `log_priors` are those with which
    the model was last written.
    """

    def __init__(self, stages: "Sequence[Stage]", tallies: "list[Floats]") -> None:
        State.__init__(self, stages)
        self.tallies = tallies
        self.counts = [0] * len(self.predictor.classes_)
        self.log_priors = [0.0] * len(self.counts)
        self.smoothing = 0.0

    def used(self) -> "list[Floats]":
        """Each class's tally."""
        return self.tallies[: len(self.counts)]

    def buffers(self) -> "Buffers":
        own: Buffers = [("i", self.counts), ("d", self.log_priors), ("d", [self.smoothing])]
        return own + [("d", tally) for tally in self.used()]

    def restore(self, saved: "Sequence[tuple[str, Values]]") -> None:
        State.restore(self, saved)
        _, _, (_, (self.smoothing,)), *_ = saved
        require(min(self.counts) >= 0 and self.smoothing >= 0, "state")


class OnlineTallyState(TallyState, OnlineState):
    """One with room for as many classes as it has tallies."""

    learner: "NaiveBayes"

    def __init__(self, learner: "NaiveBayes", d: int, classes: "list[Label]") -> None:
        self.learner, self.room, self.store = learner, learner._room(len(classes)), None
        TallyState.__init__(self, *learner._empty(d, classes, self.room))

    def checked(self, row: object) -> "Row":
        values = OnlineState.checked(self, row)
        self.learner._check_range(values, 0)
        return values

    def learn(self, row: "Row", target: "Target") -> None:
        assert isinstance(target, int)
        self._learn_all([row], [target])

    def learn_rows(self, X: "Inputs", y: "Sequence[int] | Matrix") -> None:
        assert isinstance(X, Matrix) and isinstance(y, list)
        self._learn_all(map(X._row, range(X.n_rows)), y)

    def _learn_all(self, rows: "Iterable[Row]", ids: "list[int]") -> None:
        """Tally the rows in copies, which are then taken on together."""
        counts, copies = self.counts[:], {c: self.tallies[c][:] for c in set(ids)}
        for row, c in zip(rows, ids):
            self.learner._add_row(copies[c], counts[c], row)
            counts[c] = min(counts[c] + 1, SMALL_INT_MAX)

        def change() -> None:
            for c in copies:
                self.tallies[c][:] = copies[c]
            self.counts = counts
            self.learner._renew(self)

        commit(change, 2 * SPARE_BYTES)

    def adding_class(self, c: int) -> "Change":
        k, tallies = len(self.counts), self.tallies
        self.learner._check_classes(k + 1)
        counts = self.counts[:c] + [0] + self.counts[c:]
        reordered = tallies[:c] + [tallies[k]] + tallies[c:k] + tallies[k + 1 :]

        def change() -> None:
            self.counts, self.tallies = counts, reordered
            self.learner._renew(self)

        return change

    def removing_class(self, c: int) -> "Change":
        self.learner._check_classes(len(self.counts) - 1)
        counts, freed = self.counts[:c] + self.counts[c + 1 :], self.tallies[c]
        reordered = self.tallies[:c] + self.tallies[c + 1 :] + [freed]

        def change() -> None:
            scale(freed, 0, len(freed), 0.0)
            self.counts, self.tallies = counts, reordered
            self.learner._renew(self)

        return change


class NaiveBayes(OnlineLearner):
    """A subclass sets the three constants, and supplies the last five methods here."""

    _PRIORS = ""  # the parameter that may give the classes' probabilities
    _LEAST = -LARGEST  # of a value that is learned
    _TALLY_RUNS = 1  # a tally's numbers for each feature
    class_count_: "Array[float]"
    classes_: "Array[Label]"

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """For each row, the probability of each of `classes_`."""
        return self._predictor().predict_proba(X)

    def predict_log_proba(self, X: "Table") -> "Array[list[float]]":
        """The logarithms of `predict_proba`, also of probabilities that are too small for it."""
        found = []
        for decision in plain(self._predictor().decision_function(X)):
            scores = decision if isinstance(decision, list) else [0.0, decision]
            top = max(scores)
            log_total = log(sum([exp(score - top) for score in scores]))
            found.append([score - top - log_total for score in scores])
        return results.result(found, X)

    def forget(self, label: "Label") -> None:
        """Remove a class. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)

    def _check_params(self) -> None:
        check_priors(self._PRIORS, getattr(self, self._PRIORS))
        check_integer("max_classes", self.max_classes, 1, MAX_CLASSES)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return 4 * k * (self._TALLY_RUNS * d + 2) + self._model_bytes(d, k)

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        return self._working_bytes(n, d, self._room(k))

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        rows = self._in_range(as_matrix(X))
        classes, ids = encode(y, rows.n_rows)
        self._check_classes(len(classes))
        state = TallyState(*self._empty(rows.n_features, classes, len(classes)))
        self._tally(state, rows, ids, progress)
        self._renew(state)
        return state

    def _tally(self, state: TallyState, rows: Matrix, ids: "Ints", progress: "Progress") -> None:
        for i, c in enumerate(ids):
            self._add_row(state.tallies[c], state.counts[c], rows._row(i))
            state.counts[c] += 1
            if progress.tick():
                break

    def _empty(
        self, d: int, classes: "list[Label]", room: int
    ) -> "tuple[list[Stage], list[Floats]]":
        """The stages and the tallies of a State that has learned nothing."""
        model = self._model(d, room)
        model.n_outputs = outputs_for(len(classes))
        tallies = [scratch("f", self._TALLY_RUNS * d) for _ in range(room)]
        return [model, Head(classes, SCORES, SOFTMAX)], tallies

    def _renew(self, state: TallyState) -> None:
        """Bring the model into line with the tallies and the parameters."""
        given = getattr(self, self._PRIORS)
        priors = self._priors(state.counts) if given is None else plain(given)
        state.log_priors = [log_prior(prior) for prior in priors]
        self._write_model(state)
        state.stage(Model).n_outputs = outputs_for(len(state.counts))

    def _priors(self, counts: "list[int]") -> "list[float]":
        """Those of the classes, if no parameter gives them."""
        n = max(sum(counts), 1)
        return [count / n for count in counts]

    def _check_classes(self, k: int) -> None:
        given = getattr(self, self._PRIORS)
        if given is not None and len(given) != k:
            raise ValueError("%s has %d entries, for %d classes" % (self._PRIORS, len(given), k))

    def _in_range(self, X: Matrix) -> Matrix:
        d = X.n_features
        cells = view(X.data, 0, X.n_rows * d)
        if len(cells) and (min(cells) < self._LEAST or max(cells) > LARGEST):
            for i in range(X.n_rows):
                self._check_range(view(X.data, i * d, i * d + d), i)
        return X

    def _check_range(self, row: "Values", number: int) -> None:
        if min(row) < self._LEAST or max(row) > LARGEST:
            j = [self._LEAST <= x <= LARGEST for x in row].index(False)
            raise ValueError(
                "row %d, column %d: a %s learns values from %g to %g, not %g"
                % (number, j, type(self).__name__, self._LEAST, LARGEST, row[j])
            )

    # Learning online

    def _checked_rows(self, X: "Table") -> "Inputs":
        return self._in_range(as_matrix(OnlineLearner._checked_rows(self, X)))

    def _start(self, X: "Inputs", k: int, classes: "list[Label]") -> OnlineTallyState:
        self._check_classes(k)
        return OnlineTallyState(self, as_matrix(X).n_features, classes)

    def _reopen(self, state: State, just_loaded: bool) -> OnlineTallyState:
        """The tallies of a State that was just loaded are yet to be restored."""
        new = OnlineTallyState(self, state.stage(Model).n_inputs, state.predictor.classes_)
        self._copy_model(new, state)
        if isinstance(state, TallyState):
            new.restore(state.buffers())
        return new

    def _check_unchanged(self, state: State) -> None:
        self._check_classes(len(state.predictor.classes_))

    def _model(self, d: int, room: int) -> Model:
        """A model of zeros, with room for so many classes."""
        raise NotImplementedError

    def _model_bytes(self, d: int, room: int) -> int:
        raise NotImplementedError

    def _copy_model(self, target: State, source: State) -> None:
        raise NotImplementedError

    def _add_row(self, tally: "Floats", count: int, row: "Row") -> None:
        """Add a row to a tally of `count` others."""
        raise NotImplementedError

    def _write_model(self, state: TallyState) -> None:
        """Write it from the tallies and `log_priors`, and note its `smoothing`."""
        raise NotImplementedError
