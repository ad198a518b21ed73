"""A few words on each kind of stage, for `info`."""

from tinyml.core.kernels import KERNELS
from tinyml.models.affine import Affine
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.int8.neighbors import ByteNeighborsModel
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.int8.trees import ByteTreesModel
from tinyml.models.kernel import KernelModel
from tinyml.models.linear import LinearModel
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.network import NetworkModel
from tinyml.models.polynomial import Polynomial
from tinyml.models.rounding import Rounding
from tinyml.models.stage import Stage
from tinyml.models.trees import TreesModel
from tinyml.models.window import Window

NAMES: dict[type[Stage], str] = {
    Window: "window",
    Affine: "scaler",
    Polynomial: "polynomial",
    Rounding: "rounding",
    LinearModel: "linear",
    KernelModel: "kernel",
    NetworkModel: "network",
    NeighborsModel: "neighbors",
    TreesModel: "trees",
    ByteNetworkModel: "8-bit network",
    ByteKernelModel: "8-bit kernel",
    ByteNeighborsModel: "8-bit neighbors",
    ByteTreesModel: "8-bit trees",
}


def kind_name(stage: Stage) -> str:
    """What a user calls this kind of stage."""
    if isinstance(stage, ByteNetworkModel) and not _hidden_widths(stage):
        return "8-bit linear"
    return NAMES.get(type(stage), type(stage).__name__)


def describe(stage: Stage) -> str:
    """Its kind and its sizes."""
    facts = [*_details(stage), f"{stage.n_inputs} in", f"{stage.n_outputs} out"]
    return f"{kind_name(stage)} ({', '.join(facts)})"


def _details(stage: Stage) -> list[str]:
    match stage:
        case Window():
            return [f"{stage.length} samples", f"every {stage.step}"]
        case KernelModel():
            return [f"{stage.n_vectors:,} vectors", KERNELS[stage.kernel.kind]]
        case ByteKernelModel():
            return [f"{stage.n_vectors:,} vectors"]
        case NetworkModel() | ByteNetworkModel() if hidden := _hidden_widths(stage):
            return ["hidden layers " + "-".join(map(str, hidden))]
        case NeighborsModel() | ByteNeighborsModel():
            return [f"{stage.k} nearest of {stage.n_rows:,} rows"]
        case TreesModel():
            return [f"{len(stage.roots):,} with {len(stage.links):,} nodes"]
        case _:
            return []


def _hidden_widths(network: NetworkModel | ByteNetworkModel) -> list[int]:
    return network.hidden if isinstance(network, NetworkModel) else network.widths[1:-1]
