"""Collecting trees into a model's arrays.

The model's size is known only when every tree has grown. A board has no room to keep them
meanwhile, so it grows each a second time, straight into the model.
"""

from tinyml.core.buffers import copy, zeros
from tinyml.core.platform import ON_BOARD
from tinyml.models.trees import LEAF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats
    from tinyml.solvers.trees.growth import Grower
    from tinyml.solvers.trees.splitting import Leaf, Splitter


class Planter:
    """Decides what each tree learns from, what its leaves say, and when there are enough."""

    grower: "Grower"
    n_trees: int  # how many are enough, unless it has its own `is_done`

    def restart(self) -> None:
        """Go back to before the first tree. The same trees will follow."""
        raise NotImplementedError

    def plant(self, tree: int) -> None:
        """Have the grower grow the next tree, which has this number."""
        raise NotImplementedError

    def leaf(self, node: int) -> "Leaf":
        """What a leaf of the latest tree says."""
        raise NotImplementedError

    def is_done(self, n_trees: int) -> bool:
        return n_trees == self.n_trees or self.grower.progress.stopped

    def importance_unit(self) -> float:
        """The gain that counts as 1 in the latest tree. By default all trees have an equal say."""
        return sum(self.grower.importances) or 1.0


class Forest:
    """Room for trees, as models/trees.py and models/tree_sums.py lay them out.

    A leaf's link below `n_classes` is a class. Past those come the rows of `values`.
    """

    importances: "Floats"  # for each feature, its gains over all the trees

    def __init__(self, splitter: "Splitter", n_trees: int, n_nodes: int, n_rows: int) -> None:
        self.width = splitter.width
        self.n_classes = splitter.n_classes
        self.roots = zeros("i", n_trees)
        self.features = zeros("H", n_nodes)
        self.thresholds = zeros("f", n_nodes)
        self.links = zeros("i", n_nodes)
        self.values = zeros("f", n_rows * self.width)
        self.n_trees = self.n_nodes = self.n_rows = 0  # so far

    def add_latest(self, planter: Planter) -> None:
        grower, first = planter.grower, self.n_nodes
        for node in range(grower.n_nodes):
            at = first + node
            if grower.links[node]:
                self.features[at] = grower.features[node]
                self.thresholds[at] = grower.thresholds[node]
                self.links[at] = first + grower.links[node]
            else:
                self.features[at] = LEAF
                self.links[at] = self._link_to(planter.leaf(node))
        self._count_tree(grower.n_nodes)

    def add_kept(self, tree: "Forest") -> None:
        """Add the only tree of another forest."""
        first = self.n_nodes
        copy(self.features, first, tree.features, 0, tree.n_nodes)
        copy(self.thresholds, first, tree.thresholds, 0, tree.n_nodes)
        copy(self.values, self.n_rows * self.width, tree.values, 0, len(tree.values))
        for node, link in enumerate(tree.links):
            if tree.features[node] != LEAF:
                link += first
            elif link >= self.n_classes:
                link += self.n_rows
            self.links[first + node] = link
        self.n_rows += tree.n_rows
        self._count_tree(tree.n_nodes)

    def _link_to(self, leaf: "Leaf") -> int:
        if isinstance(leaf, int):
            return leaf
        for c, value in enumerate(leaf):
            self.values[self.n_rows * self.width + c] = value
        self.n_rows += 1
        return self.n_classes + self.n_rows - 1

    def _count_tree(self, n_nodes: int) -> None:
        self.roots[self.n_trees] = self.n_nodes
        self.n_trees += 1
        self.n_nodes += n_nodes


def forest_bytes(d: int) -> int:
    """Besides the planter's, and the forest itself."""
    return 4 * d


def grow_forest(planter: Planter) -> Forest:
    grower, splitter = planter.grower, planter.grower.splitter
    importances = zeros("f", splitter.X.n_features)
    n_trees = n_nodes = n_rows = 0
    kept: list[Forest] = []
    planter.restart()
    while not (n_trees and planter.is_done(n_trees)):
        planter.plant(n_trees)
        own_rows, unit = _rows_of_values(planter), planter.importance_unit()
        n_trees, n_nodes, n_rows = n_trees + 1, n_nodes + grower.n_nodes, n_rows + own_rows
        for j, gain in enumerate(grower.importances):
            importances[j] += gain / unit
        if not ON_BOARD:
            kept.append(Forest(splitter, 1, grower.n_nodes, own_rows))
            kept[-1].add_latest(planter)
        grower.progress.tick()

    forest = Forest(splitter, n_trees, n_nodes, n_rows)
    forest.importances = importances
    if kept:
        for tree in kept:
            forest.add_kept(tree)
    elif n_trees == 1:
        forest.add_latest(planter)
    else:
        planter.restart()
        for number in range(n_trees):
            planter.plant(number)
            forest.add_latest(planter)
    return forest


def _rows_of_values(planter: Planter) -> int:
    """The leaves of the latest tree that do not just name a class."""
    grower = planter.grower
    if not grower.splitter.n_classes:
        return (grower.n_nodes + 1) // 2
    leaves = (planter.leaf(node) for node in range(grower.n_nodes) if not grower.links[node])
    return sum(not isinstance(leaf, int) for leaf in leaves)
