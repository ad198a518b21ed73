"""Searches, cross-validation and their splitters, against scikit-learn."""

import random
from collections import Counter
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import cluster, linear_model, neighbors, pipeline, preprocessing
from sklearn import model_selection as theirs

from tests.data import blobs
from tests.runtimes import run
from tinyml.cluster import KMeans
from tinyml.linear_model import LogisticRegression, Ridge, RidgeClassifier
from tinyml.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneGroupOut,
    RandomizedSearchCV,
    StratifiedGroupKFold,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
    cross_validate,
)
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import MLPRegressor
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler

X, y = blobs(spread=2.5)
TARGETS = [row[0] - row[1] ** 2 for row in X]


def as_lists(splits):
    return [(train.tolist(), test.tolist()) for train, test in splits]


def assert_same_table(ours, expected):
    assert ours.keys() == expected.keys()
    for key, values in expected.items():
        if key.endswith("_time"):
            assert len(ours[key]) == len(values) and min(ours[key]) >= 0
        elif key.startswith("param"):
            assert ours[key] == list(values)
        else:
            assert ours[key] == pytest.approx(values, rel=1e-4, abs=1e-5), key


def test_time_series_folds_are_scikit_learns_and_so_are_the_refusals():
    chance, refused = random.Random(0), 0
    for _ in range(200):
        rows = [[0]] * chance.randint(2, 30)
        params = {
            "n_splits": chance.randint(2, 5),
            "max_train_size": chance.choice([None, 1, 4]),
            "test_size": chance.choice([None, 1, 3]),
            "gap": chance.choice([0, 0, 2]),
        }
        try:
            expected = as_lists(theirs.TimeSeriesSplit(**params).split(rows))
        except ValueError:
            refused += 1
            with pytest.raises(ValueError, match="rows"):
                TimeSeriesSplit(**params).split(rows)
        else:
            assert TimeSeriesSplit(**params).split(rows) == expected
    assert 10 < refused < 100


def grouped(seed):
    chance = random.Random(seed)
    n, k = chance.randint(60, 120), chance.randint(2, 4)
    labels = chance.choices("abcd"[:k], [6, 3, 2, 2][:k], k=n)
    return [[0]] * n, labels, ["g%d" % chance.randrange(14) for _ in range(n)]


@pytest.mark.filterwarnings("ignore:The least populated")
def test_stratified_groups_stay_whole_and_are_scikit_learns():
    """Its rounding settles some ties otherwise, which mostly just reorders the folds."""
    same = 0
    for seed in range(40):
        rows, labels, groups = grouped(seed)
        ours = StratifiedGroupKFold(2 + seed % 4).split(rows, labels, groups)
        expected = theirs.StratifiedGroupKFold(2 + seed % 4).split(rows, labels, groups)
        same += sorted(ours) == sorted(as_lists(expected))
        shuffled = StratifiedGroupKFold(3, True, seed).split(rows, labels, groups)
        for splits in (ours, shuffled):
            assert sorted(i for _, test in splits for i in test) == list(range(len(rows)))
            for train, test in splits:
                assert not {groups[i] for i in train} & {groups[i] for i in test}
    assert same >= 36


def test_the_number_of_folds():
    assert KFold(3).get_n_splits() == TimeSeriesSplit(3).get_n_splits(X) == 3
    assert LeaveOneGroupOut().get_n_splits(groups=np.array([4, 4, 7, 9])) == 3
    with pytest.raises(ValueError, match="groups"):
        LeaveOneGroupOut().get_n_splits(X)


@pytest.mark.parametrize("scoring", [None, ["accuracy", "f1_macro"], {"hits": "accuracy"}])
def test_cross_validate(scoring):
    options = {"scoring": scoring, "cv": 3, "return_train_score": True, "verbose": 0}
    expected = theirs.cross_validate(linear_model.RidgeClassifier(), X, y, **options)
    assert_same_table(cross_validate(RidgeClassifier(), X, y, **options), expected)


def test_cross_validate_returns_its_estimators_and_rows():
    found = cross_validate(Ridge(), X, TARGETS, cv=3, return_estimator=True, return_indices=True)
    for model, test, score in zip(
        found["estimator"], found["indices"]["test"], found["test_score"]
    ):
        assert model.score([X[i] for i in test], [TARGETS[i] for i in test]) == score
    assert found["indices"]["train"][0] == list(range(20, 60))


@pytest.mark.filterwarnings("ignore:Number of classes in training fold")
@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_cross_val_predict_with_a_class_that_a_fold_never_sees(method):
    labels = ["0 rare"] * 3 + ["abc"[c] for c in y[3:]]
    ours = cross_val_predict(KNeighborsClassifier(), X, labels, cv=KFold(3), method=method)
    expected = theirs.cross_val_predict(
        neighbors.KNeighborsClassifier(), X, labels, cv=theirs.KFold(3), method=method
    )
    assert ours == (expected.tolist() if method == "predict" else pytest.approx(expected))


@pytest.mark.parametrize("scoring, refit", [(None, True), (["accuracy", "f1_macro"], "f1_macro")])
@pytest.mark.parametrize("train", [False, True])
def test_a_grids_whole_table(scoring, refit, train):
    grid = {"n_neighbors": [1, 3, 7], "p": [1, 2]}
    options = {"scoring": scoring, "refit": refit, "cv": 3, "return_train_score": train}
    ours = GridSearchCV(KNeighborsClassifier(), grid, **options).fit(X, y)
    expected = theirs.GridSearchCV(neighbors.KNeighborsClassifier(), grid, **options).fit(X, y)
    assert_same_table(ours.cv_results_, expected.cv_results_)
    assert ours.best_params_ == expected.best_params_
    assert ours.score(X, y) == pytest.approx(expected.score(X, y))
    assert len(pd.DataFrame(ours.cv_results_).sort_values("mean_fit_time")) == 6


def test_refit_may_choose():
    search = GridSearchCV(Ridge(), {"alpha": [1, 1e6]}, refit=lambda table: 1).fit(X, TARGETS)
    assert search.best_estimator_.alpha == 1e6 and search.cv_results_["rank_test_score"] == [1, 2]


def drawn(distributions, n_iter, seed=0):
    search = RandomizedSearchCV(Ridge(), distributions, n_iter=n_iter, random_state=seed)
    return search._combinations()


def test_lists_are_drawn_evenly_and_never_twice():
    grids = [{"a": [1, 2, 3], "b": "x y".split()}, {"c": np.array([7, 8])}]
    every, counts = list(theirs.ParameterGrid(grids)), Counter()
    for seed in range(400):
        numbers = [every.index(params) for params in drawn(grids, 4, seed)]
        assert len(set(numbers)) == 4
        counts.update(numbers)
    assert len(counts) == 8 and all(160 < count < 240 for count in counts.values())  # 4 sigma
    assert drawn(grids, 50) == every
    vast = drawn(dict.fromkeys("abcd", range(10**8)), 50)
    assert min(own["a"] for own in vast) < 2e7 < 8e7 < max(own["a"] for own in vast)


def test_distributions_are_drawn_by_the_seed():
    distributions = {"alpha": stats.loguniform(1e-3, 1e3), "k": stats.randint(1, 4), "b": [0, 1]}
    found = drawn(distributions, 200)
    assert stats.kstest([own["alpha"] for own in found], distributions["alpha"].cdf).pvalue > 0.01
    assert {(own["k"], type(own["k"])) for own in found} == {(1, int), (2, int), (3, int)}
    assert found[:5] == drawn(distributions, 5) != drawn(distributions, 5, seed=1)


def test_a_random_search_scores_as_a_grid_does_and_is_saved_as_its_best():
    choices = {"C": stats.loguniform(1e-3, 10)}
    search = RandomizedSearchCV(LogisticRegression(), choices, n_iter=3, cv=2).fit(X, y)
    grid = GridSearchCV(LogisticRegression(), {"C": search.cv_results_["param_C"]}, cv=2).fit(X, y)
    assert search.cv_results_["mean_test_score"] == grid.cv_results_["mean_test_score"]
    save(search, file := BytesIO(), resumable=True)
    resumed = load(BytesIO(file.getvalue()), into=LogisticRegression())
    assert resumed.C == search.best_params_["C"] and resumed.predict(X) == search.predict(X)


def test_without_y():
    def centred(scaler, rows, y):
        assert y is None
        return -abs(np.mean(scaler.transform(list(rows))))

    moved = [[value + 50 for value in row] for row in X]
    search = GridSearchCV(StandardScaler(), {"with_mean": [False, True]}, scoring=centred)
    assert search.fit(moved).best_params_ == {"with_mean": True}
    assert search.transform(moved) == StandardScaler().fit_transform(moved)
    assert search.score(moved) == pytest.approx(0, abs=1e-5)
    with pytest.raises(ValueError, match="StandardScaler has no score"):
        cross_val_score(StandardScaler(), X)


def test_clusters_are_scored_without_y():
    rows, _ = blobs()
    ours = cross_val_score(make_pipeline(StandardScaler(), KMeans(3, n_init=5)), rows, cv=2)
    model = cluster.KMeans(3, n_init=5, random_state=0)
    model = pipeline.make_pipeline(preprocessing.StandardScaler(), model)
    assert ours == pytest.approx(theirs.cross_val_score(model, rows, cv=2), rel=1e-4)
    assert GridSearchCV(KMeans(), {"n_clusters": [1, 3]}, cv=2).fit(rows).best_index_ == 1


def test_what_a_diverging_fit_scores():
    rows, targets = [[i / 10] for i in range(-20, 20)], [i / 10 for i in range(-20, 20)]
    network = MLPRegressor((2,), "identity", solver="sgd", learning_rate_init=50)
    grid = {"learning_rate_init": [50, 0.05]}
    search = GridSearchCV(network, grid, cv=2, error_score=-9).fit(rows, targets)
    assert search.cv_results_["mean_test_score"][0] == -9
    with pytest.raises(ValueError, match="diverged"):
        search.set_params(error_score="raise").fit(rows, targets)
    with pytest.raises(ValueError, match="diverged"):
        cross_val_score(network, rows, targets, cv=2)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: cross_val_score(Ridge(), X, y, scoring=["r2"]), "cross_validate"),
        (lambda: cross_val_score(Ridge(), X, y, scoring="r3"), "r2.*not 'r3'"),
        (lambda: cross_val_score(Ridge(), X, y, cv=iter([])), "no folds"),
        (lambda: cross_val_score(Ridge(), X), "y must be"),
        (lambda: cross_validate(Ridge(), X, y, scoring=[len]), "a dict"),
        (lambda: cross_validate(Ridge(), X, y, error_score="skip"), "error_score"),
        (lambda: cross_val_predict(Ridge(), X, y, cv=TimeSeriesSplit()), "exactly once"),
        (lambda: cross_val_predict(Ridge(), X, y, method="predict_proba"), "method"),
        (lambda: GridSearchCV(Ridge(), {}, scoring=["r2"]).fit(X, y), "refit.*'r2'"),
        (lambda: RandomizedSearchCV(Ridge(), {"alpha": 3}).fit(X, y), "alpha"),
        (lambda: RandomizedSearchCV(Ridge(), {"alpha": []}).fit(X, y), "nothing to try"),
        (lambda: RandomizedSearchCV(Ridge(), {}, n_iter=0).fit(X, y), "n_iter"),
        (lambda: StratifiedGroupKFold().split(X, y), "groups"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(ValueError, match=words):
        call()


ELSEWHERE = """
from tinyml.linear_model import Ridge
from tinyml.model_selection import (
    RandomizedSearchCV, StratifiedGroupKFold, TimeSeriesSplit, cross_val_predict, cross_validate
)
X, y = [[i % 7, i % 5] for i in range(40)], [i % 7 + i % 3 for i in range(40)]
print(StratifiedGroupKFold(3).split(X, [i % 3 for i in y], [i * i % 11 for i in range(40)]))
choices = {"alpha": range(1, 99), "fit_intercept": [True, False]}
search = RandomizedSearchCV(Ridge(), choices, n_iter=4, cv=TimeSeriesSplit(2)).fit(X, y)
print(search.cv_results_["param_alpha"], search.cv_results_["rank_test_score"])
print(["%.2f" % value for value in cross_val_predict(Ridge(), X, y, cv=2)[:4]])
found = cross_validate(Ridge(), X, y, scoring=["r2"], cv=2)
scores = found["test_r2"]
plain = list(scores)
assert plain == scores and scores == plain and repr(scores) == repr(plain)
assert sorted(scores) == sorted(plain) and scores[:1] == plain[:1] and min(found["fit_time"]) >= 0
assert (-scores).mean() == -sum(plain) / 2 and scores.min() == min(plain) and scores.std() > 0
assert -1 * scores == scores * -1.0 == -scores and 2 * scores == scores + plain
"""


@pytest.mark.parametrize("runtime", ["single", "monty"])
def test_the_same_elsewhere(runtime, tmp_path):
    assert run(runtime, ELSEWHERE, tmp_path) == run("cpython", ELSEWHERE, tmp_path)
