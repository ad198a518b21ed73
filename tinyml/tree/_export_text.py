"""A tree as rules that a person can read."""

from tinyml.models.trees import LEAF, TreesModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tinyml.models.predictor import Fitted

NO_PARENT = -1


def walk(tree: TreesModel) -> "list[tuple[int, int, int]]":
    """Each node from left to right, parents first: its number, depth and parent."""
    found, stack = [], [(tree.roots[0], 0, NO_PARENT)]
    while stack:
        found.append(stack.pop())
        node, depth, _ = found[-1]
        if tree.features[node] != LEAF:
            link = tree.links[node]
            stack += [(link + 1, depth + 1, node), (link, depth + 1, node)]
    return found


def export_text(
    decision_tree: "Fitted", *, feature_names: "Iterable[str] | None" = None, decimals: int = 2
) -> str:
    """A fitted or loaded tree as indented rules. Behind a scaler, they test the scaled features."""
    predictor = decision_tree._predictor()
    tree = predictor._model
    if not isinstance(tree, TreesModel) or len(tree.roots) != 1:
        raise ValueError("export_text needs a single decision tree")
    d = tree.n_inputs
    names = ["feature_%d" % j for j in range(d)] if feature_names is None else list(feature_names)
    if len(names) != d:
        raise ValueError("feature_names has %d names, expected %d" % (len(names), d))
    lines = []
    for node, depth, parent in walk(tree):
        if parent != NO_PARENT:
            sign = "<=" if node == tree.links[parent] else "> "
            threshold = ("%%.%df" % decimals) % tree.thresholds[parent]
            test = "%s %s %s" % (names[tree.features[parent]], sign, threshold)
            lines.append("|   " * (depth - 1) + "|--- " + test)
        if tree.features[node] == LEAF:
            label = predictor.classes_[_class_at(tree, node)]
            lines.append("|   " * depth + "|--- class: %s" % label)
    return "\n".join(lines) + "\n"


def _class_at(tree: TreesModel, leaf: int) -> int:
    link, k = tree.links[leaf], tree.n_outputs
    if link < k:
        return link
    shares = list(tree.shares[(link - k) * k : (link - k + 1) * k])
    return shares.index(max(shares))
