"""The batch profile's classes, kernel machines and linear models."""

import itertools
from functools import partial

import numpy as np
from scipy import optimize, special
from sklearn import kernel_ridge, linear_model, svm
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.multiclass import OneVsRestClassifier

from tests.conformance.generate import ANY, LIBSVM, NAN, SPEC, blobs, eighths, within
from tests.conformance.generate.core import below, draws
from tests.conformance.generate.fitting import QUERIES, Fits, answers, column

RING = [[2, 0], [0, 2], [-2, 0], [0, -2], [0.5, 0], [0, 0.5], [-0.5, 0], [0, -0.5]]
INSIDE = [0] * 4 + [1] * 4


def add_classes(fits):
    # Each row is a leaf of its own, so its outputs show the position of its class.
    for name, catches, classes in (
        ("integers", "classes sorted as strings", [-10, -9, 2, 10, 100]),
        ("long", "labels cut to 32 bits", [-(2**40), 1, 2**31, 2**32 + 1, 2**53 - 1]),
        ("digits", "text sorted by its value", ["", "-1", "10", "2", "9"]),
        ("letters", "classes in a locale's order", ["B", "Z", "a", "b", "\xe9"]),
        ("astral", "classes in UTF-16 order", ["z", "\xe9", "\uff5e", "\U0001f427", "\U0001f600"]),
    ):
        order, X = [3, 0, 4, 2, 1], column(0, 1, 2, 3, 4)
        y = [classes[c] for c in order]
        expected = answers(np.eye(5)[order], 1e-5, classes)
        fits.fit(f"classes-{name}", catches, "DecisionTreeClassifier", {}, X, y, X, expected)
    X, params, expected = column(0, 2), {"kernel": "linear"}, answers([-1, 1], 5e-3, [9, 10])
    catches = "the wrong class taken for positive"
    fits.fit("classes-sign", catches, "SVC", params, X, [10, 9], X[::-1], expected)
    X, expected = column(2**24, 2**24 + 1), answers([[0.5, 0.5]] * 2, 1e-5, [0, 1])
    catches = "training rows not rounded to single precision"
    fits.fit("rounded-rows", catches, "DecisionTreeClassifier", {}, X, [0, 1], X, expected)


def add_refusals(fits):
    two = column(0, 1)
    for name, catches, learner, X, y in (
        ("one-class", "a fit on one class", "SVC", two, [7, 7]),
        ("one-class-tree", "a fit on one class", "DecisionTreeClassifier", two, ["a", "a"]),
        ("nan", "NaN accepted", "SVC", column(0.5, NAN, 2), [0, 1, 0]),
        ("huge", "a value past single precision", "DecisionTreeClassifier", [[0], [1e39]], [0, 1]),
        ("nan-target", "targets unchecked", "KernelRidge", two, [0.5, NAN]),
        ("ragged", "ragged rows", "SVC", [[0], [1, 2]], [0, 1]),
        ("no-rows", "a fit on nothing", "KernelRidge", [], []),
        ("long-y", "spare labels ignored", "SVC", two, [0, 1, 0]),
        ("mixed-labels", "text among integer labels", "SVC", two, [0, "1"]),
        ("fraction-label", "a real taken for a label", "SVC", two, [0, 1.5]),
        ("two-targets", "a second target ignored", "SVR", two, [[0, 1], [1, 0]]),
    ):
        fits.refused(name, catches, learner, {}, X, y)
    for name, learner, params in (
        ("negative-C", "SVC", {"C": -1}),
        ("zero-C", "LogisticRegression", {"C": 0}),
        ("negative-gamma", "SVC", {"gamma": -0.5}),
        ("unknown-kernel", "SVC", {"kernel": "cubic"}),
        ("stray-weight", "SVC", {"class_weight": {2: 3}}),
        ("negative-epsilon", "SVR", {"epsilon": -0.5}),
        ("zero-nu", "OneClassSVM", {"nu": 0}),
        ("large-nu", "OneClassSVM", {"nu": 1.125}),
        ("negative-alpha", "KernelRidge", {"alpha": -0.5}),
        ("zero-depth", "DecisionTreeClassifier", {"max_depth": 0}),
        ("many-neighbours", "KNeighborsClassifier", {"n_neighbors": 3}),
    ):
        fits.refused(name, "an unchecked parameter", learner, params, two, [0, 1])


def add_machines(fits):
    params = {"kernel": "poly", "degree": 4, "gamma": 1, "coef0": 1, "C": 1000}
    expected = [INSIDE, ANY]
    fits.fit("witness-circle", "the degree ignored", "SVC", params, RING, INSIDE, RING, expected)

    # The columns' means differ, so the variance of all of X is not the mean of theirs.
    X, y = blobs(7, 14, 2, 1)
    X, rows, targets = X + [0, 2], QUERIES / 2 + [0, 2], eighths(8, 14)
    like = partial(fits.like, rows=rows, bound=0.02, tol=1e-8)
    lopsided = np.where(np.arange(14) < 8, y, 0)
    for name, catches, params, labels in (
        ("defaults", "a wrong default, or gamma from the columns' variances", {}, y),
        ("auto", "one gamma for auto and scale", {"gamma": "auto"}, y),
        ("poly", "a wrong default for degree or coef0", {"kernel": "poly"}, y),
        ("balanced", "balanced weights off by a factor", {"class_weight": "balanced"}, lopsided),
    ):
        like(svm.SVC, f"SVC-{name}", catches, params, X, labels)
    for name, params in (("defaults", {}), ("poly", {"kernel": "poly"})):
        like(svm.SVR, f"SVR-{name}", "a wrong default", params, X, targets)
        model = svm.OneClassSVM(tol=1e-8, **params).fit(X)
        expected = answers(model.decision_function(rows), 0.02, [-1, 1])
        args = "OneClassSVM", params, X, None, rows, expected, LIBSVM
        fits.fit(f"OneClassSVM-{name}", "a wrong default, or a bias's sign", *args)
    params, X = {"gamma": "scale"}, [[3, 3]] * 2
    expected = answers([2 * np.exp(-1)], 2e-3)  # gamma is 1, and each coefficient is 3 / (2 + 1)
    args = "KernelRidge", {"kernel": "rbf", **params}, X, [3, 3], [[3, 4]], expected
    fits.fit("constant-rows", "gamma from a variance of 0", *args)


def add_many_classes(fits):
    for k, params in ((3, {"gamma": 0.5}), (4, {"gamma": 0.5}), (3, {"class_weight": {1: 0.125}})):
        X, y = blobs(k, 20, k, 2)
        model = svm.SVC(tol=1e-8, decision_function_shape="ovo", break_ties=False, **params)
        expected = [ANY, within(-model.fit(X, y).decision_function(QUERIES), 0.02)]
        name, catches = f"ovo-{k}", "a pair's sign or order"
        if "gamma" not in params:
            name, catches = "ovo-weights", "gamma or weights found afresh for each pair"
        fits.fit(name, catches, "SVC", params, X, y, QUERIES, expected, LIBSVM)
    for k in (2, 3, 4):
        X, y = blobs(k, 20, k, 2)
        scores = OneVsRestClassifier(svm.SVC(tol=1e-8)).fit(X, y).decision_function(QUERIES)
        args = "SVC", {"multi_class": "ovr"}, X, y, QUERIES, answers(scores, 0.02, range(k))
        fits.fit(f"ovr-{k}", "pairs in place of each class against the rest", *args, LIBSVM)
    X, y = blobs(0, 24, 3, 6)
    names = np.array(["pear", "fig", "apple"])[y]
    args = "SVC", {}, X, names, X[:6] + 0.125, [names[:6], ANY]
    fits.fit("ovo-labels", "pairs' outputs read as classes' scores", *args)


def add_kernel_ridge(fits):
    X, Y = eighths(1, 9, 2), eighths(2, 9, 2)
    like = partial(fits.like, kernel_ridge.KernelRidge)
    for name in ("linear", "poly", "rbf"):
        params = {"kernel": name, "alpha": 0.5}
        like(f"ridge-{name}", "alpha off the diagonal, or a bias", params, X, Y)
    like("ridge-defaults", "the defaults of SVC", {}, X, Y[:, 0] + 3)
    params = {"kernel": "poly", "degree": 2, "gamma": 0.25, "coef0": 2}
    like("ridge-kernel", "a kernel's parameter ignored", params, X, Y[:, 0])


def add_linear(fits):
    logistic = partial(fits.like, linear_model.LogisticRegression)
    hinged = partial(fits.like, svm.LinearSVC, random_state=0)
    exact = {"bound": 0.03, "tol": 1e-10, "max_iter": 10**6}
    kinds = (
        ("logistic", logistic, {}),
        ("squared-hinge", hinged, {}),
        ("hinge", hinged, {"loss": "hinge", "tol": 1e-6}),
        ("joint", hinged, {"multi_class": "crammer_singer", "tol": 1e-6}),
    )
    for k, (name, like, params) in itertools.product((2, 3), kinds):
        X, y = blobs(k, 15, k, 1)
        catches = "the wrong penalty on the bias"
        like(f"{name}-{k}", catches, {"C": 0.5, **params}, X + 0.5, y, **exact)
    X, y = blobs(2, 15, 2, 1)
    X, y = X + 0.5, np.where(np.arange(15) < 10, y, 0)
    for name, like, params in kinds[:3]:
        for what, catches, own in (
            ("origin", "a bias without fit_intercept", {"fit_intercept": False}),
            ("weights", "class_weight ignored", {"class_weight": {1: 4}}),
        ):
            like(f"{name}-{what}", catches, params | own, X, y, **exact)
    params = {"class_weight": "balanced"}
    logistic("logistic-balanced", "balanced weights off by a factor", params, X, y, **exact)
    params = {"intercept_scaling": 4, "C": 0.125}
    hinged("squared-hinge-scaling", "intercept_scaling ignored", params, X, y, **exact)


def perceptron_in_order(X, y, patience=5, tol=1e-3):
    """B6 for two classes, without shuffling. All its sums are exact."""
    w, best, idle = np.zeros(3), np.inf, 0
    while idle < patience:
        loss = 0
        for x, sign in zip(np.c_[X, np.ones(len(X))], 2 * y - 1):
            margin = sign * w @ x
            if margin <= 0:
                w, loss = w + sign * x, loss - margin / len(X)
        idle, best = idle + 1 if loss > best - tol else 0, min(best, loss)
    return np.c_[QUERIES, np.ones(len(QUERIES))] @ w


def add_perceptrons(fits):
    for k, own in ((2, {"eta0": 0.5}), (3, {"fit_intercept": False})):
        X, y = blobs(k, 15, k, 0.5)
        params = {"shuffle": False, "max_iter": 3, "tol": None, **own}
        args = "a pass too many, or a parameter ignored", params, X, y
        fits.like(linear_model.Perceptron, f"perceptron-passes-{k}", *args, bound=1e-4)
    X, y = blobs(1, 15, 2, 0.5)
    for name, params, stop in (
        ("default", {}, {}),
        ("patience", {"n_iter_no_change": 2}, {"patience": 2}),
        ("tol", {"tol": 8}, {"tol": 8}),
    ):
        expected = answers(perceptron_in_order(X, y, **stop), 1e-4, [0, 1])
        args = "Perceptron", {"shuffle": False, **params}, X, y, QUERIES, expected, SPEC
        fits.fit(f"perceptron-stop-{name}", "stopping at the wrong pass", *args)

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


def calibrated(X, y, seed):
    """B14: the probabilities of QUERIES, for two classes or for each against the rest."""
    n, k, sizes = len(y), max(y) + 1, np.bincount(y)

    def scores(taught, rows):
        model = OneVsRestClassifier(svm.SVC(gamma=1 / (2 * X.var()), tol=1e-8))
        found = model.fit(X[taught], y[taught]).decision_function(rows)
        return found if k > 2 else np.c_[np.zeros(len(rows)), found]

    order, source = list(range(n)), draws(seed)
    for i in range(n - 1, 0, -1):
        j = below(source, i + 1)
        order[i], order[j] = order[j], order[i]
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


def add_probabilities(fits):
    for name, catches, n, k, params in (
        ("few-rows", "targets of 0 and 1, or folds for too few rows", 9, 2, {}),
        ("folds", "a temperature from the training scores", 10, 2, {}),
        ("seed", "folds that ignore the seed", 18, 2, {"random_state": 4}),
        ("three", "a doubt that is not shared out", 12, 3, {"multi_class": "ovr"}),
    ):
        X, y = blobs(n, n, k, 1.5)
        proba = within(calibrated(X, y, params.get("random_state", 0)), 5e-3)
        args = "SVC", {"probability": True, **params}, X, y, LIBSVM
        fits.file("saved", f"probability-{name}", catches, *args, rows=QUERIES, proba=proba)


def add_cases(suite):
    for rule, add in (
        ("B0", add_classes),
        ("B0", add_refusals),
        ("B1", add_machines),
        ("B3", add_many_classes),
        ("B4", add_kernel_ridge),
        ("B5", add_linear),
        ("B6", add_perceptrons),
        ("B6", add_pegasos),
        ("B14", add_probabilities),
    ):
        add(Fits(suite, rule))
