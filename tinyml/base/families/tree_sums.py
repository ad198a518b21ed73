"""Making a model of trees whose leaves hold numbers."""

from tinyml.core.buffers import packed
from tinyml.models.tree_sums import TreeSumsModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.solvers.trees.forest import Forest


def sum_of(
    forest: "Forest", d: int, biases: "list[float]", isolates: bool = False
) -> TreeSumsModel:
    """The model takes over the forest's arrays."""
    return TreeSumsModel(
        d,
        forest.width,
        isolates,
        forest.roots,
        forest.features,
        forest.thresholds,
        forest.links,
        forest.values,
        packed("f", biases),
    )


def mean_of(forest: "Forest", d: int, isolates: bool = False) -> TreeSumsModel:
    for at in range(len(forest.values)):
        forest.values[at] /= forest.n_trees
    return sum_of(forest, d, [0.0] * forest.width, isolates)
