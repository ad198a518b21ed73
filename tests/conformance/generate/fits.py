"""The batch profile's whole fits."""

import itertools

import numpy as np
from sklearn import kernel_ridge, linear_model, svm, tree
from sklearn.multiclass import OneVsRestClassifier

from tests.conformance.generate import (
    ANY,
    HAND,
    LIBSVM,
    NAN,
    SKLEARN,
    SPEC,
    blobs,
    eighths,
    error,
    near,
    pairs,
    within,
)
from tests.conformance.generate.core import KERNELS
from tests.conformance.generate.predict import CIRCLE, INSIDE

QUERIES = eighths(0, 4, 2)


def add_cases(suite):
    add = suite.add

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
