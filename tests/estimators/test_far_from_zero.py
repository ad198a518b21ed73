"""Columns far from 0: every estimator is right, or stops and names the column."""

import json
import re
import warnings

import numpy as np
import pytest
from sklearn import datasets, svm

from tinyml.base.inputs import as_matrix
from tests.data import SETS, blobs
from tests.estimators.catalog import EVERY, LEARNERS, REGRESSORS, TRANSFORMERS, problem
from tests.runtimes import ROOT, run
from tinyml.linear_model import Perceptron
from tinyml.modelfile import to_dict
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import MinMaxScaler, StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC

OFFSETS = (1000, 100_000)
FROM_ZERO = ("polynomial", "multinomial-nb")  # their meaning depends on where 0 is
NAMES_COLUMN = re.compile(r"column \d")


def caught(function, *args):
    """Its result, and the text of its warnings."""
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        result = function(*args)
    return result, " ".join(str(each.message) for each in seen)


def has_origin(model):
    return to_dict(model)["stages"][0]["kind"] == 13


def made(name, scaled):
    model = EVERY[name]()
    return make_pipeline(StandardScaler(), *model._steps()) if scaled else model


def assert_alike(name, got, wanted):
    if name in REGRESSORS:
        assert np.median(np.abs(np.subtract(got, wanted))) < 0.05  # the targets span 2
    else:  # a third of the one-class SVM's rows lie on its boundary, or very near
        assert np.mean(np.equal(got, wanted)) >= (0.9 if name == "one-class" else 0.95)


@pytest.fixture(scope="module")
def on_32_bits(tmp_path_factory):
    """For each name, offset and whether scaled: the answers, or the refusal."""
    source = (ROOT / "tests/estimators/catalog.py").read_text().split("\nLEARNERS = ")[0]
    names = ", ".join(kind.__name__ for kind in TRANSFORMERS.values())
    X, y = blobs(30)
    script = f"""{source.replace("from tests.data import blobs", "import json")}
LEARNERS = dict(CLASSIFIERS, **REGRESSORS)
LEARNERS.update(DETECTORS)
LEARNERS["anomaly"] = AnomalyDetector
LEARNERS["k-means"], LEARNERS["nearest"] = lambda: KMeans(3), NearestNeighbors
EVERY = dict(LEARNERS, **dict(zip({list(TRANSFORMERS)}, [{names}])))
for name in EVERY:
    for offset in {OFFSETS}:
        for scaled in (False, True):
            X = [[x + offset for x in row] for row in {rounded_rows(X)}]
            model = EVERY[name]()
            if scaled:
                model = make_pipeline(StandardScaler(), *model._steps())
            y = {problem("svr")[1][:30]} if name in REGRESSORS else {y}
            try:
                model.fit(X, y)
            except ValueError as error:
                print(json.dumps([name, offset, scaled, str(error)]))
                continue
            said = model.predict(X) if name in LEARNERS else model._predictor().transform(X)
            print(json.dumps([name, offset, scaled, said]))
"""
    lines = run("single", script, tmp_path_factory.mktemp("far")).splitlines()
    return {tuple(case): said for *case, said in (json.loads(x) for x in lines if x[0] == "[")}


def rounded_rows(X):
    """In 128ths, which 32-bit floats still hold at 100,000. So both interpreters get the same."""
    return (np.round(np.multiply(X, 128)) / 128).tolist()


@pytest.mark.parametrize("name", EVERY)
def test_host_and_board_agree(name, on_32_bits):
    X, y = (part[:30] for part in problem(name))
    for offset in OFFSETS:
        for scaled in (False, True):
            rows, model = np.add(rounded_rows(X), offset).tolist(), made(name, scaled)
            said = on_32_bits[name, offset, scaled]
            if isinstance(said, str):
                assert not scaled and name in FROM_ZERO and "loses its digits" in said
                with pytest.raises(ValueError, match="loses its digits"):
                    model.fit(rows, y)
                continue
            caught(model.fit, rows, y)
            if name not in TRANSFORMERS:
                assert_alike(name, said, model.predict(rows))
            else:
                wanted = np.array(model._predictor().transform(rows))
                slack = 1 if name == "quantizer" else 0.03
                assert said == pytest.approx(wanted, 6e-7, slack)  # a board prints seven digits


@pytest.mark.parametrize("glitch", [0, 9999])
@pytest.mark.parametrize("name", LEARNERS)
def test_bytes_agree_or_warn(name, glitch):
    X, y = (part[:30] for part in problem(name))
    for offset in OFFSETS:
        for scaled in (False, True):
            rows, model = np.add(X, offset), made(name, scaled)
            rows[7, 1] += glitch
            caught(model.fit, rows, y)
            small, warned = caught(quantize, model, rows)
            if NAMES_COLUMN.search(warned):
                assert glitch or name == "one-class"
            else:
                assert_alike(name, small.predict(rows), model.predict(rows))


@pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler])
def test_a_clock_beside_a_useful_column(scaler):
    y = np.arange(300) % 2
    X = np.c_[1.7e9 + 2 * np.arange(300), np.random.default_rng(0).normal(4 * y)]
    model = make_pipeline(scaler(), SVC()).fit(X, y)
    assert model.score(X, y) >= 0.96  # the best possible is Phi(2) = 0.977


@pytest.mark.parametrize("name", [*SETS, "diabetes"])
def test_ordinary_data_needs_no_origin(name):
    options = {"scaled": False} if name == "diabetes" else {}
    X, y = getattr(datasets, "load_" + name)(return_X_y=True, **options)
    assert not has_origin(Perceptron().fit(X, y > y.mean(), lambda _: True))


def test_a_scaler_on_32_bits_keeps_learning(tmp_path):
    script = """
from tinyml.preprocessing import StandardScaler
scaler = StandardScaler()
for value in (101300, 101320):
    for _ in range(6000):
        scaler.learn_one([value])
print(scaler.mean_[0] - 101310, scaler.scale_[0])
"""
    assert [*map(float, run("single", script, tmp_path).split())] == pytest.approx(
        [0, 10], abs=0.01
    )


def test_targets_far_from_zero_on_32_bits(tmp_path):
    X = [[i % 7 * 0.3, i % 5 * 0.4] for i in range(30)]
    y = [100_000 + row[0] for row in X]
    script = f"""
from tinyml.svm import SVR
print([value - 100_000 for value in SVR().fit({X}, {y}).predict({X})])
"""
    wanted = svm.SVR().fit(X, y).predict(X) - 100_000
    assert json.loads(run("single", script, tmp_path)) == pytest.approx(wanted, abs=0.03)


def test_mean_crossings_far_from_zero(tmp_path):
    # The mean is 3/4 of a step above the low samples, so in 32 bits it rounds onto the high ones.
    samples = [[100_000 + step / 128] for step in (1, 0, 1, 1)]
    script = f"""
from tinyml.sensors import WindowFeatures
window = WindowFeatures(1, 4, 4)
print([window.push(sample) for sample in {samples}][-1][5])
"""
    assert float(run("single", script, tmp_path)) == 2
    assert WindowFeatures(1, 4, 4).transform(samples)[0][5] == 2


def test_the_first_batch_of_an_online_learner_gets_an_origin_too():
    X, y = blobs()
    far = [[a, b + 1000, c] for a, b, c in X]
    assert has_origin(Perceptron().partial_fit(far, y))
    assert not has_origin(Perceptron().partial_fit(X, y))


@pytest.mark.parametrize("n, k", [(300, 3), (40, 2), (1000, 10)])
@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, as_matrix])
def test_classes_in_rotation_are_not_taken_for_a_far_column(n, k, form):
    """Every row that is sampled is of class 0, whose standardised values lie close together."""
    y = np.arange(n) % k
    X = np.random.default_rng(0).normal(y == 0, 0.001)[:, None]
    X = (X - X.mean()) / X.std()
    assert not has_origin(Perceptron().fit(form(X), y, lambda _: True))
    X += 1000
    X[[3, 7][: n // 40]] = -9999  # glitches
    assert has_origin(Perceptron().fit(form(X), y, lambda _: True))
