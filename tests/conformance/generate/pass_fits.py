"""The batch profile's fits that run an online rule in passes: the perceptron and Pegasos."""

import numpy as np
from scipy import optimize
from sklearn import linear_model, svm
from sklearn.metrics.pairwise import rbf_kernel

from tests.conformance.generate import ANY, SPEC, blobs, within
from tests.conformance.generate.core import KERNELS, kernel
from tests.conformance.generate.fitting import QUERIES, Fits, answers, column


def perceptron_in_order(X, y, rows, n_iter_no_change=5, tol=1e-3, eta0=1):
    """B6 without shuffling: the outputs for `rows`. All its sums are exact."""
    X, k = np.c_[X, np.ones(len(X))], max(y) + 1
    all_signs = 2 * np.eye(k)[y][:, 1 if k == 2 else 0 :] - 1
    w, best, idle = np.zeros((all_signs.shape[1], X.shape[1])), np.inf, 0
    for _ in range(1000):
        loss = 0
        for x, signs in zip(X, all_signs):
            margins = signs * (w @ x)
            w += eta0 * np.outer(signs * (margins <= 0), x)
            loss += np.maximum(-margins, 0).sum() / len(X)
        idle = idle + 1 if tol is not None and loss > best - tol else 0
        best = min(best, loss)
        if idle == n_iter_no_change:
            break
    return np.c_[rows, np.ones(len(rows))] @ w.T


def add_perceptrons(fits):
    for k, own in ((2, {"eta0": 0.5}), (3, {"fit_intercept": False})):
        X, y = blobs(k, 15, k, 0.5)
        params = {"shuffle": False, "max_iter": 3, "tol": None, **own}
        args = "a pass too many, or a parameter ignored", params, X, y
        fits.like(linear_model.Perceptron, f"perceptron-passes-{k}", *args, bound=1e-4)

    def in_order(name, catches, params, X, y, rows):
        expected = answers(perceptron_in_order(X, y, rows, **params), 1e-4, range(max(y) + 1))
        args = "Perceptron", {"shuffle": False, **params}, X, y, rows, expected, SPEC
        fits.fit(f"perceptron-stop-{name}", catches, *args)

    X, y = blobs(1, 15, 2, 0.5)
    stops = {"default": {}, "patience": {"n_iter_no_change": 2}, "tol": {"tol": 8}}
    for name, params in stops.items():
        in_order(name, "stopping at the wrong pass", params, X, y, QUERIES)
    for name, catches, tol, x, y in (
        ("mean", "a loss that is a sum over the rows", 1, [5, 2, 1, -1, 5], [0, 1, 1, 1, 1]),
        ("in-a-row", "an idle count never reset", 0.125, [-1, 3, -5, -2, 2], [0, 1, 0, 1, 1]),
        ("outputs", "a loss that is no sum over the outputs", 0.625, [5, -2, 1, -5], [2, 0, 1, 1]),
        ("zero-tol", "0 taken for nothing, or a tie for idle", 0, [3, 1, 4, -5], [1, 0, 1, 1]),
    ):
        in_order(name, catches, {"tol": tol, "n_iter_no_change": 3}, column(*x), y, column(0, 1))
    args = {"eta0": 2**-10}, column(5, -3, 0, 3), [1, 0, 1, 0], column(0, 1)
    in_order("small", "a wrong default for tol", *args)
    args = {"tol": None}, column(48, 49), [0, 1], column(0, 1)
    in_order("passes", "a wrong default for max_iter", *args)

    # The classes' means lie far to either side of the only lines that part them.
    X = [[-4, 1], [0, 1], [4, 1], [4, 2], [4, 3], [4, -1], [0, -1], [-4, -1], [-4, -2], [-4, -3]]
    y = ["up"] * 5 + ["down"] * 5
    args = "Perceptron", {"tol": None}, X, y, X, [y, ANY]
    fits.fit("perceptron-separates", "stopping while rows are wrong", *args)


def add_pegasos(fits):
    for k in (2, 3):
        X, y = blobs(k, 12, k, 1)
        X, rows, alpha = X + 0.5, QUERIES / 2, 0.25
        best = svm.LinearSVC(loss="hinge", C=1 / (12 * alpha), tol=1e-9, max_iter=10**6).fit(X, y)
        expected = answers(best.decision_function(rows), 0.08, range(k))
        args = "Pegasos", {"alpha": alpha, "max_iter": 60}, X, y, rows, expected, "LIBLINEAR"
        fits.fit(f"pegasos-optimum-{k}", "another objective", *args)

    # With no bias, the dual has bounds alone: maximise sum a - a.Qa / 2, for a from 0 to C.
    (X, y), alpha = blobs(5, 8, 2, 1), 0.125
    X, signs, bounds = X / 4, 2 * y - 1, [(0, 1 / (8 * alpha))] * 8
    for name, own, gamma in (("gamma", {"gamma": 32}, 32), ("scale", {}, 1 / (2 * X.var()))):
        Q = rbf_kernel(X, gamma=gamma) * np.outer(signs, signs)
        best = optimize.minimize(
            lambda a, Q: a @ Q @ a / 2 - a.sum(), np.zeros(8), (Q,), bounds=bounds, tol=1e-12
        )
        rows = X + 0.03125
        expected = answers(rbf_kernel(rows, X, gamma=gamma) @ (best.x * signs), 0.12, [0, 1])
        params = {"alpha": alpha, "max_iter": 30, "budget": 240, **own}
        args = "KernelPegasos", params, X, y, rows, expected, "SciPy"
        fits.fit(f"kernel-pegasos-{name}", "another objective, or another gamma", *args)

    # Three classes, of which the first has two clusters, at opposite corners.
    X, corner = blobs(0, 32, 4, 8)
    y = np.array(["pear", "fig", "apple", "pear"])[corner]
    params = {"alpha": 0.03125, "gamma": 0.0625, "budget": 8}
    sizes = [2, 3, {"one_of": [*range(1, 9)]}, ANY, 2, ANY, ANY]
    facts = {"kind": 17, "sizes": sizes, "rows": X[:8], "labels": y[:8]}
    args = "KernelPegasos", params, X, y
    fits.file("saved", "kernel-pegasos-budget", "more vectors than the budget", *args, **facts)


def add_orderless_pegasos(fits):
    """Rows on which every order gives the same steps, so that a short fit has one answer."""
    # y x is the same for both rows, and dwarfs the bias. The first step ends at the length
    # 1 / sqrt(alpha), and the rest only shrink it. There is room for an even sample of the steps.
    mean = np.mean(1e-3**-0.5 / np.arange(21, 41))
    args = "Pegasos", {}, column(-1024, 1024), [0, 1], [[1]], answers([mean], 0.125, [0, 1])
    fits.fit("pegasos-mean", "another mean than the second half's, or a wrong default", *args)
    # Likewise only the first row becomes a vector, whose 1 / alpha shrinks for ten steps.
    expected = answers([1000 / 10], 0.01, [0, 1])
    args = "KernelPegasos", {"kernel": "linear"}, column(-1, 1), [0, 1], [[1]], expected
    fits.fit("kernel-pegasos-last", "a mean of the coefficients, or a wrong default", *args)

    # Under so large an alpha every step adds its row, so each row ends with y / (alpha n).
    X, y = blobs(1, 4, 2, 1)
    for name, kind, own in (
        ("poly", 1, {}),
        ("degree", 1, {"degree": 2, "coef0": 1}),
        ("sigmoid", 3, {"coef0": -1}),
    ):
        K = kernel(kind, 0.5, own.get("coef0", 0), own.get("degree", 3), QUERIES, X)[0]
        params = {"alpha": 64, "max_iter": 2, "kernel": KERNELS[kind], "gamma": 0.5, **own}
        expected = answers(K @ (2 * y - 1) / (64 * 4), 1e-5, [0, 1])
        args = "KernelPegasos", params, X, y, QUERIES, expected, SPEC
        fits.fit(f"kernel-pegasos-{name}", "a kernel's parameter ignored", *args)
    # Under a linear kernel these rows do not meet, so each one's rival is the lowest other class.
    params, X = {"alpha": 2, "max_iter": 1, "kernel": "linear"}, np.eye(3)
    expected = answers(np.array([[1, -1, 0], [-1, 1, 0], [-1, 0, 1]]) / (2 * 3), 1e-5, range(3))
    args = "KernelPegasos", params, X, [0, 1, 2], X, expected
    fits.fit("kernel-pegasos-rivals", "each class against the rest", *args)
    for n, vectors in ((100, 100), (101, {"one_of": [*range(1, 101)]})):
        args = "KernelPegasos", {"alpha": 64, "max_iter": 1}, column(*range(n)), np.arange(n) % 2
        sizes = [1, 1, vectors, ANY, ANY, ANY, ANY]
        fits.file("saved", f"kernel-pegasos-{n}", "a wrong default for budget", *args, sizes=sizes)


def add_shuffles(fits):
    """The rows in order give the most extreme answer, which about one order in a million gives."""
    # Each feature has ten rows, and only the first that comes changes its weight. That row's value
    # is 1 if it is also the first in X, and else 2. So the six sum to between 7 and 12.
    X, y = np.r_[np.eye(6), np.tile(2 * np.eye(6), (9, 1)), [[0] * 6]].astype(int), [1] * 60 + [0]
    for learner, own, step in (
        ("Perceptron", {"fit_intercept": False}, 1),
        ("KernelPegasos", {"kernel": "linear"}, 1000 / 61),
    ):
        expected = [[1], within([[9.5 * step]], round(2.75 * step, 2))]
        args = learner, {"max_iter": 1, **own}, X, y, [[1] * 6], expected
        fits.fit(f"{learner}-shuffles", "rows in order", *args)
    # The bias is the mean sign so far, over alpha. In order, its mean would be 0.19.
    X, y, expected = [[0]] * 64, [1] * 32 + [0] * 32, [ANY, within([[0]], 0.16)]
    args = "Pegasos", {"alpha": 2, "max_iter": 1}, X, y, [[0]], expected
    fits.fit("Pegasos-shuffles", "rows in order", *args)


def add_cases(suite):
    for add in (add_perceptrons, add_pegasos, add_orderless_pegasos, add_shuffles):
        add(Fits(suite, "B6"))
