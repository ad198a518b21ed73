"""An 8-bit copy keeps what its model knew: which rows are far, and the detail beside a glitch."""

import io

import numpy as np
import pytest

from tests.data import lists
from tests.runtimes import ROOT
from tinyml.anomaly import AnomalyDetector
from tinyml.ensemble import RandomForestClassifier
from tinyml.linear_model import LogisticRegression
from tinyml.modelfile import from_dict, load, save, to_dict
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor, LookupTable
from tinyml.neural_network import MLPClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import Quantizer, StandardScaler
from tinyml.quantization import quantize
from tinyml.svm import SVC, OneClassSVM
from tinyml.tree import DecisionTreeClassifier, DecisionTreeRegressor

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
    assert lists(model.decision_function(X[100:])) == lists(before)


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


@pytest.mark.filterwarnings("ignore:the 8-bit copy")
@pytest.mark.parametrize("make", [KNeighborsRegressor, DecisionTreeRegressor])
def test_a_glitch_among_the_targets(make):
    X, _ = normal(150)
    y = X.sum(axis=1)
    y[5] = 1e6
    model = make().fit(X, y)
    small = through_a_file(model, X)
    assert np.median(abs(np.subtract(small.predict(X), model.predict(X)))) < 0.02
    assert small.predict(X[5:6])[0] > 10 * max(y[6:])


def test_a_copy_that_disagrees_says_so():
    X, _ = normal(100)
    X, y = X * [1e4, 1], X[:, 1] > 0
    X[:, 0] = np.sign(X[:, 0]) * 1e4  # so that only the small column tells neighbours apart
    with pytest.warns(RuntimeWarning, match="differs from its model on .* column 1 have 1 of"):
        quantize(KNeighborsClassifier().fit(X, y), X)
    with pytest.warns(RuntimeWarning, match="of the answers' spread"):
        quantize(KNeighborsRegressor().fit(X, X[:, 1]), X)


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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("glitches", [[9999] * 2, [9999] * 20, [-1e9, 500, 7e4, 8e4]])
@pytest.mark.parametrize("per_column", [True, False])
def test_glitches_leave_a_quantizer_its_levels(glitches, per_column):
    (X, y), (test, truth) = normal(200), normal(200, 1)
    X[50 : 50 + len(glitches), 0] = glitches
    model = make_pipeline(Quantizer(per_column=per_column), KNeighborsClassifier()).fit(X, y)
    assert model.score(test, truth) > 0.9


def test_a_glitch_saturates_apart_from_the_usual_values():
    flags = [[0], [1]] * 20 + [[9999]]  # the bulk is 0 to 1, so the range is 0 to 3
    assert Quantizer().fit(flags).transform(flags[-3:]).tolist() == [[-127], [-42], [127]]


def test_a_quantizer_online_shrugs_off_a_glitch_and_follows_a_change():
    quantizer = Quantizer().fit([[0], [1]] * 10)
    quantizer.learn_one([9999])
    assert quantizer.data_max_ == [1.5]
    for _ in range(20):
        quantizer.learn_one([9999])
    assert quantizer.data_max_ == [9999]


@pytest.mark.filterwarnings("ignore:the 8-bit copy")
@pytest.mark.parametrize(
    ("make", "outlier"),
    [
        (AnomalyDetector, -1),
        (lambda: OneClassSVM(nu=0.02), -1),
        (lambda: KNeighborsClassifier(3, reject_distance=60), None),
        (lambda: KNeighborsClassifier(3, reject_distance="auto", algorithm="kd_tree"), None),
        (LookupTable, None),
    ],
)
def test_a_quantizer_hides_no_far_row(make, outlier):
    X = np.random.default_rng(0).random((100, 2))
    model = make_pipeline(Quantizer(), make()).fit(X, X[:, 1] > 0.5)
    copies = [model, from_dict(to_dict(model))]
    copies += [] if make is AnomalyDetector else [through_a_file(model, X)]
    for each in copies:
        assert each.predict([[1000, 0.5], [-1e30, 0.5], [0.5, 3]]) == [outlier] * 3
        assert lists(each.predict(X)).count(outlier) < 15


def test_far_rows_stay_far_once_it_resumes():
    def steps():
        return make_pipeline(Quantizer(), KNeighborsClassifier(1, reject_distance=20, capacity=9))

    stream = io.BytesIO()
    save(steps().fit(LINE, list("abcd")), stream, resumable=True)
    model = load(io.BytesIO(stream.getvalue()), into=steps())
    model.learn_one([3.1], "d")
    for teach in (lambda: model.learn_one([9], "e"), lambda: model.partial_fit([[9]], ["e"])):
        with pytest.raises(ValueError, match="column 0 lies too far beyond the Quantizer's range"):
            teach()
    assert model.predict([[3.1], [9]]) == ["d", None]


def test_the_sample_of_a_wide_rounding_opens():
    """It holds the rows of LINE, 85 levels apart, and the reject distance 20."""
    model = load(ROOT / "tests/samples/v3/wide-rounding.tml")
    assert model.transform([[3], [6], [1e9]]) == [[127], [381], [32767]]
    assert model.predict([[3.2], [3.3], [1000]]) == ["d", None, None]
