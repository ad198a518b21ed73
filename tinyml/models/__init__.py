"""Private: fitted numbers and prediction. Nothing here trains.

This file holds what every model needs: the stages' interface, the head that picks a label, and
the predictor that runs them. Each kind of stage has a module of its own.
"""

from tinyml.core import ITEM_BYTES, checked_row, packed, sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data

# What the outputs are:
SCORES = 0  # one for each class, or for two classes a single one, positive for the second
PAIRS = 1  # one for each pair of classes, positive for the later of the two
SHARES = 2  # a vote of zero or more for each class; no votes at all means "unknown"
# How scores become probabilities, if they do:
SOFTMAX, SIGMOIDS = 1, 2


def finite(value: float) -> float:
    if value - value != 0:
        raise ValueError("a score overflowed: the row is too far out")
    return value


class Stage:
    """A window, a transform or a model: a few integer sizes, and arrays that follow from them.

    The sizes start with the number of inputs and of outputs. docs/format.md lists the rest.
    While a model is still learning, its arrays may be longer than its sizes say.
    """

    kind = 0  # its number in the model file: transforms below 16, models from there on
    types = ""  # the typecode of each array
    scratch = 0  # further bytes that it holds in order to predict
    unit = 1.0  # the real value of an output of 1
    precision = "f"  # the typecode to which a row is rounded on its way here

    def __init__(self, sizes: "list[int]", arrays: "list[Buffer]") -> None:
        self.sizes = sizes
        self.arrays = arrays

    def apply(self, row: "Data") -> "Data":
        """A transform's new row. For a model, the work that all its outputs share."""
        raise NotImplementedError

    def output(self, state: "Data", m: int) -> float:
        """A model's output m, from the result of `apply`. The two steps let a vote skip some."""
        value: float = state[m]
        return value


class Head(Stage):
    """The classes in order, the label for "unknown", and the rule that picks among them."""

    kind = 32
    types = "f"

    def __init__(
        self,
        classes: "Data",
        rule: int = SCORES,
        link: int = 0,
        temperature: float = 1.0,
        unknown: "Data" = None,
    ) -> None:
        self.classes, self.rule, self.link, self.unknown = classes, rule, link, unknown
        self.arrays = [packed("f", [temperature])]
        if rule == PAIRS:
            from tinyml.models.pairs import winner

            self.winner = winner

    def label(self, model: Stage, state: "Data") -> "Data":
        """The answer, with ties to the lowest class. On integer outputs it allocates nothing."""
        classes = self.classes
        if self.rule == PAIRS:
            return classes[self.winner(model, state, len(classes))]
        best, top = 0, finite(model.output(state, 0))
        if self.rule == SCORES and len(classes) < 3:
            return classes[-1 if top > 0 else 0]
        for c in range(1, len(classes)):
            score = finite(model.output(state, c))
            if score > top:
                best, top = c, score
        return self.unknown if self.rule == SHARES and top <= 0 else classes[best]


class Predictor:
    """In order, and each optional: a window, transforms, a model, and a classifier's head."""

    _columns = b""  # the desktop's recipe for turning a table into rows

    def __init__(self, stages: list[Stage]) -> None:
        self._stages = stages
        rest: Data = list(stages)
        self._transforms = rest
        self._window: Data = rest.pop(0) if rest[0].kind == 1 else None
        self._head: Data = rest.pop() if rest and rest[-1].kind == 32 else None
        self._model: Data = rest.pop() if rest and not 0 < rest[-1].kind < 16 else None
        if self._head:
            self.classes_: list[Data] = self._head.classes
        # Behind a window, a row is the window's features.
        self.n_features_in_ = stages[0].sizes[1 if self._window else 0]

    def predict_one(self, row: "Data") -> "Data":
        """The label of one row. A regressor gives a number, or a list for several targets."""
        return self._answer(self._features(row, 0))

    def predict(self, X: "Data") -> "list[Data]":
        return self._each(X, self._answer)

    def decision_function(self, X: "Data") -> "list[Data]":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        from tinyml.models import scores

        return scores.decision_function(self, X)

    def predict_proba(self, X: "Data") -> "list[list[float]]":
        from tinyml.models import scores

        return scores.predict_proba(self, X)

    def score(self, X: "Data", y: "Data") -> float:
        """A classifier's accuracy, or a regressor's R^2."""
        from tinyml.core import scoring

        if self._window:
            X, y = self._window.cut(X, y)[:2]
        return (scoring.accuracy_score if self._head else scoring.r2_score)(y, self.predict(X))

    def transform(self, X: "Data") -> "list[list[float]]":
        """The rows as the model sees them."""
        return self._each(X, list)

    def push(self, sample: "Data") -> "Data":
        """Take one raw sample. Returns a label when it completes a window, and else None."""
        if not self._window:
            raise ValueError("push needs a model that starts with a window")
        row = self._window.push(sample)
        return row and self.predict_one(row)

    def reset(self) -> None:
        """Forget the samples pushed so far, as between two recordings."""
        if self._window:
            self._window.reset()

    def nbytes(self) -> int:
        """The bytes of the buffers that a board holds in order to predict."""
        total = 0
        for stage in self._stages:
            total += stage.scratch
            for typecode, array in zip(stage.types, stage.arrays):
                total += ITEM_BYTES[typecode] * len(array)
        return total

    def _predictor(self) -> "Predictor":
        return self

    def _each(self, X: "Data", function: "Data") -> "list[Data]":
        if self._window:
            X = self._window.cut(X)[0]
        return [function(self._features(row, i)) for i, row in enumerate(sequence(X)[0])]

    def _features(self, row: "Data", number: int) -> "Data":
        if self.n_features_in_:  # a model over strings, graphs or other objects has none
            row = checked_row(row, self.n_features_in_, number, self._stages[0].precision)
        for stage in self._transforms:
            row = stage.apply(row)
        return row

    def _answer(self, row: "Data") -> "Data":
        if self._head:
            return self._head.label(self._model, self._model.apply(row))
        values = self._outputs(row)
        return values[0] if len(values) == 1 else values

    def _outputs(self, row: "Data") -> "list[float]":
        model = self._model
        if not model:
            raise ValueError("this model can only transform")
        state = model.apply(row)
        return [finite(model.output(state, m) * model.unit) for m in range(model.sizes[1])]
