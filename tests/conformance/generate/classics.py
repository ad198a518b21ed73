"""The batch profile's naive Bayes, lasso, k-means, principal components and plain neighbours."""

import numpy as np
from sklearn import naive_bayes

from tests.conformance.generate import ANY, SKLEARN, blobs, eighths, pairs, within


def add_cases(suite):
    def case(name, rule, catches, params, X, y, rows, expected):
        suite.add("fit", name, rule, catches, SKLEARN, [name, pairs(params), X, y, rows], expected)

    (X, y), rows = blobs(3, 15, 2, 1), eighths(0, 4, 2)
    for name, params, catches in (
        ("GaussianNB", {"var_smoothing": 0.125}, "sample variances, or no priors"),
        ("MultinomialNB", {"alpha": 2}, "alpha left out of the total"),
    ):
        logs = getattr(naive_bayes, name)(**params).fit(X + 2, y).predict_log_proba(rows + 2)
        case(name, "B20", catches, params, X + 2, y, rows + 2, [ANY, within(np.diff(logs), 2e-3)])
