"""Cases for naive Bayes, k-means, principal components, the robust scaler and plain neighbours."""

import numpy as np
from sklearn import cluster, decomposition, naive_bayes, neighbors, preprocessing

from tests.conformance.generate import ANY, SKLEARN, blobs, eighths, error, near, within
from tests.conformance.generate.fitting import QUERIES, Fits, answers, column, sent


def add_bayes(fits):
    gaussian, counting, rows = naive_bayes.GaussianNB, naive_bayes.MultinomialNB, QUERIES + 2
    X, y = blobs(3, 15, 2, 1)
    X = (X + 2) * [1, 2]
    for make, name, catches, params in (
        (gaussian, "smoothing", "sample variances, or no priors", {"var_smoothing": 0.125}),
        (gaussian, "priors", "priors ignored", {"priors": [0.125, 0.875]}),
        (counting, "alpha", "alpha left out of the total", {"alpha": 8}),
        (counting, "uniform", "fit_prior ignored", {"fit_prior": False}),
        (counting, "priors", "class_prior ignored", {"class_prior": [0.125, 0.875]}),
    ):
        learner = make.__name__
        logs = make(**params).fit(X, y).predict_log_proba(rows)
        expected = answers(np.diff(logs), 2e-3, [0, 1])
        fits.fit(f"{learner}-{name}", catches, learner, params, X, y, rows, expected, SKLEARN)
        if name in ("smoothing", "alpha"):
            args = [learner, sent(params), None, [*zip(X, y)], rows]
            fits.add("learn", learner, "online, another model", args, expected, SKLEARN)

    args = "GaussianNB", {"priors": [0, 1]}, X, y, rows, [[1] * 4, ANY]
    fits.fit("GaussianNB-impossible", "the logarithm of 0", *args)
    # Each class is constant, so its variance is all smoothing: 1e-9 times the 1 of all the rows.
    expected = answers([(1.125**2 - 0.875**2) / 2e-9], 1e5, [0, 1])
    args = "GaussianNB", {}, column(-1, 1), [0, 1], [[0.125]], expected
    fits.fit("GaussianNB-constant", "smoothing that is not scaled to all the rows", *args)
    # All the rows are equal, so v is 1 and the variances are `var_smoothing`.
    args = "smoothing by a variance of 0", "GaussianNB", {"var_smoothing": 0.25}, [[1], [1]], [0, 1]
    fits.file("saved", "GaussianNB-equal", *args, arrays=[ANY, within([0.5, 0.5], 1e-6), ANY])
    X, expected = column(0, 2, 4, 6), answers([(3**2 - 1**2) / 2], 2e-3, [0, 1])
    args = "GaussianNB", {}, np.add(X, 2**14), [0, 0, 1, 1], [[2**14 + 4]], expected
    fits.fit("GaussianNB-far", "a variance from sums of squares", *args)
    both = {"class_prior": [0.75, 0.25], "fit_prior": False}
    for name, catches, params, output, bound in (
        ("impossible", "another logarithm of 0", {"class_prior": [0, 1]}, 1e30, 1e25),
        ("both", "fit_prior put first", both, -np.log(3), 1e-4),
    ):
        args = params, [[3, 1], [1, 3]], [0, 1], [[1, 1]], answers([output], bound, [0, 1])
        fits.fit(f"MultinomialNB-{name}", catches, "MultinomialNB", *args)
    fits.refused("negative-count", "a count below 0", "MultinomialNB", {}, column(1, -1), [0, 1])

    X, y = blobs(3, 14, 3, 1)
    for make, kind in ((gaussian, 23), (counting, 16)):
        proba = within(make().fit(X + 2, y).predict_proba(rows), 1e-4)
        args = "a wrong default, or no softmax", make.__name__, {}, X + 2, y, SKLEARN
        fits.file("saved", make.__name__, *args, kind=kind, rows=rows, proba=proba)


def add_k_means(fits):
    def case(name, catches, params, X, rows, labels):
        fits.fit(f"KMeans-{name}", catches, "KMeans", params, X, None, rows, [labels, ANY])

    X = eighths(1, 12, 4) + 1
    params = {"n_clusters": 3, "init": X[:3]}
    labels = cluster.KMeans(**params).fit(X).predict(X)
    case("steps", "centres that never move", params, X, X, labels)

    # B22's example, with a column of zeros. The first squared moves are 31.4, 12.6 and 7.3, and
    # the columns' mean variance is 18.5.
    X, rows = np.outer([0, 1, 2, 5, 7, 18], [1, 0]), np.outer(np.arange(0.25, 12, 0.5), [1, 0])
    for name, own in (("one-step", {"max_iter": 1}), ("tol", {"tol": 1}), ("all-steps", {})):
        params = {"n_clusters": 2, "init": X[:2], **own}
        labels = cluster.KMeans(**params).fit(X).predict(rows)
        case(name, "stopping at the wrong step", params, X, rows, labels)

    params = {"n_clusters": 2, "init": column(0, 2)}  # which end at 0.5 and 2
    case("tie", "a tie that goes to the higher centre", params, column(0, 1, 2), [[1]], [0])
    params, X = {"n_clusters": 3, "init": column(1, 20, 100)}, column(0, 1, 5, 30)
    case("empty", "a centre left without rows, or a lone row taken", params, X, X, [0, 0, 2, 1])

    def centres(name, catches, first, x, last, **own):
        params = {"n_clusters": len(first), "init": column(*first), **own}
        facts = {"sizes": [1, len(first), len(first), 1, *[ANY] * 8]}
        facts["arrays"] = [within(last, 1e-4), [*range(len(first))], ANY]
        fits.file("saved", f"KMeans-{name}", catches, "KMeans", params, column(*x), None, **facts)

    centres("unused", "a row taken from right on its centre", [0, 5], [0, 0], [0, 5])
    centres("farthest", "a tie that goes to the later row", [0, 50], [-1, 1], [1, -1])
    args = [0, 50, 60], [0, 1, 4, 8], [0.5, 8, 4]
    centres("two-empty", "one row for two empty centres", *args, max_iter=1)
    # The example again, beside a far row that sets the variance. The third step's squared move is
    # 7.25, which is 1.8e-4 of the variance with that row at 576, and 0.9e-4 with it at 800.
    x = [0, 1, 2, 5, 7, 18]
    # Without that row, the second step's moves are 1 and 11.56, and the variance is 36.9.
    centres("tol-sum", "the largest move, or a sample's variance", [0, 1], x, [2, 12.5], tol=0.33)
    centres("tol-below", "a wrong default for tol", [0, 1, 576], [*x, 576], [3, 18, 576])
    centres("tol-above", "a wrong default for tol", [0, 1, 800], [*x, 800], [2, 12.5, 800])
    centres("tol-zero", "0 taken for nothing", [0, 1, 800], [*x, 800], [3, 18, 800], tol=0)

    groups = np.repeat(np.arange(8), 3)
    X = 4096 * np.c_[groups % 3, groups // 3] + eighths(2, 24, 2, reach=1)
    case("start", "first centres that are not spread out", {}, X, X, {"groups": groups})
    X, groups = column(*np.arange(32) / 8, *2**16 * np.arange(1, 6)), [0] * 32 + [1, 2, 3, 4, 5]
    params = {"n_clusters": 6, "max_iter": 1}
    case("lone-rows", "first centres drawn evenly", params, X, X, {"groups": groups})
    fits.refused("few-rows", "more clusters than rows", "KMeans", {"n_clusters": 3}, [[0]], None)


def add_components(fits):
    X, rows = eighths(1, 12, 4) + 1, eighths(3, 4, 4)
    for name, catches, params, own, shift in (
        ("count", "a sign, or no centring", {"n_components": 3}, X, 0),
        ("all", "a wrong default", {}, X, 0),
        ("share", "a share taken for a count", {"n_components": 0.75}, X, 0),
        ("whiten", "n for n - 1", {"n_components": 2, "whiten": True}, X, 0),
        ("wide", "fewer rows than columns", {"n_components": 2}, X[:3], 0),
        ("far", "sums taken before centring", {"n_components": 2}, X[:8], 4096),
    ):
        positions = decomposition.PCA(svd_solver="full", **params).fit(own).transform(rows)
        args = "PCA", params, own + shift, rows + shift, within(positions, 1e-3), SKLEARN
        fits.scale(f"PCA-{name}", catches, *args)
    X, expected = [[-1, 1], [1, -1]], within([[2**0.5]], 1e-4)
    args = "PCA", {"n_components": 1}, X, [[2, 0]], expected
    fits.scale("PCA-sign", "a tie that goes to the later entry", *args)
    X, expected = [[-2, 3], [0, 3], [2, 3]], within([[0.5, 4]], 1e-4)
    fits.scale("PCA-flat", "dividing by 0", "PCA", {"whiten": True}, X, [[1, 7]], expected)
    args = "PCA", {"n_components": 3}, X, X, error("input")
    fits.scale("PCA-many", "more components than columns", *args)
    X = [[0, 0, 0], [1, 2, 3]]
    args = "PCA", {"n_components": 3}, X, X, error("input")
    fits.scale("PCA-few-rows", "more components than rows", *args)
    args = "PCA", {}, X, [[0.5, 1, 1.5]], within([[0, 0]], 1e-4)
    fits.scale("PCA-all-rows", "d components from fewer rows", *args)
    for name, excess, sign in (("near", 2**-18, 1), ("clear", 2**-15, -1)):
        X, expected = [[-1, 1 + excess], [1, -1 - excess]], within([[sign * 2**0.5]], 1e-3)
        args = "PCA", {"n_components": 1}, X, [[2, 0]], expected
        fits.scale(f"PCA-sign-{name}", "another allowance for a tie", *args)
    X = [[2, 0], [-2, 0], [0, 1], [0, -1]]  # whose first vector has 0.8 of the squares
    for share, expected in ((0.75, [[1]]), (0.875, [[1, 3]])):
        args = "PCA", {"n_components": share}, X, [[1, 3]], within(expected, 1e-4)
        fits.scale(f"PCA-share-{share}", "singular values that are not squared", *args)
    # The second column spreads by one rounding of its values, and then by sixteen.
    for name, gap, output in (("noise", 2**-13, 2**-13), ("signal", 2**-9, 1.5**0.5)):
        X = [[4, -1536], [-4, -1536], [0, -1536 + gap], [0, -1536 - gap]]
        args = "PCA", {"whiten": True}, X, X[2:3], within([[0, output]], 1e-3)
        fits.scale(f"PCA-whiten-{name}", "another floor for a deviation", *args)


def add_robust_scaler(fits):
    X = np.c_[8 * eighths(1, 10, 2), [3] * 9 + [50]]
    for name, catches, params in (
        ("defaults", "quartiles not interpolated, or a range of 0", {}),
        ("range", "a parameter ignored", {"quantile_range": (10, 60), "with_centering": False}),
        ("median", "with_scaling ignored", {"with_scaling": False}),
    ):
        expected = near(preprocessing.RobustScaler(**params).fit(X).transform(X + 1), 60)
        args = "RobustScaler", params, X, X + 1, expected, SKLEARN
        fits.scale(f"RobustScaler-{name}", catches, *args)
    for name, catches, low, gap, row, expected in (
        ("noise", "noise magnified", -1536, 2**-13, 1, 1),
        ("signal", "a signal taken for noise", 1536, 2**-12, 2**-11, 2),
        ("far", "a distance over 1 kept, as in B9", 2**24 - 8, 2, 4, 4),
        ("floor", "a distance under 1e-37 kept", 0, 2.0**-123, 1, 1),
        ("least", "a small unit taken for 0", 0, 2.0**-120, 2.0**-119, 2),
    ):
        params, X = {"quantile_range": (0, 100)}, column(low, low, low + gap)
        args = "RobustScaler", params, X, [[low + row]], within([[expected]], 1e-3)
        fits.scale(f"RobustScaler-{name}", catches, *args)


def add_neighbours(fits):
    X, rows = eighths(1, 12, 4) + 1, eighths(3, 32, 4)
    for name, params in (("defaults", {}), ("p", {"p": 1}), ("metric", {"metric": "cosine"})):
        _, numbers = neighbors.NearestNeighbors(n_neighbors=1, **params).fit(X).kneighbors(rows)
        args = "NearestNeighbors", params, X, None, rows, answers(numbers, 0), SKLEARN
        fits.fit(f"NearestNeighbors-{name}", "another metric, or a mean of row numbers", *args)


def add_cases(suite):
    for rule, add in (
        ("B20", add_bayes),
        ("B22", add_k_means),
        ("B23", add_components),
        ("B24", add_robust_scaler),
        ("B25", add_neighbours),
    ):
        add(Fits(suite.of("batch-2"), rule))
