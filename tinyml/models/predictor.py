"""Running rows through a model's stages. `load` gives a predictor, and every estimator has one."""

from tinyml.core.checks import checked_row, exact_row, sequence
from tinyml.core.delay import delayed
from tinyml.core.platform import IN_MONTY, IN_WEBASSEMBLY
from tinyml.models.head import Head, label_for_strangers
from tinyml.models.stage import Model, Stream, Transform, finite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, Protocol

    from tinyml.core import frames, scoring, webassembly
    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Column, Ints, Label, T, Table, Values
    from tinyml.models import probabilities, raw_rows, recipe, recordings
    from tinyml.models.stage import Stage

    class Fitted(Protocol):
        """A fitted estimator, pipeline or search, or a loaded model."""

        def _predictor(self) -> "Predictor": ...

else:
    results = delayed("tinyml.core.arrays.results")
    recordings = delayed("tinyml.models.recordings")
    raw_rows = delayed("tinyml.models.raw_rows")
    frames = delayed("tinyml.core.frames")
    scoring = delayed("tinyml.core.scoring")
    probabilities = delayed("tinyml.models.probabilities")
    webassembly = delayed("tinyml.core.webassembly")


class Predictor:
    """A fitted model that only predicts. It has `n_features_in_`, and a classifier `classes_`.

    If it was fitted on a data frame, `feature_names_in_` lists the columns that it expects.

    Its stages, in order and each optional, are a window or events, transforms, a model and a head.
    The first transforms may be encodings, which take a table's rows. A model that has the names of
    its columns also takes a row as a dict.

    Users get the methods from `predict_one` to `nbytes`. The package's own tools, such as the
    command line, also read `stages` and its parts (`stream`, `transforms`, `model`, `head`), and
    follow a row through `features_of`, `outputs_of` and `answer_for`.
    """

    recipe_json = b""  # the command line's recipe for turning a table into rows
    _row_encoder: "recipe.RowEncoder | None" = None  # that, once a dict has needed it
    column_names: "Sequence[str]" = ()  # those of the columns, if it was fitted on a data frame
    classes_: "list[Label]"
    feature_names_in_: "list[str]"
    # Only an 8-bit model has these two, but any file may hold one.
    quantize_row: "Callable[[Iterable[float]], Ints]"
    predict_quantized: "Callable[[Sequence[int]], Label]"

    def __init__(self, stages: "Sequence[Stage]") -> None:
        self.stages = stages
        self.stream: Stream | None = None
        self.transforms: list[Transform] = []
        self.model: Model | None = None
        self.head: Head | None = None
        for stage in stages:
            if isinstance(stage, Stream):
                self.stream = stage
            elif isinstance(stage, Transform):
                self.transforms.append(stage)
            elif isinstance(stage, Model):
                self.model = stage
            elif isinstance(stage, Head):
                self.head = stage
                self.classes_ = stage.classes
        self.takes_cells = stages[0].takes_cells
        self.takes_all_digits = bool(self.transforms) and self.transforms[0].takes_all_digits
        # Behind a window, a row is the window's features.
        self.n_features_in_ = self.stream.n_outputs if self.stream else stages[0].n_inputs

    def predict_one(self, row: object) -> "Label":
        """The label of one row. A regressor gives a number, or a list for several targets."""
        if self.stream and self.stream.takes_recordings:
            return self.answers([self._samples(row)])[0]
        return self.answer_for(self.features_of(row, 0) if self.n_features_in_ else row)

    def predict(self, X: "Table") -> "Array[Label]":
        """`predict_one` for each row; behind a window, for each window of the samples X.

        Behind events, each row is a recording.
        """
        return results.result(self.answers(X), X)

    def decision_function(self, X: "Table") -> "Array[Label]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return results.result(self._decisions(X, False), X)

    def predict_proba(self, X: "Table") -> "Array[list[float]]":
        """For each row, the probability of each of `classes_`."""
        return results.result(self.chances(X), X)

    def score(self, X: "Table", y: "Column") -> float:
        """A classifier's accuracy, or a regressor's R^2."""
        self._check_names(X)
        measure = scoring.accuracy_score if self.head else scoring.r2_score
        if self.stream and self.stream.takes_recordings:
            return measure(y, self.answers(X))
        if self.stream:
            X, y, _ = recordings.cut(self.stream, self._samples(X), y, self.head is not None)
        return measure(y, self.for_each_row(X, self.answer_for, True))

    def transform(self, X: "Table") -> "Array[list[float]]":
        """The rows as the model sees them."""
        return results.result(self.transformed(X), X)

    def push(self, sample: object) -> "Label":
        """Take one raw sample. Returns a label if it completes a window or event, or else None."""
        stream = self.stream  # compared with None, which is quicker than asking for its truth
        if stream is not None and stream.gather(sample):
            return None
        if self.column_names:
            self._check_names(sample)
        if isinstance(sample, dict):
            (sample,) = self._samples([sample])
        row = (self.required_stream() if stream is None else stream).push(sample)
        return None if row is None else self._latest_label(row)

    def push_block(self, samples: "Table") -> "tuple[Label, ...]":
        """Take rows of samples, or an interleaved array. Returns the labels that they complete."""
        self._check_names(samples)
        rows = self.required_stream().push_block(self._samples(samples))
        return self._block_labels(rows) if rows else ()

    def latest_features(self) -> "list[float] | None":
        """The features of the last window or event that was pushed, or None before the first."""
        row = self.required_stream().latest
        return None if row is None else list(row)

    def latest_scores(self) -> "float | list[float] | None":
        """What `decision_function` gives for the last window or event, or None before the first."""
        return self._latest_scores(False)

    def latest_proba(self) -> "list[float] | None":
        """What `predict_proba` gives for the last window or event, or None before the first."""
        head, row = self._classifier_head(), self.latest_features()
        return row and probabilities.of_classes(head, self.outputs_of(self.features_of(row, 0)))

    def reset(self) -> None:
        """Forget the samples pushed so far, as between two recordings."""
        if self.stream:
            self.stream.reset()

    def nbytes(self) -> int:
        """The bytes of the buffers that a board holds in order to predict."""
        return sum([stage.nbytes() for stage in self.stages])

    def _predictor(self) -> "Predictor":
        return self

    def answers(self, X: "Table") -> "list[Label]":
        """`predict` as a plain list, for the package's own use."""
        return self._judged(self.for_each_row(X, self.answer_for), X)

    def chances(self, X: "Table") -> "list[list[float]]":
        """Likewise, `predict_proba`."""
        head = self._classifier_head()
        return self.for_each_row(
            X, lambda row: probabilities.of_classes(head, self.outputs_of(row))
        )

    def transformed(self, X: "Table") -> "list[list[float]]":
        """Likewise, `transform`."""
        return self.for_each_row(X, list)

    def required_stream(self) -> Stream:
        """Its `stream`, for a caller that cannot do without one."""
        if self.stream is None:
            raise ValueError("push needs a model that starts with a window or events")
        return self.stream

    def _row(self, given: object) -> object:
        """Behind events, the features of a recording. Anything else is a row already."""
        if self.stream and self.stream.takes_recordings:
            (given,), _, _ = recordings.cut(self.stream, [self._samples(given)])
        return given

    def _samples(self, X: "T") -> "T | Table":
        """A list of dicts as rows of numbers, and any other recording as it is."""
        if isinstance(X, list) and X and isinstance(X[0], dict):
            return raw_rows.samples(self, X)
        return X

    def _take_names(self, X: object) -> None:
        """Remember the columns of a data frame, or of one of its rows."""
        if hasattr(X, "columns") or hasattr(X, "iloc"):
            self.column_names = frames.names_of(X)

    def _check_names(self, X: object) -> None:
        if self.column_names and not self.takes_cells:  # an encoding finds its columns by name
            frames.check_names(self.column_names, X)

    def for_each_row(
        self, X: "Table", function: "Callable[[Any], T]", is_cut: bool = False
    ) -> "list[T]":
        """The function of each row as the model sees it: its features, or else an object."""
        self._check_names(X)
        if self.stream and not is_cut:
            X, _, _ = recordings.cut(self.stream, self._samples(X))
        rows, _ = sequence(raw_rows.rows_of(X, self.column_names) if self.takes_cells else X)
        if self.takes_all_digits and not self.stream and getattr(X, "typecode", "") == "f":
            self.transforms[0].check_rounded_rows()
        if IN_WEBASSEMBLY:
            function = webassembly.watched(function)
        if not self.n_features_in_:
            return [function(row) for row in rows]
        return [function(self.features_of(row, i)) for i, row in enumerate(rows)]

    def features_of(self, row: object, number: int) -> "Values":
        """Row `number`, checked and transformed: what the model takes."""
        if self.takes_cells:
            return raw_rows.features(self, row, number)
        if isinstance(row, dict):
            row = raw_rows.from_names(self, row, number)
        elif self.column_names:
            self._check_names(row)
        transforms = self.transforms
        if transforms and transforms[0].checks_rows:
            values, transforms = transforms[0].checked(row, number), transforms[1:]
        else:
            check = exact_row if self.takes_all_digits else checked_row
            values = check(row, self.n_features_in_, number)
        for transform in transforms:
            values = transform.apply(values)
        return values

    def _label(self, row: "Values") -> "Label":
        """That of a row from its stream."""
        return self.answer_for(self.features_of(row, 0))

    def _latest_label(self, row: "Values") -> "Label":
        label = self._label(row)
        is_known = self.required_stream().latest_is_known
        return label if is_known else self.with_unknown([label], [0])[0]

    def _block_labels(self, rows: "Sequence[Values]") -> "tuple[Label, ...]":
        labels = [self._label(row) for row in rows]
        return tuple(self.with_unknown(labels, self.required_stream().unknown_rows))

    def _judged(self, answers: "list[Label]", X: "Table") -> "list[Label]":
        """`with_unknown`, if X holds recordings."""
        if self.stream and self.stream.takes_recordings:
            return self.with_unknown(answers, recordings.unknown_in(self.stream, X))
        return answers

    def with_unknown(self, answers: "list[Label]", places: "Iterable[int]") -> "list[Label]":
        """The answers, once those for events that are like no example have lost their labels."""
        unknown = self._unknown_label()
        for at in () if unknown is None else places:
            answers[at] = unknown
        return answers

    def _unknown_label(self) -> "Label":
        head = self.head
        if head and head.unknown is not None:
            return head.unknown
        return label_for_strangers(head.classes) if head else None

    def answer_for(self, features: object) -> "Label":
        """The label, or a regressor's numbers."""
        if self.head and self.model:
            return self.head.label(self.model, self.model.apply(features))
        outputs = self.outputs_of(features)
        return outputs[0] if len(outputs) == 1 else outputs

    def outputs_of(self, features: object) -> "list[float]":
        """The model's outputs, before any head turns them into a label."""
        model = self.model
        if not model:
            raise ValueError("this model can only transform")
        shared = model.apply(features)
        outputs = [finite(model.output(shared, m) * model.unit) for m in range(model.n_outputs)]
        return self.with_targets(outputs)

    def with_targets(self, outputs: "list[float]") -> "list[float]":
        """A regressor's outputs, with any origin that was taken off its targets."""
        for transform in self.transforms:
            if transform.n_targets:
                outputs = transform.with_targets(outputs)
        return outputs

    def _decisions(self, X: "Table", by_pair: bool) -> "list[float | list[float]]":
        head = self._classifier_head()
        return self.for_each_row(
            X, lambda row: probabilities.decision(head, self.outputs_of(row), by_pair)
        )

    def _latest_scores(self, by_pair: bool) -> "float | list[float] | None":
        head, row = self._classifier_head(), self.latest_features()
        return row and probabilities.decision(
            head, self.outputs_of(self.features_of(row, 0)), by_pair
        )

    def _classifier_head(self) -> Head:
        if not self.head:
            raise ValueError("only a classifier has scores and probabilities")
        return self.head

    def _attribute(self, name: str) -> object:
        if name == "feature_names_in_" and self.column_names:
            return list(self.column_names)
        if name in ("learn_one", "partial_fit", "learn_latest"):
            raise AttributeError("no %s: to go on learning, use load(path, into=estimator)" % name)
        raise AttributeError("%r object has no attribute %r" % (type(self).__name__, name))


if not (TYPE_CHECKING or IN_MONTY):  # mypy sees only the attributes that the class declares
    Predictor.__getattr__ = Predictor._attribute


def as_predictor(fitted: "Fitted") -> Predictor:
    """The predictor inside a fitted estimator, pipeline or search. A loaded model is its own."""
    return fitted._predictor()
