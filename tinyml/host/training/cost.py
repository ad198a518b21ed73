"""The work of one prediction."""

import math
from itertools import pairwise

from tinyml.models.features.feature import Feature
from tinyml.models.features.kernels import Kernels
from tinyml.models.features.spectrum import Spectrum
from tinyml.models.features.stats import Stats
from tinyml.models.features.summary import WITHOUT
from tinyml.models.gaussians import GaussiansModel
from tinyml.models.head import Head
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.int8.neighbors import ByteNeighborsModel
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.kernel import KernelModel
from tinyml.models.linear import LinearModel
from tinyml.models.modes import ModesModel
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.network import NetworkModel
from tinyml.models.predictor import Predictor
from tinyml.models.projection import Projection
from tinyml.models.stage import Stage, Stream
from tinyml.models.tree_sums import TreeSumsModel
from tinyml.models.trees import LEAF, TreesModel
from tinyml.host.data.recordings.feature_names import summary_of

KERNEL_OPERATIONS = 4  # at each position: three taps to add, and a comparison


def operations(fitted: Predictor) -> int:
    """About how many multiplications or comparisons one prediction takes, at worst."""
    return sum(_operations_of(stage) for stage in fitted.stages)


def _operations_of(stage: Stage) -> int:
    match stage:
        case Stream():
            summary = summary_of(stage)
            magnitude = 0 if summary.rule == WITHOUT else stage.n_inputs * stage.length
            return magnitude + sum(_extraction(each, stage.length) for each in summary.features)
        case ModesModel():
            return stage.n_modes * stage.n_inputs
        case GaussiansModel():
            return 2 * stage.n_classes * stage.n_inputs
        case LinearModel() | Projection():
            return stage.n_inputs * stage.n_outputs
        case NetworkModel():
            return _connections([stage.n_inputs, *stage.hidden, stage.n_outputs])
        case ByteNetworkModel():
            return _connections(stage.widths)
        case KernelModel():
            return stage.n_vectors * stage.n_inputs + stage.terms.starts[stage.n_outputs]
        case ByteKernelModel():
            return stage.n_vectors * stage.n_inputs + stage.starts[stage.n_outputs]
        case NeighborsModel() | ByteNeighborsModel():
            return stage.n_rows * stage.n_inputs
        case TreesModel() | TreeSumsModel():
            return _total_depth(stage)
        case Head():
            return 0
        case _:  # a transform
            return stage.n_outputs


def _extraction(feature: Feature, length: int) -> int:
    """The work of a feature on so many samples."""
    reading = feature.n_inputs * length
    match feature:
        case Stats():
            return feature.n_outputs * length
        case Spectrum():  # a transform of n real samples takes about n log2 n multiplications
            n_frames = feature.n_frames * math.ceil(length / feature.hop / feature.n_frames)
            frame = feature.width + feature.size * feature.size.bit_length()
            return reading + feature.n_inputs * n_frames * frame
        case Kernels():
            return reading + KERNEL_OPERATIONS * feature.n_outputs * feature.bank.length
        case _:
            return reading + feature.n_outputs


def _connections(widths: list[int]) -> int:
    return sum(n_in * n_out for n_in, n_out in pairwise(widths))


def _total_depth(trees: TreesModel | TreeSumsModel) -> int:
    """The sum of the trees' depths. Links lead forwards, so children are measured first."""
    depths = [0] * len(trees.links)
    for node in reversed(range(len(depths))):
        if trees.features[node] != LEAF:
            left = trees.links[node]
            depths[node] = 1 + max(depths[left], depths[left + 1])
    return sum(depths[root] for root in trees.roots)
