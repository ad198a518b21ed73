"""k-means, against scikit-learn."""

import json

import numpy as np
import pytest
from sklearn import cluster, pipeline, preprocessing
from sklearn.metrics import adjusted_rand_score

from tinyml.matrix import Matrix
from tests.data import SETS, blobs, lists, split
from tests.runtimes import run
from tinyml.cluster import KMeans
from tinyml.host.interop import from_sklearn
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler


def assert_agrees(X, init, **params):
    ours = KMeans(len(init), init=init, **params).fit(X)
    theirs = cluster.KMeans(len(init), init=init, **params).fit(X)
    assert lists(ours.labels_) == theirs.labels_.tolist() == lists(ours.predict(X))
    assert ours.cluster_centers_ == pytest.approx(theirs.cluster_centers_, abs=1e-6)
    assert ours.inertia_ == pytest.approx(theirs.inertia_, rel=1e-6)
    assert ours.n_iter_ == theirs.n_iter_ and ours.converged_
    rows = X[:9] + 0.25
    assert ours.transform(rows) == pytest.approx(theirs.transform(rows), rel=1e-5)
    assert ours.score(rows) == pytest.approx(theirs.score(rows), rel=1e-5)
    assert lists(from_sklearn(theirs).predict(rows)) == lists(ours.predict(rows))


@pytest.mark.parametrize("tol", [0, 0.05])
@pytest.mark.parametrize("name", SETS)
def test_from_given_centres_it_takes_the_steps_of_scikit_learn(name, tol):
    X = split(name)[0][:300]
    assert_agrees(X, X[:5] + np.random.default_rng(0).normal(0, 0.01, X[:5].shape), tol=tol)


def test_a_centre_without_rows_takes_the_worst_placed_one():
    X = np.array(blobs()[0])
    assert_agrees(X, np.array([X[0], [50, 50, 50], X[1]]))


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize("name", ["iris", "wine"])
def test_seeded_it_clusters_as_well(name, init):
    X, _, y, _ = split(name)
    ours = KMeans(3, init=init, n_init=20, random_state=0).fit(X)
    theirs = cluster.KMeans(3, init=init, n_init=20, random_state=0).fit(X)
    assert ours.inertia_ <= 1.015 * theirs.inertia_
    assert adjusted_rand_score(y, ours.labels_) >= adjusted_rand_score(y, theirs.labels_) - 0.015


def test_one_spread_out_start_finds_every_small_cluster():
    X = [[0.01 * (i % 10)] for i in range(200)] + [[100], [200], [300]]
    for seed in range(10):
        assert len(set(KMeans(4, random_state=seed).fit_predict(X)[-4:])) == 4


def test_as_the_last_step_of_a_pipeline():
    X, init = np.multiply(blobs()[0], [1, 10, 100]), np.eye(3)
    ours = make_pipeline(StandardScaler(), KMeans(3, init=init)).fit(X)
    theirs = pipeline.make_pipeline(preprocessing.StandardScaler(), cluster.KMeans(3, init=init))
    assert lists(ours.predict(X)) == lists(ours[-1].labels_) == theirs.fit_predict(X).tolist()
    assert ours.score(X) == pytest.approx(theirs.score(X), rel=1e-5)
    assert lists(from_sklearn(theirs).predict(X)) == lists(ours.predict(X))


def test_too_few_rows_and_bad_centres_are_named():
    X = [[0, 0], [0, 0], [1, 1], [1, 1]]
    with pytest.warns(RuntimeWarning, match="fewer different rows than n_clusters"):
        assert KMeans(3).fit(X).inertia_ == 0
    assert KMeans(1).fit(X).cluster_centers_ == [[0.5, 0.5]]
    for model, words in [
        (KMeans(5), "n_clusters is 5, but X has 4 rows"),
        (KMeans(2, init=[[0, 0]]), "init has 1 rows of 2, for 2 clusters"),
        (KMeans(2, init=[[0, 0], [1, None]]), "init, row 1, column 1"),
    ]:
        with pytest.raises(ValueError, match=words):
            model.fit(X)


@pytest.mark.parametrize("typecode", "bd")
def test_any_matrix_will_do(typecode):
    X = Matrix(9, 1, typecode)
    for value in (0, 1, 100, 103):
        X.append([value])
    assert sorted(KMeans(2).fit(X).cluster_centers_) == [[0.5], [101.5]]


@pytest.mark.parametrize("runtime", ["single", "monty"])
def test_columns_far_from_zero_on_other_interpreters(runtime, tmp_path):
    X = np.round(np.multiply(blobs(150)[0], 64)) / 64
    script = f"""
from tinyml.cluster import KMeans
X = {(X + 100_000).tolist()}
for init in ("k-means++", "random", X[:3]):
    model = KMeans(3, init=init, n_init=3).fit(X)
    assert model.labels_ == model.predict(X) and abs(model.score(X) / model.inertia_ + 1) < 1e-5
    print(sorted([[x - 100_000 for x in row] for row in model.cluster_centers_]))
"""
    wanted = np.array(sorted(cluster.KMeans(3, init=X[:3]).fit(X).cluster_centers_.tolist()))
    lines = run(runtime, script, tmp_path).splitlines()
    assert [json.loads(line) for line in lines] == [pytest.approx(wanted, abs=1 / 128)] * 3
