"""A pipeline whose steps hand whole tables to one another, since not all are numeric stages."""

from tinyml.core.checks import plain, sequence
from tinyml.models.predictor import Predictor
from tinyml.models.recordings import cut
from tinyml.base.estimator import CLASSIFIER, TRANSFORMER, WINDOW
from tinyml.base.nesting import method_of
from tinyml.base.own_step import OwnStep, bare
from tinyml.base.unsaved import Unsaved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from tinyml.core.hints import Column, Label, Scores, T, Table, Values
    from tinyml.base.estimator import Estimator


def through(transforms: "Sequence[Estimator]", X: "Table") -> "Table":
    for step in transforms:
        X = dense(method_of(bare(step), "transform")(X))
    return X


def dense(X: "Table | None") -> "Table":
    if X is None:
        raise ValueError("a step's transform must return the rows, but gave None")
    return X.toarray() if hasattr(X, "toarray") else X


def call(steps: "list[Estimator]", method: str, X: "Table") -> "Scores":
    """What a method of the last step gives for the rows as that step sees them."""
    return method_of(bare(steps[-1]), method)(through(steps[:-1], X))


def score(steps: "list[Estimator]", X: "Table", y: "Column | None") -> float:
    final = steps[-1]
    if not hasattr(final, "score"):
        raise ValueError("a %s has no score" % type(final).__name__)
    return float(final.score(through(steps[:-1], X), y))


def inverse_transform(steps: "list[Estimator]", X: "Table") -> "Scores":
    for step in reversed(steps[1:]):
        X = method_of(bare(step), "inverse_transform")(X)
    return method_of(bare(steps[0]), "inverse_transform")(X)


def names_out(steps: "list[Estimator]", names: "Iterable[str] | None") -> "list[str]":
    for step in steps:
        names = method_of(bare(step), "get_feature_names_out")(names)
    return [] if names is None else list(names)


def chain_for(named: "Sequence[tuple[str, Estimator]]") -> "Chain | None":
    """None if the fitted steps are stages that one Predictor can run, and so a file can hold."""
    steps, after_numbers = [step for _, step in named], False
    for name, step in named:
        what = "the step %r, of class %s" % (name, type(bare(step)).__name__)
        if isinstance(step, OwnStep):
            return Chain(steps, what)
        first = step._predictor().stages[0]
        if isinstance(first, Unsaved):
            return Chain(steps, "the step %r, which is %s" % (name, first.what))
        is_learner = step._ROLE not in (TRANSFORMER, WINDOW)
        if (first.takes_cells and after_numbers) or (is_learner and step is not steps[-1]):
            return Chain(steps, what + " in that place")
        after_numbers = not first.takes_cells
    return None


class Chain(Predictor):
    """It answers as a Predictor does, but by calling each step. `what` keeps it from a file."""

    def __init__(self, steps: "list[Estimator]", what: str) -> None:
        Predictor.__init__(self, [Unsaved(what)])
        self.steps = steps
        self.n_features_in_ = getattr(bare(self.steps[0]), "n_features_in_", 0)
        self.column_names = self.steps[0]._predictor().column_names if self.steps[0]._state else ()
        self.rest = self.steps  # those after a window
        if self.steps[0]._ROLE == WINDOW:
            self.stream, self.rest = self.steps[0]._predictor().required_stream(), self.steps[1:]

    def predict_one(self, row: object) -> "Label":
        return self._judged([self._label(self._row(row))], [row])[0]

    def answers(self, X: "Table") -> "list[Label]":
        return self._judged(call(self.steps, "predict", X), X)

    def chances(self, X: "Table") -> "list[list[float]]":
        return call(self.steps, "predict_proba", X)

    def score(self, X: "Table", y: "Column") -> float:
        if self.stream:
            X, y, _ = cut(self.stream, X, y, self.steps[-1]._ROLE == CLASSIFIER)
        return score(self.rest, X, y)

    def transformed(self, X: "Table") -> "list[list[float]]":
        transforms = self.steps if hasattr(bare(self.steps[-1]), "transform") else self.steps[:-1]
        return call(transforms, "transform", X)

    def nbytes(self) -> int:
        return sum([step.nbytes() for step in self.steps if not isinstance(step, OwnStep)])

    def _label(self, row: object) -> "Label":
        return plain(next(iter(sequence(call(self.rest, "predict", [row]), "the answers")[0])))

    def _unknown_label(self) -> "Label":
        """Only tinyml's own classifiers give lists, which can hold any label."""
        final = self.steps[-1]
        return None if isinstance(final, OwnStep) else final._predictor()._unknown_label()

    def _decisions(self, X: "Table", by_pair: bool) -> "list[float | list[float]]":
        return call(self.steps, "decision_function", X)

    def for_each_row(
        self, X: "Table", function: "Callable[[Values], T]", is_cut: bool = False
    ) -> "list[T]":
        return self.steps[-1]._predictor().for_each_row(through(self.steps[:-1], X), function)
