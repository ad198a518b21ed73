"""X as the series that features are made from: recordings of events, or the windows of one."""

from tinyml.core.buffers import view
from tinyml.core.checks import column, sequence
from tinyml.signal.blocks import as_series, interleaved
from tinyml.signal.buffer import NUMBERS, SEQUENCES
from tinyml.signal.series import Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Label, Table


class Examples:
    """Each has a `series`, a label in `y` if any were given, and in `ends` its last row of X."""

    y: "list[Label]"
    ends: "Sequence[int]"

    def series(self, i: int) -> Series:
        raise NotImplementedError


class Recordings(Examples):
    """Each row of X is one event, of any length."""

    def __init__(self, n_channels: int, X: "Table", y: "Column | None") -> None:
        recordings, n = sequence(X)
        self.n_channels = n_channels
        self.recordings = list(recordings)
        self.y = [] if y is None else list(column(y, n))
        self.ends = range(n)

    def series(self, i: int) -> Series:
        recording = self.recordings[i]
        try:
            if isinstance(recording, NUMBERS):
                raise ValueError("it is one number, but X must be a list of recordings")
            if self.n_channels > 1 and isinstance(recording, SEQUENCES):
                if recording and isinstance(recording[0], NUMBERS):  # one sample, or features
                    raise ValueError(
                        "it is a flat list, but a recording of %d channels is a list of samples "
                        "or an interleaved array" % self.n_channels
                    )
            return as_series(recording, self.n_channels)
        except ValueError as error:
            raise ValueError("recording %d: %s" % (i, error))


class Windows(Examples):
    """The windows that a stream would make of the samples X, as `recordings.cut` describes."""

    def __init__(
        self,
        n_channels: int,
        length: int,
        step: int,
        X: "Table",
        y: "Column | None",
        labelled: bool,
        series: "Column | None",
    ) -> None:
        flat = interleaved(X, n_channels)
        n = len(flat) // n_channels
        self.whole = as_series(flat, n_channels) if n else Series([], 0, False)
        self.length = length
        ys = [] if y is None else list(column(y, n))
        parts = [ys] if labelled and ys else []
        if series is not None:
            parts.append(list(column(series, n, "series")))
        changes = {i for part in parts for i in range(1, n) if part[i] != part[i - 1]}
        bounds = [0] + sorted(changes) + [n]
        self.ends = [
            end
            for start, stop in zip(bounds, bounds[1:])
            for end in range(start + length - 1, stop, step)
        ]
        if ys and not self.ends:
            raise ValueError("no recording has the %d samples that a window needs" % length)
        self.y = [ys[end] for end in self.ends] if ys else []

    def series(self, i: int) -> Series:
        stop = self.ends[i] + 1
        channels = [view(channel, stop - self.length, stop) for channel in self.whole.channels]
        return Series(channels, self.length, self.whole.integer)
