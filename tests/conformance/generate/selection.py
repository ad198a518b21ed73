"""The batch profile's neighbours, scalers and grid searches."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn import kernel_ridge, model_selection, neighbors, preprocessing, svm
from sklearn.pipeline import make_pipeline

from tests.conformance.generate import (
    ANY,
    SKLEARN,
    blobs,
    eighths,
    error,
    integers,
    near,
    pairs,
    within,
)
from tests.conformance.generate.fitting import Fits, answers, column

CLASSIFIER = "KNeighborsClassifier"


def add_searches(fits):
    for algorithm in ("brute", "kd_tree"):
        params = {"n_neighbors": 4, "algorithm": algorithm, "leaf_size": 1}
        for seed, metric in enumerate(("euclidean", "cityblock", "chebyshev")):
            X, rows = integers(seed, -2, 2, 24, 2), integers(7, -2, 2, 6, 2)
            found = cdist(rows, X, metric)
            order = np.argsort(found, axis=1, kind="stable")[:, :4]
            expected = [near(np.take_along_axis(found, order, 1), 8), order]
            args = [pairs({**params, "metric": metric}), X, rows]
            name = f"{algorithm}-{metric}"
            fits.add("neighbors", name, "pruning at a tie", args, expected, "SciPy")
        args = [pairs({**params, "n_neighbors": 3}), [[1, 1]] * 60 + [[2, 2]], [[2, 2]]]
        name, catches = f"{algorithm}-duplicates", "equal rows in any order"
        fits.add("neighbors", name, catches, args, [ANY, [[60, 0, 1]]])
    X, rows = eighths(3, 12, 4) + np.arange(12)[:, None] / 256, eighths(4, 3, 4)
    for name, params in (
        ("defaults", {}),
        ("p", {"p": 3}),
        ("manhattan", {"metric": "manhattan"}),
        ("cosine", {"metric": "cosine"}),
    ):
        found, order = neighbors.NearestNeighbors(**params).fit(X).kneighbors(rows)
        args, expected = [pairs(params), X, rows], [near(found, 8), order]
        fits.add("neighbors", name, "another metric", args, expected, SKLEARN)
    args = [pairs({"metric": "hamming", "n_neighbors": 2}), [[9, 0], [1, 1]], [[0, 0]]]
    fits.add("neighbors", "hamming", "another metric", args, [near([[0.5, 1]], 1), [[0, 1]]])


def add_neighbours(fits):
    X, y = blobs(3, 15, 3, 1)
    X = X + np.arange(15)[:, None] ** 2 / 1024
    for name, params in (("defaults", {}), ("weights", {"n_neighbors": 3, "weights": "distance"})):
        args = "a parameter that never reaches the model", params, X
        fits.like(neighbors.KNeighborsClassifier, f"neighbours-{name}", *args, y)
        fits.like(neighbors.KNeighborsRegressor, f"targets-{name}", *args, eighths(5, 15, 2))
    params = {"n_neighbors": 1, "reject_distance": 2, "unknown_label": "?"}
    args = CLASSIFIER, params, column(0, 9), ["a", "b"], column(2, 2.5), [["a", "?"], ANY]
    fits.fit("neighbours-reject", "a far row answered", *args)
    params = {"n_neighbors": 1, "metric": "edit"}
    args = CLASSIFIER, params, ["cat", "dog", "cart"], [0, 1, 0], ["dig", "car"], [[1, 0], ANY]
    fits.fit("edit", "strings taken for rows", *args)
    params, X = {"n_neighbors": 1, "metric": "words"}, ["ab cd", "cd ab ab cd x", "xd ab"]
    args = CLASSIFIER, params, X, [0, 1, 2], ["cd ab"], [[0], ANY]
    fits.fit("words", "letters compared for words", *args)

    X, y, rows = [[1, 2], [3, 4], [1, 2]], ["c", "b", "a"], [[1, 2], [3, 4.125]]
    fits.fit("lookup", "a near miss answered", "LookupTable", {}, X, y, rows, [["c", None], ANY])
    params, X, rows = {"unknown_label": -1}, ["a", "A"], ["A", "a ", "constructor"]
    args = "LookupTable", params, X, [5, 6], rows, [[6, -1, -1], ANY]
    fits.fit("lookup-text", "keys folded or trimmed", *args)

    X, y = blobs(0, 24, 3, 8)
    lsh = {"algorithm": "lsh", "n_hashes": 2, "bin_width": 8}
    for name, params, index in (
        ("scan", {"algorithm": "brute"}, [0, ANY, ANY, ANY]),
        ("kd-tree", {"algorithm": "kd_tree"}, [1, 30, ANY, ANY]),
        ("leaf-size", {"algorithm": "kd_tree", "leaf_size": 4}, [1, 4, ANY, ANY]),
        ("lsh", lsh, [2, 16, 2, 0]),
        ("lsh-tables", {**lsh, "n_tables": 9, "random_state": 5}, [2, 9, 2, 5]),
        ("lsh-coordinates", {**lsh, "hashing": "coordinates"}, [3, 16, 2, 0]),
    ):
        sizes = [2, 3, 24, 5, 0, 0, 0, ANY, *index]
        facts = {"kind": 19, "sizes": sizes, "rows": X[:6], "labels": y[:6]}
        args = CLASSIFIER, params | {"metric": "euclidean"}, X, y
        fits.file("saved", f"index-{name}", "an index that the file does not name", *args, **facts)
    args = "a bin_width that is lost", CLASSIFIER, lsh, X, y
    fits.file("saved", "index-width", *args, arrays=[ANY, ANY, [ANY, within(-1, 0), within(8, 0)]])
    args = "KNeighborsRegressor", {"algorithm": "kd_tree", "leaf_size": 4}, X, y
    sizes = [2, 1, 24, 5, ANY, 0, 1, ANY, 1, 4, ANY, ANY]
    fits.file("saved", "index-targets", "an index that the file does not name", *args, sizes=sizes)
    args = CLASSIFIER, {"algorithm": "lsh", "n_neighbors": 3}, X, y, X[:6] + 0.125
    fits.fit("lsh", "buckets that miss a cluster", *args, answers(np.eye(3)[y[:6]], 0.34, range(3)))


def add_scalers(fits, later):
    X = np.c_[eighths(0, 7, 1), 4096 + eighths(1, 7, 1), np.full(7, 3.0)]
    rows = np.r_[X[:3] + 0.5, X[:1] - 8]
    for name, params, catches in (
        ("StandardScaler", {}, "the sample deviation"),
        ("StandardScaler", {"with_mean": False}, "a deviation about 0"),
        ("StandardScaler", {"with_mean": True, "with_std": False}, "with_std ignored"),
        ("MinMaxScaler", {}, "dividing by a range of 0"),
        ("MinMaxScaler", {"feature_range": (2, 6)}, "a constant column left unstretched"),
        ("MinMaxScaler", {"feature_range": (-1, 1), "clip": True}, "feature_range ignored"),
        ("PolynomialFeatures", {}, "a wrong default"),
        ("PolynomialFeatures", {"interaction_only": True}, "squares kept"),
        ("PolynomialFeatures", {"degree": 3, "include_bias": False}, "a constant kept"),
    ):
        values = getattr(preprocessing, name)(**params).fit(X).transform(rows)
        args = name, params, X, rows, near(values, abs(values) + 200), SKLEARN
        fits.scale(f"{name}-{len(params)}", catches, *args)

    standard, ranged, tiny, far = "StandardScaler", "MinMaxScaler", 2.0**-40, 2**30
    for name, catches, scaler, X, rows, expected in (
        ("constant", "dividing by rounding noise", standard, [0.1] * 10, [0.1, 0.2], [0, 0.1]),
        ("far", "a clock taken for a constant", standard, [far, far + 256], [far], [-1]),
        ("far-range", "a clock left unscaled", ranged, [far, far + 128], [far + 256], [2]),
        ("tiny", "a small unit taken for noise", standard, [tiny, 3 * tiny], [4 * tiny], [2]),
        ("tiny-range", "a small unit taken for noise", ranged, [tiny, 3 * tiny], [0], [-0.5]),
        ("noise", "noise magnified", standard, [-1536, -1536 - 2**-12], [-1535], [1]),
        ("signal", "a signal taken for noise", standard, [1536, 1536 + 2**-11], [1536], [-1]),
        ("noise-range", "noise magnified", ranged, [-1536, -1536 + 2**-13], [-1535], [1]),
        ("signal-range", "a signal lost", ranged, [1536, 1536 + 2**-12], [1536 + 2**-11], [2]),
    ):
        expected = within(column(*expected), 1e-3)
        own = later if name.startswith("far") else fits
        own.scale(name, catches, scaler, {}, column(*X), column(*rows), expected)
    args = ranged, {"feature_range": (1, 1)}, column(0, 1), [[0]], error("input")
    fits.scale("empty-range", "an unchecked parameter", *args)

    quantizer = partial(fits.scale, transform="Quantizer", params={})
    X, rows = [[-254, 5], [254, 5]], [[-254, 5], [20, 7], [25000, 5], [-25000, -200]]
    expected = [[-127, 0], [10, 2], [127, 0], [-128, -128]]
    quantizer("Quantizer", "a byte that wraps, or reals", X=X, rows=rows, expected=expected)
    X, rows = column(0, 508), column(255, 257, 253, 251, 252.5)
    expected = column(1, 2, 0, -1, -1)
    quantizer("Quantizer-halves", "halves rounded to even", X=X, rows=rows, expected=expected)
    X, params = [[0, 0], [508, 64]], {"per_column": False}
    expected = [[-127, -16], [127, 16]]
    fits.scale("Quantizer-shared", "a step for each column", "Quantizer", params, X, X, expected)

    for name, params, d, count in (
        ("witness", {"include_bias": False}, 100, 100 + 5050),
        ("distinct", {"degree": 3, "interaction_only": True}, 30, 1 + 30 + 435 + 4060),
        ("steep", {"degree": 25}, 3, 28 * 27 * 26 // 6),
    ):
        fits.add("width", name, "miscounted terms", [pairs(params), d], count)


def add_grids(fits):
    X, y = blobs(5, 31, 2, 1)
    X = (X + np.arange(31)[:, None] ** 2 / 8192) * [1, 64]
    X[3] *= 8  # which changes a scaler that sees it
    order = np.argsort(y, kind="stable")  # so that plain folds differ from stratified ones
    X, y = X[order], y[order]
    for make, key, values, targets in (
        (svm.SVC, "gamma", [64, 0.5, 0.5], y),
        (neighbors.KNeighborsClassifier, "n_neighbors", [1, 3, 7], y),
        (kernel_ridge.KernelRidge, "alpha", [64, 1, 8], X[:, 0] + y),
    ):
        name = make.__name__
        model = make_pipeline(preprocessing.StandardScaler(), make())
        search = model_selection.GridSearchCV(model, {f"{name.lower()}__{key}": values}, cv=3)
        means = search.fit(X, targets).cv_results_["mean_test_score"]
        leaky = model_selection.GridSearchCV(make(), {key: values}, cv=3)
        leaky.fit(preprocessing.scale(X), targets)
        assert abs(leaky.cv_results_["mean_test_score"] - means).max() > 0.01
        args, catches = [name, key, values, 3, X, targets], "the scaler left out of a fold"
        expected = [int(search.best_index_), within(means, 1e-4)]
        fits.add("search", name, catches, args, expected, SKLEARN)


def add_cases(suite):
    add_searches(Fits(suite, "B7"))
    add_neighbours(Fits(suite, "B7"))
    add_scalers(Fits(suite, "B9"), Fits(suite.of("batch-2"), "B9"))
    add_grids(Fits(suite, "B10"))
