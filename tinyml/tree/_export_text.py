"""A tree as rules that a person can read."""

from tinyml.core.params import check_integer, check_limit
from tinyml.models.origin import Origin
from tinyml.models.tree_sums import TreeSumsModel
from tinyml.models.trees import LEAF, TreesModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tinyml.models.predictor import Fitted

NO_PARENT = -1


def walk(
    tree: "TreesModel | TreeSumsModel", top: "int | None" = None
) -> "list[tuple[int, int, int]]":
    """Each node from the root or `top` down, left to right: its number, depth and parent."""
    found, stack = [], [(tree.roots[0] if top is None else top, 0, NO_PARENT)]
    while stack:
        found.append(stack.pop())
        node, depth, _ = found[-1]
        if tree.features[node] != LEAF:
            link = tree.links[node]
            stack += [(link + 1, depth + 1, node), (link, depth + 1, node)]
    return found


def export_text(
    decision_tree: "Fitted",
    *,
    feature_names: "Iterable[str] | None" = None,
    decimals: int = 2,
    class_names: "Iterable[str] | None" = None,
    max_depth: "int | None" = None,
    spacing: int = 3,
) -> str:
    """A fitted or loaded tree as indented rules. Behind a scaler, they test the scaled features.

    Branches that start more than `max_depth` tests below the root are left out.

    Unlike scikit-learn's, by default it leaves out none.
    """
    check_limit("max_depth", max_depth, 0)
    check_integer("spacing", spacing, 1, 100)
    predictor = decision_tree._predictor()
    tree, head = predictor.model, predictor.head
    if not isinstance(tree, (TreesModel, TreeSumsModel)) or len(tree.roots) != 1:
        raise ValueError("export_text needs a single decision tree")
    if head and isinstance(tree, TreeSumsModel):
        raise ValueError("export_text needs a single decision tree, and not a tree of scores")
    names = _names("feature_names", feature_names, ["feature_%d" % j for j in range(tree.n_inputs)])
    classes = _names("class_names", class_names, list(map(str, head.classes))) if head else []
    number, indent, twig = "%%.%df" % decimals, "|" + " " * spacing, "|" + "-" * spacing + " "
    lines, zero = [], [0.0] * tree.n_inputs
    if predictor.transforms and isinstance(predictor.transforms[-1], Origin):
        zero = predictor.transforms[-1].restored(zero)
    for node, depth, parent in walk(tree):
        if max_depth is not None and depth > max_depth + 1:
            continue
        if parent != NO_PARENT:
            sign = "<=" if node == tree.links[parent] else "> "
            j = tree.features[parent]
            test = "%s %s %s" % (names[j], sign, number % (zero[j] + tree.thresholds[parent]))
            lines.append(indent * (depth - 1) + twig + test)
        if tree.features[node] != LEAF:
            if depth - 1 == max_depth:
                levels = 1 + max([below for _, below, _ in walk(tree, node)])
                lines.append(indent * depth + twig + "truncated branch of depth %d" % levels)
        elif isinstance(tree, TreesModel):
            lines.append(indent * depth + twig + "class: " + classes[_class_at(tree, node)])
        else:
            answers = predictor.with_targets(_values_at(tree, node))
            values = ", ".join([number % value for value in answers])
            lines.append(indent * depth + twig + "value: [%s]" % values)
    return "\n".join(lines) + "\n"


def _names(what: str, given: "Iterable[str] | None", usual: "list[str]") -> "list[str]":
    names = usual if given is None else list(map(str, given))
    if len(names) != len(usual):
        raise ValueError("%s has %d names, expected %d" % (what, len(names), len(usual)))
    return names


def _class_at(tree: TreesModel, leaf: int) -> int:
    link, k = tree.links[leaf], tree.n_outputs
    if link < k:
        return link
    shares = list(tree.shares[(link - k) * k : (link - k + 1) * k])
    return shares.index(max(shares))


def _values_at(tree: TreeSumsModel, leaf: int) -> "list[float]":
    at = tree.links[leaf] * tree.width
    values = tree.values[at : at + tree.width]
    return [tree.output(values, m) * tree.unit for m in range(tree.width)]
