"""Statistics of a sliding window."""

from tinyml.core.buffers import packed, tidy
from tinyml.core.params import check_integer
from tinyml.core.platform import ON_BOARD
from tinyml.models.window import MAX_VALUES, Window
from tinyml.base.estimator import WINDOW, Estimator
from tinyml.base.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Self

    from tinyml.core.hints import Callback, Column, Table


class WindowFeatures(Estimator):
    """Summarises the latest samples of a sensor, as soon as there are enough and at steps after.

    n_channels  the numbers in a sample
    length      the samples in a window
    step        the samples from one window to the next

    For each channel in turn it gives the mean, deviation, minimum, maximum, mean absolute step,
    and the number of mean crossings. It needs no fit. As a pipeline's first step it goes into the
    model file, and the pipeline takes raw samples.
    """

    _ROLE = WINDOW
    _PARAMS = ("n_channels", "length", "step")
    _N_REQUIRED = 3

    def __init__(self, n_channels: int, length: int, step: int) -> None:
        self.n_channels = n_channels
        self.length = length
        self.step = step

    def push(self, sample: "Iterable[float]") -> "list[float] | None":
        """Take one sample of each channel. Returns a row of features when a window is complete."""
        row = self._fitted().stage(Window).push(sample)
        if row and ON_BOARD:  # made anew: rows that are kept must not lie scattered in garbage
            values = packed("d", row)
            row = None
            tidy()
            return list(values)
        return row

    def reset(self) -> None:
        """Forget the samples so far, as between two recordings."""
        self._predictor().reset()

    def fit(
        self,
        X: "Table | None" = None,
        y: "Column | None" = None,
        progress: "Callback | None" = None,
    ) -> "Self":
        """There is nothing to learn, so this only resets it."""
        self.reset()
        return self

    def transform(self, X: "Table") -> "list[list[float]]":
        """The windows of one whole recording."""
        return self._predictor().transform(X)

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> "list[list[float]]":
        """The same as `transform`."""
        return self.transform(X)

    def _check_params(self) -> None:
        check_integer("n_channels", self.n_channels, 1, 1024)
        check_integer("length", self.length, 2, MAX_VALUES)
        check_integer("step", self.step, 1)

    def _working_bytes(self, n: int, d: int, k: int) -> int:
        return 4 * self.n_channels * self.length

    def _fitted(self) -> State:
        """The window is made at its first use, and anew once a parameter has changed."""
        if self._state:
            window = self._state.stage(Window)
            own = window.n_inputs, window.length, window.step
            if own == (self.n_channels, self.length, self.step):
                return self._state
        self._check_params()
        n_channels, length = int(self.n_channels), int(self.length)
        if n_channels * length > MAX_VALUES:
            raise ValueError(
                "n_channels x length is %d; the limit is 2**20" % (n_channels * length)
            )
        self._state = State([Window(n_channels, length, int(self.step))])
        return self._state
