"""The batch profile's neighbours and grid searches."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn import kernel_ridge, model_selection, neighbors, preprocessing, svm
from sklearn.pipeline import make_pipeline

from tests.conformance.generate import ANY, SKLEARN, blobs, eighths, integers, near, pairs, within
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
    for name, own in (("p", {"p": 1}), ("metric", {"metric": "manhattan"})):
        args = "another metric", {"n_neighbors": 1, **own}, [[3, 3], [5, 0]], [1, 2], [[0, 0]]
        fits.like(neighbors.KNeighborsRegressor, f"targets-{name}", *args)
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
        ("lsh-seed", {**lsh, "n_tables": 2, "random_state": 2**30 - 1}, [2, 2, 2, 2**30 - 1]),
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


def add_neighbour_corners(fits):
    def case(name, catches, params, X, rows, labels, learner=CLASSIFIER):
        own = {"n_neighbors": 1} if learner == CLASSIFIER else {}
        fits.fit(name, catches, learner, own | params, X, [1, 2], rows, [labels, ANY])

    args = {"metric": "edit"}, ["a\U0001f427", "ab"], ["a"], [1]
    case("edit-astral", "UTF-16 units or bytes for characters", *args)
    args = {"metric": "words"}, ["x", "\xe9"], ["\xc9"], [2]
    case("words-accents", "lower case for ASCII alone", *args)
    X, rows = column(0, 2), column(2, 0.5)
    for name, unknown in (("none", None), ("zero", 0), ("empty", "")):
        params = {"reject_distance": 0, "unknown_label": unknown}
        args = params, X, rows, [2, unknown]
        case(f"reject-{name}", "0 or an empty text taken for nothing", *args)
    args = {"unknown_label": 0}, X, column(-0.0, 2.0**-100, 2 + 2**-30), [1, 0, 2], "LookupTable"
    case("lookup-equal", "rows compared by their bits, or within a margin", *args)

    def saved(name, params, sizes, numbers, learner=CLASSIFIER):
        """`sizes` start at `k`, and `numbers` are `p`, `reject` and `bin_width`."""
        args = "a parameter that the file lacks", learner, params, X, [1, 2]
        sizes = [1, 2, 2, *sizes, *[ANY] * (9 - len(sizes))]
        fits.file("saved", name, *args, kind=19, sizes=sizes, arrays=[ANY, [0, 1], numbers])

    params = {"n_neighbors": 2, "p": 3, "weights": "distance", "reject_distance": 0.5}
    saved("neighbours-fields", params, [2, 4, 1, 0], [within(3, 0), within(0.5, 0), ANY])
    saved("lookup-fields", {}, [1], [ANY, within(0, 0), ANY], "LookupTable")
    saved("cosine-scan", {"n_neighbors": 1, "metric": "cosine"}, [1, 5, 0, 0, ANY, 0], ANY)
    lsh = {"n_neighbors": 1, "metric": "hamming", "algorithm": "lsh", "n_tables": 1}
    for hashing, index in (("auto", 3), ("projections", 2)):
        saved(f"hamming-{hashing}", {**lsh, "hashing": hashing}, [1, 3, 0, 0, ANY, index], ANY)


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

    classifier, regressor = neighbors.KNeighborsClassifier, neighbors.KNeighborsRegressor
    X = column(8, 7, -2, 9.5, 3, 1)
    for name, catches, make, y in (
        ("order", "folds that take the classes in sorted order", classifier, [1, 0, 1, 0, 1, 0]),
        ("constant", "a wrong score for a constant fold", regressor, [1] * 6),
        ("targets", "a score for one target alone", regressor, np.c_[X, [0, 1, 1, 0, 4, 2]]),
    ):
        mean = model_selection.cross_val_score(make(n_neighbors=1), X, y, cv=2).mean()
        args = [make.__name__, "n_neighbors", [1], 2, X, y]
        fits.add("search", name, catches, args, [0, within([mean], 1e-4)], SKLEARN)


def add_cases(suite):
    add_searches(Fits(suite, "B7"))
    add_neighbours(Fits(suite, "B7"))
    add_neighbour_corners(Fits(suite, "B7"))
    add_grids(Fits(suite, "B10"))
