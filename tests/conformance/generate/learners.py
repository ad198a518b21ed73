"""Cases for least squares and anomaly detector."""

import numpy as np
from sklearn import linear_model

from tests.conformance.generate import ANY, HAND, SKLEARN, blobs, eighths, pairs, within


def add_cases(suite):
    suite = suite.of("batch-2")

    def case(name, rule, catches, source, learner, params, X, y, rows, expected):
        args = [learner, pairs(params), X, y, rows]
        suite.add("fit", name, rule, catches, source, args, expected)

    for n, d in ((9, 2), (4, 6)):
        X, Y, rows = eighths(1, n, d) + 1, eighths(2, n, 2) + 3, eighths(3, 4, d)
        for name, params, catches in (
            ("LinearRegression", {}, "no bias, or not the shortest weights"),
            ("Ridge", {"alpha": 2}, "a penalty on the bias"),
        ):
            outputs = getattr(linear_model, name)(**params).fit(X, Y).predict(rows)
            expected = [ANY, within(outputs, 2e-3)]
            case(f"{name}-{d}", "B12", catches, SKLEARN, name, params, X, Y, rows, expected)

    (X, y), rows, name = blobs(3, 15, 3, 1), eighths(0, 4, 2), "RidgeClassifier"
    expected = [ANY, within(linear_model.RidgeClassifier().fit(X, y).decision_function(rows), 2e-3)]
    case(name, "B12", "targets of 0 and 1", SKLEARN, name, {}, X, y, rows, expected)

    Y, name, params = eighths(4, 15, 2), "RecursiveLeastSquares", {"forgetting": 0.75}
    weighted = linear_model.LinearRegression().fit(X, Y, 0.75 ** np.arange(15)[::-1])
    expected = [ANY, within(weighted.predict(rows), 2e-3)]
    case(name, "B12", "old rows weighed as new", SKLEARN, name, params, X, Y, rows, expected)

    X, name = eighths(5, 60, 2, reach=1) + 40 * (np.arange(60) % 2)[:, None], "AnomalyDetector"
    rows, expected = [[0, 0], [40, 40], [20, 20], [0, 40]], [[1, 1, -1, -1], ANY]
    case(name, "B13", "two modes taken for one", HAND, name, {}, X, [1] * 60, rows, expected)
