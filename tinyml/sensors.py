"""From a stream of raw samples to rows of features."""

from tinyml._estimators import Estimator
from tinyml.core import Room

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Layout, Progress

__all__ = ("WindowFeatures",)


class WindowFeatures(Estimator):
    """Summarises the last `length` samples, as soon as there are that many and every `step` after.

    For each channel in turn: the mean, deviation, minimum, maximum, mean absolute step, and the
    number of mean crossings. It needs no fit. As a pipeline's first step it goes into the model
    file, and the pipeline takes raw samples.
    """

    _ROLE = "transformer"
    _PARAMS = "n_channels:1..1024 length:2..1048576 step:1.."

    def __init__(self, n_channels: int, length: int, step: int) -> None:
        self.n_channels, self.length, self.step = n_channels, length, step

    def push(self, sample: "Data") -> "list[float] | None":
        """Take one sample of each channel. Returns a row of features when a window is complete."""
        row: list[float] | None = self._predictor()._window.push(sample)
        return row

    def reset(self) -> None:
        """Forget the samples so far, as between two recordings."""
        self._predictor().reset()

    def fit(
        self, X: "Data" = None, y: "Data" = None, progress: "Progress" = None
    ) -> "WindowFeatures":
        self.reset()
        return self

    def transform(self, X: "Data") -> "Data":
        """The windows of one whole recording."""
        return self._predictor().transform(X)

    def fit_transform(self, X: "Data", y: "Data" = None) -> "Data":
        return self.transform(X)

    def _buffers(self, n: int, d: int, k: int) -> "Layout":
        return [("f", self.n_channels * self.length)]

    def _predictor(self) -> "Data":
        sizes = [self.n_channels, self.length, self.step]
        window = self._fitted and self._fitted._window
        if not window or sizes != window.sizes[:1] + window.sizes[2:]:
            with Room():
                from tinyml._estimators._params import check
                from tinyml.models import Predictor
                from tinyml.models.window import Window

            check(self)
            channels, length, step = map(int, sizes)
            if channels * length > 1 << 20:
                raise ValueError(
                    "n_channels x length is %d; the limit is 2**20" % (channels * length)
                )
            self._fitted = Predictor([Window([channels, 6 * channels, length, step], [])])
        return self._fitted
