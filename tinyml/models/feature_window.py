"""The stage that turns a stream of sensor samples into rows of any features."""

from tinyml.models.features import summary
from tinyml.models.stage import Record, require
from tinyml.models.window import Window, check_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Layout
    from tinyml.signal.series import Series

N_OWN_SIZES = 4  # those of its summary follow


class FeatureWindow(Window):
    """A window whose row is a `Summary` of its samples."""

    kind = 5

    def __init__(self, n_channels: int, length: int, step: int, features: summary.Summary) -> None:
        Window.__init__(self, n_channels, length, step, features.has_magnitude)
        self.n_outputs = features.n_outputs
        self.summary = features

    def summarise(self, series: "Series") -> "list[float]":
        return self.summary.extract(series)

    def fresh(self) -> "FeatureWindow":
        return FeatureWindow(self.n_inputs, self.length, self.step, self.summary)

    def record(self) -> Record:
        sizes, arrays = self.summary.parts()
        return Record(self.kind, Window.record(self).sizes + sizes, arrays)

    def check(self) -> None:
        self.summary.check()

    def prepare(self) -> None:
        Window.prepare(self)
        self.summary.prepare()

    def nbytes(self) -> int:
        return Window.nbytes(self) + self.summary.nbytes(self.length)


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) > N_OWN_SIZES, "window")
    n_channels, n_outputs, length, step = sizes[:N_OWN_SIZES]
    check_shape(n_channels, length, step)
    return summary.layout(n_channels, n_outputs, sizes[N_OWN_SIZES:])


def from_record(record: Record) -> FeatureWindow:
    n_channels, _, length, step = record.sizes[:N_OWN_SIZES]
    features = summary.from_parts(record.sizes[N_OWN_SIZES:], record)
    return FeatureWindow(n_channels, length, step, features)
