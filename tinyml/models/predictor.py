"""Running rows through a model's stages. `load` gives a predictor, and every estimator has one."""

from tinyml.core.checks import checked_row, sequence
from tinyml.core.delay import delayed
from tinyml.core.platform import IN_MONTY
from tinyml.models.head import Head
from tinyml.models.stage import Model, Stream, Transform, finite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, Protocol

    from tinyml.core import frames, scoring
    from tinyml.core.hints import Column, Ints, Label, Scores, T, Table, Values
    from tinyml.models import probabilities, raw_rows, recipe, recordings
    from tinyml.models.stage import Stage

    class Fitted(Protocol):
        """A fitted estimator, pipeline or search, or a loaded model."""

        def _predictor(self) -> "Predictor": ...

else:
    recordings = delayed("tinyml.models.recordings")
    raw_rows = delayed("tinyml.models.raw_rows")
    frames = delayed("tinyml.core.frames")
    scoring = delayed("tinyml.core.scoring")
    probabilities = delayed("tinyml.models.probabilities")


class Predictor:
    """A fitted model that only predicts. It has `n_features_in_`, and a classifier `classes_`.

    If it was fitted on a data frame, `feature_names_in_` lists the columns that it expects.

    Its stages, in order and each optional, are a window or events, transforms, a model and a head.
    The first transforms may be encodings, which take a table's rows. A model that has the names of
    its columns also takes a row as a dict.
    """

    _columns = b""  # the command line's recipe for turning a table into rows
    _recipe: "recipe.Recipe | None" = None  # that, once a dict has needed it
    _names: "Sequence[str]" = ()  # those of the columns, if it was fitted on a data frame
    classes_: "list[Label]"
    feature_names_in_: "list[str]"
    # Only an 8-bit model has these two, but any file may hold one.
    quantize_row: "Callable[[Iterable[float]], Ints]"
    predict_quantized: "Callable[[Sequence[int]], Label]"

    def __init__(self, stages: "Sequence[Stage]") -> None:
        self._stages = stages
        self._window: Stream | None = None
        self._transforms: list[Transform] = []
        self._model: Model | None = None
        self._head: Head | None = None
        for stage in stages:
            if isinstance(stage, Stream):
                self._window = stage
            elif isinstance(stage, Transform):
                self._transforms.append(stage)
            elif isinstance(stage, Model):
                self._model = stage
            elif isinstance(stage, Head):
                self._head = stage
                self.classes_ = stage.classes
        self._takes_cells = stages[0].takes_cells
        # Behind a window, a row is the window's features.
        self.n_features_in_ = self._window.n_outputs if self._window else stages[0].n_inputs

    def predict_one(self, row: object) -> "Label":
        """The label of one row. A regressor gives a number, or a list for several targets."""
        return self._answer(self._features(self._row(row), 0) if self.n_features_in_ else row)

    def predict(self, X: "Table") -> "list[Label]":
        """`predict_one` for each row; behind a window, for each window of the samples X.

        Behind events, each row is a recording.
        """
        return self._each(X, self._answer)

    def decision_function(self, X: "Table") -> "Scores":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._decisions(X, False)

    def predict_proba(self, X: "Table") -> "list[list[float]]":
        """For each row, the probability of each of `classes_`."""
        head = self._classifier_head()
        return self._each(X, lambda row: probabilities.of_classes(head, self._outputs(row)))

    def score(self, X: "Table", y: "Column") -> float:
        """A classifier's accuracy, or a regressor's R^2."""
        self._check_names(X)
        if self._window:
            X, y, _ = recordings.cut(self._window, self._samples(X), y, self._head is not None)
        measure = scoring.accuracy_score if self._head else scoring.r2_score
        return measure(y, self._each(X, self._answer, True))

    def transform(self, X: "Table") -> "list[list[float]]":
        """The rows as the model sees them."""
        return self._each(X, list)

    def push(self, sample: object) -> "Label":
        """Take one raw sample. Returns a label if it completes a window or event, or else None."""
        if self._names:
            self._check_names(sample)
        if isinstance(sample, dict):
            (sample,) = self._samples([sample])
        stream = self._window  # compared with None, which is quicker than asking for its truth
        row = (self._stream() if stream is None else stream).push(sample)
        return None if row is None else self._label(row)

    def push_block(self, samples: "Table") -> "tuple[Label, ...]":
        """Take rows of samples, or an interleaved array. Returns the labels that they complete."""
        self._check_names(samples)
        rows = self._stream().push_block(self._samples(samples))
        return tuple(map(self._label, rows)) if rows else ()

    def latest_features(self) -> "list[float] | None":
        """The features of the last window or event that was pushed, or None before the first."""
        row = self._stream().latest
        return None if row is None else list(row)

    def latest_scores(self) -> "float | list[float] | None":
        """What `decision_function` gives for the last window or event, or None before the first."""
        return self._latest_scores(False)

    def latest_proba(self) -> "list[float] | None":
        """What `predict_proba` gives for the last window or event, or None before the first."""
        head, row = self._classifier_head(), self.latest_features()
        return row and probabilities.of_classes(head, self._outputs(self._features(row, 0)))

    def reset(self) -> None:
        """Forget the samples pushed so far, as between two recordings."""
        if self._window:
            self._window.reset()

    def nbytes(self) -> int:
        """The bytes of the buffers that a board holds in order to predict."""
        return sum([stage.nbytes() for stage in self._stages])

    def _predictor(self) -> "Predictor":
        return self

    def _stream(self) -> Stream:
        if self._window is None:
            raise ValueError("push needs a model that starts with a window or events")
        return self._window

    def _row(self, given: object) -> object:
        """Behind events, the features of a recording. Anything else is a row already."""
        if self._window and self._window.takes_recordings:
            (given,), _, _ = recordings.cut(self._window, [self._samples(given)])
        return given

    def _samples(self, X: "T") -> "T | Table":
        """A list of dicts as rows of numbers, and any other recording as it is."""
        if isinstance(X, list) and X and isinstance(X[0], dict):
            return raw_rows.samples(self, X)
        return X

    def _take_names(self, X: object) -> None:
        """Remember the columns of a data frame, or of one of its rows."""
        if hasattr(X, "columns") or hasattr(X, "iloc"):
            self._names = frames.names_of(X)

    def _check_names(self, X: object) -> None:
        if self._names and not self._takes_cells:  # an encoding finds its columns by name
            frames.check_names(self._names, X)

    def _each(self, X: "Table", function: "Callable[[Any], T]", is_cut: bool = False) -> "list[T]":
        """The function of each row as the model sees it: its features, or else an object."""
        self._check_names(X)
        if self._window and not is_cut:
            X, _, _ = recordings.cut(self._window, self._samples(X))
        rows, _ = sequence(raw_rows.rows_of(X, self._names) if self._takes_cells else X)
        if not self.n_features_in_:
            return [function(row) for row in rows]
        return [function(self._features(row, i)) for i, row in enumerate(rows)]

    def _features(self, row: object, number: int) -> "Values":
        if self._takes_cells:
            return raw_rows.features(self, row, number)
        if isinstance(row, dict):
            row = raw_rows.from_names(self, row, number)
        elif self._names:
            self._check_names(row)
        values: Values = checked_row(row, self.n_features_in_, number)
        for transform in self._transforms:
            values = transform.apply(values)
        return values

    def _label(self, row: "Values") -> "Label":
        """That of a row from its stream."""
        return self._answer(self._features(row, 0))

    def _answer(self, features: object) -> "Label":
        if self._head and self._model:
            return self._head.label(self._model, self._model.apply(features))
        outputs = self._outputs(features)
        return outputs[0] if len(outputs) == 1 else outputs

    def _outputs(self, features: object) -> "list[float]":
        model = self._model
        if not model:
            raise ValueError("this model can only transform")
        shared = model.apply(features)
        return [finite(model.output(shared, m) * model.unit) for m in range(model.n_outputs)]

    def _decisions(self, X: "Table", by_pair: bool) -> "list[float | list[float]]":
        head = self._classifier_head()
        return self._each(X, lambda row: probabilities.decision(head, self._outputs(row), by_pair))

    def _latest_scores(self, by_pair: bool) -> "float | list[float] | None":
        head, row = self._classifier_head(), self.latest_features()
        return row and probabilities.decision(head, self._outputs(self._features(row, 0)), by_pair)

    def _classifier_head(self) -> Head:
        if not self._head:
            raise ValueError("only a classifier has scores and probabilities")
        return self._head

    def _attribute(self, name: str) -> object:
        if name == "feature_names_in_" and self._names:
            return list(self._names)
        if name in ("learn_one", "partial_fit", "learn_latest"):
            raise AttributeError("no %s: to go on learning, use load(path, into=estimator)" % name)
        raise AttributeError("%r object has no attribute %r" % (type(self).__name__, name))


if not (TYPE_CHECKING or IN_MONTY):  # mypy sees only the attributes that the class declares
    Predictor.__getattr__ = Predictor._attribute
