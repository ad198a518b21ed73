"""A random forest (Breiman, 2001): trees grown on resampled rows, each from its own seed.

The model's size is known only when every tree has grown. A board has no room to keep them
meanwhile, so it grows each a second time, straight into the model.
"""

from tinyml.core.buffers import copy, zeros
from tinyml.core.generator import Generator
from tinyml.core.platform import ON_BOARD
from tinyml.models.trees import LEAF, TreesModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats
    from tinyml.core.progress import Progress
    from tinyml.solvers.growth import Grower

SEEDS = 1 << 29


class Forest:
    """The trees, and for each feature the sum of its shares in their gains."""

    def __init__(self, model: TreesModel, importances: "Floats") -> None:
        self.model = model
        self.importances = importances


def forest_bytes(d: int, n_trees: int) -> int:
    """Besides the grower's."""
    return 4 * d + 4 * n_trees


def grow_forest(
    grower: "Grower", n_trees: int, bootstrap: bool, seed: "int | None", progress: "Progress"
) -> Forest:
    d, k = grower.splitter.X.n_features, len(grower.splitter.class_weights)
    importances, sizes, alone = zeros("f", d), zeros("i", n_trees), n_trees == 1
    seeds, n_mixed = Generator(seed), 0
    kept: list[TreesModel] = []
    for t in range(n_trees):
        grower.grow(seeds.below(SEEDS), bootstrap, may_stop=alone)
        sizes[t], mixed, total = grower.n_nodes, grower.n_mixed(), sum(grower.importances)
        n_mixed += mixed
        for j in range(d):
            importances[j] += grower.importances[j] / (total or 1.0)
        if not ON_BOARD:
            kept.append(_empty(d, k, 1, sizes[t], mixed))
            grower.write(kept[t], 0, 0)
        if progress.tick():
            n_trees = t + 1
            break

    model = _empty(d, k, n_trees, sum(sizes), n_mixed)
    seeds, first, mixed = Generator(seed), 0, 0
    for t in range(n_trees):
        if kept:
            mixed = _transplant(kept[t], model, first, mixed)
        else:
            if not alone:
                grower.grow(seeds.below(SEEDS), bootstrap, may_stop=False)
            mixed = grower.write(model, first, mixed)
        model.roots[t] = first
        first += sizes[t]
    return Forest(model, importances)


def _empty(d: int, k: int, n_trees: int, n_nodes: int, n_mixed: int) -> TreesModel:
    features, thresholds, links = zeros("H", n_nodes), zeros("f", n_nodes), zeros("i", n_nodes)
    shares = zeros("f", n_mixed * k)
    return TreesModel(d, k, zeros("i", n_trees), features, thresholds, links, shares)


def _transplant(tree: TreesModel, model: TreesModel, first: int, mixed: int) -> int:
    """As `Grower.write`, from a tree that was kept."""
    k, n_nodes = model.n_outputs, len(tree.links)
    copy(model.features, first, tree.features, 0, n_nodes)
    copy(model.thresholds, first, tree.thresholds, 0, n_nodes)
    copy(model.shares, mixed * k, tree.shares, 0, len(tree.shares))
    for node, link in enumerate(tree.links):
        if tree.features[node] != LEAF:
            link += first
        elif link >= k:
            link += mixed
        model.links[first + node] = link
    return mixed + len(tree.shares) // k
