"""Private: the classes behind the public modules. This file holds what they all share.

Modules here whose names start with an underscore serve one step of a fit, and a board that is
short of room lets go of them afterwards. So they are imported inside functions.
"""

from tinyml.core import INTERPRETER, Room, shed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Progress, T


def on_demand(names: "dict[str, Data]", modules: str) -> None:
    """Have a public module import each name in its `__all__` only when a board asks for it."""

    def find(name: str) -> "Data":
        if name not in names["__all__"]:
            raise AttributeError(name)
        module = "tinyml._estimators." + modules.split()[names["__all__"].index(name)]
        with Room():
            return getattr(__import__(module, None, None, (name,)), name)

    names["__getattr__"] = find


class Params:
    """Constructors only store their arguments. A fit checks them against `_PARAMS`."""

    _PARAMS = ""  # name:rule for each, as `_params.py` explains
    _DERIVED = ""  # the attributes that `_derive` makes
    _fitted: "Data" = None
    _checked = False  # whether an online learner has checked its parameters since they were set

    def get_params(self, deep: bool = True) -> "dict[str, Data]":
        found = {}
        for entry in self._PARAMS.split():
            name = entry.split(":")[0]
            found[name] = getattr(self, name)
        return found

    def set_params(self: "T", **params: "Data") -> "T":
        from tinyml._estimators._params import assign

        assign(self, params)
        return self

    def __repr__(self) -> str:
        from tinyml._estimators._params import describe

        return describe(self)

    def __getattr__(self, name: str) -> "Data":
        """Lists such as `coef_` are made when asked for: they take 11 times the memory."""
        if self._fitted and name in self._DERIVED.split():
            return self._derive(name)
        raise AttributeError(name)

    def _publish(self) -> None:
        if INTERPRETER == "monty":  # which never calls __getattr__
            for name in self._DERIVED.split():
                try:
                    setattr(self, name, getattr(self, "_derive")(name))  # noqa: B009
                except AttributeError:
                    setattr(self, name, None)

    def _predictor(self) -> "Data":
        if not self._fitted:
            raise RuntimeError("this %s is not fitted: call fit first" % type(self).__name__)
        return self._fitted


class Estimator(Params):
    """A subclass supplies these two:

    _buffers(n, d, k)  the layout of what `_train` allocates before it starts
    _train(job)        the fitted stages; OverflowError means that it diverged
    """

    _ROLE = "classifier"  # or "regressor", "detector" or "transformer"
    _MAX_ROWS = 1000000000
    _live: "Data" = None  # what it holds in order to go on learning
    _seen = 0  # the steps that it has taken
    _adapts = False  # whether, as a pipeline's scaler, it learns along with the final estimator
    _support: "Data"
    classes_: "list[Data]"
    n_features_in_: int
    converged_: bool

    def fit(self: "T", X: "Data", y: "Data" = None, progress: "Progress" = None) -> "T":
        """Learn from the rows X and their labels or targets y.

        `progress(n)` is called often, with a rising count. If it returns a true value, the fit
        stops early and keeps what it has. Bad input raises ValueError and changes nothing.
        """
        me: Data = self
        job = me._prepare(X, y, progress)
        try:
            job.stages = me._train(job)
        except OverflowError as error:
            job.diverged = str(error)
        except MemoryError:
            pass  # told below, once what the failed fit allocated is free again
        with Room():
            from tinyml._estimators._outcome import conclude

            conclude(me, job)
        shed()
        return self

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        """The bytes of working buffers that `fit` takes on a board, X aside.

        For a regressor, `n_classes` is the number of targets. With `online`, the bytes that
        `learn_one` holds, its model included, after a fit on `n_samples` rows or on none.
        """
        from tinyml._estimators._memory import memory_needed

        return memory_needed(self, n_samples, n_features, n_classes, online)

    def nbytes(self) -> int:
        """The bytes of the fitted model's buffers, as a board holds them."""
        size: int = self._predictor().nbytes()
        return size

    def _resume(self, stages: "Data", counts: "Data", kept: "Data") -> None:
        with Room():
            from tinyml._estimators._outcome import resume

        resume(self, stages, counts, kept)

    def _prepare(self, X: "Data", y: "Data", progress: "Progress") -> "Data":
        with Room():
            from tinyml._estimators._inputs import prepare

            return prepare(self, X, y, progress)


class Learner(Estimator):
    """An estimator that predicts."""

    def predict(self, X: "Data") -> "Data":
        return self._predictor().predict(X)

    def predict_one(self, row: "Data") -> "Data":
        return self._predictor().predict_one(row)

    def score(self, X: "Data", y: "Data") -> float:
        """A classifier's accuracy, or a regressor's R^2."""
        score: float = self._predictor().score(X, y)
        return score
