"""What the naive Bayes classifiers share. They are online by nature: to learn is to tally.

The model is written anew from the tallies after each change. So rows that come one at a time give
the same model as a fit on all of them, and to forget a class is to have never seen it.
"""

from math import exp, log

from tinyml.core.buffers import SMALL_INT_MAX, view
from tinyml.core.checks import checked_row, plain
from tinyml.core.labels import MAX_CLASSES, encode, outputs_for
from tinyml.core.params import check_integer, check_that, is_number
from tinyml.core.progress import SPARE_BYTES, commit
from tinyml.matrix import Matrix
from tinyml.ops.vectors import scale, scratch
from tinyml.models.head import SCORES, SOFTMAX, Head
from tinyml.models.stage import Model
from tinyml.base.inputs import as_matrix
from tinyml.base.online import OnlineLearner
from tinyml.naive_bayes._tallies import OnlineTallyState, TallyState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import TypeVar

    from tinyml.core.hints import Column, Floats, Label, Row, Table, Values
    from tinyml.core.progress import Progress
    from tinyml.base.inputs import Examples
    from tinyml.base.online import Change, OnlineState, Target
    from tinyml.base.state import State

    Kind = TypeVar("Kind", bound=TallyState)

LARGEST = 1e15  # of a value that is learned, so that sums of squares fit a 32-bit float
NEVER = -1e30  # stands for the logarithm of 0, since a model holds only finite numbers


def log_prior(prior: float) -> float:
    return log(prior) if prior > 0 else NEVER


def check_priors(name: str, given: object) -> None:
    priors = plain(given)
    holds = isinstance(priors, (list, tuple)) and all(is_number(p, 0, LARGEST) for p in priors)
    check_that(holds and sum(priors) > 0, name, given, "a probability for each class", None)


class NaiveBayes(OnlineLearner):
    """A subclass sets the three constants, and supplies the last five methods here."""

    _PRIORS = ""  # the parameter that may give the classes' probabilities
    _LEAST = -LARGEST  # of a value that is learned
    _TALLY_RUNS = 1  # a tally's numbers for each feature
    class_count_: "list[float]"
    classes_: "list[Label]"

    def predict_proba(self, X: "Table") -> "list[list[float]]":
        """For each row, the probability of each of `classes_`."""
        return self._predictor().predict_proba(X)

    def predict_log_proba(self, X: "Table") -> "list[list[float]]":
        """The logarithms of `predict_proba`, also of probabilities that are too small for it."""
        found = []
        for decision in self._predictor().decision_function(X):
            scores = decision if isinstance(decision, list) else [0.0, decision]
            top = max(scores)
            log_total = log(sum([exp(score - top) for score in scores]))
            found.append([score - top - log_total for score in scores])
        return found

    def forget(self, label: "Label") -> None:
        """Remove a class. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)

    def _check_params(self) -> None:
        check_priors(self._PRIORS, getattr(self, self._PRIORS))
        check_integer("max_classes", self.max_classes, 1, MAX_CLASSES)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return 4 * k * (self._TALLY_RUNS * d + 2) + self._model_bytes(d, k)

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        return self._working_bytes(n, d, max(k, self.max_classes))

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        rows = self._in_range(as_matrix(X))
        classes, ids = encode(y, rows.n_rows)
        self._check_classes(len(classes))
        state = self._empty(TallyState, rows.n_features, classes, len(classes))
        for i, c in enumerate(ids):
            self._add_row(state.tallies[c], state.counts[c], rows._row(i))
            state.counts[c] += 1
            if progress.tick():
                break
        self._renew(state)
        return state

    def _empty(self, kind: "type[Kind]", d: int, classes: "list[Label]", room: int) -> "Kind":
        model = self._model(d, room)
        model.n_outputs = outputs_for(len(classes))
        tallies = [scratch("f", self._TALLY_RUNS * d) for _ in range(room)]
        return kind([model, Head(classes, SCORES, SOFTMAX)], tallies)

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

    def _checked_row(self, state: "State", row: object) -> object:
        values = checked_row(row, state.predictor.n_features_in_)
        self._check_range(values, 0)
        return values

    def _checked_rows(self, X: "Table") -> "Examples":
        rows = OnlineLearner._checked_rows(self, X)
        assert isinstance(rows, Matrix)
        return self._in_range(rows)

    def _start(self, X: Matrix, k: int, classes: "list[Label]") -> OnlineTallyState:
        self._check_classes(k)
        return self._empty(OnlineTallyState, X.n_features, classes, self.max_classes)

    def _reopen(self, state: "State", just_loaded: bool) -> OnlineTallyState:
        """The tallies of a State that was just loaded are yet to be restored."""
        old, classes = state.stage(Model), state.predictor.classes_
        room = max(len(classes), self.max_classes)
        new = self._empty(OnlineTallyState, old.n_inputs, classes, room)
        self._copy_model(new, state)
        if isinstance(state, TallyState):
            new.restore(state.buffers())
        return new

    def _suits(self, state: "State") -> bool:
        k = len(state.predictor.classes_)
        self._check_classes(k)
        return isinstance(state, OnlineTallyState) and state.room == max(k, self.max_classes)

    def _learn(self, state: TallyState, row: "Row", target: "Target") -> None:
        assert isinstance(target, int)
        self._learn_all(state, [row], [target])

    def _learn_rows(self, state: "OnlineState", X: "Examples", y: "Sequence[int] | Matrix") -> None:
        assert isinstance(state, TallyState) and isinstance(X, Matrix) and isinstance(y, list)
        self._learn_all(state, map(X._row, range(X.n_rows)), y)

    def _learn_all(self, state: TallyState, rows: "Iterable[Row]", ids: "list[int]") -> None:
        """Tally the rows in copies, which are then taken on together."""
        counts, copies = state.counts[:], {c: state.tallies[c][:] for c in set(ids)}
        for row, c in zip(rows, ids):
            self._add_row(copies[c], counts[c], row)
            counts[c] = min(counts[c] + 1, SMALL_INT_MAX)

        def change() -> None:
            for c in copies:
                state.tallies[c][:] = copies[c]
            state.counts = counts
            self._renew(state)

        commit(change, 2 * SPARE_BYTES)

    def _admission(self, state: TallyState, c: int) -> "Change":
        k, tallies = len(state.counts), state.tallies
        self._check_classes(k + 1)
        counts = state.counts[:c] + [0] + state.counts[c:]
        reordered = tallies[:c] + [tallies[k]] + tallies[c:k] + tallies[k + 1 :]

        def change() -> None:
            state.counts, state.tallies = counts, reordered
            self._renew(state)

        return change

    def _dismissal(self, state: TallyState, c: int) -> "Change":
        self._check_classes(len(state.counts) - 1)
        counts, freed = state.counts[:c] + state.counts[c + 1 :], state.tallies[c]
        reordered = state.tallies[:c] + state.tallies[c + 1 :] + [freed]

        def change() -> None:
            scale(freed, 0, len(freed), 0.0)
            state.counts, state.tallies = counts, reordered
            self._renew(state)

        return change

    def _model(self, d: int, room: int) -> Model:
        """A model of zeros, with room for so many classes."""
        raise NotImplementedError

    def _model_bytes(self, d: int, room: int) -> int:
        raise NotImplementedError

    def _copy_model(self, target: "State", source: "State") -> None:
        raise NotImplementedError

    def _add_row(self, tally: "Floats", count: int, row: "Row") -> None:
        """Add a row to a tally of `count` others."""
        raise NotImplementedError

    def _write_model(self, state: TallyState) -> None:
        """Write it from the tallies and `log_priors`, and note its `smoothing`."""
        raise NotImplementedError
