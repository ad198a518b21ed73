"""The batch profile's probabilities for an SVC."""

from itertools import combinations

import numpy as np
from scipy import optimize, special
from sklearn import svm

from tests.conformance.generate import LIBSVM, blobs, within
from tests.conformance.generate.core import draws, shuffle
from tests.conformance.generate.fitting import QUERIES, Fits, column


def class_scores(machine, by_pairs, X, y, weights, rows):
    """H4's scores for `rows`, from the problems of B3."""
    k = max(y) + 1

    def outputs(taught, c):
        machine.fit(X[taught], y[taught] == c, weights[taught])
        return machine.decision_function(rows)

    if k == 2:
        return np.c_[np.zeros(len(rows)), outputs(y >= 0, 1)]
    if not by_pairs:
        return np.transpose([outputs(y >= 0, c) for c in range(k)])
    votes, totals = np.zeros((2, len(rows), k))
    for first, second in combinations(range(k), 2):
        found = outputs((y == first) | (y == second), second)
        assert abs(found).min() > 0.01  # or a solver's tolerance could tip a vote
        votes[:, [first, second]] += np.c_[found <= 0, found > 0]
        totals[:, [first, second]] += np.c_[-found, found]
    return votes + totals / (3 * (abs(totals) + 1))


def calibrated(X, y, params):
    """B14: the probabilities of QUERIES."""
    n, k, sizes = len(y), max(y) + 1, np.bincount(y)
    weights = n / (k * sizes[y]) if params.get("class_weight") == "balanced" else np.ones(n)
    machine = svm.SVC(C=params.get("C", 1), gamma=1 / (2 * X.var()), tol=1e-8)
    by_pairs = params.get("multi_class") != "ovr"

    def scores(taught, rows):
        return class_scores(machine, by_pairs, X[taught], y[taught], weights[taught], rows)

    order = list(range(n))
    shuffle(draws(params.get("random_state", 0)), order)
    held = scores(order, X)
    for fold in range(5 if min(sizes) >= 5 else 0):
        out = [i for c in range(k) for i in [i for i in order if y[i] == c][fold::5]]
        held[out] = scores([i for i in range(n) if i not in out], X[out])
    doubt = 1 / (sizes[y, None] + 2)
    wanted = np.where(np.eye(k)[y], 1 - doubt, doubt / (k - 1))
    best = optimize.minimize_scalar(
        lambda t: -np.sum(wanted * special.log_softmax(held / np.exp(t), axis=1)), bounds=(-9, 9)
    )
    return special.softmax(scores(order, QUERIES) / np.exp(best.x), axis=1)


def add_cases(suite):
    fits = Fits(suite, "B14")

    def case(name, catches, params, X, y):
        proba = within(calibrated(X, y, params), 5e-3)
        args = "SVC", {"probability": True, **params}, X, y, LIBSVM
        fits.file("saved", f"probability-{name}", catches, *args, rows=QUERIES, proba=proba)

    for name, catches, n, k, params in (
        ("few-rows", "targets of 0 and 1, or folds for too few rows", 9, 2, {}),
        ("folds", "a temperature from the training scores", 10, 2, {}),
        ("seed", "folds that ignore the seed", 18, 2, {"random_state": 4}),
        ("three", "a doubt that is not shared out", 12, 3, {"multi_class": "ovr"}),
        ("pairs", "pairs' outputs taken for classes' scores", 16, 3, {}),
        ("long-seed", "a seed in 31 bits", 14, 2, {"random_state": 2**32 - 1, "C": 4}),
    ):
        case(name, catches, params, *blobs(n, n, k, 1.5))
    X, y = blobs(10, 10, 2, 1.5)
    X[0] = -12  # which holds most of the variance
    case("gamma", "a gamma for each fold", {}, X, y)
    X, y = blobs(20, 20, 2, 1.5)
    kept = (y == 0) | (np.arange(20) < 12)
    params = {"class_weight": "balanced", "C": 0.25}
    case("weights", "folds without the whole fit's weights", params, X[kept], y[kept])

    # B14's example, where a small C makes the outputs -2C and 2C.
    for name, C, temperature in (("low", 2**-12, 2**-11 / np.log(2)), ("least", 2**-18, 1e-4)):
        params = {"probability": True, "kernel": "linear", "C": C}
        args = "another range for the temperature", "SVC", params, column(0, 2), [0, 1]
        facts = {"link": 1, "temperature": within(temperature, round(temperature / 500, 9))}
        fits.file("saved", f"temperature-{name}", *args, **facts)
    # The classes take turns, so a row that is held out lies between two of the other class.
    params, X = {"probability": True, "gamma": 2}, column(*range(10))
    args = "another range for the temperature", "SVC", params, X, [0, 1] * 5
    fits.file("saved", "temperature-most", *args, temperature=within(1e4, 20))
