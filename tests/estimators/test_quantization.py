"""8-bit models."""

import io

import numpy as np
import pytest

from tests.data import GAMMA, split, watch
from tests.estimators.catalog import LEARNERS, REGRESSORS, fitted, problem
from tinyml.ensemble import RandomForestClassifier
from tinyml.linear_model import LogisticRegression
from tinyml.model_selection import LeaveOneGroupOut, cross_val_score
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import MLPClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import Quantizer, StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC
from tinyml.tree import DecisionTreeClassifier

NETWORK = {"learning_rate_init": 0.01, "tol": 0.01, "n_iter_no_change": 2}
KINDS = {
    "logistic": lambda _: LogisticRegression(tol=1e-3),
    "linear": lambda _: SVC(kernel="linear"),
    "rbf": lambda gamma: SVC(gamma=gamma),
    "poly": lambda _: SVC(kernel="poly"),
    "relu": lambda _: MLPClassifier((32,), **NETWORK),
    "tanh": lambda _: MLPClassifier((16, 12), "tanh", **NETWORK),
    "knn": lambda _: KNeighborsClassifier(weights="distance"),
    "tree": lambda _: DecisionTreeClassifier(),
    "forest": lambda _: RandomForestClassifier(10, max_depth=7),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", GAMMA)
def test_bytes_lose_little(name, kind):
    X, test, y, truth = split(name)
    model = KINDS[kind](GAMMA[name]).fit(X, y)
    assert quantize(model, X).score(test, truth) >= model.score(test, truth) - 0.015


@pytest.mark.parametrize("make", [SVC, KNeighborsClassifier])
def test_training_on_bytes_loses_little(make):
    X, test, y, truth = split("breast_cancer")
    on_bytes = make_pipeline(Quantizer(), make()).fit(X, y).score(test, truth)
    assert on_bytes >= make().fit(X, y).score(test, truth) - 0.015


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_quantizes_saves_and_saturates(name):
    X, model, stream = problem(name)[0], fitted(name), io.BytesIO()
    save(quantize(model, X), stream)  # which proves that no sum can overflow
    small = load(io.BytesIO(stream.getvalue()))
    if name in REGRESSORS:
        assert small.predict(X) == pytest.approx(model.predict(X), abs=0.1)
    else:
        assert np.mean(np.equal(small.predict(X), model.predict(X))) >= 0.95
    assert small.predict(X) == [small.predict_quantized(small.quantize_row(row)) for row in X]
    if name != "pipeline":
        assert small.quantize_row([1e30, -1e30, 1e4]).tolist() == [127, -128, 127]
    with pytest.raises(ValueError, match="columns"):
        small.predict_quantized(small.quantize_row(X[0])[:-1])
    assert quantize(small, X) is small


def test_window_features_by_their_definitions():
    samples = np.array(watch()[0][:160])
    window = WindowFeatures(3, 100, 25)
    rows = {i: row for i, sample in enumerate(samples) if (row := window.push(sample))}
    assert list(rows) == [99, 124, 149]
    assert window.transform(samples) == pytest.approx(np.array(list(rows.values())))
    for end, row in rows.items():
        part = samples[end - 99 : end + 1]
        crossings = np.diff(part > part.mean(axis=0), axis=0).sum(axis=0)
        columns = [f(part, axis=0) for f in (np.mean, np.std, np.min, np.max)]
        expected = np.c_[(*columns, np.abs(np.diff(part, axis=0)).mean(axis=0), crossings)]
        assert row == pytest.approx(expected.ravel())


def test_raw_samples_to_labels():
    samples, exercises, subjects, _ = watch()
    model = make_pipeline(WindowFeatures(3, 100, 25), StandardScaler(), SVC())
    scores = cross_val_score(model, samples, exercises, groups=subjects, cv=LeaveOneGroupOut())
    assert 0.88 <= np.mean(scores) < 0.95  # leaking windows would give over 0.97
    model.fit(samples, exercises)
    for each in (model, quantize(model, samples)):
        each.push(samples[-1])
        each.reset()
        labels = [each.push(sample) for sample in samples[:400]]
        assert labels[99::25] == each.predict(samples[:400]) == [exercises[0]] * 13
        assert labels.count(None) == 400 - 13
