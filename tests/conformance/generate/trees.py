"""Cases for regression trees, boosting and the isolation forest."""

from functools import partial

import numpy as np
from sklearn import ensemble, tree

from tests.conformance.generate import ANY, eighths, repeated, within
from tests.conformance.generate.class_trees import assert_no_ties
from tests.conformance.generate.fitting import Fits, answers, column

# With one feature, no two splits divide the rows alike, so there are no ties to break.
LINE = np.arange(24.0)[:, None] ** 1.5 // 0.125 / 8
ROWS = np.arange(0.0625, 110, 4)[:, None]
TARGETS = eighths(6, 24, 2) + LINE / 32
LIMITS = (
    ("leaves", {"max_leaf_nodes": 4}),
    ("leaf-size", {"min_samples_leaf": 5}),
    ("node-size", {"min_samples_split": 12}),
)


def add_regression_trees(fits):
    make, forest = tree.DecisionTreeRegressor, "RandomForestRegressor"
    like = partial(fits.like, make, X=LINE, y=TARGETS, rows=ROWS, bound=1e-4)
    like("regression-depth", "a split for one target alone", {"max_depth": 2})
    like("regression-whole", "a wrong default", {})
    for name, params in LIMITS:
        like(f"regression-{name}", "a limit ignored", params)
    X, params = eighths(2, 24, 3) + LINE / 1024, {"max_depth": 2, "min_samples_leaf": 4}
    assert_no_ties(make, params, X, TARGETS, X)
    like("regression-features", "only one feature tried", params, X=X, rows=X)
    params, far = {"max_depth": 2}, TARGETS[:, 0] // 0.125 / 8 + 2**14
    like("regression-far", "squares of targets far from 0", params, y=far, bound=0.02)
    X, expected = column(0, 1, 2, 3), answers([0, 2, 2, 2], 1e-5)
    args = make.__name__, {"max_depth": 1}, X, [0, 3, 3, 0], X, expected
    fits.fit("regression-tie", "a tie that goes to the higher threshold", *args)
    params = {"max_depth": 1, "n_estimators": 1, "learning_rate": 1}
    args = "GradientBoostingRegressor", params, X, [0, 3, 3, 0], X, expected
    fits.fit("boosting-tie", "a tie that goes to the higher threshold", *args)

    y = [[0, 0], [0, 1]]
    like("regression-second", "a leaf for one target alone", {}, X=X[:2], y=y, rows=X)
    tiny = 2.0**-30
    for learner, params in (
        (make.__name__, {"max_depth": 1}),
        ("GradientBoostingRegressor", {"max_depth": 1, "n_estimators": 1, "learning_rate": 1}),
    ):
        args = learner, params, X, [0, 0, 0, tiny], [[3]], answers([tiny], 1e-12)
        fits.fit(f"tiny-{learner}", "a margin or a floor that ignores the targets' unit", *args)

    params = {"n_estimators": 1, "bootstrap": False}
    args = forest, params, X[:2], [0, 1], X[:2], answers([0, 1], 1e-5)
    fits.fit("regression-forest-pair", "a wrong default for min_samples_split", *args)
    for name, own in LIMITS[::2]:
        params, targets = {"n_estimators": 1, "bootstrap": False, **own}, TARGETS[:12, 0]
        expected = answers(make(**own).fit(LINE[:12], targets).predict(ROWS[:10]), 1e-4)
        args = forest, params, LINE[:12], targets, ROWS[:10], expected
        fits.fit(f"regression-forest-{name}", "a tree's limit ignored", *args)
    params = {"max_depth": 2, "min_samples_leaf": 3}
    expected = answers(make(**params).fit(LINE, TARGETS).predict(ROWS), 1e-4)
    args = forest, {"n_estimators": 3, "bootstrap": False, **params}, LINE, TARGETS, ROWS, expected
    fits.fit("regression-forest-copies", "a sum for the mean", *args)
    # A tree gives the last row its target if and only if it has drawn that row, as for B16.
    X, y = column(*range(8)), [0] * 7 + [1]
    for name, own, n_drawn in (("draws", {}, 8), ("max-samples", {"max_samples": 2}, 2)):
        expected = answers([1 - (7 / 8) ** n_drawn], 0.145)
        args = forest, {"n_estimators": 320, **own}, X, y, [[7]], expected
        fits.fit(f"regression-forest-{name}", "trees that all see every row", *args)
    # The one leaf has seven draws, however many are asked for.
    sevenths = {"one_of": [within(count / 7, 1e-5) for count in range(8)]}
    params = {"n_estimators": 1, "max_samples": 200}
    args = forest, params, [[0]] * 7, np.eye(7), [[0]], [ANY, [[sevenths] * 7]]
    fits.fit("regression-forest-repeats", "draws that weigh once, or more draws than rows", *args)
    # Only feature 0 parts the targets. A tree that does not try it gives the row 0.
    X, y = np.c_[[0, 0, 1, 1], np.tile([[0], [1], [1], [1]], 3)], [0, 0, 1, 1]
    for name, own, share in (("all", {}, 1), ("count", {"max_features": 1}, 0.25)):
        params = {"n_estimators": 320, "bootstrap": False, "max_depth": 1, **own}
        args = forest, params, X, y, [[1, 0, 0, 0]], answers([share], 0.145)
        fits.fit(f"regression-forest-{name}", "the wrong number of features tried", *args)
    facts = {"kind": 22, "sizes": [4, 1, 100, ANY, ANY, 1, 0]}
    fits.file("saved", "regression-forest", "a wrong number of trees", forest, {}, X, y, **facts)
    for learner, targets in ((forest, y), ("IsolationForest", None)):
        args = "n_estimators ignored", learner, {"n_estimators": 3}, X, targets
        fits.file("saved", f"three-{learner}", *args, sizes=[4, 1, 3, ANY, ANY, 1, ANY])


def add_boosting(fits):
    regressor, classifier = ensemble.GradientBoostingRegressor, ensemble.GradientBoostingClassifier
    like = partial(fits.like, X=LINE, rows=ROWS, bound=2e-4)
    stumps, y = {"n_estimators": 3, "max_depth": 1, "learning_rate": 0.5}, TARGETS[:, 0]
    like(regressor, "boosting", "a bias that is shrunk too", stumps, y=y)
    for name, params in (("defaults", {}), *LIMITS):
        like(regressor, f"boosting-{name}", "a wrong limit", {"n_estimators": 2, **params}, y=y)
    for make in (regressor, classifier):
        args = f"rounds-{make.__name__}", "a wrong number of rounds", {"learning_rate": 1 / 64}
        like(make, *args, X=column(0, 1, 1), y=[1, 0, 0], rows=column(0, 1))
    for k, catches in ((2, "the mean residual for Newton's step"), (3, "no factor (k - 1) / k")):
        y = np.searchsorted([5, 13][: k - 1], np.arange(24), side="right")
        y[[2, 16]] = k - 1, 0
        like(classifier, f"boosting-{k}", catches, stumps, y=y)
        like(classifier, f"boosting-{k}-defaults", "a wrong default", {"n_estimators": 2}, y=y)
    X, params = eighths(2, 24, 3) + LINE / 1024, {**stumps, "min_samples_leaf": 4}
    assert_no_ties(regressor, params, X, TARGETS[:, 0], X)
    like(regressor, "boosting-features", "one feature tried", params, X=X, y=TARGETS[:, 0], rows=X)
    X, y = column(*range(7)), [0, 1, 1, 1, 0, 0, 1]
    for name, params in (
        ("leaves", {"max_leaf_nodes": 2}),
        ("leaf-size", {"min_samples_leaf": 2}),
        ("node-size", {"min_samples_split": 7}),
    ):
        params = {"n_estimators": 1, **params}
        like(classifier, f"boosting-2-{name}", "a limit ignored", params, X=X, y=y, rows=X)
    for make in (regressor, classifier):
        args = f"pair-{make.__name__}", "a wrong default for min_samples_split", {"n_estimators": 1}
        like(make, *args, X=X[:2], y=[0, 1], rows=X[:2])
    # The first step overshoots to the output z, where the second's divisor is 3 exp(-z).
    X, y = column(0, 1, 1, 1), [0, 0, 1, 1]
    for name, z, step, bound in (("tiny", 32, 0, 1e-3), ("small", 10, -np.exp(10) / 3, 2000)):
        params = {"n_estimators": 2, "learning_rate": 1.5 * z}
        expected = answers([z + 1.5 * z * step], bound, [0, 1])
        args = classifier.__name__, params, X, y, [[1]], expected
        fits.fit(f"boosting-{name}-divisor", "another floor for a step's divisor", *args)
    fits.head(classifier.__name__, {"n_estimators": 1}, [0, 1], 22, 1)
    # Just 256 different values, so each has a bin, although they are not equally common.
    X, params = column(*[0] * 63, *range(256)), {"n_estimators": 1, "learning_rate": 1}
    y = [int(value == 2) for (value,) in X]
    like(regressor, "boosting-bins", "under 256 bins", params, X=X, y=y, rows=column(1, 2, 3))


def usual(n):
    """T3's c(n), for over two rows."""
    return 2 * (np.log(n - 1) + np.euler_gamma) - 2 * (n - 1) / n


def add_isolation(fits):
    def case(name, catches, params, X, rows, outputs, bound=1e-4):
        args = "IsolationForest", {"n_estimators": 4, **params}, X, None, rows
        fits.fit(f"isolation-{name}", catches, *args, answers(outputs, bound, [-1, 1]))

    # Any cut parts the lone row from the others, which no cut can part.
    X, rows = [[5, 0]] * 15 + [[5, 8]], [[5, 0], [5, 8]]
    scores = -(2 ** -(np.array([1 + usual(15), 1]) / usual(16)))
    case("lone", "a leaf's usual length left out", {}, X, rows, scores + 0.5)
    offset = np.quantile([scores[1]] + [scores[0]] * 15, 0.03125)
    params = {"contamination": 0.03125}
    case("contamination", "a quantile not interpolated", params, X, rows, scores - offset)
    case("samples", "max_samples ignored", {"max_samples": 2}, column(0, 1, 9), [[9]], [0])
    args = "IsolationForest", {"n_estimators": 1}, [[1]] * 4, None, [[1]], [[1], ANY]
    fits.fit("isolation-edge", "a row right at the offset called odd", *args)
    # Each cut all but surely parts the largest row from the rest, until the depth is 3.
    X = column(*2.0 ** (24 * np.arange(8) - 72))
    scores = -(2 ** -(np.array([3 + usual(5)] * 5 + [3, 2, 1]) / usual(8)))
    case("depth", "no limit on the depth", {}, X, X, scores + 0.5)
    scores = -(2 ** -(np.array([3 + usual(3), 3, 2, 1]) / usual(6)))
    case("depth-up", "a depth that is rounded down", {}, X[:6], X[2:6], scores + 0.5)
    # Whichever six rows a tree draws, the least three share a leaf.
    X, params = column(*2.0 ** (24 * np.arange(9) - 96)), {"max_samples": 6}
    case("depth-drawn", "a depth from all the rows", params, X, [[0]], scores[:1] + 0.5)
    # A tree that draws the lone row gives it the length 1, and one that does not the length c(s).
    drawn = within(0.5 - 2 ** (-1 / usual(256)), 1e-4)
    for n, output in ((256, drawn), (300, {"one_of": [drawn, within(0, 1e-4)]})):
        X = repeated([[[0]], n - 1], [[[8]], 1])
        args = "IsolationForest", {"n_estimators": 1}, X, None, [[8]], [ANY, [[output]]]
        fits.fit(f"isolation-auto-{n}", 'another size for "auto"', *args)
    score = -(2 ** -((0.75 + 0.25 * usual(3)) / usual(3)))
    params, X = {"n_estimators": 50, "max_samples": 3}, column(0, 0, 0, 8)
    case("draws", "rows drawn twice, or the first rows", params, X, [[8]], [score + 0.5], 0.023)
    X, scores = column(0, 0, 8), -(2 ** -(np.array([2, 2, 1]) / usual(3)))
    catches = "more samples than rows, or a wrong c(2)"
    case("few-rows", catches, {"max_samples": 9}, X, X, scores + 0.5)
    # A quarter of the cuts fall between 0 and 1, and leave row 0 a path of 1 in place of 2.
    scores = -(2 ** -(np.array([1.75, 2, 1.25]) / usual(3)))
    X, params = column(0, 1, 4), {"n_estimators": 320}
    case("uniform", "cuts that are not uniform", params, X, X, scores + 0.5, 0.04)

    X = np.r_[eighths(7, 7, 2, reach=1), [[0, 0]] * 8, [[0, 40]]]
    facts = {"kind": 22, "sizes": [2, 1, 100, ANY, ANY, 1, 1], "rows": [[0, 0], [0, 40]]}
    args = "short paths taken for normal", "IsolationForest", {}, X, None
    fits.file("saved", "isolation", *args, **facts, labels=[1, -1])


def add_cases(suite):
    for rule, add in (("T1", add_regression_trees), ("T2", add_boosting), ("T3", add_isolation)):
        add(Fits(suite.of("batch-2"), rule))
