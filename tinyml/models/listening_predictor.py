"""The predictor of a model that listens. It reports words, where others answer every row."""

from tinyml.core.buffers import packed
from tinyml.core.checks import column, sequence
from tinyml.core.delay import delayed
from tinyml.models.head import SCORES
from tinyml.models.int8.limits import SummingModel
from tinyml.models.predictor import Predictor
from tinyml.models.spotter import NOTHING, Spotter
from tinyml.models.stage import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from tinyml.core import scoring
    from tinyml.core.hints import Column, Label, T, Table, Values
    from tinyml.signal import blocks
    from tinyml.models.listening import Listening
    from tinyml.models.stage import Model, Stage
else:
    blocks = delayed("tinyml.signal.blocks")
    scoring = delayed("tinyml.core.scoring")

NETWORKS = (16, 18, 24, 30, 31)  # the kinds of model that may judge a window, the linear included
NOISES, OTHERS = ("noise", "background"), ("other", "unknown")
ROOM = (1 << 25) - 1  # the largest 8-bit output: 16 differences of them are still a small integer


def is_among(label: object, names: "Sequence[str]") -> bool:
    """Whether it is made of these names and underscores, as "_background_noise_" is."""
    parts = str(label).lower().replace("_", " ").split()
    return bool(parts) and all(part in names for part in parts)


def is_background(label: object) -> bool:
    """Whether it marks recordings that hold no word to listen for."""
    return is_among(label, NOISES + OTHERS)


class ListeningPredictor(Predictor):
    """Its stages are a `Listening`, a model that takes that one's bytes as they are, and a head."""

    stream: "Listening"
    model: "Model"

    def __init__(self, stages: "Sequence[Stage]") -> None:
        Predictor.__init__(self, stages)
        head, stream, model = self.head, self.stream, self.model
        require(len(stages) == 3 and head and stages[1].kind in NETWORKS, "order of stages")
        require(head and head.rule == SCORES and len(self.classes_) > 1, "head")
        require(stream.background < len(self.classes_), "listening")
        require(not isinstance(model, SummingModel) or model.largest_output() <= ROOM, "sum")
        self.spotter = Spotter(stream, model, self.classes_)

    def reset(self) -> None:
        self.spotter.reset()

    def push(self, sample: object) -> "Label":
        return self.spotter.hear(sample)

    def push_block(self, samples: "Table") -> "tuple[Label, ...]":
        return self.spotter.hear_block(samples)

    def fresh(self) -> "ListeningPredictor":
        """A copy that has heard nothing."""
        return ListeningPredictor([self.stream.fresh(), self.model, self.stages[-1]])

    def follow(self, recording: object) -> "list[tuple[int, float, Label]]":
        """For each window: the samples so far, the best word's mean score, and any word reported.

        A fresh copy hears the recording, and then silence until the window has passed its end.
        """
        copy = self.fresh().spotter
        flat, step = blocks.interleaved(recording, 1), self.stream.step
        if not len(flat):
            raise ValueError("a recording has no samples")
        moments, unit = [], self.model.unit / self.stream.n_averaged
        for start in range(0, len(flat) + self.stream.length + 2 * step, step):
            block = flat[start : start + step]
            words = copy.hear_block(block) + copy.hear_block([flat[-1]] * (step - len(block)))
            if copy.best != NOTHING:
                moments.append((start + step, copy.top * unit, words[0] if words else None))
        return moments

    def answers(self, X: "Table") -> "list[Label]":
        """For each recording, the first word that is heard, or else the background's class."""
        labels = []
        for recording in sequence(X)[0]:
            words = [word for _, _, word in self.follow(recording) if word is not None]
            labels.append(words[0] if words else self.classes_[self.stream.background])
        return labels

    def score(self, X: "Table", y: "Column") -> float:
        other, labels = self.classes_[self.stream.background], column(y, sequence(X)[1])
        truth = [other if is_background(label) else label for label in labels]
        return scoring.accuracy_score(truth, self.answers(X))

    def for_each_row(
        self, X: "Table", function: "Callable[[Any], T]", is_cut: bool = False
    ) -> "list[T]":
        raise ValueError("a listener scores moments, not recordings: push, and see latest_scores")

    def features_of(self, row: object, number: int) -> "Values":
        return packed("b", [int(level) for level in Predictor.features_of(self, row, number)])
