"""What every estimator does around its solver: check, fit, and take on the result or nothing."""

from tinyml.core.buffers import FAR, NARROW, tidy
from tinyml.core.checks import as_row, column, exact_row, is_numpy, plain, sequence
from tinyml.core.delay import delayed
from tinyml.core.params import check_integer
from tinyml.core.platform import IN_MONTY, warn
from tinyml.core.progress import Progress, shortage
from tinyml.base.parameters import Parameters
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Self

    from tinyml.core import probes
    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Callback, Column, Ints, Label, T, Table
    from tinyml.models.origin import Origin
    from tinyml.models.predictor import Predictor
    from tinyml.models.stage import Stage
    from tinyml.base import origins
else:
    results = delayed("tinyml.core.arrays.results")
    origins = delayed("tinyml.base.origins")
    probes = delayed("tinyml.core.probes")

# The roles. An estimator's role, never the type of y's values, says what y means.
CLASSIFIER, REGRESSOR, DETECTOR, TRANSFORMER, WINDOW = 0, 1, 2, 3, 4
CLUSTERER = 5  # it takes no y, and answers with the number of a cluster or a stored row
ORIGIN = 13  # the kind, as models/kinds.py numbers them
COMMON_ATTRIBUTES = ("classes_", "converged_", "feature_names_in_", "n_features_in_")
SET_ANEW = "%s has been set anew since it learned: set it back, or fit it again"


class Estimator(Parameters):
    """A subclass names its `_ROLE`, `_PARAMS` and `_ATTRIBUTES`, and supplies three methods:

    _check_params()          raise ValueError for a parameter that is out of range
    _working_bytes(n, d, k)  what `_train` allocates before its arithmetic starts, X and y aside
    _train(X, y, progress)   check X and y, call a solver, and return a `State`

    `_train` must not change the estimator. An OverflowError from it means that it diverged, and
    leaves the estimator unfitted, so that no stale model passes for the new one.
    """

    _ROLE = CLASSIFIER
    _IS_SINGLE = True  # unlike a pipeline or a search
    _IS_NUMERIC = True  # unlike an encoder, a vectoriser or a user's own step
    _GAINS_BY_COPIES = False  # whether it gets altered copies of events without being asked
    _ATTRIBUTES: "tuple[str, ...]" = ()  # its own fitted ones: in the State, or from `_derive`
    _state: "State | None" = None
    converged_: bool
    feature_names_in_: "Array[str]"
    n_features_in_: int

    def fit(
        self, X: "Table", y: "Column | None" = None, progress: "Callback | None" = None
    ) -> "Self":
        """Learn from the rows X and their labels or targets y.

        `progress(n)` is called often, with a rising count. If it returns a true value, the fit
        stops early and keeps what it has. Bad input raises ValueError and changes nothing.
        """
        tidy()
        self._fit(X, y, progress)
        return self

    def _fit(self, X: "Table", y: "Column | None", progress: "Callback | None") -> None:
        self._check_params()
        monitor, state = Progress(progress), None
        try:
            state = self._train_from_origin(X, y, monitor)
        except OverflowError as error:
            self._state = None
            raise ValueError("training diverged: %s" % error)
        except MemoryError:
            pass  # told below, once what the failed fit allocated is free again
        if state is None:
            size = self.memory_needed(*self._shape(X, y))
            raise shortage("the fit needs %d bytes besides X, and room for its model" % size, size)
        state.predictor._take_names(X)
        state.attributes["converged_"] = not (state.shortfall or monitor.stopped)
        self._state = state
        self._note_form(X, y)
        self._publish()
        if state.shortfall and not monitor.stopped:
            warn("%s did not converge: %s" % (type(self).__name__, state.shortfall), 2)

    def _train_from_origin(self, X: "Table", y: "Column | None", progress: Progress) -> State:
        origin = self._origin_for(X, y)
        if origin:
            X, y = origins.moved(origin, X, y)
        state = self._train(X, y, progress)
        state.take_origin(origin)
        return state

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        """The bytes of working buffers that `fit` takes on a board, X aside.

        For a regressor, `n_classes` is the number of targets. With `online`, the bytes that
        `learn_one` holds, its model included, after a fit on `n_samples` rows or on none.
        """
        self._check_params()
        check_integer("n_samples", n_samples, 0 if online else 1)
        check_integer("n_features", n_features, 1)
        check_integer("n_classes", n_classes, 0)
        n, d = int(n_samples), int(n_features)
        k = max(2 if self._ROLE == CLASSIFIER else 1, int(n_classes))
        if online and self._ROLE not in (TRANSFORMER, WINDOW):
            return self._online_bytes(n, d, k)
        size = self._working_bytes(n, d, k)
        if self._ROLE == CLASSIFIER:  # each row's class number
            return size + (n if k < 256 else 2 * n)
        return size + (4 * n * k if self._ROLE == REGRESSOR else 0)

    def nbytes(self) -> int:
        """The bytes of the fitted model's buffers, as a board holds them."""
        return self._predictor().nbytes()

    def _check_params(self) -> None:
        pass

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return 0

    def _online_bytes(self, n: int, d: int, k: int) -> int:
        raise ValueError("a %s cannot learn online" % type(self).__name__)

    def _train(self, X: "Table", y: "Column | None", progress: Progress) -> State:
        raise NotImplementedError

    def _takes_objects(self) -> bool:
        """Whether a row of X may be anything, such as a string, and not only numbers."""
        return False

    # Columns that lie far from 0: see origins.py

    def _takes_floats(self) -> bool:
        """Whether its rows are features that it rounds to 32-bit floats."""
        is_numeric = self._IS_SINGLE and self._IS_NUMERIC and self._ROLE != WINDOW
        return is_numeric and not self._takes_objects()

    def _far_limit(self) -> float:
        """The spread, relative to a column's size, under which its own arithmetic suffers."""
        return 0.0

    def _power_about_zero(self) -> int:
        """0 if its model may be moved to any origin; or else the highest power that it takes."""
        return 0 if getattr(self, "fit_intercept", True) else 1

    def _origin_for(self, X: "Table", y: "Column | None") -> "Origin | None":
        if not self._takes_floats() or getattr(X, "typecode", "") == "b":
            return None
        limit = FAR if self._power_about_zero() > 1 else self._far_limit()
        limit, targets = max(limit, NARROW), y if self._ROLE == REGRESSOR else None
        if probes.suspects(X, limit) or (targets is not None and probes.suspects(targets, NARROW)):
            return origins.origin_for(self, X, targets, limit)
        return None

    def _seen_from(
        self, X: "Table", y: "Column | None"
    ) -> "tuple[Origin | None, Table, Column | None]":
        """The origin from which it goes on learning, or would start; and X and y, less that."""
        origin = self._state.origin if self._state else self._origin_for(X, y)
        if origin:
            X, y = origins.moved(origin, X, y, self._state is not None)
        return origin, X, y

    def _row_to_learn(self, row: object) -> object:
        """One more row, less any origin."""
        origin = self._state.origin if self._state else None
        return origin.learned(exact_row(row, origin.n_inputs), 0) if origin else row

    def _shape(self, X: "Table", y: "Column | None") -> "tuple[int, int, int]":
        """The numbers of rows, of columns, and of classes or targets."""
        rows, n = sequence(X)
        d = 1 if self._takes_objects() else sequence(next(iter(rows)))[1]
        if self._ROLE == CLASSIFIER:
            return n, d, len(set(column(y, n)))
        return n, d, len(as_row(next(iter(column(y, n))))) if self._ROLE == REGRESSOR else 1

    def _fitted(self) -> State:
        if self._state is None:
            raise RuntimeError("this %s is not fitted: call fit first" % type(self).__name__)
        return self._state

    def _predictor(self) -> "Predictor":
        return self._fitted().predictor

    def _settled_levels(self, row: object) -> "Ints | None":
        """A Quantizer's quick way to a row's levels, which last until the next call; or None."""
        return None

    def _steps(self) -> "list[Estimator]":
        """The single estimators that it is made of. The last one predicts."""
        return [self]

    # Fitted attributes. They are made when asked for: a list takes 11 times a buffer's memory.

    def _attribute(self, name: str) -> object:
        state = self._state
        if state is None or not (name in COMMON_ATTRIBUTES or name in self._ATTRIBUTES):
            raise AttributeError("%r object has no attribute %r" % (type(self).__name__, name))
        if name in state.attributes:
            return state.attributes[name]
        if name in COMMON_ATTRIBUTES:
            return getattr(state.predictor, name)
        value = self._derive(state, name)
        return origins.attribute(self, state.origin, name, value) if state.origin else value

    def _public_attribute(self, name: str) -> object:
        value = self._attribute(name)
        if name.endswith("_") and (isinstance(value, list) or hasattr(value, "n_rows")):
            return results.attribute(name, plain(value), self._gives_numpy())
        return value

    def _note_form(self, X: object, y: object) -> None:
        """Call this once it has learned from X and y, whose form its attributes then take."""
        if self._state and (is_numpy(X) or is_numpy(y)):
            self._state.in_numpy = True

    def _gives_numpy(self) -> bool:
        return self._state is not None and self._state.in_numpy

    def _as_fitted(self, values: "list[T]") -> "Array[T]":
        """A result that has no X of its own, in the form of its attributes."""
        made: Array[T] = results.converted(values, self._gives_numpy())
        return made

    def _derive(self, state: State, name: str) -> object:
        """An attribute that the State does not hold ready."""
        raise AttributeError(name)

    def _publish(self) -> None:
        """Call this after each change. Monty has no `__getattr__`, so there it sets them all."""
        if IN_MONTY:
            for name in COMMON_ATTRIBUTES + self._ATTRIBUTES:
                try:
                    setattr(self, name, self._attribute(name))
                except AttributeError:
                    setattr(self, name, None)

    # For modelfile/_resume.py

    def _can_resume(self) -> bool:
        return False

    def _reopen(self, state: State, just_loaded: bool) -> State:
        """A State that can go on learning, from one that only predicts."""
        return state

    def _loaded(self, stages: "list[Stage]", learning: bool) -> State:
        """A State of its own stages, which it takes from the start of the list."""
        self._check_params()
        origin = origins.taken_from(stages) if stages[0].kind == ORIGIN else None
        count = 1 if self._ROLE in (TRANSFORMER, WINDOW) else len(stages)
        state = State([stages.pop(0) for _ in range(count)])
        state = self._reopen(state, True) if learning else state
        state.take_origin(origin)
        return state


if not (TYPE_CHECKING or IN_MONTY):  # mypy sees only the attributes that each class declares
    Estimator.__getattr__ = Estimator._public_attribute


class Learner(Estimator):
    """An estimator that predicts."""

    def predict(self, X: "Table") -> "Array[Label]":
        """A label for each row. A regressor gives a number, or a list for several targets."""
        return self._predictor().predict(X)

    def predict_one(self, row: object) -> "Label":
        """`predict` for a single row."""
        return self._predictor().predict_one(row)

    def score(self, X: "Table", y: "Column") -> float:
        """A classifier's accuracy, or a regressor's R^2."""
        return self._predictor().score(X, y)
