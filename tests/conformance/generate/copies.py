"""The batch profiles' 8-bit copies."""

import numpy as np
from sklearn import ensemble, kernel_ridge, linear_model, neighbors, svm, tree

from tests.conformance.generate import ANY, SKLEARN, blobs, eighths, error, repeated, within
from tests.conformance.generate.fitting import Fits, column, outputs_of, sent
from tests.conformance.generate.network_fits import trained

NEIGHBOURS = "KNeighborsClassifier"


def add_copy(fits, make, name, params, kind, X, y, rows):
    """B15: the labels of the float model, and its outputs within a tenth of their largest size."""
    model = make(**params).fit(X, y)
    outputs = np.reshape(outputs_of(model, rows), (len(rows), -1))
    facts = {"kind": kind, "rows": rows}
    if hasattr(model, "classes_"):
        facts["labels"] = model.predict(rows)
    if kind == 27 or (kind == 26 and "labels" in facts):
        facts["proba"] = within(outputs, 0.05)
    else:
        if make is svm.SVC and len(model.classes_) > 2:
            outputs = -model.set_params(decision_function_shape="ovo").decision_function(rows)
        facts["outputs"] = within(outputs, round(0.1 * abs(outputs).max(), 4))
    catches = "no 8-bit model, or a scale or centre dropped"
    fits.file("quantized", name, catches, make.__name__, params, X, y, SKLEARN, **facts)


def add_copies(fits, later):
    # A step of 1 would merge the classes of `fine`, and saturate those of `coarse`.
    X, corner = blobs(0, 24, 4, 6)
    rows = X[:8] * 0.875
    fine, coarse = [(X / 64 + 5, rows / 64 + 5), (X * [64, 256] + 4096, rows * [64, 256] + 4096)]
    three = np.array(["pear", "fig", "apple", "pear"])[corner]
    levels = np.array([100.5, -300, 40, 700])[corner] + eighths(1, 24)
    mixed = np.where(np.arange(24) == 11, 0, corner // 2)  # one row is on the wrong side
    for name, make, params, kind, y, (X_own, rows_own) in (
        ("SVC", svm.SVC, {}, 25, three, fine),
        ("SVR", svm.SVR, {"C": 1000}, 25, levels, coarse),
        ("KernelRidge", kernel_ridge.KernelRidge, {"kernel": "rbf"}, 25, levels, (X / 4, rows / 4)),
        ("neighbours", neighbors.KNeighborsClassifier, {}, 26, three, fine),
        ("neighbours-targets", neighbors.KNeighborsRegressor, {}, 26, levels, coarse),
        ("tree", tree.DecisionTreeClassifier, {}, 27, corner, fine),
        ("tree-shares", tree.DecisionTreeClassifier, {"max_depth": 1}, 27, mixed, coarse),
    ):
        add_copy(fits, make, name, params, kind, X_own, y, rows_own)
    uneven, rows_uneven = X * [0.0625, 4] + [1, 0], rows * [0.0625, 4] + [1, 0]
    logistic = linear_model.LogisticRegression
    add_copy(fits, logistic, "linear-2", {"C": 16}, 24, uneven, corner % 2, rows_uneven)
    add_copy(fits, logistic, "linear-4", {}, 24, X / 8 + 1, corner, rows / 8 + 1)
    add_copy(later, linear_model.Ridge, "Ridge", {}, 24, coarse[0], levels, coarse[1])
    for make, params in (
        (tree.DecisionTreeRegressor, {"max_depth": 2}),
        (ensemble.GradientBoostingRegressor, {"max_depth": 2, "n_estimators": 4}),
    ):
        add_copy(later, make, make.__name__, params, 28, fine[0], levels, fine[1])

    network = {"hidden_layer_sizes": [8], "activation": "tanh", "learning_rate_init": 0.125}
    forest = {"n_estimators": 15, "max_features": None}  # so that every split is between classes
    for learner, params, y, kind, sizes in (
        ("MLPClassifier", {**network, "max_iter": 40}, three, 24, [2, 3, 8]),
        ("RandomForestClassifier", forest, corner, 27, [2, 4, 15, ANY, ANY]),
    ):
        facts = {"kind": kind, "sizes": sizes, "rows": rows / 8, "labels": y[:8]}
        args = learner, params, X / 8, y
        fits.file("quantized", learner, "a part of the model left out", *args, **facts)


def add_kernels(fits):
    X, y = np.array(column(-1, 3)), [0, 1]
    for name, params, kind in (
        ("poly", {"kernel": "poly", "degree": 2, "gamma": 0.5, "coef0": 4}, 25),
        ("sigmoid", {"kernel": "sigmoid", "gamma": 0.5, "coef0": -1}, 25),
        ("linear", {"kernel": "linear"}, {"one_of": [24, 25]}),
    ):
        add_copy(fits, svm.SVC, f"SVC-{name}", params, kind, X, y, column(-1, 0, 2, 3))
    # B14's example.
    args = "SVC", {"probability": True, "kernel": "linear"}, column(0, 2), y
    facts = {"kind": {"one_of": [24, 25]}, "link": 1, "temperature": within(1 / np.log(2), 0.01)}
    fits.file("quantized", "temperature", "a head that is not the model's", *args, **facts)


def add_networks(fits):
    X, y = np.array(column(-4, -2, 0, 2, 4)), [0, 1, 0, 1, 0]
    for activation, hidden in (("logistic", [2]), ("identity", [2]), ("relu", [3, 2])):
        params = {"activation": activation, "hidden_layer_sizes": hidden, "max_iter": 1}
        params["random_state"] = 2
        outputs = trained("MLPRegressor", params, X, y, X)
        facts = {"sizes": [1, 1, *hidden], "rows": X}
        facts["outputs"] = within(outputs, round(0.1 * abs(outputs).max(), 4))
        args = "another activation's curve", "MLPRegressor", params, X, y, SKLEARN
        fits.file("quantized", f"network-{activation}", *args, kind=24, **facts)


def add_neighbours(fits):
    def case(name, catches, params, X, y, sizes, **facts):
        """`sizes` are `k`, `metric` and `weighted`."""
        args = NEIGHBOURS, {"n_neighbors": sizes[0], **params}, X, y
        facts["sizes"] = [len(X[0]), len(set(y)), len(X), *sizes, 0]
        fits.file("quantized", f"neighbours-{name}", catches, *args, kind=26, **facts)

    args = {"weights": "distance"}, column(0, 9, 10), [0, 1, 1], [3, 0, 1]
    case("weighted", "votes of equal weight", *args, rows=[[2]], labels=[0])

    # Each first row is within `reject_distance` of (0, 0), and each second is not.
    X = [[0, 0], [64, 16]]
    for name, own, metric, reject, rows in (
        ("euclidean", {}, 0, 10, [[6, 6], [9, 9]]),
        ("manhattan", {"p": 1}, 1, 10, [[4, 4], [6, 6]]),
        ("chebyshev", {"metric": "chebyshev"}, 2, 10, [[8, 8], [0, 12]]),
        ("hamming", {"metric": "hamming"}, 3, 0.5, [[0, 8], [8, 8]]),
        ("exact", {}, 0, 0, [[0, 0], [4, 4]]),
    ):
        params = {"reject_distance": reject, "unknown_label": "?", **own}
        catches = "another metric, or a reject in the wrong unit"
        args = catches, params, X, ["a", "b"], [1, metric, 0]
        case(name, *args, rows=rows, labels=["a", "?"])
    X, make = np.array(column(0, 1)), neighbors.KNeighborsRegressor
    add_copy(fits, make, "neighbours-two-targets", {"n_neighbors": 1}, 26, X, [[1, -2], [3, 4]], X)


def add_refusals(fits, later):
    two, many = column(1, 2), repeated([[[0], [1]], 128])
    for own, name, learner, params, X, y in (
        (fits, "cosine", NEIGHBOURS, {"n_neighbors": 1, "metric": "cosine"}, two, [0, 1]),
        (fits, "power", NEIGHBOURS, {"n_neighbors": 1, "p": 3}, two, [0, 1]),
        (fits, "text", NEIGHBOURS, {"n_neighbors": 1, "metric": "edit"}, ["a", "b"], [0, 1]),
        (fits, "many", NEIGHBOURS, {"n_neighbors": 256}, many, repeated([[0, 1], 128])),
        (later, "gaussians", "GaussianNB", {}, two, [0, 1]),
        (later, "modes", "AnomalyDetector", {}, two, None),
    ):
        args = [learner, sent(params), X, y]
        own.add("quantized", f"none-{name}", "a copy of another model", args, error("input"))


def add_later_copies(fits):
    X, Y = np.array(column(0, 1, 2)), [[1, -8], [4, 0], [9, 2]]
    add_copy(fits, tree.DecisionTreeRegressor, "two-targets", {}, 28, X, Y, X)
    make, params = ensemble.GradientBoostingClassifier, {"n_estimators": 2}
    add_copy(fits, make, "boosting-classes", params, 28, X[[0, 0, 1, 2]], [0, 0, 1, 2], X[:1])
    X = column(*[0] * 7, 8)
    args = "a sum of lengths taken for a score", "IsolationForest", {"n_estimators": 3}, X, None
    fits.file("quantized", "isolation", *args, kind=28, rows=X[-2:], labels=[1, -1])


def add_cases(suite):
    fits, later = Fits(suite, "B15"), Fits(suite.of("batch-2"), "B15")
    add_copies(fits, later)
    add_kernels(fits)
    add_networks(fits)
    add_neighbours(fits)
    add_refusals(fits, later)
    add_later_copies(later)
