"""Features of a sliding window."""

from tinyml.core.delay import delayed
from tinyml.core.params import check_integer
from tinyml.models.buffered import MAX_VALUES
from tinyml.models.window import Window
from tinyml.base.families.streams import StreamFeatures
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import Self

    from tinyml.core.hints import Callback, Column, Table
    from tinyml.core.progress import Progress
    from tinyml.models import examples, feature_window
    from tinyml.models.features.summary import Summary
    from tinyml.models.stage import Stage
    from tinyml.sensors import _summaries
else:  # the statistics alone need none of these
    examples = delayed("tinyml.models.examples")
    feature_window = delayed("tinyml.models.feature_window")
    _summaries = delayed("tinyml.sensors._summaries")

# The parameters that shape a summary, and their defaults, which need no check
SUMMARY_PARAMS = (
    "features",
    "magnitude",
    "rate",
    "n_bands",
    "n_frames",
    "n_points",
    "n_kernels",
    "random_state",
)
USUAL = [("stats",), None, None, None, None, 8, None, None]


class WindowState(State):
    """A window, and the parameters that it was made for."""

    def __init__(self, window: Window, owner: "WindowFeatures") -> None:
        State.__init__(self, [window])
        self.settings = [(name, getattr(owner, name)) for name in owner._PARAMS]
        self.learned = owner._learns()

    def suits(self, owner: "WindowFeatures") -> bool:
        for name, value in self.settings:  # a generator would be allocated
            if getattr(owner, name) != value:
                return False
        return True


class WindowFeatures(StreamFeatures):
    """Summarises the latest samples of a sensor, as soon as there are enough and at steps after.

    n_channels    the numbers in a sample
    length        the samples in a window
    step          the samples from one window to the next
    features      some of "stats", "spectrum", "shape" and "kernels", as a tuple or with commas
    magnitude     "add" or "only": the samples' Euclidean length, as a last channel or the only one
    rate          samples a second. From 7,000 up, the spectrum is that for sound.
    n_bands       the spectrum's bands, or None to choose
    n_frames      the stretches of a window that each get a spectrum, or None to choose
    n_points      the points in each channel's shape
    n_kernels     the number of kernel features, or None for 504
    random_state  the seed of the kernels

    "stats" gives, for each channel in turn, the mean, deviation, minimum, maximum, mean absolute
    step, and the number of mean crossings. Only "kernels" needs a fit. As a pipeline's first step
    it goes into the model file, and the pipeline takes raw samples.

    X holds samples in order of time, and y a label for each. In a fit, no window spans a change of
    class. `predict` gives an answer for each window.

    The spectrum has up to 8 bands, even in log-frequency. Sound gets up to 8 frames of 16 to 32 mel
    bands. With several frames it is a clip: its loudness and its silent ends do not count. A
    magnitude needs channels of one unit. With "only", turning the sensor changes nothing, but up
    looks like down.
    """

    _PARAMS = ("n_channels", "length", "step") + SUMMARY_PARAMS
    _N_REQUIRED = 3

    def __init__(
        self,
        n_channels: int,
        length: int,
        step: int,
        features: "str | Sequence[str]" = ("stats",),
        magnitude: "str | None" = None,
        rate: "float | None" = None,
        n_bands: "int | None" = None,
        n_frames: "int | None" = None,
        n_points: int = 8,
        n_kernels: "int | None" = None,
        random_state: "int | None" = None,
    ) -> None:
        self.n_channels = n_channels
        self.length = length
        self.step = step
        self.features = features
        self.magnitude = magnitude
        self.rate = rate
        self.n_bands = n_bands
        self.n_frames = n_frames
        self.n_points = n_points
        self.n_kernels = n_kernels
        self.random_state = random_state

    def fit(
        self,
        X: "Table | None" = None,
        y: "Column | None" = None,
        progress: "Callback | None" = None,
    ) -> "Self":
        """Fit the kernels on the windows of the samples X. Without kernels, this only resets it."""
        if not self._learns():
            self.reset()
            return self
        if X is None:
            raise ValueError("the kernels need samples to learn from")
        return StreamFeatures.fit(self, X, y, progress)

    def _names(self) -> "list[str]":
        """Those of its features."""
        return ["stats"] if self.features == ("stats",) else _summaries.names_in(self.features)

    def _has_kernels(self) -> bool:
        return "kernels" in self._names()

    def _learns(self) -> bool:
        return self._has_kernels()

    def _is_kind_1(self) -> bool:
        return self.magnitude is None and self._names() == ["stats"]

    def _check_params(self) -> None:
        check_integer("n_channels", self.n_channels, 1, 1024)
        check_integer("length", self.length, 2, MAX_VALUES)
        check_integer("step", self.step, 1)
        size = int(self.n_channels) * int(self.length)
        if size > MAX_VALUES:
            raise ValueError("n_channels x length is %d; the limit is 2**20" % size)
        if [getattr(self, name) for name in SUMMARY_PARAMS] != USUAL:
            _summaries.check(self)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        size = 4 * self.n_channels * self.length
        if self._learns():  # the fit holds all the samples
            size += 4 * self.n_channels * (self.length + n * self.step)
        return size if self._is_kind_1() else size + _summaries.planned(self, self.length)[1]

    def _width_for(self, d: int) -> int:
        if self._learns():
            return _summaries.planned(self, self.length)[0]
        return self._stream().n_outputs

    def _shape(self, X: "Table", y: "Column | None") -> "tuple[int, int, int]":
        return len(X) // self.step + 1, self.n_channels, 1

    def _fitted(self) -> State:
        """A window is made at its first use, and anew once a parameter has changed.

        One that has learned stays until the next fit, as any fitted estimator does.
        """
        state = self._state
        if isinstance(state, WindowState) and (
            state.suits(self) or (state.learned and self._learns())
        ):
            return state
        self._check_params()
        if self._learns():
            raise RuntimeError("this WindowFeatures has kernels, and is not fitted: call fit first")
        summary = None if self._is_kind_1() else _summaries.designed(self, int(self.length))
        self._state = WindowState(self._window(summary), self)
        return self._state

    def _window(self, summary: "Summary | None") -> Window:
        n_channels, length, step = int(self.n_channels), int(self.length), int(self.step)
        if summary is None:
            return Window(n_channels, length, step)
        return feature_window.FeatureWindow(n_channels, length, step, summary)

    def _examples(
        self, X: "Table", y: "Column | None", labelled: bool, series: "Column | None" = None
    ) -> "examples.Examples":
        n_channels, length, step = int(self.n_channels), int(self.length), int(self.step)
        return examples.Windows(n_channels, length, step, X, y, labelled, series)

    def _learned(
        self, examples: "examples.Examples", chosen: "Sequence[int]", progress: "Progress"
    ) -> State:
        if not len(chosen):
            raise ValueError("no recording has the %d samples that a window needs" % self.length)
        summary = _summaries.fitted(self, int(self.length), examples.series, chosen, progress)
        return WindowState(self._window(summary), self)

    def _loaded(self, stages: "list[Stage]", learning: bool) -> State:
        return WindowState(StreamFeatures._loaded(self, stages, learning).stage(Window), self)
