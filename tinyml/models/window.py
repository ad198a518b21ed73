"""The stage that turns a stream of sensor samples into rows of features."""

from tinyml.core.checks import checked_row
from tinyml.signal.ring import Ring
from tinyml.signal.statistics import N_STATISTICS, statistics
from tinyml.models.stage import Record, Stream, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Layout

MAX_VALUES = 1 << 20  # in the ring


class Window(Stream):
    """The last `length` samples, summarised once there are that many and every `step` after."""

    kind = 1

    def __init__(self, n_channels: int, length: int, step: int) -> None:
        self.n_inputs = n_channels
        self.n_outputs = N_STATISTICS * n_channels
        self.length = length
        self.step = step
        self.ring = Ring(n_channels, length)
        self.due = length  # the samples until the next row

    def reset(self) -> None:
        self.ring.reset()
        self.due = self.length

    def push(self, sample: object, number: int = 0) -> "list[float] | None":
        self.ring.push(checked_row(sample, self.n_inputs, number))
        if self.due > 1:
            self.due -= 1
            return None
        self.due = self.step
        row: list[float] = []
        for channel in range(self.n_inputs):
            row += statistics(self.ring, channel)
        return row

    def fresh(self) -> "Window":
        return Window(self.n_inputs, self.length, self.step)

    def record(self) -> Record:
        return Record(self.kind, [self.n_inputs, self.n_outputs, self.length, self.step], [])

    def nbytes(self) -> int:
        return 4 * self.n_inputs * self.length


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 4, "window")
    n_channels, n_outputs, length, step = sizes
    require(n_outputs == N_STATISTICS * n_channels, "window")
    require(length > 1 and length * n_channels <= MAX_VALUES and step > 0, "window")
    return []


def from_record(record: Record) -> Window:
    n_channels, _, length, step = record.sizes
    return Window(n_channels, length, step)
