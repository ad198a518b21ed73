"""Several features of one series, side by side in a row.

Within its stream's record, a summary's sizes are the rule for the magnitude, and then each
feature's kind, number of sizes, and sizes. Its arrays are those of each feature in turn.
"""

from tinyml.core.delay import delayed, import_module
from tinyml.models.features.kinds import FEATURES, module_of
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Layout
    from tinyml.signal import magnitude
    from tinyml.signal.series import Series
    from tinyml.models.features.feature import Feature
else:
    magnitude = delayed("tinyml.signal.magnitude")

# The rules for the magnitude:
WITHOUT, ADD, ONLY = 0, 1, 2


def channels_seen(n_channels: int, rule: int) -> int:
    """How many the features see, of a sensor that has `n_channels`."""
    return 1 if rule == ONLY else n_channels + (rule == ADD)


def as_seen(series: "Series", rule: int) -> "Series":
    return series if rule == WITHOUT else magnitude.with_magnitude(series, rule == ONLY)


class Summary:
    def __init__(self, features: "Sequence[Feature]", rule: int) -> None:
        self.features = features
        self.rule = rule
        self.has_magnitude = rule != WITHOUT
        self.n_outputs = sum([feature.n_outputs for feature in features])

    def extract(self, series: "Series") -> "list[float]":
        series = as_seen(series, self.rule)
        row: list[float] = []
        for feature in self.features:
            row += feature.extract(series)
        return row

    def parts(self) -> "tuple[list[int], list[Floats]]":
        """Its sizes and its arrays."""
        sizes = [self.rule]
        arrays: list[Floats] = []
        for feature in self.features:
            record = feature.record()
            sizes += [record.kind, len(record.sizes)] + record.sizes
            arrays += record.arrays
        return sizes, arrays

    def check(self) -> None:
        for feature in self.features:
            feature.check()

    def prepare(self) -> None:
        if self.has_magnitude:
            import_module("tinyml.signal.magnitude")
        for feature in self.features:
            feature.prepare()

    def nbytes(self, length: int) -> int:
        """Its features' buffers, and that of the magnitude of `length` samples."""
        own = 4 * length if self.has_magnitude else 0
        return own + sum([feature.nbytes() for feature in self.features])


def _records(sizes: "list[int]") -> "list[Record]":
    """Those of the features, as yet without their arrays."""
    records: list[Record] = []
    at = 1
    while at < len(sizes):
        require(at + 2 <= len(sizes), "features")
        kind, count = sizes[at : at + 2]
        require(kind in FEATURES and kind not in [r.kind for r in records], "kind of feature")
        require(count >= 2 and at + 2 + count <= len(sizes), "features")
        records.append(Record(kind, sizes[at + 2 : at + 2 + count], []))
        at += 2 + count
    return records


def layout(n_channels: int, n_outputs: int, sizes: "list[int]") -> "Layout":
    """For a stream with these numbers of inputs and outputs."""
    rule = sizes[0]
    require(rule <= ONLY, "magnitude")
    arrays: Layout = []
    for record in _records(sizes):
        own_inputs, own_outputs = record.sizes[:2]
        require(own_inputs == channels_seen(n_channels, rule), "width")
        require(0 < own_outputs <= n_outputs, "width")
        n_outputs -= own_outputs
        arrays += module_of(record.kind).layout(record.sizes)
    require(n_outputs == 0, "width")
    return arrays


def from_parts(sizes: "list[int]", stream: Record) -> Summary:
    """Its arrays are the first of the stream's."""
    features, at = [], 0
    for record in _records(sizes):
        module = module_of(record.kind)
        count = len(module.layout(record.sizes))
        record.arrays = stream.arrays[at : at + count]
        features.append(module.from_record(record))
        at += count
    return Summary(features, sizes[0])
