"""The estimator that learns to listen for words."""

from tinyml.core.buffers import packed
from tinyml.core.generator import Generator
from tinyml.core.params import check_integer, check_limit, check_positive, check_real, check_seed
from tinyml.core.platform import warn
from tinyml.models.features.spectrum import SOUND_RATE
from tinyml.models.listening import Listening
from tinyml.models.listening_predictor import OTHERS, ListeningPredictor
from tinyml.solvers.listening.lessons import Lessons
from tinyml.solvers.listening.recordings import (
    Recordings,
    loudness_of,
    recordings_in,
    span_of,
    total_length,
)
from tinyml.solvers.listening.threshold import peaks_of, threshold_for
from tinyml.solvers.sensors.spectrum_design import mel_bands, mel_edges, size_for
from tinyml.base.estimator import Learner
from tinyml.base.state import State
from tinyml.neural_network import CNNClassifier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Label, Table
    from tinyml.core.progress import Progress
    from tinyml.signal.series import Series

BACKGROUND = OTHERS[0]  # its class
MOST_RATE = 96000
FRAME_SECONDS = 0.032
FRAME_SLACK = 0.9  # a frame may be cut to this share, if that halves its transform
LAYERS = ((16, 5, 2), (24, 5, 2), (24, 5, 1))
FIELD, FIELD_STEP = 29, 4  # the frames that those layers see at once, and at which they move on
MOST_FRAMES = 65
MARGIN = 10  # the frames by which a window is longer than nine words in ten
STRIDE, DEPTH, N_AVERAGED = 2, 88, 5
TAUGHT_TAKES, MOST_COPIES = 4000, 32  # in all, and of one take
TAUGHT_WINDOWS, FEWEST_PASSES, MOST_PASSES = 120000, 3, 20


class Listener(Learner):
    """Listens to a stream of sound, and reports each word once. It has no trigger.

    Each row of X is a recording of one channel, and y names its word. Those named "other",
    "unknown", "noise" or "background" hold everything else. A convolutional network learns from
    most of them, and the rest set its threshold.

    rate          the samples in a second
    false_alarms  the reports in an hour of other sounds for which the threshold is set
    duration      the seconds that are judged at once; None fits the words, from 0.9 to 2.1
    n_copies      of each take, shifted and over noise; None makes about 4,000 in all
    max_iter      the network's passes; None is fewer for more sound
    random_state  the seed for the copies and the network

    A fifth of the takes and a quarter of the rest are held out. The threshold comes from a curve
    through the highest scores of that rest. If it would miss most held-out takes, the fit lowers it
    and warns. `predict` gives the first word that is heard in each recording, or else "other".
    """

    _PARAMS = ("rate", "false_alarms", "duration", "n_copies", "max_iter", "random_state")
    _N_REQUIRED = 1
    _ATTRIBUTES = ("threshold_",)
    classes_: "list[Label]"
    threshold_: float

    def __init__(
        self,
        rate: int,
        false_alarms: float = 8.0,
        *,
        duration: "float | None" = None,
        n_copies: "int | None" = None,
        max_iter: "int | None" = None,
        random_state: "int | None" = None,
    ) -> None:
        self.rate = rate
        self.false_alarms = false_alarms
        self.duration = duration
        self.n_copies = n_copies
        self.max_iter = max_iter
        self.random_state = random_state

    def push(self, sample: object) -> "Label":
        """Take one sample, as a row of one number. Returns a word if one is heard, or else None."""
        return self._predictor().push(sample)

    def push_block(self, samples: "Table") -> "tuple[Label, ...]":
        """Take any number of samples. Returns the words that are heard."""
        return self._predictor().push_block(samples)

    def latest_scores(self) -> "float | list[float] | None":
        """The network's scores for the last window, or None before the first."""
        return self._predictor().latest_scores()

    def reset(self) -> None:
        """Forget the samples so far, as between two recordings."""
        self._predictor().reset()

    def _takes_objects(self) -> bool:
        return True

    def _check_params(self) -> None:
        check_integer("rate", self.rate, SOUND_RATE, MOST_RATE)
        check_positive("false_alarms", self.false_alarms)
        if self.duration is not None:
            check_real("duration", self.duration, 0.9, 8)
        check_limit("n_copies", self.n_copies, 1)
        check_limit("max_iter", self.max_iter, 1)
        check_seed(self.random_state)

    def memory_needed(
        self, n_samples: int, n_features: int, n_classes: int = 2, online: bool = False
    ) -> int:
        raise ValueError("a Listener's fit takes tens of megabytes: train it on a computer")

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> State:
        taught, held = recordings_in(X, y, self.rate).split(self.rate)
        takes = taught.all_takes()
        classes = sorted(list(taught.takes) + [BACKGROUND])
        stream = self._stream([take for _, take in takes], classes.index(BACKGROUND))

        lessons = Lessons(stream, taught, Generator(self.random_state), progress)
        for word, take in takes:
            lessons.add_take(
                take, word, self._copies_for(len(taught.takes[word]), len(classes) - 1)
            )
        lessons.add_background(BACKGROUND, self._copies_for(len(takes), 1))
        passes = min(max(TAUGHT_WINDOWS // len(lessons.labels), FEWEST_PASSES), MOST_PASSES)
        network = CNNClassifier(
            (stream.n_frames, stream.n_bands),
            LAYERS,
            pooling="mean",
            augment=lessons.window,
            alpha=0.01,
            batch_size=32,
            learning_rate_init=0.01,
            max_iter=self.max_iter or passes,
            random_state=self.random_state,
        )
        network.fit(lessons.rows(), lessons.labels, lambda _: progress.tick())
        model, head = network._predictor().stages

        threshold = self._threshold(ListeningPredictor([stream, model, head]), held, progress)
        stream = Listening(stream.sizes, stream.edges, threshold)
        return State([stream, model, head], threshold_=stream.threshold)

    def _stream(self, takes: "Sequence[Series]", background: int) -> Listening:
        """One whose window holds these words, as yet without its threshold."""
        size = size_for(FRAME_SLACK * FRAME_SECONDS * self.rate)
        width = min(round(FRAME_SECONDS * self.rate), size)
        if self.duration is None:
            spans = [span_of(loudness_of(take, width)) for take in takes]
            lengths = sorted([stop - first for first, stop in spans])
            wanted = min(lengths[9 * len(lengths) // 10] + MARGIN, MOST_FRAMES)
        else:
            wanted = round(self.duration / FRAME_SECONDS)
        n_frames = FIELD + FIELD_STEP * max(round((wanted - FIELD + 0.5) / FIELD_STEP), 0)
        pause = n_frames // (2 * STRIDE)
        sizes = [
            int(self.rate),
            size,
            width,
            n_frames,
            STRIDE,
            DEPTH,
            N_AVERAGED,
            pause,
            background,
        ]
        return Listening(sizes, packed("H", mel_edges(size, mel_bands(self.rate), self.rate)), 0.0)

    def _copies_for(self, n_takes: int, n_words: int) -> int:
        """Each word gets about as many in all, and at least a third of what one alone would."""
        usual = TAUGHT_TAKES // min(n_words, 3) // n_takes
        return self.n_copies or min(max(usual, 2), MOST_COPIES)

    def _threshold(
        self, listener: ListeningPredictor, held: Recordings, progress: "Progress"
    ) -> float:
        """It is never under 0, where the background is the likelier class."""
        stream, peaks, tops = listener.stream, [], []
        for sound in held.background():
            scores = [score for _, score, _ in listener.follow(sound.channels[0])]
            peaks += peaks_of(scores, stream.n_frames // stream.stride)
            progress.tick()
        for _, take in held.all_takes():
            tops.append(max([score for _, score, _ in listener.follow(take.channels[0])]))
            progress.tick()
        seconds = total_length(held.background()) / self.rate
        threshold = threshold_for(sorted(peaks, reverse=True), seconds, self.false_alarms)
        usual = sorted(tops)[len(tops) // 2]
        if threshold > max(usual, 0.0):
            warn(
                "for %g false alarms an hour it would miss most words, so the threshold is lower: "
                "expect more false alarms, or record more takes and background" % self.false_alarms,
                5,
            )
        return max(min(threshold, usual), 0.0)
