"""Teaching a saved TeachableClassifier without the code of estimators and pipelines."""

from tinyml.core.buffers import packed
from tinyml.core.delay import delayed
from tinyml.core.labels import MAX_CLASSES, checked_label, in_order
from tinyml.core.progress import SPARE_BYTES, commit
from tinyml.models.head import Head
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.int8.predictor import QuantizedPredictor
from tinyml.solvers.linear.teaching import Pupil, flat, pupil_of, saved_typical
from tinyml.modelfile._reader import read_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Label
    from tinyml.models import recordings
    from tinyml.models.predictor import Predictor
    from tinyml.modelfile._format import Path, Readable
    from tinyml.modelfile._resume import Buffer
else:
    recordings = delayed("tinyml.models.recordings")

FIRST_WORD = b"sTeachableClassifier\0"  # of that step's text. Its reals and its one buffer follow.


def load_teachable(source: "Path | Readable") -> "TeachablePredictor":
    """Read a resumable file that ends in a TeachableClassifier, in order to go on teaching it.

    The result predicts as that of `load` does, and has `learn_latest`, `learn_one` and `forget`.
    `save` it with `resumable=True`. On a board it takes far less heap than `load` with `into`.
    """
    saved, state = read_source(source, True)
    if len(state) < 3 or not bytes(map(int, state[-3][1])).startswith(FIRST_WORD):
        raise ValueError("this file cannot be taught: it holds no resumable TeachableClassifier")
    model, head, (typecode, typical) = saved.model, saved.head, state.pop()
    if not (isinstance(model, ByteNetworkModel) and head and typecode == "b"):
        raise ValueError("invalid model: bad state")
    return TeachablePredictor(saved, saved_typical(model, len(head.classes), typical), state)


class TeachablePredictor(QuantizedPredictor):
    """A loaded model that takes lessons. `state` is the file's, but for the typical rows."""

    def __init__(self, saved: "Predictor", typical: "list[Ints]", state: "list[Buffer]") -> None:
        QuantizedPredictor.__init__(self, saved.stages)
        self.recipe_json, self.column_names = saved.recipe_json, saved.column_names
        self._typical = typical
        self._state = state

    def learn_latest(self, y: "Label") -> None:
        """Teach it the last window or event that was pushed."""
        stream = self.required_stream()
        if stream.latest is None:
            raise ValueError("there is nothing to learn: no window or event has been pushed")
        self._learn(stream.latest, y)
        stream.teach(None)

    def learn_one(self, row: object, y: "Label") -> None:
        """Teach it a row of features; or behind events, a recording."""
        self._learn(self._row(row), y)
        if self.stream and self.stream.takes_recordings:
            recordings.teach(self.stream, [self._samples(row)])

    def forget(self, label: "Label") -> None:
        """Remove a class, unless it is the last."""
        others = [known for known in self.classes_ if known != label]
        if label not in self.classes_ or not others:
            why = "the only class" if label in self.classes_ else "not among the classes"
            raise ValueError("cannot forget %r: it is %s" % (label, why))
        self._become(self._pupil().with_classes(self.classes_, others), others)

    def _learn(self, row: object, y: "Label") -> None:
        label, pupil, classes = checked_label(y), self._pupil(), self.classes_
        lesson = packed("b", self.features_of(row, 0))
        if label not in classes:
            if len(classes) == MAX_CLASSES:
                raise ValueError("no room for the class %r: the limit is %d" % (y, MAX_CLASSES))
            classes = in_order(classes + [label])
            pupil = pupil.with_classes(self.classes_, classes)
        self._become(pupil.after_lesson(lesson, classes.index(label)), classes)

    def _pupil(self) -> Pupil:
        assert isinstance(self.model, ByteNetworkModel)
        return pupil_of(self.model, self._typical)

    def _become(self, pupil: Pupil, classes: "list[Label]") -> None:
        stages = list(self.stages[:-2]) + [pupil.model(), Head(classes)]

        def change() -> None:
            QuantizedPredictor.__init__(self, stages)
            self._typical = pupil.typical

        commit(change, SPARE_BYTES + self._width)

    def _saved_state(self) -> "list[Buffer]":
        return self._state + [("b", flat(self._typical))]
