"""The batch profile's decision trees and random forests."""

from itertools import product

import numpy as np
from sklearn import tree

from tests.conformance.generate import ANY, blobs, within
from tests.conformance.generate.fitting import Fits, answers, column

TREE, FOREST = "DecisionTreeClassifier", "RandomForestClassifier"


def assert_no_ties(make, params, X, y, rows):
    """scikit-learn's seed decides its ties between features, so no seed may change its answers."""
    found = []
    for seed in range(12):
        model = make(random_state=seed, **params).fit(X, y)
        found.append(getattr(model, "predict_proba", model.predict)(rows))
    assert np.ptp(found, axis=0).max() < 1e-9, params


def where_criteria_differ():
    X, y = blobs(3, 20, 3, 1)
    return X + np.arange(20)[:, None] / 1024, y


def add_trees(fits):
    X, y = blobs(11, 40, 3, 1)
    X = X + np.arange(40)[:, None] / 1024  # so that no two rows share a value
    for name, params in (
        ("gini", {"max_depth": 2}),
        ("best-first", {"max_leaf_nodes": 4}),
        ("leaf-size", {"min_samples_leaf": 9}),
        ("node-size", {"min_samples_split": 20}),
        ("weights", {"max_depth": 2, "class_weight": {0: 3, 2: 0.5}}),
    ):
        assert_no_ties(tree.DecisionTreeClassifier, params, X, y, X)
        args = "a split that is not the best", params, X, y, X, 1e-5
        fits.like(tree.DecisionTreeClassifier, f"tree-{name}", *args)

    X, y = where_criteria_differ()
    params = {"max_depth": 2, "criterion": "entropy"}
    assert_no_ties(tree.DecisionTreeClassifier, params, X, y, X)
    fits.like(tree.DecisionTreeClassifier, "tree-entropy", "Gini's index", params, X, y, X, 1e-5)
    params, X = {"max_depth": 1, "criterion": "entropy", "class_weight": {0: 4}}, column(*range(6))
    args = "an entropy without the weights", params, X, [1, 1, 0, 2, 1, 0], X, 1e-5
    fits.like(tree.DecisionTreeClassifier, "tree-entropy-weights", *args)

    def case(name, catches, params, X, y, rows, shares):
        expected = answers(shares, 1e-5, sorted(set(y)))
        fits.fit(f"tree-{name}", catches, TREE, params, X, y, rows, expected)

    first, second, halves, stump = [1, 0], [0, 1], [0.5, 0.5], {"max_depth": 1}
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    case("xor", "stopping at no gain", {}, X, y, X, np.eye(2)[y])
    X, rows, sides = column(10, 9), column(9.5, 9.5 + 2**-20), [first, second]
    case("midway", "a threshold at a value, or values sorted as text", {}, X, [1, 0], rows, sides)
    X = column(1 + 2**-23, 1 + 2**-22)
    case("adjacent", "a threshold rounded up to the right-hand value", {}, X, [0, 1], X, sides)
    X = column(2.0**127, 1.5 * 2.0**127)
    case("huge", "a sum of two values that overflows", {}, X, [0, 1], X, sides)
    X, shares = column(1, 1, 1, 2), [[2 / 3, 1 / 3], second]
    case("equal-values", "a split between equal values", {}, X, [0, 0, 1, 1], X[2:], shares)
    X, y = column(0, 1, 2, 3), [0, 1, 1, 0]
    shares = [first] + [[1 / 3, 2 / 3]] * 3
    case("tie-thresholds", "a tie that goes to the higher threshold", stump, X, y, X, shares)
    params, y = {"min_samples_leaf": 2}, [0, 1, 1, 1]
    shares = [halves, halves, second, second]
    case("leaf-limit", "a leaf's least size off by one", params, X, y, X, shares)
    params |= {"class_weight": {0: 3}}
    shares = [[0.75, 0.25]] * 2 + [second] * 2
    case("leaf-counts", "a leaf's size taken from its weight", params, X, y, X, shares)
    for size, shares in ((4, np.eye(2)[y]), (5, [[0.25, 0.75]] * 4)):
        params = {"min_samples_split": size}
        case(f"split-limit-{size}", "a node's least size off by one", params, X, y, X, shares)

    # The root parts the halves, and then each half could gain 1.5.
    X, y = column(*range(8)), [1, 0, 0, 0, 2, 2, 2, 3]
    shares, params = [[0, 1, 0, 0], [0, 0, 0.75, 0.25]], {"max_leaf_nodes": 3}
    case("tie-leaves", "a tie that goes to the later leaf", params, X, y, [[0], [7]], shares)
    X, y = column(*range(9)), [0, 1, 1, 1, 0, 0, 0, 0, 1]
    args = params, X, y, [[0], [8]], [[0.25, 0.75], second]
    case("leaf-gain", "leaves that compete by their gain for each row", *args)
    X, y = column(0, 1, 2, 3), [0, 1, 1, 0]
    args = stump | params, X, y, [[3]], [[1 / 3, 2 / 3]]
    case("both-limits", "max_depth ignored under max_leaf_nodes", *args)
    X, params = column(0, 1), {"min_samples_split": 3, "class_weight": {0: 3}}
    args = params, X, [0, 1], X, [[0.75, 0.25]] * 2
    case("node-counts", "a node's size taken from its weight", *args)
    args = {"class_weight": "balanced"}, column(0, 0, 1, 1), [0, 1, 1, 1], [[0]], [[0.75, 0.25]]
    case("balanced", "class_weight ignored", *args)
    X = column(0, 2.0**-100)
    case("close", "values that are close taken for equal", {}, X, [0, 1], X, sides)
    X = column(-0.0, 0.0)
    case("zeros", "a split between -0 and 0", {}, X, [0, 1], X, [halves] * 2)
    X = column(*range(68))  # from which each split takes one row
    case("deep", "a cap on the depth", {}, X, [0, 1] * 34, X[-2:], sides)
    # The higher threshold gains more by 0.001, and the rows weigh 3.
    X, params = column(0, 1, 2), {**stump, "class_weight": {2: 1 + 2**-9}}
    case("near-tie", "too wide a margin for ties", params, X, [0, 1, 2], [[0]], [[0.5, 0.5, 0]])
    either = {"one_of": [[0, 1], [1, 0]]}
    args = TREE, {}, [[0, 0], [1, 1]], [0, 1], [[0, 1], [1, 0]], [either, ANY]
    fits.fit("tree-tie-features", "a tie between features left unsplit", *args)


def add_forests(fits, later):
    def case(name, catches, params, X, y, rows, shares):
        """A share of 320 trees has a deviation of at most 0.028, and is allowed five of those."""
        expected = [ANY, within(320 * np.array(shares), 45)]
        params, own = {"n_estimators": 320, **params}, later if "max_samples" in params else fits
        own.fit(f"forest-{name}", catches, FOREST, params, X, y, rows, expected)

    # A tree gives the last row its class if and only if it has drawn that row.
    X, y = column(*range(8)), [0] * 7 + [1]
    for name, catches, params, n_drawn in (
        ("draws", "trees that all see every row", {}, 8),
        ("max-samples", "max_samples ignored", {"max_samples": 2}, 2),
    ):
        missed = (7 / 8) ** n_drawn
        case(name, catches, params, X, y, [[7]], [[missed, 1 - missed]])

    # The one leaf has seven draws, whichever they are.
    sevenths = [{"one_of": [within(count / 7, 1e-5) for count in range(8)]}] * 7
    args = FOREST, {"n_estimators": 1}, [[0]] * 7, [*range(7)], [[0]], [ANY, [sevenths]]
    fits.fit("forest-repeats", "a row that is drawn twice weighed once", *args)
    args = FOREST, {"n_estimators": 1, "class_weight": "balanced"}, *args[2:]
    fits.fit("forest-balanced", "weights from a tree's own draws", *args)
    params = {"n_estimators": 2, "bootstrap": False, "class_weight": {1: 3}}
    args = FOREST, params, [[0], [0]], [0, 1], [[0]], answers([[0.5, 1.5]], 1e-5, [0, 1])
    fits.fit("forest-weights", "class_weight ignored", *args)

    # A tree can split only if it draws all four rows, as 24 of 256 do. It then gives the first row
    # its class, and otherwise does so by half, on average.
    X, y, share = column(0, 1, 2, 3), [0, 0, 1, 1], 0.5 + 0.5 * 24 / 256
    for name, params in (("node", {"min_samples_split": 4}), ("leaf", {"min_samples_leaf": 2})):
        args = params, X, y, [[0]], [[share, 1 - share]]
        case(f"{name}-counts", "a row that is drawn twice counted twice", *args)

    # Feature 0 parts the classes. Each of the others is nearly as good, and misleads on the row.
    X, y = np.c_[[0, 0, 0, 1, 1, 1], np.tile([[0], [0], [1], [1], [1], [1]], 8)], [0, 0, 0, 1, 1, 1]
    for name, own, n_tried in (("sqrt", {}, 3), ("count", {"max_features": 7}, 7)):
        params, share = {"bootstrap": False, "max_depth": 1, **own}, n_tried / 9
        args = params, X, y, [[1] + [0] * 8], [[1 - share, share]]
        case(f"features-{name}", "the wrong number of features tried", *args)

    # Of eight features a tree tries two. The 640 trees' deviation is 11.
    params = {"n_estimators": 640, "bootstrap": False, "max_depth": 1}
    args = FOREST, params, X[:, :8], y, [[1] + [0] * 7], [ANY, within([[480, 160]], 55)]
    fits.fit("forest-features-floor", "a root that is rounded up, or a logarithm", *args)

    params, X = {"n_estimators": 6, "bootstrap": False, "max_features": 1}, np.outer([0, 1], X[0])
    X[1, 4] = 1
    args = FOREST, params, X, [0, 1], X, answers([[6, 0], [0, 6]], 1e-5, [0, 1])
    fits.fit("forest-constant-features", "a constant feature counted as a try", *args)

    # Class 1 is the middle of a grid. The corner shares a leaf of four rows with it if a tree's two
    # splits are on different features, as half are, and otherwise does not.
    X, y = [*product(range(3), repeat=2)], [0, 0, 0, 0, 1, 0, 0, 0, 0]
    params = {"n_estimators": 24, "bootstrap": False, "max_depth": 2}
    args = FOREST, params, X, y, [[2, 2]], [[0], within([[21, 3]], 2.9)]
    fits.fit("forest-new-order", "one order of features for a whole tree", *args)

    X, y = where_criteria_differ()
    for name, own in (("copies", {"criterion": "entropy"}), ("gini", {})):
        params = {**own, "max_depth": 2}
        assert_no_ties(tree.DecisionTreeClassifier, params, X, y, X)
        shares = tree.DecisionTreeClassifier(**params).fit(X, y).predict_proba(X)
        params |= {"n_estimators": 3, "bootstrap": False, "max_features": None}
        args = FOREST, params, X, y, X, answers(3 * shares, 1e-5, range(3))
        fits.fit(f"forest-{name}", "votes in place of shares, or another criterion", *args)

    params = {"n_estimators": 2, "bootstrap": False, "min_samples_leaf": 2}
    args = FOREST, params, column(0, 1, 2, 3), [0, 1, 1, 1], [[0]], [[0], within([[1, 1]], 1e-5)]
    fits.fit("forest-leaf-size", "a tree's limit ignored", *args)
    params = {"n_estimators": 1, "bootstrap": False, "max_leaf_nodes": 2}
    expected = answers([[1 / 3, 2 / 3]], 1e-5, [0, 1])
    args = FOREST, params, column(0, 1, 2, 3), [0, 1, 1, 0], [[3]], expected
    fits.fit("forest-leaves", "a tree's limit ignored", *args)

    X, y = [[8 * a + c, 8 * b] for a, b, c in product((0, 1), repeat=3)], [0, 0, 1, 1, 1, 1, 0, 0]
    facts = {"kind": 20, "sizes": [2, 2, 100, ANY, ANY], "rows": X, "labels": y}
    fits.file("saved", "forest", "a wrong number of trees", FOREST, {}, X * 2, y * 2, **facts)


def add_cases(suite):
    add_trees(Fits(suite, "B8"))
    add_forests(Fits(suite, "B16"), Fits(suite.of("batch-2"), "B16"))
