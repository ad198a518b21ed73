"""A random forest (Breiman, 2001): trees grown on resampled rows, each from its own seed.

The model's size is known only when every tree has grown. A board has no room to keep them
meanwhile, so it grows each a second time, straight into the model.
"""

from tinyml.core import MICROPYTHON, zeros
from tinyml.core.generator import Generator
from tinyml.models.trees import LEAF, TreesModel
from tinyml.solvers.growth import Grower

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data


def _arrays(n_trees: int, n_nodes: int, n_shares: int) -> "list[Buffer]":
    lengths = n_trees, n_nodes, n_nodes, n_nodes, n_shares
    return [zeros(*shape) for shape in zip(TreesModel.types, lengths)]


def _transplant(
    tree: "list[Buffer]", arrays: "list[Buffer]", first: int, mixed: int, k: int
) -> int:
    """As `Grower.write`, from a tree that was kept."""
    for node, (feature, threshold, link) in enumerate(zip(tree[1], tree[2], tree[3])):
        link += first if feature != LEAF else mixed if link >= k else 0
        arrays[1][first + node], arrays[2][first + node] = feature, threshold
        arrays[3][first + node] = link
    arrays[4][mixed * k : mixed * k + len(tree[4])] = tree[4]
    return mixed + len(tree[4]) // k


def grow_forest(job: "Data", n_trees: int, bootstrap: bool, settings: "Data") -> TreesModel:
    """`job.support` becomes each feature's importance."""
    _, d, k = job.shape
    grower, importances, sizes = Grower(job, settings), zeros("f", d), zeros("i", n_trees)
    job.support, alone = importances, n_trees == 1
    seeds, kept, n_mixed = Generator(settings.random_state), [], 0
    for t in range(n_trees):
        grower.grow(seeds.below(1 << 29), bootstrap, alone)
        sizes[t], mixed, total = grower.n_nodes, grower.write(None, 0, 0), sum(grower.importances)
        n_mixed += mixed
        for j in range(d):
            importances[j] += grower.importances[j] / (total or 1.0)
        if not MICROPYTHON:
            kept.append(_arrays(1, sizes[t], mixed * k))
            grower.write(kept[t], 0, 0)
        if job.tick():
            n_trees = t + 1
            break
    arrays = _arrays(n_trees, sum(sizes), n_mixed * k)
    seeds, first, mixed = Generator(settings.random_state), 0, 0
    for t in range(n_trees):
        if kept:
            mixed = _transplant(kept[t], arrays, first, mixed, k)
        else:
            if not alone:
                grower.grow(seeds.below(1 << 29), bootstrap, False)
            mixed = grower.write(arrays, first, mixed)
        arrays[0][t] = first
        first += sizes[t]
    return TreesModel([d, k, n_trees, first, n_mixed], arrays)
