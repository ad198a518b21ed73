"""Scalers, pipelines, metrics and cross-validation, against scikit-learn."""

import math
import random

import numpy as np
import pytest
from sklearn import datasets, neighbors, pipeline, svm
from sklearn import metrics as their_metrics
from sklearn import model_selection as their_selection
from sklearn import preprocessing as their_preprocessing

from tinyml.matrix import Matrix
from tinyml.models.neighbors import NeighborsModel
from tests.data import lists
from tinyml import metrics, model_selection, preprocessing
from tinyml.model_selection import GridSearchCV, cross_val_score, train_test_split
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import MLPRegressor
from tinyml.pipeline import Pipeline, make_pipeline
from tinyml.preprocessing import MinMaxScaler, PolynomialFeatures, Quantizer, StandardScaler
from tinyml.svm import SVC

X, y = datasets.load_wine(return_X_y=True)


@pytest.mark.parametrize(
    "name, params",
    [
        ("StandardScaler", {}),
        ("StandardScaler", {"with_mean": False}),
        ("MinMaxScaler", {"feature_range": (-1, 1)}),
        ("MinMaxScaler", {"clip": True}),
        ("PolynomialFeatures", {"degree": 3}),
        ("PolynomialFeatures", {"degree": 3, "interaction_only": True, "include_bias": False}),
    ],
)
def test_transforms(name, params):
    ours, theirs = [
        getattr(m, name)(**params).fit(X[:90]) for m in (preprocessing, their_preprocessing)
    ]
    expected = pytest.approx(theirs.transform(X[80:100]), rel=1e-5, abs=1e-5)
    assert ours.transform(X[80:100]) == expected
    if hasattr(theirs, "partial_fit"):
        stepwise = type(ours)(**params).partial_fit(X[:50])
        for row in X[50:90]:
            stepwise.learn_one(row)
        assert stepwise.transform(X[80:100]) == expected and stepwise.n_samples_seen_ == 90
        assert ours.inverse_transform(ours.transform(X[:9])) == pytest.approx(X[:9], rel=1e-5)


def test_constant_columns_in_place_work_and_limits():
    assert StandardScaler().fit([[0.1]] * 10).transform([[0.1], [0.2]]) == [
        [0],
        [pytest.approx(0.1)],
    ]
    assert MinMaxScaler().fit([[3], [3]]).transform([[3], [4]]) == [[0], [1]]
    rows = Matrix(2, 1)
    rows.append([1]), rows.append([3])
    assert StandardScaler(copy=False).fit_transform(rows) is rows and rows.tolist() == [[-1], [1]]
    levels = Quantizer().fit([[-1, 0], [1, 0]]).transform([[-1, 0], [0.5, 0], [9, 1e30]])
    assert (levels.typecode, levels.tolist()) == ("b", [[-127, 0], [64, 0], [127, 127]])
    with pytest.raises(ValueError, match="past the limit"):
        PolynomialFeatures(10).fit([[1] * 100])


def test_metrics():
    chance = random.Random(0)
    a, b = chance.choices("xyz", k=50), chance.choices("xyw", k=50)
    assert metrics.confusion_matrix(a, b) == their_metrics.confusion_matrix(a, b).tolist()
    assert metrics.accuracy_score(a, b) == their_metrics.accuracy_score(a, b)
    for average in (None, "macro", "micro", "weighted"):
        expected = their_metrics.f1_score(a, b, average=average)
        assert metrics.f1_score(a, b, average=average) == pytest.approx(expected)
    assert metrics.f1_score([0, 1, 1], [1, 1, 0]) == 0.5
    assert metrics.classification_report(a, b) == their_metrics.classification_report(
        a, b, zero_division=0
    )
    assert metrics.confusion_matrix(["a"], [None]) == [[0, 1], [0, 0]]
    for name in ("r2_score", "mean_squared_error"):
        expected = getattr(their_metrics, name)(X[:, :2], X[:, 2:4])
        assert getattr(metrics, name)(X[:, :2], X[:, 2:4]) == pytest.approx(expected)
    with pytest.raises(ValueError, match="average"):
        metrics.f1_score(a, b)


def test_splits_are_partitions_in_proportion():
    for seed in range(5):
        parts = train_test_split(range(178), y, test_size=0.3, stratify=y, random_state=seed)
        train, test, _, labels = parts
        assert sorted(train + test) == list(range(178)) and lists(labels) == y[test].tolist()
        assert len(test) == 54 and np.abs(np.bincount(labels) - 0.3 * np.bincount(y)).max() < 1
    assert train_test_split(range(10), test_size=0.3, shuffle=False) == [[*range(7)], [7, 8, 9]]
    with pytest.raises(ValueError, match="cannot split"):
        train_test_split([1], test_size=0.5)


@pytest.mark.parametrize("name", ["KFold", "StratifiedKFold", "LeaveOneGroupOut"])
def test_folds_are_scikit_learns(name):
    labels = np.random.default_rng(0).permutation(y)
    groups = np.arange(178) * 5 % 7 if "Group" in name else None
    ours, theirs = [
        getattr(m, name)().split(X, labels, groups) for m in (model_selection, their_selection)
    ]
    assert lists(ours) == [(train.tolist(), test.tolist()) for train, test in theirs]


def test_groups_never_straddle_folds():
    groups, seen = np.arange(178) // 9, []
    rows = np.c_[X, groups]

    def scoring(model, test, labels):
        seen.append({row[-1] for row in test})
        return 0

    cross_val_score(SVC(), rows, y, groups=groups, scoring=scoring)
    assert len(seen) == 5 and sum(map(len, seen)) == len(set(groups))


def test_scalers_are_fitted_inside_each_fold():
    grid = {"svc__C": [0.1, 10], "svc__gamma": [0.01, 1]}
    ours = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid).fit(X, y)
    theirs = pipeline.make_pipeline(their_preprocessing.StandardScaler(), svm.SVC(break_ties=True))
    theirs = their_selection.GridSearchCV(theirs, grid).fit(X, y)
    for key in ("mean_test_score", "std_test_score", "rank_test_score", "split3_test_score"):
        assert ours.cv_results_[key] == pytest.approx(theirs.cv_results_[key])
    assert ours.best_params_ == theirs.best_params_ and ours.score(X, y) == theirs.score(X, y)


def test_choosing_k_searches_once_a_row(monkeypatch):
    searches, find = [], NeighborsModel.find
    monkeypatch.setattr(NeighborsModel, "find", lambda *args: searches.append(1) or find(*args))
    rows = np.random.default_rng(0).normal(X / X.std(axis=0), 1)
    grid = {"n_neighbors": range(1, 14), "weights": ["uniform", "distance"]}
    ours = GridSearchCV(KNeighborsClassifier(), grid).fit(rows, y).cv_results_
    theirs = their_selection.GridSearchCV(neighbors.KNeighborsClassifier(), grid).fit(rows, y)
    assert ours["mean_test_score"] == pytest.approx(theirs.cv_results_["mean_test_score"])
    assert len(searches) == 2 * len(X)


def test_a_diverging_candidate_loses():
    rows = [[i / 10] for i in range(-20, 20)]
    network = MLPRegressor((2,), "identity", solver="sgd")
    search = GridSearchCV(network, {"learning_rate_init": [50, 0.05]}, cv=2)
    search.fit(rows, [row[0] for row in rows])
    assert math.isnan(search.cv_results_["mean_test_score"][0]) and search.best_index_ == 1


def test_pipeline_parameters_and_order():
    model = Pipeline([("scale", StandardScaler()), ("svc", SVC())])
    model.set_params(svc__C=3, scale=MinMaxScaler())
    assert model.get_params()["svc__C"] == 3 and isinstance(model["scale"], MinMaxScaler)
    assert lists(model.fit(X, y).named_steps["svc"].classes_) == lists(model.classes_) == [0, 1, 2]
    with pytest.raises(ValueError, match="out of place"):
        make_pipeline(SVC(), StandardScaler()).fit(X, y)
    with pytest.raises(ValueError, match=r"must be an instance with fit: write SVC\(\)"):
        make_pipeline(StandardScaler(), svm.SVC).fit(X, y)
