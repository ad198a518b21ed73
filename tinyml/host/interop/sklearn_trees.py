"""scikit-learn's trees, with the scalers before them folded into their thresholds.

Rows often lie right on a threshold, where the scaler's rounding decides the branch. So each
threshold is found anew on the raw feature, by repeating scikit-learn's own arithmetic.
"""

import struct
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any, NamedTuple

from tinyml.core.buffers import packed, rounded
from tinyml.core.hints import Floats, Ints
from tinyml.models.head import SCORES, SHARES, SOFTMAX
from tinyml.models.tree_sums import TreeSumsModel
from tinyml.models.trees import LEAF, TreesModel
from tinyml.solvers.trees.isolation import LEEWAY, usual_length
from tinyml.host.interop.assembly import Converted, Refusal, integers

# A float's rank is its bits, with its sign. These are those of every finite one, in order.
LARGEST_RANK = 0x7F7FFFFF
RANKS = range(-LARGEST_RANK, LARGEST_RANK + 1)


def convert_trees(source: Any, scalers: Sequence[Any] = ()) -> Converted:
    """Any model of trees, which also does the work of `scalers`."""
    name = type(source).__name__
    if name.startswith("GradientBoosting"):
        if source.init not in (None, "zero"):
            raise Refusal("an estimator as init")
        temperature = 0.5 if source.loss == "exponential" else 1.0
        return Converted(_boosted_model(source, scalers), SCORES, SOFTMAX, temperature)
    if name == "IsolationForest":
        if source.max_samples_ < 2:
            raise Refusal("max_samples=1")
        return Converted(_isolation_model(source, scalers))
    if name.endswith("Regressor"):
        return Converted(_regression_model(source, scalers))
    return Converted(_classifier_model(source, scalers), SHARES)


class Node(NamedTuple):
    """A split links to its left child. A leaf links to a class, or to a row of numbers."""

    feature: int
    threshold: float
    link: int


class Nodes:
    """Trees in our layout, which take the rows that the first of `scalers` took."""

    def __init__(self, scalers: Sequence[Any]) -> None:
        self.raw_threshold = cache(partial(_raw_threshold, scalers))
        self.roots: list[int] = []
        self.nodes: list[Node] = []

    def add(self, tree: Any, link_of: Callable[[int], int], columns: Sequence[int] = ()) -> None:
        """`link_of` takes a leaf's number. `columns` are those that the tree saw, if not all."""
        lefts, rights = tree.children_left.tolist(), tree.children_right.tolist()
        features, thresholds = tree.feature.tolist(), tree.threshold.tolist()
        root = len(self.nodes)
        self.roots.append(root)
        order = [0]
        for node in order:  # breadth first, so that children lie side by side
            if lefts[node] >= 0:
                j = columns[features[node]] if columns else features[node]
                threshold = self.raw_threshold(j, thresholds[node])
                self.nodes.append(Node(j, threshold, link=root + len(order)))
                order += [lefts[node], rights[node]]
            else:
                self.nodes.append(Node(LEAF, 0.0, link_of(node)))

    def arrays(self) -> tuple[Ints, Ints, Floats, Ints]:
        """The roots, features, thresholds and links."""
        return (
            integers("i", self.roots),
            integers("H", [node.feature for node in self.nodes]),
            packed("f", [node.threshold for node in self.nodes]),
            integers("i", [node.link for node in self.nodes]),
        )


def _classifier_model(source: Any, scalers: Sequence[Any]) -> TreesModel:
    """A tree or a forest that classifies."""
    n_classes, nodes = len(source.classes_), Nodes(scalers)
    mixes: list[list[float]] = []

    def link_of(class_weights: list[list[float]], leaf: int) -> int:
        weights = class_weights[leaf]
        if weights.count(0) == n_classes - 1:
            return weights.index(max(weights))
        mixes.append([weight / sum(weights) for weight in weights])
        return n_classes + len(mixes) - 1

    for member in getattr(source, "estimators_", [source]):
        nodes.add(member.tree_, partial(link_of, member.tree_.value[:, 0].tolist()))
    shares = packed("f", [share for mix in mixes for share in mix])
    return TreesModel(source.n_features_in_, n_classes, *nodes.arrays(), shares)


def _raw_threshold(scalers: Sequence[Any], j: int, threshold: float) -> float:
    """The largest 32-bit float that still goes left."""

    def goes_right(rank: int) -> bool:
        return _scaled(scalers, j, _float_of(rank)) > threshold

    first_right = bisect_left(RANKS, True, key=goes_right)
    return _float_of(RANKS[max(first_right - 1, 0)])


def _float_of(rank: int) -> float:
    size: float = struct.unpack("f", struct.pack("i", abs(rank)))[0]
    return -size if rank < 0 else size


def _scaled(scalers: Sequence[Any], j: int, x: float) -> float:
    """Feature j as the tree sees it, for the short decimal that the float x stands for."""
    as_typed = float(f"{x:.7g}")
    if rounded(as_typed) == x:
        x = as_typed
    for scaler in scalers:
        x = _scaled_once(scaler, j, x)
    return rounded(x)


def _scaled_once(scaler: Any, j: int, x: float) -> float:
    if hasattr(scaler, "min_"):  # a MinMaxScaler
        x = x * float(scaler.scale_[j]) + float(scaler.min_[j])
        if scaler.clip:
            low, high = scaler.feature_range
            x = min(max(x, low), high)
        return x
    if getattr(scaler, "with_mean", False):
        x -= float(scaler.mean_[j])
    elif getattr(scaler, "with_centering", False):
        x -= float(scaler.center_[j])
    return x if scaler.scale_ is None else x / float(scaler.scale_[j])


class TreeSums:
    """Trees whose leaves hold numbers, as in regressors, boosting and isolation forests."""

    def __init__(self, source: Any, scalers: Sequence[Any], width: int = 1) -> None:
        self.n_inputs = source.n_features_in_
        self.width = width
        self.nodes = Nodes(scalers)
        self.values: list[float] = []

    def add(self, tree: Any, by_node: list[list[float]], columns: Sequence[int] = ()) -> None:
        def link_of(leaf: int) -> int:
            self.values += by_node[leaf]
            return len(self.values) // self.width - 1

        self.nodes.add(tree, link_of, columns)

    def model(self, biases: list[float], isolates: bool = False) -> TreeSumsModel:
        numbers = packed("f", self.values), packed("f", biases)
        return TreeSumsModel(self.n_inputs, self.width, isolates, *self.nodes.arrays(), *numbers)


def _regression_model(source: Any, scalers: Sequence[Any]) -> TreeSumsModel:
    """A tree, or the mean of a forest."""
    members = getattr(source, "estimators_", [source])
    sums = TreeSums(source, scalers, int(source.n_outputs_))
    for member in members:
        sums.add(member.tree_, (member.tree_.value[:, :, 0] / len(members)).tolist())
    return sums.model([0.0] * sums.width)


def _boosted_model(source: Any, scalers: Sequence[Any]) -> TreeSumsModel:
    """Its first guess must be the same for every row."""
    sums = TreeSums(source, scalers)
    for member in source.estimators_.ravel():
        sums.add(member.tree_, (member.tree_.value[:, :, 0] * source.learning_rate).tolist())
    any_row = import_module("numpy").zeros((1, source.n_features_in_))
    return sums.model(source._raw_predict_init(any_row)[0].tolist())


def _isolation_model(source: Any, scalers: Sequence[Any]) -> TreeSumsModel:
    sums = TreeSums(source, scalers)
    whole = len(source.estimators_) * usual_length(source.max_samples_)
    for member, columns in zip(source.estimators_, source.estimators_features_):
        tree = member.tree_
        nodes = zip(tree.compute_node_depths().tolist(), tree.n_node_samples.tolist())
        lengths = [[(level - 1 + usual_length(size)) / whole] for level, size in nodes]
        sums.add(tree, lengths, columns.tolist() if len(columns) < sums.n_inputs else ())
    return sums.model([LEEWAY - float(source.offset_)], isolates=True)
