"""Made-up data, and the thin helpers that scripts use beside it, against scikit-learn's."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets as their_datasets
from sklearn import dummy as their_dummy
from sklearn import model_selection as their_selection
from sklearn import neighbors as their_neighbors
from sklearn.metrics import pairwise as their_pairwise

from tests.runtimes import run
from tinyml import datasets, dummy, model_selection
from tinyml.inspection import permutation_importance
from tinyml.linear_model import LinearRegression, LogisticRegression
from tinyml.metrics.pairwise import cosine_similarity
from tinyml.neighbors import KNeighborsRegressor
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler


def same(ours, theirs, tolerance=1e-9):
    assert np.shape(ours) == np.shape(theirs)
    np.testing.assert_allclose(np.array(ours), theirs, atol=tolerance, rtol=0)


def test_the_irises_are_scikit_learns():
    ours, theirs = datasets.load_iris(), their_datasets.load_iris()
    same(ours.data, theirs.data), same(ours["target"], theirs.target)
    assert ours.feature_names == theirs.feature_names
    assert list(ours.target_names) == list(theirs.target_names)
    assert "Fisher" in ours.DESCR and "Anderson" in ours.DESCR
    same(datasets.load_iris(return_X_y=True)[0], theirs.data)


@pytest.mark.parametrize("name", ["make_moons", "make_circles"])
@pytest.mark.parametrize("n_samples", [11, (3, 8)])
def test_shapes_without_noise_are_scikit_learns(name, n_samples):
    ours = getattr(datasets, name)(n_samples, shuffle=False)
    for mine, theirs in zip(ours, getattr(their_datasets, name)(n_samples, shuffle=False)):
        same(mine, theirs)


def test_blobs_have_their_sizes_centres_and_spreads():
    X, y, centres = map(
        np.array,
        datasets.make_blobs(
            [900, 600], 3, cluster_std=[0.5, 2], return_centers=True, random_state=1
        ),
    )
    assert np.bincount(y).tolist() == [900, 600] and y[:900].any()
    for c, spread in enumerate([0.5, 2]):
        same(X[y == c].mean(axis=0), centres[c], spread / 6)
        same(X[y == c].std(axis=0), [spread] * 3, spread / 8)
    assert np.bincount(datasets.make_blobs(11, centers=[[0], [5], [9]])[1]).tolist() == [4, 4, 3]


def test_a_classification_has_its_kinds_of_feature_and_scikit_learns_class_sizes():
    options = {"n_informative": 3, "n_repeated": 1, "n_classes": 3, "weights": [0.7, 0.2]}
    options |= {"flip_y": 0, "shuffle": False, "random_state": 2}
    X, y = map(np.array, datasets.make_classification(203, 8, **options))
    assert y.tolist() == their_datasets.make_classification(203, 8, **options)[1].tolist()
    assert [np.linalg.matrix_rank(X[:, :j]) for j in (3, 6, 8)] == [3, 3, 5]
    assert any((X[:, 5] == X[:, j]).all() for j in range(5))
    easy = datasets.make_classification(n_clusters_per_class=1, class_sep=4, random_state=0)
    assert LogisticRegression().fit(*easy).score(*easy) > 0.95


@pytest.mark.parametrize("n_targets", [1, 2])
def test_a_regression_is_linear_in_its_weights(n_targets):
    options = {"n_informative": 2, "n_targets": n_targets, "bias": 3, "coef": True}
    X, y, w = map(np.array, datasets.make_regression(20, 5, **options))
    assert [X.shape, y.shape, w.shape] == [
        part.shape for part in their_datasets.make_regression(20, 5, **options)
    ]
    same(y, X @ w + 3)
    assert np.count_nonzero(w) == 2 * n_targets


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: datasets.make_blobs([5, 5], centers=3), "n_samples"),
        (lambda: datasets.make_blobs(cluster_std=[1, 2]), "cluster_std"),
        (lambda: datasets.make_moons(noise=-1), "noise"),
        (lambda: datasets.make_classification(n_features=3), "more than n_features"),
        (lambda: datasets.make_classification(n_classes=3), "n_clusters_per_class"),
        (lambda: datasets.make_regression(10**6, 1000), "limit"),
        (lambda: datasets.load_iris(as_frame=True), "as_frame"),
        (lambda: cosine_similarity([[1, 2]], [[1]]), "columns"),
        (lambda: dummy.DummyClassifier(strategy="constant").fit([0], [1]), "constant"),
        (lambda: dummy.DummyRegressor(strategy="quantile").fit([0], [1]), "quantile"),
        (lambda: model_selection.StratifiedShuffleSplit().split([[0]] * 20), "y must"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


LABELS = list("abbbcabbbb")


@pytest.mark.parametrize("strategy", ["prior", "most_frequent", "constant", "uniform"])
def test_a_dummy_classifier_is_scikit_learns(strategy):
    ours, theirs = (
        module.DummyClassifier(strategy=strategy, constant="c").fit(LABELS, LABELS)
        for module in (dummy, their_dummy)
    )
    same(ours.predict_proba(LABELS), theirs.predict_proba(LABELS))
    assert strategy == "uniform" or ours.score(LABELS, LABELS) == theirs.score(LABELS, LABELS)


def test_a_stratified_dummy_draws_classes_as_often_as_they_came():
    drawn = dummy.DummyClassifier(strategy="stratified").fit(LABELS, LABELS).predict([0] * 3000)
    same([list(drawn).count(label) / 3000 for label in "abc"], [0.2, 0.7, 0.1], 0.03)


@pytest.mark.parametrize("strategy", ["mean", "median", "quantile", "constant"])
@pytest.mark.parametrize("y, constant", [([1, 9, 2, 4], 3), ([[1, 2], [0, 9], [5, 3]], [3, 4])])
def test_a_dummy_regressor_is_scikit_learns(strategy, y, constant):
    ours, theirs = (
        module.DummyRegressor(strategy=strategy, quantile=0.8, constant=constant).fit(y, y)
        for module in (dummy, their_dummy)
    )
    same(ours.predict(y), theirs.predict(y))


def test_splits_have_scikit_learns_sizes_and_shares():
    y = np.array([0] * 30 + [1] * 10)
    for name in ("ShuffleSplit", "StratifiedShuffleSplit", "LeaveOneOut"):
        ours, theirs = (
            [tuple(map(np.array, split)) for split in getattr(module, name)().split(y, y)]
            for module in (model_selection, their_selection)
        )
        assert [tuple(map(len, s)) for s in ours] == [tuple(map(len, s)) for s in theirs]
        assert all(sorted([*train, *test]) == list(range(40)) for train, test in ours)
        assert len({tuple(sorted(test)) for _, test in ours}) == len(ours)
        if name != "ShuffleSplit":
            assert [y[test].sum() for _, test in ours] == [y[test].sum() for _, test in theirs]


def test_the_curves_are_scikit_learns():
    X, y = their_datasets.make_regression(45, 3, noise=5, random_state=0)
    choice = {"param_name": "n_neighbors", "param_range": np.arange(1, 4)}
    for name, options in (("learning_curve", {}), ("validation_curve", choice)):
        ours = getattr(model_selection, name)(KNeighborsRegressor(2), X, y, cv=3, **options)
        peer = their_neighbors.KNeighborsRegressor(2)
        theirs = getattr(their_selection, name)(peer, X, y, cv=3, **options)
        for mine, other in zip(ours, theirs, strict=True):
            same(mine, other, 1e-5)


def test_too_few_rows_for_a_fit_leave_a_gap_in_the_learning_curve():
    X, y = datasets.load_iris(return_X_y=True)
    with pytest.warns(RuntimeWarning, match="3 of 6 fits, y has only one class"):
        _, _, scores = model_selection.learning_curve(
            LogisticRegression(max_iter=500), X, y, train_sizes=[10, 100], cv=3
        )
    assert np.isnan(scores[0]).all() and min(scores[1]) > 0.9


def test_shuffling_a_column_costs_twice_its_share_of_the_variance():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)), columns=list("abc"))
    y = 2 * X["a"] + X["b"]
    found = permutation_importance(LinearRegression().fit(X, y), X, y, random_state=0)
    same(found.importances_mean, 2 * np.array([4, 1, 0]) * X.var() / y.var(), 0.12)
    same(found["importances_std"], np.std(found.importances, axis=1))


def test_cosines_are_scikit_learns():
    X, Y = [[1, 2, 0], [0, 0, 0], [-3e30, 1e30, 0]], [[1, 1, 1], [0, -2, 5]]
    same(cosine_similarity(X, Y), their_pairwise.cosine_similarity(X, Y), 1e-6)
    same(cosine_similarity(Y), their_pairwise.cosine_similarity(Y), 1e-6)


def test_named_steps_are_attributes_and_can_be_pickled():
    steps = make_pipeline(StandardScaler(), LogisticRegression(C=3)).named_steps
    assert steps.logisticregression is steps["logisticregression"]
    assert pickle.loads(pickle.dumps(steps)).logisticregression.C == 3
    assert not hasattr(steps, "svc")


SCRIPT = """
from tinyml.datasets import *
from tinyml.dummy import DummyClassifier, DummyRegressor
from tinyml.inspection import permutation_importance
from tinyml.metrics.pairwise import cosine_similarity
from tinyml.model_selection import StratifiedShuffleSplit, cross_val_score
from tinyml.model_selection import learning_curve, validation_curve
from tinyml.naive_bayes import GaussianNB
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler

iris = load_iris()
X, y = iris.data, iris["target"]
print(iris.target_names[2], "DESCR" in iris, sorted(iris.keys()))
print(["%.3f" % s for s in cross_val_score(DummyClassifier(), X, y, cv=2)])
print("%.3f" % DummyRegressor(strategy="median").fit(X, y).predict(X[:1])[0])
for make in (make_blobs, make_circles, make_classification, make_moons, make_regression):
    print("%.2f" % make(6, random_state=1)[0][0][0])
X, y = make_blobs(30, random_state=0)
model = make_pipeline(StandardScaler(), GaussianNB()).fit(X, y)
print(len(model.named_steps.gaussiannb.classes_), len(model.named_steps["gaussiannb"].classes_))
print("%.2f" % permutation_importance(model, X, y, random_state=0).importances_mean[0])
cv = StratifiedShuffleSplit(2, random_state=0)
print(list(learning_curve(model, X, y, train_sizes=[0.5, 1.0], cv=cv)[0]))
print(len(validation_curve(GaussianNB(), X, y, param_name="var_smoothing", param_range=[1], cv=cv)))
print("%.3f" % cosine_similarity([[3, 4]], [[4, 3]])[0][0])
""".replace("*", ", ".join(datasets.__all__), 1)


@pytest.mark.parametrize("runtime", ["single", "monty"])
def test_every_interpreter_prints_the_same(runtime, tmp_path):
    assert run(runtime, SCRIPT, tmp_path) == run("cpython", SCRIPT, tmp_path)
