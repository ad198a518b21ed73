"""The batch profile's classes, kernel machines and linear models."""

import itertools
from functools import partial

import numpy as np
from sklearn import kernel_ridge, linear_model, svm
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils.class_weight import compute_sample_weight

from tests.conformance.generate import ANY, LIBSVM, SKLEARN, SPEC, blobs, eighths, within
from tests.conformance.generate.fitting import QUERIES, Fits, answers, column

RING = [[2, 0], [0, 2], [-2, 0], [0, -2], [0.5, 0], [0, 0.5], [-0.5, 0], [0, -0.5]]
INSIDE = [0] * 4 + [1] * 4


def add_classes(fits):
    # Each row is a leaf of its own, so its outputs show the position of its class.
    for name, catches, classes in (
        ("integers", "classes sorted as strings", [-10, -9, 2, 10, 100]),
        ("long", "labels cut to 32 bits", [-(2**40), 1, 2**31, 2**32 + 1, 2**53 - 1]),
        ("longest", "labels held as doubles", [-(2**63), -1, 2**53, 2**53 + 1, 2**63 - 1]),
        ("marks", "a byte order mark dropped", [" a", "a", "a ", "\ufeff", "\ufeffa"]),
        ("words", "labels as an object's keys", ["1", "__proto__", "constructor", "n", "null"]),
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
    X, expected = column(0, 2**24, 2**24 + 1), answers([[1, 0]] + [[0.5, 0.5]] * 2, 1e-5, [0, 1])
    catches = "training rows not rounded to single precision"
    fits.fit("rounded-rows", catches, "DecisionTreeClassifier", {}, X, [0, 0, 1], X, expected)
    X, expected = column(0, 1), [[2, 1], ANY]
    catches = "a whole number refused for being a real"
    fits.fit("classes-reals", catches, "DecisionTreeClassifier", {}, X, [2.0, 1.0], X, expected)


def add_files(fits):
    """The table at the top of the page: each estimator's kind of model, and its link."""
    network = {"hidden_layer_sizes": [1], "max_iter": 1}
    for learner, params, kind, link in (
        ("SVC", {}, 17, 0),
        ("OneClassSVM", {}, 17, 0),
        ("SVR", {}, 17, None),
        ("KernelRidge", {"kernel": "rbf"}, 17, None),
        ("KernelPegasos", {"budget": 16}, 17, 0),
        ("LogisticRegression", {}, 16, 1),
        ("LinearSVC", {}, 16, 0),
        ("Perceptron", {}, 16, 0),
        ("Pegasos", {}, 16, 0),
        ("MLPClassifier", network, 18, 1),
        ("MLPRegressor", network, 18, None),
    ):
        fits.head(learner, params, None if learner == "OneClassSVM" else [0, 1], kind, link)
    X, y = column(0, 1, 2), ["\ufeffa", "a", "\U0001f427"]
    args = "labels that change on the way to a file", "DecisionTreeClassifier", {}, X, y
    fits.file("saved", "labels", *args, kind=20, rows=X, labels=y)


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


def add_machine_limits(fits):
    # The two rows are all but equal, so the output at 1 is 2 exp(-gamma), as for constant rows.
    for name, catches, gap, output in (
        ("noise", "gamma from a variance under 1e-37", 2.0**-62, 2 * np.exp(-1)),
        ("tiny", "a small variance taken for 0", 2.0**-59, 0),
    ):
        params, expected = {"kernel": "rbf", "gamma": "scale"}, answers([output], 2e-3)
        args = "KernelRidge", params, column(0, gap), [3, 3], [[1]], expected
        fits.fit(f"gamma-{name}", catches, *args)
    like = partial(fits.like, svm.SVC, X=column(2**14, 2**14 + 1), y=[0, 1], bound=0.02)
    like("gamma-far", "a variance from sums of squares", {}, rows=[[2**14]])
    like("gamma-zero", "a gamma of 0 taken for nothing", {"gamma": 0, "C": 64}, rows=[[2**14]])

    # At the start, top - bottom is the second target.
    for name, params, target, bound in (
        ("default", {}, 2**-8, 1e-3),
        ("own", {"tol": 1e-6}, 2**-11, 1e-5),
    ):
        X, expected = column(0, 1), answers([0, target], bound)
        args = "SVR", {"epsilon": 0, **params}, X, [0, target], X, expected
        fits.fit(f"tol-{name}", "stopping too soon, or an epsilon of 0 taken for nothing", *args)
    X, y = [[2, -2], [4, 2], [-1, -4], [5, 2], [1, -1], [5, 5]], [0, 1, 1, 1, 0, 0]
    params = {"kernel": "linear", "C": 512}
    fits.like(svm.SVC, "many-steps", "a cap on the steps", params, X, y, X, 0.1, tol=1e-8)

    X = np.array(column(0, 1, 3))
    sums = np.exp(-((X - X.T) ** 2) / 4).sum(axis=1)
    args = {"nu": 1, "gamma": 0.25}, X, None, X, answers(sums - sums.max(), 2e-3, [-1, 1])
    fits.fit("OneClassSVM-every-row", "a bias from a top that does not exist", "OneClassSVM", *args)
    args = "a file without a vector", "SVR", {"epsilon": 8}, X, [0, 1, 3]
    fits.file("saved", "no-vector", *args, rows=[[9]], outputs=within([[1.5]], 2e-3))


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
    X, y = np.array(column(0, 1, 2, 10)), np.array([0, 1, 1, 2])
    for name, catches, params in (
        ("gamma", "a gamma for each pair", {"C": 64}),
        ("balanced", "balanced weights for each pair", {"class_weight": "balanced", "gamma": 1}),
    ):
        model = svm.SVC(tol=1e-8, decision_function_shape="ovo", **params).fit(X, y)
        expected = [ANY, within(-model.decision_function(X), 0.02)]
        fits.fit(f"ovo-{name}", catches, "SVC", params, X, y, X, expected, LIBSVM)
    weights = np.where(y == 0, 0.125, 1)
    machines = [svm.SVC(tol=1e-8).fit(X, y == c, weights) for c in range(3)]
    scores = np.transpose([machine.decision_function(X) for machine in machines])
    params = {"multi_class": "ovr", "class_weight": {0: 0.125}}
    expected = answers(scores, 0.02, range(3))
    fits.fit("ovr-weights", "one weight for all the rest", "SVC", params, X, y, X, expected, LIBSVM)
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
    X, y = np.array(column(1, 2)), [1, 2]
    K = np.tanh(X @ X.T + 1)
    expected = answers(K @ np.linalg.solve(K + np.eye(2) / 256, y), 2e-3)
    args = "KernelRidge", {"kernel": "sigmoid", "alpha": 1 / 256}, X, y, X, expected, SPEC
    fits.fit("ridge-indefinite", "a matrix taken to be positive definite", *args)
    params = {"kernel": "rbf", "alpha": 0}
    like("ridge-no-penalty", "an alpha of 0 taken for nothing", params, X, y, X)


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


def add_linear_parameters(fits):
    def case(name, catches, learner, params, x, y):
        """scikit-learn gets a weight for each row: of a class's, it would spare "the rest"."""
        X, exact = column(*x), {"class_weight": None, "tol": 1e-8, "max_iter": 10**6}
        weights = compute_sample_weight(params.get("class_weight"), y)
        model = learner(random_state=0, **params | exact).fit(X, y, weights)
        expected = answers(model.decision_function(X), 0.03, range(max(y) + 1))
        fits.fit(name, catches, learner.__name__, params, X, y, X, expected, SKLEARN)

    joint, hinge = {"multi_class": "crammer_singer"}, {"loss": "hinge"}
    for name, params, x in (
        ("joint-weights", {**joint, "class_weight": {0: 0.125}}, [0, 1]),
        ("joint-scaling", {**joint, "intercept_scaling": 4}, [1, 3]),
        ("joint-origin", {**joint, "fit_intercept": False}, [0, 2]),
        ("hinge-scaling", {**hinge, "intercept_scaling": 4}, [1, 3]),
    ):
        case(name, "a parameter ignored", svm.LinearSVC, params, x, [0, 1])
    for name, learner, params in (
        ("logistic", linear_model.LogisticRegression, {}),
        ("squared-hinge", svm.LinearSVC, {}),
        ("hinge", svm.LinearSVC, hinge),
    ):
        args = learner, {"class_weight": "balanced", **params}, [-2, -1, 0, 1, 2], [0, 0, 0, 1, 2]
        case(f"{name}-balanced-3", "weights for two classes, or for one side alone", *args)


def add_cases(suite):
    for rule, add in (
        ("B0", add_classes),
        ("B0", add_files),
        ("B1", add_machines),
        ("B1", add_machine_limits),
        ("B3", add_many_classes),
        ("B4", add_kernel_ridge),
        ("B5", add_linear),
        ("B5", add_linear_parameters),
    ):
        add(Fits(suite, rule))
