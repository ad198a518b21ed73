"""scikit-learn's trees whose leaves hold numbers: regressors, boosting and isolation forests."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from tinyml.core.buffers import packed
from tinyml.models.tree_sums import TreeSumsModel
from tinyml.solvers.trees.isolation import LEEWAY, usual_length
from tinyml.host.interop.sklearn_trees import Nodes


class Sums:
    """A model in the making."""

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


def regression_model(source: Any, scalers: Sequence[Any]) -> TreeSumsModel:
    """A tree, or the mean of a forest."""
    members = getattr(source, "estimators_", [source])
    sums = Sums(source, scalers, int(source.n_outputs_))
    for member in members:
        sums.add(member.tree_, (member.tree_.value[:, :, 0] / len(members)).tolist())
    return sums.model([0.0] * sums.width)


def boosted_model(source: Any, scalers: Sequence[Any]) -> TreeSumsModel:
    """Its first guess must be the same for every row."""
    sums = Sums(source, scalers)
    for member in source.estimators_.ravel():
        sums.add(member.tree_, (member.tree_.value[:, :, 0] * source.learning_rate).tolist())
    any_row = import_module("numpy").zeros((1, source.n_features_in_))
    return sums.model(source._raw_predict_init(any_row)[0].tolist())


def isolation_model(source: Any, scalers: Sequence[Any]) -> TreeSumsModel:
    sums = Sums(source, scalers)
    whole = len(source.estimators_) * usual_length(source.max_samples_)
    for member, columns in zip(source.estimators_, source.estimators_features_):
        tree = member.tree_
        nodes = zip(tree.compute_node_depths().tolist(), tree.n_node_samples.tolist())
        lengths = [[(level - 1 + usual_length(size)) / whole] for level, size in nodes]
        sums.add(tree, lengths, columns.tolist() if len(columns) < sums.n_inputs else ())
    return sums.model([LEEWAY - float(source.offset_)], isolates=True)
