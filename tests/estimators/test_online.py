"""Learning in the field: classes that come and go, fixed stores, and resuming."""

import io
import math

import pytest

from tinyml.matrix import Matrix
from tests.data import blobs, split
from tests.estimators.catalog import EVERY, ONLINE, answers, problem
from tinyml.linear_model import Pegasos, Perceptron
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.svm import SVC

online = pytest.mark.parametrize("name", ONLINE)


def replaying(name):
    learner = EVERY[name]()
    return learner.set_params(replay_size=60) if hasattr(learner, "replay_size") else learner


def saved(model):
    stream = io.BytesIO()
    save(model, stream, resumable=True)
    return stream.getvalue()


@online
def test_one_class_and_then_up_to_the_limit(name):
    model = EVERY[name]().set_params(max_classes=12)
    model.learn_one([0], 7), model.learn_one([1], 7)
    assert model.predict([[0], [-9]]) == [7, 7]
    for label in range(12):
        model.learn_one([label], label)
    before = saved(model)
    for row, label, words in [
        ([0], 12, "max_classes is 12"),
        ([math.nan], 3, "column 0"),
        ([1, 2], 3, "columns"),
        ([1], 0.5, "label"),
    ]:
        with pytest.raises(ValueError, match=words):
            model.learn_one(row, label)
        with pytest.raises(ValueError, match=words):
            model.partial_fit([[1], row], [1, label])
    assert saved(model) == before and model.classes_ == list(range(12))


@online
@pytest.mark.parametrize("late", [0, 3])
def test_a_new_class_does_not_erase_the_old(name, late):
    X, test, y, truth = split("digits")
    old, tested = (y < 4) & (y != late), (truth < 4) & (truth != late)
    model = replaying(name).set_params(**({"budget": 40} if name == "kernel-pegasos" else {}))
    if name == "mlp":
        model.set_params(hidden_layer_sizes=16, learning_rate_init=0.005, batch_size=32)
    before = model.fit(X[old], y[old]).score(test[tested], truth[tested])
    for row in X[y == late][:40]:
        model.learn_one(row, late)
    assert model.score(test[tested], truth[tested]) >= before - 0.08
    assert model.score(test[truth == late], truth[truth == late]) >= 0.85


@online
def test_forgetting_keeps_the_others(name):
    X, y = blobs(120, k=4)
    model = replaying(name).fit(X, y)
    for gone in (1, 3, 0):
        model.forget(gone)
        X, y = zip(*[(row, label) for row, label in zip(X, y) if label != gone])
        assert model.classes_ == sorted(set(y)) and model.score(X, y) > 0.95
        assert load(io.BytesIO(saved(model))).predict(X) == model.predict(X)
    with pytest.raises(ValueError, match="cannot forget 9"):
        model.forget(9)
    model.forget(2)
    with pytest.raises(RuntimeError):
        model.predict(X)


@pytest.mark.parametrize("name", [*ONLINE, "mlp-regressor", "knn-regressor"])
@pytest.mark.parametrize("start", ["fit", "fit, then learn", "learn"])
def test_resuming_is_exact(name, start):
    X, y = problem(name, 4)
    model = replaying(name) if name in ONLINE else EVERY[name]()
    adapts = start == "learn" and not name.startswith("knn")
    model = make_pipeline(StandardScaler() if adapts else StandardScaler().fit(X), model)
    if "fit" in start:
        model.fit(X[:40], y[:40])
    for row, label in zip(X[:25], y[:25]) if "learn" in start else ():
        model.learn_one(row, label)
    resumed = make_pipeline(StandardScaler(), type(model[1])())
    assert load(io.BytesIO(saved(model)), into=resumed) is resumed
    assert resumed[1].get_params() == model[1].get_params()
    for each in (model, resumed):
        for row, label in zip(X[20:], y[20:]):
            each.learn_one(row, label)
        each.learn_one([9, 9, 9], 9)
    assert saved(resumed) == saved(model) and answers(resumed, X) == answers(model, X)


def test_what_cannot_resume_says_why_and_changes_nothing():
    X, y = blobs()
    model, plain = Perceptron().fit(X, y), io.BytesIO()
    save(model, plain)
    before = saved(model)
    for data, words in [
        (plain.getvalue(), "resumable=True"),
        (saved(Pegasos().fit(X, y)), "holds a Pegasos"),
        (saved(make_pipeline(StandardScaler(), Perceptron()).fit(X, y)), "StandardScaler"),
    ]:
        with pytest.raises(ValueError, match=words):
            load(io.BytesIO(data), into=model)
    assert saved(model) == before
    with pytest.raises(ValueError, match="SVC cannot go on learning"):
        saved(SVC().fit(X, y))


def stored(model):
    return sorted(distance for distance in model.kneighbors([[0]], model.n_samples_fit_)[0][0])


def test_a_full_store_displaces_the_oldest_of_the_largest_class():
    model = KNeighborsClassifier(1, capacity=4).partial_fit([[1], [2], [3], [4]], list("aaaa"))
    for value in (11, 12, 13):
        model.learn_one([value], "b")
    assert stored(model) == [3, 4, 12, 13]
    model.set_params(when_full="error")
    with pytest.raises(ValueError, match="capacity is 4"):
        model.learn_one([20], "c")
    assert model.classes_ == ["a", "b"]


def test_a_fit_past_capacity_keeps_every_class():
    model = KNeighborsClassifier(1, capacity=5).fit([[i] for i in range(41)], [0] * 40 + [1])
    assert stored(model) == [4, 14, 24, 34, 40]


def test_learning_never_writes_to_the_users_matrix():
    X = Matrix(300, 1, "b")
    X.append([0]), X.append([9])
    model = KNeighborsClassifier(1).fit(X, [0, 1])
    model.learn_one([5], 2)
    with pytest.raises(ValueError, match="-128 to 127"):
        model.learn_one([500], 3)
    assert sum(X.data) == 9 and model.predict([[4]]) == [2] and model.classes_ == [0, 1, 2]
