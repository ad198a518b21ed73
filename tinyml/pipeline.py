"""Transforms and a final estimator, fitted, used and saved as one."""

from tinyml._estimators import Learner
from tinyml.core import Room

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Label, Progress

__all__ = ("Pipeline", "make_pipeline")


class Pipeline(Learner):
    """`steps` is a list of (name, estimator). A step's parameter is called `name__parameter`.

    If it starts with a `WindowFeatures`, X holds raw samples with a label each, or else windows'
    features, and there is one answer for each window.
    """

    _PARAMS = "steps:any"
    _parts: "Data" = None  # the steps' models that `_fitted` joins
    _label: "Data" = None  # that of the last raw sample learned

    def __init__(self, steps: "list[tuple[str, Data]]") -> None:
        self.steps = steps

    def fit(self, X: "Data", y: "Data" = None, progress: "Progress" = None) -> "Pipeline":
        with Room():
            from tinyml._estimators._steps import fit

        fit(self, X, y, progress)
        return self

    def decision_function(self, X: "Data") -> "Data":
        by_pair = getattr(self.steps[-1][1], "decision_function_shape", "") == "ovo"
        from tinyml.models.scores import decision_function

        return decision_function(self._predictor(), X, by_pair)

    def predict_proba(self, X: "Data") -> "Data":
        return self._predictor().predict_proba(X)

    def transform(self, X: "Data") -> "Data":
        """The rows as the final estimator sees them."""
        return self._predictor().transform(X)

    def fit_transform(self, X: "Data", y: "Data" = None) -> "Data":
        return self.fit(X, y).transform(X)

    def push(self, sample: "Data") -> "Data":
        """Take one raw sample. Returns a label when it completes a window, and else None."""
        return self._predictor().push(sample)

    def reset(self) -> None:
        """Forget the samples pushed so far, as between two recordings."""
        if hasattr(self.steps[0][1], "reset"):
            self.steps[0][1].reset()

    def learn_one(self, row: "Data", y: "Data") -> None:
        """Teach the final estimator one row; behind a window, one raw sample or window.

        A fitted scaler stays as it is, since what has been learned depends on it. One that was
        never fitted learns along.
        """
        steps = [step for _, step in self.steps]
        final = self._online()
        if hasattr(steps[0], "push"):
            window = steps.pop(0)
            if len(row) != 6 * window.n_channels:
                if y != self._label and final._ROLE == "classifier":
                    window.reset()
                row, self._label = window.push(row), y
                if not row:
                    return
        for step in steps[:-1]:
            if step._adapts or not step._fitted:
                from tinyml._estimators._steps import learn_along

                return learn_along(self, steps, row, y)
        for step in steps[:-1]:
            row = step.transform_one(row)
        final.learn_one(row, y)

    def partial_fit(self, X: "Data", y: "Data", classes: "Data" = None) -> "Pipeline":
        """Teach the final estimator these rows. Transforms not yet fitted are fitted on them."""
        from tinyml._estimators._steps import fit

        self._online()
        fit(self, X, y, None, (classes,))
        return self

    def forget(self, label: "Label") -> None:
        self._online().forget(label)

    def get_params(self, deep: bool = True) -> "dict[str, Data]":
        found: dict[str, Data] = {"steps": self.steps}
        for name, step in self.steps if deep else ():
            found[name] = step
            for key, value in step.get_params().items():
                found[name + "__" + key] = value
        return found

    def set_params(self, **params: "Data") -> "Pipeline":
        from tinyml._estimators._steps import assign

        assign(self, params)
        return self

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        """Every step's buffers, and the transformed copies of X. Behind a window, give windows."""
        from tinyml._estimators._memory import pipeline_memory

        return pipeline_memory(self, n_samples, n_features, n_classes, online)

    def __getitem__(self, key: "int | str") -> "Data":
        return dict(self.steps)[key] if isinstance(key, str) else self.steps[key][1]

    def __getattr__(self, name: str) -> "Data":
        if name == "named_steps":
            return dict(self.steps)
        if name in ("classes_", "converged_"):
            return getattr(self.steps[-1][1], name)
        if name == "n_features_in_" and self.steps[-1][1]._fitted:
            return self._predictor().n_features_in_
        raise AttributeError(name)

    def _online(self) -> "Data":
        final = self.steps[-1][1]
        if not hasattr(final, "_learn"):
            raise ValueError("a %s cannot learn online" % type(final).__name__)
        return final

    def _predictor(self) -> "Data":
        parts = [step._predictor() for _, step in self.steps]
        if parts != self._parts:
            from tinyml.models import Predictor

            fitted = Predictor([stage for part in parts for stage in part._stages])
            fitted._columns = self._fitted._columns if self._fitted else b""
            self._parts, self._fitted = parts, fitted
        return self._fitted


def make_pipeline(*steps: "Data") -> Pipeline:
    """A Pipeline whose steps are named after their classes, in lower case."""
    names = [type(step).__name__.lower() for step in steps]
    numbered = [
        "%s-%d" % (name, names[:i].count(name) + 1) if names.count(name) > 1 else name
        for i, name in enumerate(names)
    ]
    return Pipeline(list(zip(numbered, steps)))
