"""The stage that turns a stream of sensor samples into rows of their statistics."""

from tinyml.signal.statistics import N_STATISTICS, statistics
from tinyml.models.buffered import MAX_VALUES, BufferedStream
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Layout
    from tinyml.signal.series import Series


class Window(BufferedStream):
    """The last `length` samples, summarised once there are that many and every `step` after."""

    kind = 1

    def __init__(
        self, n_channels: int, length: int, step: int, has_magnitude: bool = False
    ) -> None:
        self.step = step
        BufferedStream.__init__(self, n_channels, N_STATISTICS * n_channels, length, has_magnitude)

    def reset(self) -> None:
        BufferedStream.reset(self)
        self.gap = 0  # the samples still to pass that are in no window, if step > length
        self.due = self.length

    def look(self) -> "list[float] | None":
        try:
            return None if self.gap else self.summarise(self.samples)
        finally:
            self._move_on()

    def _move_on(self) -> None:
        if self.step <= self.length:
            self.samples.keep(self.length - self.step)
            return
        self.gap = max(0, self.gap - self.samples.length) if self.gap else self.step - self.length
        self.due = min(self.gap or self.length, self.length)
        self.samples.keep(0)

    def summarise(self, series: "Series") -> "list[float]":
        return statistics(series)

    def fresh(self) -> "Window":
        return Window(self.n_inputs, self.length, self.step)

    def record(self) -> Record:
        return Record(self.kind, [self.n_inputs, self.n_outputs, self.length, self.step], [])


def check_shape(n_channels: int, length: int, step: int) -> None:
    require(length > 1 and length * n_channels <= MAX_VALUES and step > 0, "window")


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 4, "window")
    n_channels, n_outputs, length, step = sizes
    require(n_outputs == N_STATISTICS * n_channels, "window")
    check_shape(n_channels, length, step)
    return []


def from_record(record: Record) -> Window:
    n_channels, _, length, step = record.sizes
    return Window(n_channels, length, step)
