"""A few words on each kind of stage, for `info`."""

from tinyml.core.kernels import KERNELS
from tinyml.models.affine import Affine
from tinyml.models.encoding import Encoding
from tinyml.models.events import Events
from tinyml.models.feature_window import FeatureWindow
from tinyml.models.features.feature import Feature
from tinyml.models.features.kernels import Kernels
from tinyml.models.features.kinds import FEATURES
from tinyml.models.features.shape import Shape
from tinyml.models.features.spectrum import Spectrum
from tinyml.models.gaussians import GaussiansModel
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.int8.neighbors import ByteNeighborsModel
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.int8.tree_sums import ByteTreeSumsModel
from tinyml.models.int8.trees import ByteTreesModel
from tinyml.models.kernel import KernelModel
from tinyml.models.linear import LinearModel
from tinyml.models.modes import ModesModel
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.network import NetworkModel
from tinyml.models.polynomial import Polynomial
from tinyml.models.projection import Projection
from tinyml.models.rounding import Rounding
from tinyml.models.stage import Stage
from tinyml.models.tree_sums import TreeSumsModel
from tinyml.models.trees import TreesModel
from tinyml.models.window import Window

NAMES: dict[type[Stage], str] = {
    Window: "window",
    FeatureWindow: "window",
    Events: "events",
    ModesModel: "anomaly",
    GaussiansModel: "bayes",
    Encoding: "encoding",
    Affine: "scaler",
    Polynomial: "polynomial",
    Projection: "projection",
    Rounding: "rounding",
    LinearModel: "linear",
    KernelModel: "kernel",
    NetworkModel: "network",
    NeighborsModel: "neighbors",
    TreesModel: "trees",
    TreeSumsModel: "summed trees",
    ByteNetworkModel: "8-bit network",
    ByteKernelModel: "8-bit kernel",
    ByteNeighborsModel: "8-bit neighbors",
    ByteTreesModel: "8-bit trees",
    ByteTreeSumsModel: "8-bit summed trees",
}


def kind_name(stage: Stage) -> str:
    """What a user calls this kind of stage."""
    if isinstance(stage, Feature):
        return FEATURES[stage.kind]
    if isinstance(stage, ByteNetworkModel) and not _hidden_widths(stage):
        return "8-bit linear"
    return NAMES.get(type(stage), type(stage).__name__)


def describe(stage: Stage) -> str:
    """Its kind and its sizes."""
    facts = [*_details(stage), f"{stage.n_inputs} in", f"{stage.n_outputs} out"]
    return f"{kind_name(stage)} ({', '.join(facts)})"


def trigger_fields(events: Events) -> dict[str, object]:
    """By the names that --set gives them."""
    trigger = events.trigger
    return {"level": trigger.level, "pause": trigger.pause, "max_length": events.length}


def level_text(events: Events) -> str:
    """The trigger's level to four digits, or if it is larger to the nearest whole number."""
    level = events.trigger.level
    return f"{level:.4g}" if level < 1000 else f"{level:.0f}"


def describe_trigger(events: Events) -> str:
    """When an event starts and ends."""
    trigger = events.trigger
    return (
        f"an event starts when a channel swings by over {level_text(events)} within "
        f"{trigger.span:,} samples, and ends after {trigger.pause:,} of rest"
    )


def _details(stage: Stage) -> list[str]:
    match stage:
        case Window():
            return [f"{stage.length} samples", f"every {stage.step}"]
        case Events():
            return [f"up to {stage.length:,} samples"]
        case ModesModel():
            return [f"{stage.n_modes} mode{'s' * (stage.n_modes != 1)}"]
        case GaussiansModel():
            return [f"{stage.n_classes} classes"]
        case Spectrum():
            frames = [f"{stage.n_frames} frames"] if stage.n_frames > 1 else []
            return [f"{stage.n_bands} bands", *frames]
        case Shape():
            return [f"{stage.n_points} points"]
        case Kernels():
            return [f"on {stage.bank.length} points"]
        case KernelModel():
            return [f"{stage.n_vectors:,} vectors", KERNELS[stage.kernel.kind]]
        case ByteKernelModel():
            return [f"{stage.n_vectors:,} vectors"]
        case NetworkModel() | ByteNetworkModel() if hidden := _hidden_widths(stage):
            return ["hidden layers " + "-".join(map(str, hidden))]
        case NeighborsModel() | ByteNeighborsModel():
            return [f"{stage.k} nearest of {stage.n_rows:,} rows"]
        case TreesModel() | TreeSumsModel():
            return [f"{len(stage.roots):,} with {len(stage.links):,} nodes"]
        case _:
            return []


def _hidden_widths(network: NetworkModel | ByteNetworkModel) -> list[int]:
    return network.hidden if isinstance(network, NetworkModel) else network.widths[1:-1]
