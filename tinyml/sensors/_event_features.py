"""Features of events: gestures, words and knocks, each of any length."""

from tinyml.core.checks import sequence
from tinyml.core.delay import delayed
from tinyml.core.params import check_integer, check_nonnegative
from tinyml.signal.outlines import ENDLESS, outline_of
from tinyml.models.adaptive_events import AdaptiveEvents, mended
from tinyml.models.buffered import MAX_VALUES
from tinyml.models.events import MAX_REST, Events
from tinyml.base.families.streams import StreamFeatures
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Callback, Column, Table
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.models import examples
    from tinyml.models.stage import Stage, Stream
    from tinyml.solvers.sensors import outlines as outline_solver
    from tinyml.solvers.sensors import trigger as solver
    from tinyml.base.estimator import Estimator
    from tinyml.sensors import _copies, _summaries
else:  # one that is resumed from a file is not fitted again
    _copies = delayed("tinyml.sensors._copies")
    _summaries = delayed("tinyml.sensors._summaries")
    examples = delayed("tinyml.models.examples")
    outline_solver = delayed("tinyml.solvers.sensors.outlines")
    solver = delayed("tinyml.solvers.sensors.trigger")

MAX_COPIES = 100


class EventFeatures(StreamFeatures):
    """Summarises recordings of any length, and learns a trigger that finds their like in a stream.

    n_channels    the numbers in a sample
    features      some of "stats", "spectrum", "shape" and "kernels", as a tuple or with commas
    magnitude     "add" or "only": the samples' Euclidean length, as a last channel or the only one
    rate          samples a second. From 7,000 up, the spectrum is that for sound.
    n_bands       the spectrum's bands, or None to choose
    n_frames      the stretches of an event that each get a spectrum, or None to choose
    n_points      the points in each channel's shape
    n_kernels     the number of kernel features, or None for 504
    random_state  the seed of the kernels and of the copies
    level         how far any channel must swing to start an event, in the samples' unit
    pause         the samples of rest that part two events
    max_length    the most samples of an event that a stream holds
    n_copies      the altered copies of each example that a pipeline's classifier also learns from,
                  or None to choose

    A level, pause or max_length of None is learned, as `level_`, `pause_` and `max_length_`.
    Each channel learns its own level: `levels_` lists them, and `level_` is the least.
    `set_params` changes the level or the pause of a fitted trigger at once.

    Each row of X is one recording: rows of samples, an interleaved array, or for one channel a
    list. As a pipeline's first step it goes into the model file.

    A learned level is about 40% of the weak examples' swing; one that you give holds for all
    channels. A learned pause outlasts the halts within the examples, and half a usual event.
    `max_length_` is about one and a half times the longest examples.

    An event is unknown if it is unlike all the examples in how long it moves, how one-sided it is,
    or how far from its start it ends. Flicks or turns are known once they make up half a class, or
    an eighth of the examples. Neighbours answer with their `unknown_label`, if it is set.

    By default a `RidgeClassifier` or a `TeachableClassifier` gets three copies, on the kernels of
    three or more channels. Past 1,000 examples it gets fewer, and past 2,000 none. Give a ridge an
    `alpha` of a tenth of the number of features, and as much again for each copy. A copy's features
    move no farther than they vary within the classes, and it stays in its example's fold.

    "shape" suits gestures with a clear end, since a stream cuts short one that fades.
    `WindowFeatures` describes the other features.
    """

    _PARAMS = (
        "n_channels",
        "features",
        "magnitude",
        "rate",
        "n_bands",
        "n_frames",
        "n_points",
        "n_kernels",
        "random_state",
        "level",
        "pause",
        "max_length",
        "n_copies",
    )
    _N_REQUIRED = 1
    _ATTRIBUTES = ("level_", "levels_", "pause_", "max_length_")
    level_: float
    levels_: "Array[float]"
    pause_: int
    max_length_: int

    def __init__(
        self,
        n_channels: int,
        features: "str | Sequence[str]" = ("stats",),
        magnitude: "str | None" = None,
        rate: "float | None" = None,
        n_bands: "int | None" = None,
        n_frames: "int | None" = None,
        n_points: int = 8,
        n_kernels: "int | None" = None,
        random_state: "int | None" = None,
        level: "float | None" = None,
        pause: "int | None" = None,
        max_length: "int | None" = None,
        n_copies: "int | None" = None,
    ) -> None:
        self.n_channels = n_channels
        self.features = features
        self.magnitude = magnitude
        self.rate = rate
        self.n_bands = n_bands
        self.n_frames = n_frames
        self.n_points = n_points
        self.n_kernels = n_kernels
        self.random_state = random_state
        self.level = level
        self.pause = pause
        self.max_length = max_length
        self.n_copies = n_copies

    def _check_params(self) -> None:
        check_integer("n_channels", self.n_channels, 1, 1024)
        _summaries.check(self)
        check_nonnegative("level", self.level, None)
        check_integer("pause", self.pause, 1, MAX_REST, None)
        check_integer("max_length", self.max_length, 1, MAX_VALUES // self.n_channels, None)
        check_integer("n_copies", self.n_copies, 0, MAX_COPIES, None)

    def _has_kernels(self) -> bool:
        return "kernels" in _summaries.names_in(self.features)

    def _examples(
        self, X: "Table", y: "Column | None", labelled: bool, series: "Column | None" = None
    ) -> "examples.Examples":
        return examples.Recordings(int(self.n_channels), X, y)

    def _learned(
        self, examples: "examples.Examples", chosen: "Sequence[int]", progress: "Progress"
    ) -> State:
        if not len(chosen):
            raise ValueError("X has no recordings")
        n_channels, recordings = int(self.n_channels), [examples.series(i) for i in chosen]
        found = solver.fit_trigger(recordings, self.level, progress)
        trigger = found.trigger
        trigger.pause = int(self.pause or min(trigger.pause, MAX_REST))
        capacity = int(self.max_length or min(found.capacity, MAX_VALUES // n_channels))
        if capacity < trigger.least_capacity():
            raise ValueError(
                "a stream of such events must hold %d samples, but max_length is %d"
                % (trigger.least_capacity(), capacity)
            )
        every = range(len(recordings))
        summary = _summaries.fitted(
            self, found.length, lambda i: mended(recordings[i], trigger), every, progress
        )
        shown = []
        for recording in recordings:
            shown.append(outline_of(mended(recording, trigger), trigger.levels, trigger.hop))
            progress.tick()
        n_hops = [recording.length / trigger.hop for recording in recordings]
        labels = [examples.y[i] for i in chosen] if examples.y else []
        outlines = outline_solver.fit_outlines(shown, n_hops, labels)
        if capacity < found.capacity:  # so that the examples themselves may fill the buffer
            outlines.teach((ENDLESS, 1))
        return State([AdaptiveEvents(n_channels, capacity, trigger, summary, outlines)])

    def _n_copies(self, learner: "Estimator", n_examples: int) -> int:
        return _copies.count(self, learner, n_examples)

    def _copy_rows(
        self,
        stream: "Stream",
        examples: "examples.Examples",
        chosen: "Sequence[int]",
        n_copies: int,
        progress: "Progress",
    ) -> "Matrix":
        return _copies.rows_of(self, stream, examples, chosen, n_copies, progress)

    def _fit(self, X: "Table", y: "Column | None", progress: "Callback | None") -> None:
        StreamFeatures._fit(self, X, y, progress)
        self._checked = True  # so that not even the first push allocates

    def _fitted(self) -> State:
        """The trigger takes on a level or a pause that has been set."""
        state = StreamFeatures._fitted(self)
        if not self._checked:
            self._check_params()
            trigger = state.stage(Events).trigger
            if self.level is not None:
                trigger.set_level(self.level)
            trigger.pause = int(self.pause or trigger.pause)
            self._checked = True
        return state

    def _derive(self, state: State, name: str) -> object:
        events = self._fitted().stage(Events)
        if name == "max_length_":
            return events.length
        if name == "levels_":
            return events.levels()
        return events.trigger.level if name == "level_" else events.trigger.pause

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        """For n recordings of d samples, which the fit copies as floats at worst."""
        capacity = self.max_length or int(solver.MARGIN * d)
        return 4 * self.n_channels * (capacity + n * d) + _summaries.planned(self, d)[1]

    def _width_for(self, d: int) -> int:
        return _summaries.planned(self, d)[0]

    def _shape(self, X: "Table", y: "Column | None") -> "tuple[int, int, int]":
        recordings, n = sequence(X)
        return n, sum([sequence(recording)[1] for recording in recordings]) // n + 1, 1

    def _loaded(self, stages: "list[Stage]", learning: bool) -> State:
        return State([StreamFeatures._loaded(self, stages, learning).stage(Events)])
