"""Estimators that take a sensor's raw samples, and make rows of features from them."""

from tinyml.core.buffers import tidy
from tinyml.core.platform import ON_BOARD
from tinyml.matrix import Matrix
from tinyml.models.stage import Stream
from tinyml.base.estimator import WINDOW, Estimator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Column, Table
    from tinyml.core.progress import Progress
    from tinyml.models.examples import Examples
    from tinyml.base.state import State


class StreamFeatures(Estimator):
    """Its one stage is a `Stream`. If it `_learns`, it does so from `_examples` in `_learned`.

    Unless a parameter has changed, its `_fitted` must allocate nothing, since `push` calls it.
    """

    _ROLE = WINDOW

    def push(self, sample: "Iterable[float]") -> "list[float] | None":
        """Take one sample of each channel. Returns a row of features if it completes one."""
        row = self._stream().push(sample)
        if row and ON_BOARD:  # made anew: rows that are kept must not lie scattered in garbage
            row = None
            tidy()
            return self.latest_features()
        return row

    def push_block(self, samples: "Table") -> "tuple[list[float], ...]":
        """Take rows of samples, or an interleaved array. Returns the rows that they complete.

        A block with a bad sample is refused whole. Any array of integers, or a `memoryview` of one,
        is worked on in integers. So are lists of integers on a board, unless there is a magnitude.
        Monty always works in floats. The features are the same to within rounding, but a magnitude
        of integers is an integer. The buffer takes 2 bytes for an integer and 4 for a float, and a
        change between them makes a new one.
        """
        rows = self._stream().push_block(samples)
        return tuple(map(list, rows)) if rows else ()

    def latest_features(self) -> "list[float] | None":
        """The last row that pushing gave, or None before the first."""
        return self._predictor().latest_features()

    def reset(self) -> None:
        """Forget the samples so far, as between two recordings."""
        self._predictor().reset()

    def transform(self, X: "Table") -> "Array[list[float]]":
        """The features of each window of one whole recording; or of each recorded event."""
        return self._predictor().transform(X)

    def fit_transform(self, X: "Table", y: "Column | None" = None) -> "Array[list[float]]":
        """`fit`, if there is anything to learn, and then `transform` the same X."""
        if self._learns():
            self.fit(X)
        return self.transform(X)

    def _stream(self) -> Stream:
        return self._predictor().required_stream()

    def _learns(self) -> bool:
        """Whether it must be fitted."""
        return True

    def _has_kernels(self) -> bool:
        """Whether its features depend on the examples' values, and not only on their length."""
        raise NotImplementedError

    def _examples(
        self, X: "Table", y: "Column | None", labelled: bool, series: "Column | None" = None
    ) -> "Examples":
        """X, as `recordings.cut` would cut it."""
        raise NotImplementedError

    def _learned(
        self, examples: "Examples", chosen: "Sequence[int]", progress: "Progress"
    ) -> "State":
        """What it learns from the examples that have these numbers."""
        raise NotImplementedError

    def _rows(self, state: "State", examples: "Examples", progress: "Progress") -> Matrix:
        """The features of every example, by a state from `_learned`."""
        stream = state.stage(Stream)
        rows = Matrix(len(examples.ends), stream.n_outputs)
        for i in range(len(examples.ends)):
            rows._append(stream.summarise(examples.series(i)))
            progress.tick()
        return rows

    def _n_copies(self, learner: Estimator, n_examples: int) -> int:
        """How many altered copies of each example this learner is to get."""
        return 0

    def _copy_rows(
        self,
        stream: Stream,
        examples: "Examples",
        chosen: "Sequence[int]",
        n_copies: int,
        progress: "Progress",
    ) -> Matrix:
        """The features of such copies, for `restraint.with_copies`."""
        raise NotImplementedError

    def _width_for(self, d: int) -> int:
        """That of its rows, for the `n_features` that `memory_needed` was given."""
        raise NotImplementedError

    def _train(self, X: "Table", y: "Column | None", progress: "Progress") -> "State":
        examples = self._examples(X, None, False)
        return self._learned(examples, range(len(examples.ends)), progress)
