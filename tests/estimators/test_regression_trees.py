"""Regression trees and forests, and the parameters that all trees share."""

import numpy as np
import pytest
from sklearn import ensemble, tree

from tests.data import lists, split
from tinyml.ensemble import (
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from tinyml.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

CHANCE = np.random.default_rng(0)
X, QUERIES = (np.float32(CHANCE.normal(size=(n, 3))).astype(float) for n in (300, 50))
Y = np.c_[X[:, 0] + X[:, 1] * X[:, 2], np.sin(3 * X[:, 1])] + CHANCE.normal(0, 0.3, (300, 2))


@pytest.mark.parametrize("y", [Y[:, 0], Y], ids=["one target", "two"])
@pytest.mark.parametrize(
    "params",
    [
        {"max_depth": 3},
        {"max_leaf_nodes": 9},
        {"min_samples_leaf": 12},
        {"min_samples_leaf": 0.05, "min_samples_split": 0.2},
    ],
)
def test_the_same_tree_as_scikit_learn(params, y):
    ours = DecisionTreeRegressor(**params).fit(X, y)
    theirs = tree.DecisionTreeRegressor(random_state=0, **params).fit(X, y)
    assert ours.predict(QUERIES) == pytest.approx(theirs.predict(QUERIES), abs=1e-6)
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=1e-6)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
    for options in ({"feature_names": ["a", "b", "c"]}, {"max_depth": 1, "spacing": 2}):
        assert export_text(ours, **options) == tree.export_text(theirs, **options)


def test_a_full_tree_gives_back_its_targets_far_from_zero():
    y = np.round(Y[:, 0] * 64) + 1e6
    assert lists(DecisionTreeRegressor().fit(X, y).predict(X)) == y.tolist()
    near, far = (DecisionTreeRegressor(max_depth=4).fit(X, each) for each in (y - 1e6, y))
    assert far.feature_importances_ == pytest.approx(near.feature_importances_, abs=1e-6)


def test_awkward_shapes():
    xor = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert DecisionTreeRegressor().fit(xor, [0, 1, 1, 0]).predict(xor) == [0, 1, 1, 0]
    assert DecisionTreeRegressor().fit([[1], [1]], [2, 5]).predict([[1]]) == [3.5]
    flat = DecisionTreeRegressor().fit(xor, [0.5] * 4)
    assert flat.feature_importances_ == [0, 0] and export_text(flat) == "|--- value: [0.50]\n"
    with pytest.raises(ValueError, match="row 1: trees take targets up to 1e15"):
        DecisionTreeRegressor().fit([[0], [1]], [0, 1e20])


def test_a_forest_scores_as_scikit_learns_does():
    params, gaps = {"n_estimators": 20, "max_depth": 4, "max_features": 0.3}, []
    for seed in range(5):
        rows, test, y, truth = split("diabetes", seed)
        ours, theirs = (
            make(random_state=seed, **params).fit(rows, y).score(test, truth)
            for make in (RandomForestRegressor, ensemble.RandomForestRegressor)
        )
        gaps.append(ours - theirs)
    assert np.mean(gaps) > -0.015


def test_max_samples_limits_a_trees_rows():
    forest = RandomForestRegressor(1, max_samples=5).fit(X, Y[:, 0])
    assert 1 < len(set(forest.predict(X))) <= 5
    with pytest.raises(ValueError, match="max_samples needs bootstrap"):
        RandomForestRegressor(max_samples=5, bootstrap=False).fit(X, Y)


def test_class_names_in_the_rules():
    rules = export_text(DecisionTreeClassifier().fit([[0], [1]], [0, 1]), class_names=["no", "yes"])
    assert rules.splitlines()[1::2] == ["|   |--- class: no", "|   |--- class: yes"]


@pytest.mark.parametrize(
    "make, name, value",
    [
        (DecisionTreeClassifier, "splitter", "random"),
        (DecisionTreeClassifier, "ccp_alpha", 0.01),
        (DecisionTreeRegressor, "criterion", "absolute_error"),
        (DecisionTreeRegressor, "min_impurity_decrease", 0.1),
        (DecisionTreeRegressor, "monotonic_cst", [1]),
        (RandomForestClassifier, "oob_score", True),
        (RandomForestRegressor, "min_weight_fraction_leaf", 0.1),
        (GradientBoostingRegressor, "warm_start", True),
        (GradientBoostingRegressor, "init", "zero"),
    ],
)
def test_what_would_change_the_answer_is_refused_by_name(make, name, value):
    with pytest.raises(ValueError, match=name):
        make(**{name: value}).fit([[0], [1]], [0, 1])
