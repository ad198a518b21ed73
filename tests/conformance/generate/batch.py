"""The batch profile."""

import itertools

import numpy as np
from sklearn import kernel_ridge, linear_model, model_selection, preprocessing, svm, tree
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from tests.conformance.generate import (
    ANY,
    HAND,
    LIBSVM,
    NAN,
    SKLEARN,
    SPEC,
    blobs,
    digits,
    eighths,
    error,
    integers,
    near,
    pairs,
    within,
)
from tests.conformance.generate.core import KERNELS, METRICS, apart, kernel
from tests.conformance.generate.predict import CIRCLE, INSIDE

QUERIES = eighths(0, 4, 2)


def kkt(K, targets, lows, highs, total=0, epsilon=0):
    """Twice the solver's tolerance leaves room for single precision."""
    lows, highs, targets = [
        np.broadcast_to(a, len(K)).astype(float) for a in (lows, highs, targets)
    ]
    problem = {"K": digits(K, 8), "targets": targets, "lows": lows, "highs": highs}
    return {"kkt": {**problem, "total": total, "epsilon": epsilon, "tol": 2e-3}}


def add_duals(add):
    for name, rule, catches, x, C, w, b in (
        ("witness-sign", "B2", "y left out of w", [1, 3], 1000, 1, -2),
        ("witness-half", "B1", "a primal without its half", [0, 2], 0.25, 1 / 2, -1 / 2),
        ("witness-bias", "B2", "a bias over bounded vectors", [-1, 0, 2, 5], 0.1, 1 / 3, -2 / 3),
        ("no-free-vector", "B2", "a mean over no vectors", [0, 1], 0.125, 1 / 8, -1 / 16),
    ):
        y = np.repeat([-1, 1], len(x) // 2)
        args = ["SVC", pairs({"C": C, "kernel": "linear"}), [[v] for v in x], y, [[0], [3]]]
        expected = [
            kkt(np.outer(x, x), y, np.minimum(C * y, 0), np.maximum(C * y, 0)),
            within([b, 3 * w + b], 5e-3),
        ]
        add("dual", name, rule, catches, HAND, args, expected)
    args = ["SVC", pairs({"kernel": "linear"}), [[2], [0]], [1, 0], [[3]]]
    add(
        "dual",
        "row-order",
        "B1",
        "a sign taken from the first row",
        HAND,
        args,
        [ANY, within([2], 5e-3)],
    )
    for kind, C in itertools.product(range(4), (0.5, 4)):
        X, y = blobs(kind, 8, 2, 1)
        params = {"kernel": KERNELS[kind], "gamma": 0.5, "coef0": 0.25, "degree": 2}
        K, s, t = kernel(kind, 0.5, 0.25, 2, X, X)[0], 2 * y - 1, eighths(kind, 8)
        limits = C * s * np.where(y, 1, 3 if C < 1 else 1)
        weights = {"class_weight": {0: 3} if C < 1 else None}
        for name, own, targets, problem, catches in (
            (
                "SVC",
                {"C": C, **weights},
                y,
                kkt(K, s, np.minimum(limits, 0), np.maximum(limits, 0)),
                "stopping early",
            ),
            (
                "SVR",
                {"C": C, "epsilon": 0.25},
                t,
                kkt(K, t, -C, C, 0, 0.25),
                "epsilon ignored",
            ),
            (
                "OneClassSVM",
                {"nu": 0.3125},
                None,
                kkt(K, 0, 0, 1, 2.5),
                "a start that is not feasible",
            ),
        )[: 3 if C < 1 else 2]:
            model = getattr(svm, name)(tol=1e-8, **params, **own).fit(X, targets)
            scores = model.predict(QUERIES) if name == "SVR" else model.decision_function(QUERIES)
            sent = {
                k: [*map(list, v.items())] if isinstance(v, dict) else v for k, v in own.items()
            }
            args = [name, pairs(params | sent), X, targets, QUERIES]
            expected = [
                problem,
                ANY if kind == 3 else within(scores, 0.02),
            ]  # a sigmoid has many optima
            add("dual", f"{name}-{KERNELS[kind]}-{C}", "B1", catches, LIBSVM, args, expected)


def add_fits(add):
    def case(name, rule, catches, source, learner, params, X, y, expected, rows=QUERIES):
        add("fit", name, rule, catches, source, [learner, pairs(params), X, y, rows], expected)

    for k in (3, 4):
        X, y = blobs(k, 20, k, 2)
        scores = (
            -svm.SVC(gamma=0.5, tol=1e-8, decision_function_shape="ovo")
            .fit(X, y)
            .decision_function(QUERIES)
        )
        case(
            f"ovo-{k}",
            "B3",
            "a pair's sign or order",
            LIBSVM,
            "SVC",
            {"gamma": 0.5},
            X,
            y,
            [ANY, within(scores, 0.02)],
        )
        scores = OneVsRestClassifier(svm.SVC(tol=1e-8)).fit(X, y).decision_function(QUERIES)
        expected = [ANY, within(scores, 0.02)]
        case(
            f"ovr-{k}",
            "B3",
            "another default gamma",
            LIBSVM,
            "SVC",
            {"multi_class": "ovr"},
            X,
            y,
            expected,
        )
    params = {"kernel": "poly", "degree": 4, "gamma": 1, "coef0": 1, "C": 1000}
    case(
        "witness-circle",
        "B1",
        "the degree ignored",
        HAND,
        "SVC",
        params,
        CIRCLE[:8],
        INSIDE,
        [INSIDE, ANY],
        CIRCLE[:8],
    )
    for name in KERNELS[:3]:
        X, Y, params = eighths(1, 9, 2), eighths(2, 9, 2), {"kernel": name, "alpha": 0.5}
        expected = [
            ANY,
            within(kernel_ridge.KernelRidge(**params).fit(X, Y).predict(QUERIES), 2e-3),
        ]
        case(
            f"ridge-{name}",
            "B4",
            "alpha off the diagonal, or a bias",
            SKLEARN,
            "KernelRidge",
            params,
            X,
            Y,
            expected,
        )
    for k, (name, params) in itertools.product(
        (2, 3),
        (
            ("logistic", {}),
            ("squared-hinge", {}),
            ("hinge", {"loss": "hinge", "tol": 1e-6}),
            ("joint", {"multi_class": "crammer_singer", "tol": 1e-6}),
        ),
    ):
        X, y = blobs(k, 15, k, 1)
        make = linear_model.LogisticRegression if name == "logistic" else svm.LinearSVC
        model = make(C=0.5, max_iter=10**6, random_state=0, **{**params, "tol": 1e-10}).fit(
            X + 0.5, y
        )
        expected = [ANY, within(model.decision_function(QUERIES).reshape(4, -1), 0.03)]
        case(
            f"{name}-{k}",
            "B5",
            "the wrong penalty on the bias",
            SKLEARN,
            make.__name__,
            {"C": 0.5, **params},
            X + 0.5,
            y,
            expected,
        )
    X, y = blobs(0, 24, 3, 6)
    names, rows = np.array(["pear", "fig", "apple"])[y], X[:6] + 0.125
    for name, params in (
        ("Perceptron", {}),
        ("Pegasos", {"alpha": 0.0625}),
        ("KernelPegasos", {"alpha": 0.0625, "budget": 8}),
        (
            "MLPClassifier",
            {"hidden_layer_sizes": [6], "learning_rate_init": 0.0625, "max_iter": 40},
        ),
        ("RandomForestClassifier", {"n_estimators": 9}),
        ("KNeighborsClassifier", {"algorithm": "lsh", "n_neighbors": 3}),
        ("SVC", {"probability": True}),
    ):
        case(
            f"separable-{name}",
            "B6",
            "labels out of step with classes",
            HAND,
            name,
            params,
            X,
            names,
            [names[:6], ANY],
            rows,
        )
        args = [name, pairs(params), X, names, rows]
        add("quantized", name, "B6", "a scale or centre dropped", HAND, args, names[:6])
    X, y = [[1, 2], [3, 4], [1, 2]], ["a", "b", "c"]
    case(
        "lookup",
        "B7",
        "a near miss answered",
        HAND,
        "LookupTable",
        {},
        X,
        y,
        [["a", None], ANY],
        [[1, 2], [3, 4.125]],
    )
    X, y, params = ["cat", "dog", "cart"], [0, 1, 0], {"n_neighbors": 1, "metric": "edit"}
    case(
        "edit",
        "B7",
        "strings taken for rows",
        HAND,
        "KNeighborsClassifier",
        params,
        X,
        y,
        [[1, 0], ANY],
        ["dig", "car"],
    )
    for name, params in (
        ("gini", {"max_depth": 2}),
        ("entropy", {"max_depth": 2, "criterion": "entropy"}),
        ("best-first", {"max_leaf_nodes": 4}),
        ("leaf-size", {"min_samples_leaf": 9}),
    ):
        X, y = blobs(11, 40, 3, 1)
        X = X + np.arange(40)[:, None] / 1024  # so that no two splits tie
        shares = [
            tree.DecisionTreeClassifier(random_state=s, **params).fit(X, y).predict_proba(X[:12])
            for s in range(9)
        ]
        assert np.ptp(shares, axis=0).max() == 0
        case(
            f"tree-{name}",
            "B8",
            "a split that is not the best",
            SKLEARN,
            "DecisionTreeClassifier",
            params,
            X,
            y,
            [ANY, near(shares[0], 1)],
            X[:12],
        )
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    case(
        "tree-xor",
        "B8",
        "stopping at no gain",
        HAND,
        "DecisionTreeClassifier",
        {},
        X,
        y,
        [y, ANY],
        X,
    )
    for name, catches, params, X, y in (
        ("one-class", "a fit on one class", {}, [[0], [1]], [7, 7]),
        ("nan", "NaN accepted", {}, [[0.5], [NAN], [2]], [0, 1, 0]),
        ("ragged", "ragged rows", {}, [[0], [1, 2]], [0, 1]),
        ("negative-C", "an unchecked parameter", {"C": -1}, [[0], [1]], [0, 1]),
    ):
        case(name, "E1", catches, SPEC, "SVC", params, X, y, error("input"), [[0]])
    params = {
        "hidden_layer_sizes": [2],
        "activation": "identity",
        "solver": "sgd",
        "learning_rate_init": 0.125,
    }
    X, y = [[1000], [2000], [3000]], [1e4, 2e4, 3e4]
    case(
        "divergence",
        "E1",
        "diverged weights kept",
        SPEC,
        "MLPRegressor",
        params,
        X,
        y,
        error("diverged"),
        [[0]],
    )


def add_neighbours(add):
    for algorithm in ("brute", "kd_tree"):
        params = {"n_neighbors": 4, "algorithm": algorithm, "leaf_size": 1}
        for metric in range(3):
            X, rows = integers(metric, -2, 2, 24, 2), integers(7, -2, 2, 6, 2)
            found = apart(metric, 0, rows, X)
            order = np.argsort(found, axis=1, kind="stable")[:, :4]
            expected = [near(np.take_along_axis(found, order, 1), 8), order]
            args = [pairs({**params, "metric": METRICS[metric]}), X, rows]
            add(
                "neighbors",
                f"{algorithm}-{METRICS[metric]}",
                "B7",
                "pruning at a tie",
                "SciPy",
                args,
                expected,
            )
        args = [pairs({**params, "n_neighbors": 3}), [[1, 1]] * 60 + [[2, 2]], [[2, 2]]]
        add(
            "neighbors",
            f"{algorithm}-duplicates",
            "B7",
            "equal rows in any order",
            HAND,
            args,
            [ANY, [[60, 0, 1]]],
        )


def add_transforms(add):
    X = np.c_[eighths(0, 7, 1), 4096 + eighths(1, 7, 1), np.full(7, 3.0)]
    rows = X[:3] + 0.5
    for name, params, catches in (
        ("StandardScaler", {}, "the sample deviation"),
        ("MinMaxScaler", {}, "dividing by a range of 0"),
        ("MinMaxScaler", {"feature_range": (-1, 1), "clip": True}, "feature_range ignored"),
        ("PolynomialFeatures", {"interaction_only": True}, "squares kept"),
    ):
        values = getattr(preprocessing, name)(**params).fit(X).transform(rows)
        expected = near(values, abs(values) + 200)
        add(
            "scale",
            f"{name}-{len(params)}",
            "B9",
            catches,
            SKLEARN,
            [name, pairs(params), X, rows],
            expected,
        )
    args = ["StandardScaler", [], [[0.1]] * 10, [[0.1], [0.2]]]
    add("scale", "constant", "B9", "dividing by rounding noise", HAND, args, near([[0], [0.1]], 1))
    args = ["Quantizer", [], [[-254, 5], [254, 5]], [[-254, 5], [20, 7], [25000, 5]]]
    add("scale", "Quantizer", "B9", "a byte that wraps", HAND, args, [[-127, 0], [10, 2], [127, 0]])
    add(
        "width",
        "witness",
        "P3",
        "miscounted terms",
        HAND,
        [pairs({"include_bias": False}), 100],
        100 + 5050,
    )
    X, y = blobs(5, 30, 2, 1)
    X = (X + np.arange(30)[:, None] ** 2 / 8192) * [1, 64]
    for name, make, key, values in (
        ("SVC", svm.SVC, "gamma", [64, 0.5, 0.5]),
        ("KNeighborsClassifier", KNeighborsClassifier, "n_neighbors", [1, 3, 7]),
    ):
        model = make_pipeline(preprocessing.StandardScaler(), make())
        found = model_selection.GridSearchCV(model, {f"{name.lower()}__{key}": values}, cv=3).fit(
            X, y
        )
        expected = [int(found.best_index_), near(found.cv_results_["mean_test_score"], 1)]
        add(
            "search",
            name,
            "B10",
            "the scaler left out of a fold",
            SKLEARN,
            [name, key, values, 3, X, y],
            expected,
        )


def add_cases(suite):
    for part in (add_duals, add_fits, add_neighbours, add_transforms):
        part(suite.add)
