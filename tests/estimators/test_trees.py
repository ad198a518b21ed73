"""Trees and forests."""

import numpy as np
import pytest
from sklearn import ensemble, tree

from tests.data import SETS, split
from tinyml.ensemble import RandomForestClassifier
from tinyml.tree import DecisionTreeClassifier, export_text


def mean_score(make, name):
    splits = [split(name, seed) for seed in range(10)]
    return np.mean([make().fit(X, y).score(test, truth) for X, test, y, truth in splits])


@pytest.mark.parametrize("name", SETS)
def test_accuracy_over_ten_splits(name):
    theirs = mean_score(lambda: tree.DecisionTreeClassifier(random_state=0), name)
    assert mean_score(DecisionTreeClassifier, name) >= theirs - 0.02
    theirs = mean_score(lambda: ensemble.RandomForestClassifier(12, random_state=0), name)
    assert mean_score(lambda: RandomForestClassifier(12), name) >= theirs - 0.02


@pytest.mark.parametrize(
    "params",
    [
        {"max_depth": 3},
        {"max_depth": 3, "criterion": "entropy"},
        {"max_leaf_nodes": 6},
        {"min_samples_leaf": 30, "class_weight": {0: 3, 1: 1}},
        {"min_samples_split": 120},
    ],
)
def test_the_same_tree_as_scikit_learn(params):
    chance = np.random.default_rng(0)
    X = chance.normal(size=(400, 3))
    y = (X[:, 0] + X[:, 1] * X[:, 2] + chance.normal(size=400) > 0) * 1
    ours, theirs = (
        DecisionTreeClassifier(**params),
        tree.DecisionTreeClassifier(random_state=0, **params),
    )
    ours.fit(X, y), theirs.fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=0.03)
    if "max_leaf_nodes" in params:
        names = ["a", "b", "c"]
        assert export_text(ours, feature_names=names) == tree.export_text(
            theirs, feature_names=names
        )


def test_awkward_shapes():
    xor = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert DecisionTreeClassifier().fit(xor, [0, 1, 1, 0]).predict(xor) == [0, 1, 1, 0]
    assert DecisionTreeClassifier().fit([[1], [1]], ["b", "a"]).predict_proba([[1]]) == [[0.5, 0.5]]
    adjacent = [[16777215], [16777216]]  # no float lies between
    assert DecisionTreeClassifier().fit(adjacent, [0, 1]).predict(adjacent) == [0, 1]
    X, y = [[i] for i in range(1100)], [i % 2 for i in range(1100)]
    assert DecisionTreeClassifier().fit(X, y).predict(X) == y  # deeper than Python recurses
