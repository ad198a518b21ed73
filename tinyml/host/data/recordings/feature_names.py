"""What to call the features that a window or an event becomes."""

from tinyml.models.events import Events
from tinyml.models.feature_window import FeatureWindow
from tinyml.models.features.feature import Feature
from tinyml.models.features.kinds import FEATURES
from tinyml.models.features.shape import Shape
from tinyml.models.features.spectrum import Spectrum
from tinyml.models.features.stats import Stats
from tinyml.models.features.summary import ADD, ONLY, WITHOUT, Summary
from tinyml.models.stage import Stream
from tinyml.host.data.recordings.feature_sets import FeatureSet

STATISTICS = ("mean", "deviation", "minimum", "maximum", "mean step", "crossings")
MAGNITUDE_RULES = {WITHOUT: None, ADD: "add", ONLY: "only"}


def summary_of(stream: Stream) -> Summary:
    """Its features. A plain window has the statistics."""
    if isinstance(stream, (Events, FeatureWindow)):
        return stream.summary
    return Summary([Stats(stream.n_inputs)], WITHOUT)


def feature_set_of(stream: Stream) -> FeatureSet:
    """The options that give such a stream."""
    summary = summary_of(stream)
    names = tuple(FEATURES[feature.kind] for feature in summary.features)
    return FeatureSet(names, MAGNITUDE_RULES[summary.rule])


def names_after(stream: Stream | None, channels: list[str], rate: float | None) -> list[str]:
    """The name of each feature that a stream makes from these channels."""
    if not stream:
        return channels
    summary = summary_of(stream)
    if isinstance(stream, (Events, FeatureWindow)):
        channels = [f"channel {name}" if name.isdecimal() else name for name in channels]
    if summary.rule != WITHOUT:
        channels = [*(channels if summary.rule == ADD else ()), "magnitude"]
    return [name for feature in summary.features for name in _names(feature, channels, rate)]


def _names(feature: Feature, channels: list[str], rate: float | None) -> list[str]:
    match feature:
        case Stats():
            parts = list(STATISTICS)
        case Shape():
            parts = [f"point {k + 1}" for k in range(feature.n_points)]
        case Spectrum():
            parts = bands = [_band(feature, k, rate) for k in range(feature.n_bands)]
            if feature.n_frames > 1:
                parts = [f"frame {t + 1} {band}" for t in range(feature.n_frames) for band in bands]
        case _:  # a kernel may read several channels
            return [f"kernel {k + 1}" for k in range(feature.n_outputs)]
    return [f"{channel} {part}" for channel in channels for part in parts]


def _band(spectrum: Spectrum, k: int, rate: float | None) -> str:
    """A bin reaches half way to its neighbours."""
    if not rate:
        return f"band {k + 1}"
    shares = [min((edge - 0.5) / spectrum.size, 0.5) for edge in spectrum.edges[k : k + 2]]
    low, high = (float(f"{share * rate:.3g}") for share in shares)
    return f"{low:g}-{high:g} Hz"
