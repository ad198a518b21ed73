"""The batch profile's searches and scalers."""

import numpy as np
from sklearn import model_selection, preprocessing, svm
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from tests.conformance.generate import (
    ANY,
    HAND,
    SKLEARN,
    blobs,
    eighths,
    integers,
    near,
    pairs,
)
from tests.conformance.generate.core import METRICS, apart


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
    # From 2**30 up, 32-bit floats are 128 apart.
    low, high = [2**30], [2**30 + 256]
    args = ["StandardScaler", [], [low, high], [low, high]]
    add("scale", "far", "B9", "a clock taken for a constant", HAND, args, near([[-1], [1]], 1))
    args = ["MinMaxScaler", [], [low, [2**30 + 128]], [low, high]]
    add("scale", "far-range", "B9", "a clock left unscaled", HAND, args, near([[0], [2]], 1))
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
    add_neighbours(suite.add)
    add_transforms(suite.add)
