"""Every kind of stage, for Monty, which cannot import a module by its name."""

from tinyml.models.affine import Affine
from tinyml.models.int8.dense import DenseModel
from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.int8.neighbors import ByteNeighborsModel
from tinyml.models.int8.trees import ByteTreesModel
from tinyml.models.kernel import KernelModel
from tinyml.models.linear import LinearModel
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.network import NetworkModel
from tinyml.models.polynomial import Polynomial
from tinyml.models.rounding import Rounding
from tinyml.models.trees import TreesModel
from tinyml.models.window import Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def find(kind: int) -> "Data":
    classes: list[Data] = [Window, Affine, Polynomial, Rounding]
    classes += [LinearModel, KernelModel, NetworkModel, NeighborsModel, TreesModel]
    classes += [DenseModel, ByteKernelModel, ByteNeighborsModel, ByteTreesModel]
    return {own.kind: own for own in classes}[kind]
