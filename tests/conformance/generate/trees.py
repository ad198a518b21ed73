"""Cases for regression trees, boosting and isolation forest."""

import numpy as np
from sklearn import ensemble, tree

from tests.conformance.generate import ANY, HAND, SKLEARN, eighths, pairs, within


def add_cases(suite):
    suite = suite.of("batch-2")

    def case(name, rule, catches, source, learner, params, X, y, rows, expected):
        args = [learner, pairs(params), X, y, rows]
        suite.add("fit", name, rule, catches, source, args, expected)

    # With one feature, no two splits divide the rows alike, so there are no ties to break.
    X, rows = np.arange(24.0)[:, None] ** 1.5 // 0.125 / 8, np.arange(0.0625, 110, 9)[:, None]
    Y = eighths(6, 24, 2) + X / 32

    name, params = "DecisionTreeRegressor", {"max_depth": 2}
    expected = [ANY, within(tree.DecisionTreeRegressor(**params).fit(X, Y).predict(rows), 1e-4)]
    case(name, "T1", "a split for one target alone", SKLEARN, name, params, X, Y, rows, expected)

    name, steps = "RandomForestRegressor", np.where(np.arange(24) < 12, 3, 7)
    expected = [ANY, within([[3], [7]], 1e-4)]
    params, ends = {"n_estimators": 5}, X[[0, -1]]
    case(name, "T1", "a sum for the mean", HAND, name, params, X, steps, ends, expected)

    params = {"n_estimators": 3, "max_depth": 1, "learning_rate": 0.5}
    name, y = "GradientBoostingRegressor", Y[:, 0]
    outputs = ensemble.GradientBoostingRegressor(**params).fit(X, y).predict(rows)
    expected = [ANY, within(outputs[:, None], 1e-4)]
    case(name, "T2", "a bias that is shrunk too", SKLEARN, name, params, X, y, rows, expected)

    name = "GradientBoostingClassifier"
    for k, catches in ((2, "the mean residual for Newton's step"), (3, "no factor (k - 1) / k")):
        y = np.searchsorted([5, 13][: k - 1], np.arange(24), side="right")
        y[[2, 16]] = k - 1, 0
        scores = ensemble.GradientBoostingClassifier(**params).fit(X, y).decision_function(rows)
        expected = [ANY, within(scores.reshape(len(rows), -1), 1e-4)]
        case(f"{name}-{k}", "T2", catches, SKLEARN, name, params, X, y, rows, expected)

    name, params = "IsolationForest", {"n_estimators": 20, "contamination": 0.0625}
    X, rows = np.r_[eighths(7, 31, 2, reach=1), [[40, 40]]], [[0, 0], [40, 40]]
    expected = [[1, -1], ANY]
    case(
        name, "T3", "short paths taken for normal", HAND, name, params, X, [1] * 32, rows, expected
    )
