"""The feature that gives six statistics of each channel."""

from tinyml.signal.statistics import N_STATISTICS, statistics
from tinyml.models.features.feature import Feature
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Layout
    from tinyml.signal.series import Series


class Stats(Feature):
    kind = 48

    def __init__(self, n_channels: int) -> None:
        self.n_inputs = n_channels
        self.n_outputs = N_STATISTICS * n_channels

    def extract(self, series: "Series") -> "list[float]":
        return statistics(series)

    def record(self) -> Record:
        return Record(self.kind, [self.n_inputs, self.n_outputs], [])


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 2, "stats")
    n_channels, n_outputs = sizes
    require(n_outputs == N_STATISTICS * n_channels, "stats")
    return []


def from_record(record: Record) -> Stats:
    n_channels, _ = record.sizes
    return Stats(n_channels)
