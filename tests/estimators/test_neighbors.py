"""Nearest neighbours and their indexes."""

import math
import random

import numpy as np
import pytest
from sklearn import neighbors

from tests.data import lists, split
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor, LookupTable

PRUNABLE = [{"p": 1}, {"p": 1.5}, {"p": 2}, {"p": 7}, {"p": math.inf}, {"metric": "chebyshev"}]


@pytest.mark.parametrize("params", PRUNABLE)
def test_the_tree_is_the_scan(params):
    chance = random.Random(1)
    for _ in range(40):
        n, d, step = chance.randint(2, 90), chance.randint(1, 4), chance.choice([1, 0.1, 1e-3])
        X = [[chance.randint(-3, 3) * step for _ in range(d)] for _ in range(n + 8)]
        k, leaf = chance.randint(1, n), chance.randint(1, 6)
        tree, scan = [
            KNeighborsRegressor(k, algorithm=how, leaf_size=leaf, **params).fit(X[:n], range(n))
            for how in ("kd_tree", "brute")
        ]
        assert tree.kneighbors(X[n:]) == scan.kneighbors(X[n:])


@pytest.mark.parametrize("params", [*PRUNABLE, {"metric": "hamming"}, {"metric": "cosine"}])
def test_distances_are_scikit_learns(params):
    X, test, y, _ = split("digits" if "metric" in params else "wine")
    ours = KNeighborsClassifier(**params).fit(X[:200], y[:200]).kneighbors(test[:20])[0]
    theirs = neighbors.KNeighborsClassifier(**params).fit(X[:200], y[:200]).kneighbors(test[:20])[0]
    assert ours == pytest.approx(theirs, rel=1e-5)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_votes_and_means_are_scikit_learns(weights):
    X, test, y, _ = split("wine")
    test = np.vstack([test, X[:3]])
    ours, theirs = [
        m(weights=weights).fit(X, y) for m in (KNeighborsClassifier, neighbors.KNeighborsClassifier)
    ]
    assert ours.predict_proba(test) == pytest.approx(theirs.predict_proba(test), abs=1e-5)
    assert lists(ours.kneighbors(return_distance=False)) == theirs.kneighbors()[1].tolist()
    ours, theirs = [
        m(weights=weights).fit(X, X[:, :2])
        for m in (KNeighborsRegressor, neighbors.KNeighborsRegressor)
    ]
    assert ours.predict(test) == pytest.approx(theirs.predict(test), abs=1e-5)


@pytest.mark.parametrize("algorithm", ["brute", "kd_tree"])
def test_ties_go_to_the_lowest_row_and_class(algorithm):
    def fit(k, X, y):
        return KNeighborsClassifier(k, algorithm=algorithm, leaf_size=1).fit(X, y)

    assert fit(3, [[3, 4], [5, 0], [4, 3]], "a b c".split()).kneighbors([[0, 0]])[1] == [[0, 1, 2]]
    assert fit(1, [[1], [-1], [5], [-5]], list("abcd")).predict_one([0]) == "a"
    assert fit(2, [[1], [-2]], ["b", "a"]).predict_one([0]) == "a"
    crowd = fit(3, [[1, 1]] * 500 + [[2, 2]], [0] * 500 + [1])
    assert crowd.kneighbors([[2, 2]])[1] == [[500, 0, 1]]
    assert crowd.nbytes() < 20000  # a tree as deep as the duplicates would be far bigger
    for far in (25000, 16384):
        assert fit(1, [[-far], [far - 10]], [0, 1]).predict_one([far]) == 1


@pytest.mark.parametrize("params", [{}, {"metric": "cosine"}])
def test_lsh_finds_most_neighbours_among_few_rows(params):
    X, test, y, _ = split("digits")
    true = neighbors.NearestNeighbors(**params).fit(X).kneighbors(test)[1]
    model = KNeighborsClassifier(algorithm="lsh", **params).fit(X, y)
    found = model.kneighbors(test, return_distance=False)
    assert np.mean([len(set(a) & set(b)) for a, b in zip(found, true)]) >= 0.9 * 5
    assert model.n_ranked_ <= 0.3 * len(X) * len(test)


def test_a_glitch_does_not_widen_the_bins_of_lsh():
    X = np.random.default_rng(0).normal(size=(300, 3))
    X[0, 0] = 9999  # in a row on which the bins are tuned
    model = KNeighborsClassifier(algorithm="lsh").fit(X, X[:, 1] > 0)
    model.kneighbors(X[1:21])
    assert model.n_ranked_ < 0.5 * 20 * len(X)


def test_lsh_on_bits_samples_coordinates_and_falls_back_to_a_scan():
    X, test, y, _ = split("digits")
    X, test = (X > 0.5) * 1, (test[:100] > 0.5) * 1
    exact = KNeighborsClassifier(metric="hamming").fit(X, y)
    model = KNeighborsClassifier(metric="hamming", algorithm="lsh").fit(X, y)
    assert np.mean(np.equal(model.kneighbors(test)[0], exact.kneighbors(test)[0])) > 0.85
    assert model.n_ranked_ < 0.3 * len(X) * len(test)
    assert model.kneighbors([[9] * 64]) == exact.kneighbors([[9] * 64])


def test_refusals():
    with pytest.raises(ValueError, match="kd_tree"):
        KNeighborsClassifier(1, algorithm="kd_tree", metric="cosine").fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="n_neighbors is 5"):
        KNeighborsClassifier().fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="metric's value"):
        KNeighborsClassifier(1, metric=lambda a, b: math.nan).fit("a b".split(), [0, 1]).predict(
            ["c"]
        )


def test_rejection():
    model = KNeighborsClassifier(1, reject_distance=1, unknown_label="?").fit(
        [[0], [5]], ["a", "b"]
    )
    assert model.predict([[1], [1.01], [4.5]]) == ["a", "?", "b"]
    X, test, y, _ = split("iris")
    model = KNeighborsClassifier(reject_distance="auto").fit(X[y > 0], y[y > 0])
    assert set(model.predict(X[y == 0])) == {None}
    assert lists(model.predict(test[test[:, 2] > -0.5])).count(None) <= 2


def test_lookup_table():
    X = [[i, i % 7] for i in range(200)]
    table = LookupTable().fit(X, [i % 3 for i in range(200)])
    assert table.predict([[8, 1], [8, 1.001], [199, 3]]) == [2, None, 1]
    table = LookupTable("?").fit([("red", 1), ("red", 2), ("red", 1)], ["a", "b", "c"])
    assert table.predict([["red", 1], ("red", 3)]) == ["a", "?"]
