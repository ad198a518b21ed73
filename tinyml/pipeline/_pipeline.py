"""The pipeline."""

from tinyml.core.delay import delayed
from tinyml.core.params import check_that
from tinyml.core.platform import IN_MONTY
from tinyml.core.progress import commit
from tinyml.base.estimator import CLASSIFIER, CLUSTERER, TRANSFORMER, WINDOW, Estimator, Learner
from tinyml.pipeline._joining import are_stages, check_storable, is_current, joined, may_reject

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from typing_extensions import Self

    from tinyml.core import bunch
    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Callback, Column, Ints, Label, Table
    from tinyml.models import recordings
    from tinyml.models.predictor import Predictor
    from tinyml.models.stage import Stream
    from tinyml.base import nesting
    from tinyml.base.families.streams import StreamFeatures
    from tinyml.base.online import OnlineLearner
    from tinyml.pipeline import _chain, _fitting, _step_list
else:  # a pipeline that resumes from a file and learns on needs none of these
    results = delayed("tinyml.core.arrays.results")
    bunch = delayed("tinyml.core.bunch")
    recordings = delayed("tinyml.models.recordings")
    nesting = delayed("tinyml.base.nesting")
    _chain = delayed("tinyml.pipeline._chain")
    _fitting = delayed("tinyml.pipeline._fitting")
    _step_list = delayed("tinyml.pipeline._step_list")


class Pipeline(Learner):
    """Transforms and a final estimator, as one estimator.

    steps  a list of (name, estimator). A step's parameter is called `name__parameter`. A step
           may be a pipeline, "passthrough", or any object with `fit` and `transform`; or for the
           last, `predict`.
    transform_input  only None
    memory, verbose  accepted and ignored

    If it starts with a `WindowFeatures`, X holds raw samples with a label each, or else windows'
    features, and there is one answer for each window. If it starts with an `EventFeatures`, each
    row of X is a recording.

    Unlike scikit-learn's, if the last step cannot transform, `transform` gives that step's input.
    """

    _PARAMS = ("steps", "transform_input", "memory", "verbose")
    _IS_SINGLE = False
    _N_REQUIRED = 1
    _ATTRIBUTES = ("named_steps",)
    _parts: "Sequence[Predictor]" = ()  # the steps' predictors, which `_whole` joins
    _whole: "Predictor | None" = None
    _last_label: "Label" = None  # that of the last raw sample learned
    classes_: "Array[Label]"
    named_steps: "bunch.Bunch"

    def __init__(
        self,
        steps: "_step_list.Steps",
        *,
        transform_input: None = None,
        memory: object = None,
        verbose: bool = False,
    ) -> None:
        self.steps = steps
        self.transform_input = transform_input
        self.memory = memory
        self.verbose = verbose

    def fit(
        self, X: "Table", y: "Column | None" = None, progress: "Callback | None" = None
    ) -> "Self":
        """Fit each step on the rows as the one before leaves them. A failure changes none."""
        self._check_params()
        final, self._parts = self._final(), ()
        self._fit_steps(X, y, progress, False, lambda X, y: final.fit(X, y, progress))
        return self

    def partial_fit(self, X: "Table", y: "Column", classes: "Column | None" = None) -> "Self":
        """Teach the final estimator these rows. Transforms not yet fitted are fitted on them."""
        self._check_params()
        final = self._online_final()
        self._fit_steps(X, y, None, True, lambda X, y: final.partial_fit(X, y, classes))
        window = self._window()
        if window and window.takes_recordings:
            recordings.teach(window, X)
        return self

    def learn_one(self, row: object, y: "Label") -> None:
        """Teach the final estimator one row; behind a window, one raw sample or window.

        Behind events, it is a recording. A fitted scaler stays as it is, since what has been
        learned depends on it. One that was never fitted learns along.
        """
        levels = self._rounded(row)
        if levels is None:
            self._learn_given(row, y)
        else:
            self.steps[1][1].learn_one(levels, y)

    def _learn_given(self, row: object, y: "Label") -> None:
        final, window = self._online_final(), self._window()
        if isinstance(row, dict) and self._whole and self._whole.recipe_json:
            (row,) = self._whole._samples([row])
        if window and window.takes_recordings:
            is_flat = isinstance(row, list) and row and isinstance(row[0], float)
            if is_flat and row == self.latest_features():
                raise ValueError("learn_one takes a recording; for the latest event, learn_latest")
            first = self._steps()[0]._predictor()
            self._learn_row(first._row(row), y)
            recordings.teach(window, [first._samples(row)])
            return
        if window and not window.is_row(row):
            self._steps()[0]._predictor()._check_names(row)
            if y != self._last_label and final._ROLE == CLASSIFIER:
                window.reset()
            row, self._last_label = window.push(row), y
            if row is None:
                return
        self._learn_row(row, y)

    def learn_latest(self, y: "Label") -> None:
        """Teach the final estimator the last window or event that was pushed."""
        row = self.latest_features()
        if row is None:
            raise ValueError("there is nothing to learn: no window or event has been pushed")
        self._learn_row(row, y)
        self._steps()[0]._predictor().required_stream().teach(None)

    def _rounded(self, row: object) -> "Ints | None":
        """The row's levels, with no allocation, if only a Quantizer lies before the learner."""
        if IN_MONTY or len(self.steps) != 2:
            return None
        first = self.steps[0][1]
        final = self.steps[1][1]
        if not (isinstance(first, Estimator) and isinstance(final, Estimator)):
            return None
        if may_reject(final) or not (final._IS_SINGLE and hasattr(final, "_learn")):
            return None
        return first._settled_levels(row)

    def _learn_row(self, row: object, y: "Label") -> None:
        final = self._online_final()
        transforms = self._steps()[1 if self._source() else 0 : -1]
        if all(step._IS_NUMERIC and step._state and not step._state.adapts for step in transforms):
            for step in transforms:
                check_storable(step, final, row)
                row = step._predictor().features_of(row, 0)
            final.learn_one(row, y)
        elif not all(step._IS_NUMERIC for step in transforms):
            final.learn_one(next(iter(_chain.through(transforms, [row]))), y)
        else:
            self._check_params()
            _fitting.learn_along(self._steps(), final, row, y)
        if IN_MONTY:
            self._publish()

    def forget(self, label: "Label") -> None:
        """Remove a class from the final estimator."""
        final = self._online_final()
        if final._ROLE != CLASSIFIER:
            raise ValueError("a %s has no classes to forget" % type(final).__name__)
        final._forget(label)
        self._publish()

    def decision_function(self, X: "Table") -> "Array[Label]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return results.result(self._predictor()._decisions(X, self._by_pair()), X)

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """For each row, the probability of each of `classes_`."""
        return self._predictor().predict_proba(X)

    def transform(self, X: "Table") -> "Array[list[float]]":
        """The rows as the final estimator sees them; or as it transforms them, if it can."""
        final = self._final()
        if final._ROLE not in (TRANSFORMER, WINDOW) and hasattr(final, "transform"):
            return results.result(_chain.call(self._steps(), "transform", X), X)
        return self._predictor().transform(X)

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> "Array[list[float]]":
        """`fit`, and then `transform` the same rows."""
        return self.fit(X, y).transform(X)

    def score(self, X: "Table", y: "Column | None" = None) -> float:
        """A classifier's accuracy, a regressor's R^2, or else the final estimator's own score."""
        final = self._final()
        if final._ROLE == CLUSTERER or (y is None and not final._IS_NUMERIC):
            return _chain.score(self._steps(), X, y)
        if y is None:
            raise ValueError("score needs y")
        return self._predictor().score(X, y)

    def inverse_transform(self, X: "Table") -> "Array[Label]":
        """The rows that `transform` would turn into X. Every step must have this method."""
        return results.result(_chain.inverse_transform(self._steps(), X), X)

    def fit_predict(self, X: "Table", y: "Column | None" = None) -> "Array[Label]":
        """`fit`, and then `predict` the same rows."""
        return self.fit(X, y).predict(X)

    def score_samples(self, X: "Table") -> "Array[float]":
        """That of the final estimator."""
        return results.result(_chain.call(self._steps(), "score_samples", X), X)

    def get_feature_names_out(self, input_features: "Iterable[str] | None" = None) -> "Array[str]":
        """The name of each column that it makes, if all its steps are transforms."""
        return self._as_fitted(_chain.names_out(self._steps(), input_features))

    def push(self, sample: object) -> "Label":
        """Take one raw sample. Returns a label if it completes a window or event, or else None."""
        if isinstance(sample, dict):
            (sample,) = self._predictor()._samples([sample])
        row = self._stream_for(sample).push(sample)
        return None if row is None else self._predictor()._latest_label(row)

    def push_block(self, samples: "Table") -> "tuple[Label, ...]":
        """Take rows of samples, or an interleaved array. Returns the labels that they complete."""
        rows = self._stream_for(samples).push_block(samples)
        return self._predictor()._block_labels(rows) if rows else ()

    def latest_features(self) -> "list[float] | None":
        """The features of the last window or event that was pushed, or None before the first."""
        return self._steps()[0]._predictor().latest_features()

    def latest_scores(self) -> "float | list[float] | None":
        """What `decision_function` gives for the last window or event, or None before the first."""
        return self._predictor()._latest_scores(self._by_pair())

    def latest_proba(self) -> "list[float] | None":
        """What `predict_proba` gives for the last window or event, or None before the first."""
        return self._predictor().latest_proba()

    def reset(self) -> None:
        """Forget the samples pushed so far, as between two recordings."""
        window = self._window()
        if window:
            window.reset()

    def get_params(self, deep: bool = True) -> "dict[str, Any]":
        """Its own; and if `deep`, each step by its name and each of its parameters."""
        own = Learner.get_params(self)
        return nesting.with_parts(own, self.steps) if deep else own

    def set_params(self, **params: object) -> "Self":
        """Change its own, a step by its name, or a step's parameter as `name__parameter`."""
        own, settings = nesting.pipeline_settings(self.steps, params, self._PARAMS)

        def change() -> None:
            for step, setting in settings:
                nesting.set_on(step, setting)
            Learner.set_params(self, **own)
            self._parts = ()

        commit(change)
        return self

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        """Every step's buffers, and the transformed copies of X.

        Behind a window, give windows. Behind events, give recordings, and the samples in each.
        """
        self._check_params()
        steps, source = self._steps(), self._source()
        return _step_list.memory_needed(steps, source, n_samples, n_features, n_classes, online)

    def __getitem__(self, key: "int | str | slice") -> "Any":
        """A step, by its position or its name; or for a slice, a pipeline of those very steps."""
        if isinstance(key, slice):
            return Pipeline(self.steps[key])
        return bunch.Bunch(dict(self.steps))[key] if isinstance(key, str) else self.steps[key][1]

    def _check_params(self) -> None:
        check_that(False, "transform_input", self.transform_input, "", None)
        check_that(not isinstance(self.memory, float), "memory", self.memory, "a path", None)
        _step_list.check_names(self.steps)
        _step_list.check_steps(self._named(), self._source())

    def _named(self) -> "Sequence[tuple[str, Estimator]]":
        """Its single steps: `steps` itself, if each of those is one."""
        for _, step in self.steps:
            if not (isinstance(step, Estimator) and step._IS_SINGLE):
                return _step_list.flattened(self.steps)
        return self.steps

    def _steps(self) -> "list[Estimator]":
        return [step for _, step in self._named()]

    def _final(self) -> Estimator:
        return self._steps()[-1]

    def _online_final(self) -> "OnlineLearner":
        _, step = self.steps[-1]
        if not hasattr(step, "_learn"):
            _, step = _step_list.flattened(self.steps)[-1]
        if not hasattr(step, "_learn"):
            raise ValueError("a %s cannot learn online" % type(self.steps[-1][1]).__name__)
        final: OnlineLearner = step
        return final

    def _by_pair(self) -> bool:
        return getattr(self._final(), "decision_function_shape", "") == "ovo"

    def _source(self) -> "StreamFeatures | None":
        """The first step, if that takes raw samples."""
        _, first = self.steps[0]
        return first if getattr(first, "_ROLE", None) == WINDOW else None

    def _window(self) -> "Stream | None":
        source = self._source()
        return source._stream() if source else None

    def _stream_for(self, samples: object) -> "Stream":
        """The stream to push them to. It asks nothing of the later steps, which might allocate."""
        if self._whole is None:
            self._predictor()  # which refuses a pipeline that is not fitted
        _, step = self.steps[0]
        first: Predictor = step._predictor()
        first._check_names(samples)
        return first.required_stream()

    def _fit_steps(
        self,
        X: "Table",
        y: "Column | None",
        progress: "Callback | None",
        partly: bool,
        finish: "Callable[..., object]",
    ) -> None:
        _fitting.fit(self._steps(), self._source(), X, y, progress, partly, finish)
        for step in self._steps():  # each may have seen X only as a Matrix
            step._note_form(X, y)
        if self._source():
            self._predictor()  # joined now, so that not even the first push allocates
        self._publish()

    def _predictor(self) -> "Predictor":
        if self._whole is None or not is_current(self._parts, self.steps):
            named, steps = self._named(), self._steps()
            chain = None if are_stages(steps) else _chain.chain_for(named)
            if chain:
                return chain
            parts = [step._predictor() for step in steps]
            self._parts = ()  # so that, cut short, this is done again
            self._whole = joined(parts, steps[-1], self._whole.recipe_json if self._whole else b"")
            if named is self.steps:  # of nested steps, `is_current` could not tell
                self._parts = parts
            return self._whole
        if self._whole.head:  # a learner's classes change within its own predictor
            self._whole.classes_ = self._whole.head.classes
        self._whole.column_names = self._parts[0].column_names  # the first step keeps them
        return self._whole

    def _attribute(self, name: str) -> object:
        if name == "named_steps":
            return bunch.Bunch(dict(self.steps))
        if name in ("classes_", "converged_"):
            return self._final()._attribute(name)
        if name in ("feature_names_in_", "n_features_in_") and self._final()._state:
            return getattr(self._predictor(), name)
        return Learner._attribute(self, name)

    def _gives_numpy(self) -> bool:
        return any(step._gives_numpy() for step in self._steps())

    def _publish(self) -> None:
        for _, step in self.steps if IN_MONTY else ():
            if isinstance(step, Pipeline):
                step._publish()
        Learner._publish(self)


def make_pipeline(
    *steps: object, memory: object = None, transform_input: None = None, verbose: bool = False
) -> Pipeline:
    """A Pipeline whose steps are named after their classes, in lower case."""
    names = [step if isinstance(step, str) else type(step).__name__.lower() for step in steps]
    numbered = [
        "%s-%d" % (name, names[:i].count(name) + 1) if names.count(name) > 1 else name
        for i, name in enumerate(names)
    ]
    named = list(zip(numbered, steps))
    return Pipeline(named, transform_input=transform_input, memory=memory, verbose=verbose)
