"""Cases for naive Bayes, lasso, k-means, principal components and plain neighbours."""

import numpy as np
from sklearn import cluster, decomposition, linear_model, naive_bayes, neighbors, preprocessing

from tests.conformance.generate import ANY, SKLEARN, blobs, eighths, near, pairs, within


def add_cases(suite):
    suite = suite.of("batch-2")

    def case(name, rule, catches, params, X, y, rows, expected):
        suite.add("fit", name, rule, catches, SKLEARN, [name, pairs(params), X, y, rows], expected)

    (X, y), rows = blobs(3, 15, 2, 1), eighths(0, 4, 2)
    for name, params, catches in (
        ("GaussianNB", {"var_smoothing": 0.125}, "sample variances, or no priors"),
        ("MultinomialNB", {"alpha": 2}, "alpha left out of the total"),
    ):
        logs = getattr(naive_bayes, name)(**params).fit(X + 2, y).predict_log_proba(rows + 2)
        case(name, "B20", catches, params, X + 2, y, rows + 2, [ANY, within(np.diff(logs), 2e-3)])

    X, rows = eighths(1, 12, 4) + 1, eighths(3, 4, 4)
    targets, params = X[:, 0] - 2 * X[:, 2] + eighths(2, 12) / 4, {"alpha": 0.25}
    outputs = linear_model.Lasso(**params).fit(X, targets).predict(rows)
    expected = [ANY, within(outputs[:, None], 5e-3)]
    case("Lasso", "B21", "alpha not times the rows", params, X, targets, rows, expected)

    params = {"n_clusters": 3, "init": X[:3]}
    expected = [cluster.KMeans(**params).fit(X).predict(X), ANY]
    case("KMeans", "B22", "centres that never move", params, X, [0] * 12, X, expected)

    _, numbers = neighbors.NearestNeighbors(n_neighbors=1, p=1).fit(X).kneighbors(rows)
    expected = [ANY, within(numbers, 0)]
    case("NearestNeighbors", "B7", "p ignored", {"p": 1}, X, [0] * 12, rows, expected)

    positions = decomposition.PCA(3).fit(X).transform(rows)
    args = ["PCA", pairs({"n_components": 3}), X, rows]
    suite.add("scale", "PCA", "B23", "a sign, or no centring", SKLEARN, args, near(positions, 20))

    args, scaled = (
        ["RobustScaler", [], X, rows],
        preprocessing.RobustScaler().fit(X).transform(rows),
    )
    suite.add("scale", "RobustScaler", "B24", "the mean", SKLEARN, args, near(scaled, 20))
