"""Cases for least squares, the lasso and the anomaly detector."""

from functools import partial

import numpy as np
from sklearn import linear_model

from tests.conformance.generate import ANY, SPEC, blobs, eighths
from tests.conformance.generate.fitting import QUERIES, Fits, answers, column


def recursion(X, Y, queries, forgetting=0.99, alpha=1e-4, fit_intercept=True):
    """B12's recursive least squares, on the information itself."""
    d = X.shape[1]
    S, W, mass, mean_x, mean_y = alpha * np.eye(d), np.zeros((d, Y.shape[1])), 0, 0, 0
    for x, y in zip(X, Y):
        mass = forgetting * mass + 1
        dx, dy, f = x - mean_x, y - mean_y, 1 - fit_intercept / mass
        mean_x, mean_y = mean_x + (1 - f) * dx, mean_y + (1 - f) * dy
        if f:
            R = np.linalg.cholesky(S).T
            q = mass * np.linalg.solve(R.T, dx) ** 2
            S = R.T * forgetting / (forgetting + 3 * q / (1 + q) * (1 - forgetting)) @ R
        S += f * np.outer(dx, dx)
        W += f * np.outer(np.linalg.solve(S, dx), dy - dx @ W)
    return (queries - mean_x) @ W + mean_y


def add_least_squares(fits):
    ridge = partial(fits.like, linear_model.Ridge)
    plain = partial(fits.like, linear_model.LinearRegression)
    for n, d in ((9, 2), (4, 6)):
        data = eighths(1, n, d) + 1, eighths(2, n, 2) + 3, eighths(3, 4, d)
        plain(f"LinearRegression-{d}", "no bias, or not the shortest weights", {}, *data)
        ridge(f"Ridge-{d}", "a penalty on the bias", {"alpha": 2}, *data)
    X, y, origin = eighths(1, 9, 2) + 1, eighths(2, 9) + 3, {"fit_intercept": False}
    plain("LinearRegression-origin", "a bias without fit_intercept", origin, X, y)
    ridge("Ridge-origin", "a bias without fit_intercept, or a wrong default", origin, X, y)
    twins = np.c_[X[:, 0], 2 * X[:, 0]]
    plain("LinearRegression-twins", "not the shortest weights", {}, twins, y)
    plain("LinearRegression-far", "sums taken before centring", {}, X + 1024, y, QUERIES + 1024)
    X = [[0, 0], [2**14, 0], [0, 2**-10]]
    args = "LinearRegression", {}, X, [0, 0, 1], X[2:], answers([1], 2e-3)
    fits.fit("LinearRegression-units", "a column in a small unit taken for rounding", *args)
    X, y = np.eye(3, 2), [0, 1, 2]
    ridge("Ridge-no-penalty", "an alpha of 0 taken for nothing", {"alpha": 0}, X, y)
    fits.head("RidgeClassifier", {}, [0, 1], 16, 0)
    for learner in ("LinearRegression", "Lasso", "RecursiveLeastSquares"):
        fits.head(learner, {}, [0, 1], 16, None)

    for name, catches, k, params in (
        ("3", "targets of 0 and 1", 3, {}),
        ("2", "two outputs for two classes", 2, {"alpha": 8, **origin}),
        ("weights", "class_weight ignored", 3, {"class_weight": {1: 4}}),
    ):
        X, y = blobs(3, 15, k, 1)
        fits.like(linear_model.RidgeClassifier, f"RidgeClassifier-{name}", catches, params, X, y)

    learner, Y = "RecursiveLeastSquares", eighths(4, 15, 2)
    for name, catches, params in (
        ("forgetting", "old rows weighed as new", {"forgetting": 0.75}),
        ("defaults", "a wrong default", {}),
        ("alpha", "alpha or fit_intercept ignored", {"forgetting": 1, "alpha": 4, **origin}),
    ):
        expected = answers(recursion(X, Y, QUERIES, **params), 2e-3)
        fits.fit(f"{learner}-{name}", catches, learner, params, X, Y, QUERIES, expected, SPEC)
    # The rows' squares sum to 2 ** -13, which is about the default alpha.
    X, expected = column(-(2**-7), 2**-7), answers([2**-13 / (2**-13 + 1e-4)], 2e-3)
    args = learner, {"forgetting": 1}, X, [-1, 1], X[1:], expected
    fits.fit(f"{learner}-penalty", "a wrong default for alpha", *args)
    X, y = column(0, 1, 2, 3), [0, 0, 1, 2]
    args = "balanced weights ignored", {"class_weight": "balanced"}, X, y
    fits.like(linear_model.RidgeClassifier, "RidgeClassifier-balanced", *args, column(0, 3))


def add_lasso(fits):
    X, rows = eighths(1, 12, 4) + 1, eighths(3, 4, 4)
    y = X[:, 0] - 2 * X[:, 2] + eighths(2, 12) / 4 + 3
    like = partial(fits.like, linear_model.Lasso, rows=rows, bound=0.03, tol=1e-10)
    like("Lasso", "alpha not times the rows", {"alpha": 0.25}, X, y)
    like("Lasso-targets", "one penalty for all targets", {}, X, np.c_[2 * y, 4 * X[:, 1]])
    like("Lasso-origin", "a bias without fit_intercept", {"fit_intercept": False}, X, y)
    like("Lasso-nothing", "weights that pass through 0", {"alpha": 64}, X, y)
    like("Lasso-constant", "a constant column", {"alpha": 0.25}, np.c_[X[:, :3], [2] * 12], y)
    X = [[0, 0], [2, 3], [4, 4], [6, 7]]  # columns so alike that each sweep gains little
    like("Lasso-alike", "a cap on the sweeps", {"alpha": 2**-8}, X, [0, 1, 0, 1], rows=X)


def bell_rows(seed, n):
    """Two features, each a sum of four uniform numbers, and so nearly normal."""
    return eighths(seed, n, 2, 4).sum(axis=2)


def add_detector(fits):
    def case(name, catches, params, X, rows, labels):
        args = "AnomalyDetector", params, X, None, rows, [labels, ANY]
        fits.fit(f"AnomalyDetector-{name}", catches, *args)

    X = eighths(5, 60, 2, reach=1) + 40 * (np.arange(60) % 2)[:, None]
    rows = [[0, 0], [40, 40], [20, 20], [0, 40]]
    case("modes", "two modes taken for one", {}, X, rows, [1, 1, -1, -1])
    case("one-mode", "max_modes ignored", {"max_modes": 1}, X, [[20, 20], [400, 0]], [1, -1])
    rows = [[0, 0], [64, 0], [0, 1], [4096, 0]]
    case("units", "one radius for all", {}, bell_rows(1, 60) * [64, 1 / 64], rows, [1, 1, -1, -1])
    for name, params, low, high in (
        ("rare", {}, 0, 10),
        ("often", {"false_alarm_rate": 0.25}, 20, 80),
    ):
        alarms = {"count": -1, "of": 200, "from": low, "to": high}
        case(name, "a rate that is not kept", params, bell_rows(2, 160), bell_rows(3, 200), alarms)
    facts = {"kind": 21, "rows": [[40, 40], [0, 40]], "labels": [1, -1]}
    fits.file("saved", "modes", "another kind of model", "AnomalyDetector", {}, X, None, **facts)

    spread = np.arange(16) * 7 % 16 / 16  # from 0 to 1, in no order
    X, rows = column(*spread / 8, *8 * spread + 1024), column(1 / 16, 2, 1026, 1030)
    case("radii", "one size for all the boxes", {}, X, rows, [1, -1, 1, 1])
    X, rows = np.add.outer(spread, 128 * np.arange(9)), column(*64 * np.arange(15) + 0.5)
    catches = "fewer boxes by default, or groups at even steps taken for one"
    case("eight", catches, {}, column(*X[:, :8].flat), rows, [1, -1] * 7 + [1])
    facts = {"sizes": [1, 1, {"one_of": [*range(1, 9)]}], "rows": rows[::2] + [[1024.5]]}
    args = "more boxes by default, or a group left out", "AnomalyDetector", {}, column(*X.flat)
    fits.file("saved", "nine-modes", *args, None, **facts, labels=[1] * 9)


def add_cases(suite):
    suite = suite.of("batch-2")
    add_least_squares(Fits(suite, "B12"))
    add_detector(Fits(suite, "B13"))
    add_lasso(Fits(suite, "B21"))
