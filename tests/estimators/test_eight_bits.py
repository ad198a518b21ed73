"""An 8-bit copy keeps what its model knew: which rows are far, and the detail beside a glitch."""

import io

import numpy as np
import pytest

from tinyml.ensemble import RandomForestClassifier
from tinyml.linear_model import LogisticRegression
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor, LookupTable
from tinyml.neural_network import MLPClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import Quantizer, StandardScaler
from tinyml.quantization import quantize
from tinyml.svm import SVC, OneClassSVM
from tinyml.tree import DecisionTreeClassifier

LINE = [[0], [1], [2], [3]]


def through_a_file(model, X):
    stream = io.BytesIO()
    save(quantize(model, X), stream)
    return load(io.BytesIO(stream.getvalue()))


def normal(n, seed=0):
    X = np.random.default_rng(seed).normal(size=(n, 2))
    return X, (X[:, 0] + X[:, 1] > 0).astype(int)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_a_far_row_is_unknown(metric):
    model = KNeighborsClassifier(1, reject_distance=1, metric=metric).fit(LINE, list("abcd"))
    asked = [[1000], [-1000], [4.1], [3.9], [-0.9], [1.2]]
    assert through_a_file(model, LINE).predict(asked) == [None, None, None, "d", "a", "b"]


@pytest.mark.parametrize(
    "make", [LookupTable, lambda: KNeighborsClassifier(1, metric="hamming", reject_distance=0)]
)
def test_a_far_row_matches_nothing(make):
    small = through_a_file(make().fit(LINE, list("abcd")), LINE)
    assert small.predict([*LINE, [1000], [-1000], [3.2]]) == [*"abcd", None, None, None]


@pytest.mark.filterwarnings("ignore:the 8-bit copy")
@pytest.mark.parametrize("glitch", [0, 9999])
@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize(
    ("make", "outlier"),
    [
        (lambda: OneClassSVM(nu=0.02, gamma=0.5), -1),
        (lambda: OneClassSVM(nu=0.02, gamma=20), -1),
        (lambda: KNeighborsClassifier(3, reject_distance=0.8), None),
        (LookupTable, None),
    ],
)
def test_detectors_detect_in_every_direction(make, outlier, scaled, glitch):
    X = np.random.default_rng(0).uniform(-1, 1, (100, 2))
    X[5, 0] += glitch
    model = make_pipeline(StandardScaler(), make()) if scaled else make()
    model.fit(X, X[:, 1] > 0)
    far = [[1e6, X[5, 1]], [-1e6, 0], [0, 1e6], [0, -1e6], [1e6, 1e6]]
    if not scaled:  # where a glitch has not shrunk its column, these are far enough
        far += [[4, 0], [0, -4]]
    assert model.predict(far) == through_a_file(model, X).predict(far) == [outlier] * len(far)


@pytest.mark.filterwarnings("ignore:the 8-bit copy")
@pytest.mark.parametrize("nu", [0.05, 0.5])
def test_a_detector_of_flags_keeps_its_threshold(nu):
    X = 1.0 * (np.random.default_rng(0).random((300, 12)) < 0.3)
    model = OneClassSVM(nu=nu).fit(X[:100])
    before = model.decision_function(X[100:])
    small = through_a_file(model, X[:100])
    assert np.mean(np.equal(small.predict(X[100:]), model.predict(X[100:]))) > 0.95
    assert model.decision_function(X[100:]) == before


@pytest.mark.filterwarnings("error")
def test_a_glitch_leaves_a_tree_its_levels():
    X, y = [[-127], [21.0], [21.1], [21.2], [21.3]], ["on", "off", "off", "on", "on"]
    assert through_a_file(DecisionTreeClassifier().fit(X, y), X).predict(X) == y


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n_glitches", [1, 5])
@pytest.mark.parametrize(
    "make",
    [
        KNeighborsClassifier,
        lambda: SVC(gamma=0.5),
        DecisionTreeClassifier,
        lambda: RandomForestClassifier(5),
    ],
)
def test_glitches_cost_no_accuracy(make, n_glitches):
    (X, y), (test, truth) = normal(200), normal(200, 1)
    X[:n_glitches, 0] = 9999
    model = make().fit(X, y)
    assert quantize(model, X).score(test, truth) >= model.score(test, truth) - 0.015


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "make", [LogisticRegression, lambda: MLPClassifier((6,), learning_rate_init=0.05, tol=1e-2)]
)
def test_a_glitch_among_the_rows_to_calibrate_on(make):
    X, y = normal(200)
    model = make().fit(X, y)
    X[3, 1] = -9999
    assert quantize(model, X).score(X, model.predict(X)) >= 0.98


def test_a_copy_that_disagrees_says_so():
    X, _ = normal(100)
    X, y = X * [1e4, 1], X[:, 1] > 0
    X[:, 0] = np.sign(X[:, 0]) * 1e4  # so that only the small column tells neighbours apart
    with pytest.warns(RuntimeWarning, match="differs from its model on .* column 1 have 1 of"):
        quantize(KNeighborsClassifier().fit(X, y), X)
    X, _ = normal(100)
    with pytest.warns(RuntimeWarning, match="of the answers' spread"):
        quantize(KNeighborsRegressor().fit(X, 1e5 + X[:, 0]), X)


@pytest.mark.filterwarnings("error")
def test_a_kernel_that_a_glitch_has_widened():
    X, y = normal(100)
    X[0, 0] = 9999  # which takes gamma="scale" to 1e-6
    model = SVC(C=1e5).fit(X, y)
    assert quantize(model, X).score(X, model.predict(X)) >= 0.97


def test_a_glitch_that_only_the_model_holds():
    (X, y), (test, truth) = normal(200), normal(200, 1)
    X[0, 0] = 9999
    model = KNeighborsClassifier().fit(X, y)
    assert quantize(model, test).score(test, truth) >= model.score(test, truth) - 0.015


def test_a_quantizer_names_a_glitch():
    X, _ = normal(200)
    X[9, 1] = 9999
    with pytest.warns(RuntimeWarning, match="glitch in column 1"):
        Quantizer().fit(X)
