"""The feature `shape`: each channel, resampled to a few points."""

from tinyml.signal.resampling import resample
from tinyml.models.features.feature import Feature
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Layout
    from tinyml.signal.series import Series


class Shape(Feature):
    """The first channel's points in order of time, then the second's, and so on."""

    kind = 50

    def __init__(self, n_channels: int, n_points: int) -> None:
        self.n_inputs = n_channels
        self.n_outputs = n_channels * n_points
        self.n_points = n_points

    def extract(self, series: "Series") -> "list[float]":
        row: list[float] = []
        for channel in range(self.n_inputs):
            row += resample(series, channel, self.n_points)
        return row

    def record(self) -> Record:
        return Record(self.kind, [self.n_inputs, self.n_outputs, self.n_points], [])


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 3, "shape")
    n_channels, n_outputs, n_points = sizes
    require(n_outputs == n_channels * n_points, "shape")
    return []


def from_record(record: Record) -> Shape:
    n_channels, _, n_points = record.sizes
    return Shape(n_channels, n_points)
