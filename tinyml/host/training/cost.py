"""The work of one prediction."""

from itertools import pairwise

from tinyml.models.head import Head
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.int8.neighbors import ByteNeighborsModel
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.kernel import KernelModel
from tinyml.models.linear import LinearModel
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.network import NetworkModel
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stage
from tinyml.models.trees import LEAF, TreesModel
from tinyml.models.window import Window


def operations(fitted: Predictor) -> int:
    """About how many multiplications or comparisons one prediction takes, at worst."""
    return sum(_operations_of(stage) for stage in fitted._stages)


def _operations_of(stage: Stage) -> int:
    match stage:
        case Window():
            return stage.n_outputs * stage.length
        case LinearModel():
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
        case TreesModel():
            return _total_depth(stage)
        case Head():
            return 0
        case _:  # a transform
            return stage.n_outputs


def _connections(widths: list[int]) -> int:
    return sum(n_in * n_out for n_in, n_out in pairwise(widths))


def _total_depth(trees: TreesModel) -> int:
    """The sum of the trees' depths. Links lead forwards, so children are measured first."""
    depths = [0] * len(trees.links)
    for node in reversed(range(len(depths))):
        if trees.features[node] != LEAF:
            left = trees.links[node]
            depths[node] = 1 + max(depths[left], depths[left + 1])
    return sum(depths[root] for root in trees.roots)
