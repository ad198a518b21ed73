"""The pipeline."""

from tinyml.core.buffers import ITEM_BYTES
from tinyml.core.checks import sequence
from tinyml.core.labels import encode
from tinyml.core.progress import commit
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stream
from tinyml.base.estimator import CLASSIFIER, REGRESSOR, TRANSFORMER, WINDOW, Estimator, Learner
from tinyml.base.inputs import as_matrix, as_targets
from tinyml.base.transformer import Transformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from typing_extensions import Self

    from tinyml.core.hints import Callback, Column, Label, Table
    from tinyml.base.online import OnlineLearner


class Pipeline(Learner):
    """Transforms and a final estimator, as one estimator.

    steps  a list of (name, estimator). A step's parameter is called `name__parameter`.

    If it starts with a `WindowFeatures`, X holds raw samples with a label each, or else windows'
    features, and there is one answer for each window.
    """

    _PARAMS = ("steps",)
    _N_REQUIRED = 1
    _ATTRIBUTES = ("named_steps",)
    _parts: "Sequence[Predictor]" = ()  # the steps' predictors, which `_whole` joins
    _whole: "Predictor | None" = None
    _last_label: "Label" = None  # that of the last raw sample learned
    classes_: "list[Label]"
    named_steps: "dict[str, Any]"

    def __init__(self, steps: "Sequence[tuple[str, Any]]") -> None:
        self.steps = steps

    def fit(
        self, X: "Table", y: "Column | None" = None, progress: "Callback | None" = None
    ) -> "Self":
        """Fit each step on the rows as the one before leaves them. A failure changes none."""
        self._fit_steps(X, y, progress, False, lambda rows, y: self._final().fit(rows, y, progress))
        return self

    def partial_fit(self, X: "Table", y: "Column", classes: "Column | None" = None) -> "Self":
        """Teach the final estimator these rows. Transforms not yet fitted are fitted on them."""
        final = self._online_final()
        self._fit_steps(X, y, None, True, lambda rows, y: final.partial_fit(rows, y, classes))
        return self

    def learn_one(self, row: object, y: "Label") -> None:
        """Teach the final estimator one row; behind a window, one raw sample or window.

        A fitted scaler stays as it is, since what has been learned depends on it. One that was
        never fitted learns along.
        """
        final, window = self._online_final(), self._window()
        if window and sequence(row, "row 0")[1] != window.n_outputs:
            if y != self._last_label and final._ROLE == CLASSIFIER:
                window.reset()
            row, self._last_label = window.push(row), y
            if row is None:
                return
        transforms = self._transforms()
        for step in transforms:
            if step._state is None or step._state.adapts:
                return self._all_or_nothing(lambda: self._learn_along(final, row, y))
        for step in transforms:
            row = step._predictor()._features(row, 0)
        final.learn_one(row, y)
        self._publish()

    def forget(self, label: "Label") -> None:
        """Remove a class from the final estimator."""
        final = self._online_final()
        if final._ROLE != CLASSIFIER:
            raise ValueError("a %s has no classes to forget" % type(final).__name__)
        final._forget(label)
        self._publish()

    def decision_function(self, X: "Table") -> "list[Any]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        by_pair = getattr(self._final(), "decision_function_shape", "") == "ovo"
        return self._predictor()._decisions(X, by_pair)

    def predict_proba(self, X: "Table") -> "list[list[float]]":
        """For each row, the probability of each of `classes_`."""
        return self._predictor().predict_proba(X)

    def transform(self, X: "Table") -> "list[list[float]]":
        """The rows as the final estimator sees them."""
        return self._predictor().transform(X)

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> "list[list[float]]":
        """`fit`, and then `transform` the same rows."""
        return self.fit(X, y).transform(X)

    def push(self, sample: "Iterable[float]") -> "Label":
        """Take one raw sample. Returns a label when it completes a window, and else None."""
        return self._predictor().push(sample)

    def reset(self) -> None:
        """Forget the samples pushed so far, as between two recordings."""
        window = self._window()
        if window:
            window.reset()

    def get_params(self, deep: bool = True) -> "dict[str, Any]":
        """`steps`; and if `deep`, each step by its name and each of its parameters."""
        found: dict[str, object] = {"steps": self.steps}
        for name, step in self.steps if deep else ():
            found[name] = step
            for key, value in step.get_params().items():
                found[name + "__" + key] = value
        return found

    def set_params(self, **params: "Any") -> "Self":
        """Change `steps`, a step by its name, or a step's parameter as `name__parameter`."""
        if list(params) == ["steps"]:
            self.steps = params["steps"]
            return self
        steps = [(name, params.get(name, step)) for name, step in params.get("steps", self.steps)]
        named, nested = dict(steps), []
        for key in params:
            name, *inner = key.split("__", 1)
            if inner and name in named and inner[0] in named[name].get_params():
                nested.append((named[name], {inner[0]: params[key]}))
            elif key != "steps" and key not in named:
                raise ValueError(
                    "the pipeline has no parameter %r; its steps are %s"
                    % (key, ", ".join(sorted(named)))
                )
        if len(nested) < len(params):
            self.steps = steps
        for step, setting in nested:
            step.set_params(**setting)
        return self

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        """Every step's buffers, and the transformed copies of X. Behind a window, give windows."""
        self._check_params()
        total, d = 0, n_features
        for step in self._steps():
            total += step.memory_needed(n_samples, d, n_classes, online)
            if step._ROLE == WINDOW:
                d = step._fitted().stage(Stream).n_outputs
            elif isinstance(step, Transformer) and step is not self._final():
                d = step._width_for(d)
                if step.copy and not online:
                    total += ITEM_BYTES[step._TYPECODE] * n_samples * d
        return total

    def __getitem__(self, key: "int | str") -> "Any":
        """A step, by its position or its name."""
        return dict(self.steps)[key] if isinstance(key, str) else self._steps()[key]

    def _check_params(self) -> None:
        try:
            names, steps = zip(*self.steps)
        except (TypeError, ValueError):
            raise ValueError("steps must be a list of (name, estimator), and not empty")
        for at, (name, step) in enumerate(zip(names, steps)):
            if not isinstance(name, str) or "__" in name or names.count(name) > 1:
                raise ValueError("the step name %r must be a unique string without __" % (name,))
            if not isinstance(step, Estimator) or step._steps() != [step]:
                raise ValueError("the step %r must be one of tinyml's estimators" % name)
            in_place = at == 0 if step._ROLE == WINDOW else at == len(steps) - 1
            if not (in_place or step._ROLE == TRANSFORMER):
                raise ValueError("the step %r is out of place: window, transforms, learner" % name)
            step._check_params()

    def _steps(self) -> "list[Estimator]":
        return [step for _, step in self.steps]

    def _final(self) -> Estimator:
        return self._steps()[-1]

    def _online_final(self) -> "OnlineLearner":
        _, step = self.steps[-1]
        if not hasattr(step, "_learn"):
            raise ValueError("a %s cannot learn online" % type(step).__name__)
        final: OnlineLearner = step
        return final

    def _window(self) -> "Stream | None":
        first = self._steps()[0]
        return first._fitted().stage(Stream) if first._ROLE == WINDOW else None

    def _transforms(self) -> "list[Transformer]":
        """Those before the final step."""
        return [step for step in self._steps()[:-1] if isinstance(step, Transformer)]

    def _fit_steps(
        self,
        X: "Table",
        y: "Column | None",
        progress: "Callback | None",
        partly: bool,
        finish: "Callable[[Table, Any], object]",
    ) -> None:
        """Fit the transforms, or `partly` those not yet fitted. `finish` takes their result."""
        self._check_params()
        final, window, transforms = self._final(), self._window(), self._transforms()
        if window:
            window.reset()
            X, labels, _ = window.cut(X, y, final._ROLE == CLASSIFIER)
            y = None if y is None else labels
        if final._ROLE == WINDOW:
            return
        if not transforms:
            finish(X, y)
            return self._publish()
        rows = as_matrix(X)
        # y is checked now, before a scaler that works in place has changed X.
        if final._ROLE == REGRESSOR:
            as_targets(y, rows.n_rows)
        elif final._ROLE == CLASSIFIER and not partly:
            encode(y, rows.n_rows)

        def watchdog(_: int) -> None:
            if progress:
                progress(0)

        def fit_in_turn() -> None:
            nonlocal rows
            for step in transforms:
                if not (partly and step._state):
                    step.fit(rows, None, watchdog)
                rows = step._transform_matrix(rows, rows is not X or not step.copy)
            finish(rows, y)

        self._all_or_nothing(fit_in_turn)

    def _learn_along(self, final: "OnlineLearner", row: object, y: "Label") -> None:
        self._check_params()
        if hasattr(final, "kneighbors"):
            raise RuntimeError(
                "fit the transforms first: stored rows cannot follow a changing scale"
            )
        for step in self._transforms():
            if step._state is None or step._state.adapts:
                step._learn_along(sequence(row, "row 0")[0])
            row = step._predictor()._features(row, 0)
        final.learn_one(row, y)

    def _all_or_nothing(self, work: "Callable[[], None]") -> None:
        """If the work fails, each step gets its State back. One that diverged stays unfitted."""
        before = [(step, step._state) for step in self._steps()]

        def roll_back() -> None:
            for step, state in before:
                if step._state is not None:
                    step._state = state
                    step._publish()

        try:
            work()
        except BaseException:
            commit(roll_back)
            raise
        self._publish()

    def _predictor(self) -> Predictor:
        parts = [step._predictor() for _, step in self.steps]
        if self._whole is None or parts != self._parts:
            whole = Predictor([stage for part in parts for stage in part._stages])
            whole._columns = self._whole._columns if self._whole else b""
            self._parts = ()  # so that, cut short, this is done again
            self._whole = whole
            self._parts = parts
        elif self._whole._head:  # a learner's classes change within its own predictor
            self._whole.classes_ = self._whole._head.classes
        return self._whole

    def _attribute(self, name: str) -> object:
        if name == "named_steps":
            return dict(self.steps)
        if name in ("classes_", "converged_"):
            return self._final()._attribute(name)
        if name == "n_features_in_" and self._final()._state:
            return self._predictor().n_features_in_
        return Learner._attribute(self, name)


def make_pipeline(*steps: Estimator) -> Pipeline:
    """A Pipeline whose steps are named after their classes, in lower case."""
    names = [type(step).__name__.lower() for step in steps]
    numbered = [
        "%s-%d" % (name, names[:i].count(name) + 1) if names.count(name) > 1 else name
        for i, name in enumerate(names)
    ]
    return Pipeline(list(zip(numbered, steps)))
