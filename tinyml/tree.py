"""Decision trees."""

from tinyml._estimators.trees import Trees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

__all__ = ("DecisionTreeClassifier", "export_text")


class DecisionTreeClassifier(Trees):
    """A tree of tests `feature <= threshold`. With `max_leaf_nodes`, the best splits come first."""

    def get_depth(self) -> int:
        return max([depth for _, depth, _ in _walk(self._predictor()._model)])

    def get_n_leaves(self) -> int:
        count: int = self._predictor()._model.sizes[3]
        return (count + 1) // 2


def _walk(model: "Data") -> "list[tuple[int, int, int]]":
    """Each node from left to right, parents first: its number, depth and parent."""
    found, stack = [], [(0, 0, -1)]
    while stack:
        found.append(stack.pop())
        node, depth, _ = found[-1]
        if model.arrays[1][node] != 65535:
            link = model.arrays[3][node]
            stack += [(link + 1, depth + 1, node), (link, depth + 1, node)]
    return found


def export_text(decision_tree: "Data", *, feature_names: "Data" = None, decimals: int = 2) -> str:
    """A fitted or loaded tree as indented rules. Behind a scaler, they test the scaled features."""
    fitted = decision_tree._predictor()
    model = fitted._model
    if not model or model.kind not in (20, 27) or model.sizes[2] != 1:
        raise ValueError("export_text needs a single decision tree")
    d, k = model.sizes[:2]
    names = ["feature_%d" % j for j in range(d)] if feature_names is None else list(feature_names)
    if len(names) != d:
        raise ValueError("feature_names has %d names, expected %d" % (len(names), d))
    _, features, thresholds, links, shares = model.arrays
    lines = []
    for node, depth, parent in _walk(model):
        if parent >= 0:
            sign = "<=" if node == links[parent] else "> "
            test = (
                "%s %s " % (names[features[parent]], sign)
                + "%%.%df" % decimals % thresholds[parent]
            )
            lines.append("|   " * (depth - 1) + "|--- " + test)
        if features[node] == 65535:
            c = links[node]
            if c >= k:
                mix = list(shares[(c - k) * k : (c - k + 1) * k])
                c = mix.index(max(mix))
            lines.append("|   " * depth + "|--- class: %s" % fitted.classes_[c])
    return "\n".join(lines) + "\n"
