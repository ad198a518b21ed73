"""Least squares, ridge and their recursive form, against scikit-learn and NumPy."""

import functools
import io
import json

import numpy as np
import pytest
from sklearn import linear_model

from tests.conformance.generate.learners import recursion
from tests.runtimes import run
from tests.sweep import FULL
from tinyml.linear_model import LinearRegression, RecursiveLeastSquares, Ridge, RidgeClassifier
from tinyml.modelfile import load, save
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler

pytestmark = pytest.mark.filterwarnings("error")


def single(values):
    return np.float32(values).astype(float)


@functools.cache
def problems():
    """Each is X, and y made from it with a little noise. The last 5 rows are for asking."""
    chance = np.random.default_rng(0)
    A, x = chance.normal(size=(65, 4)), chance.uniform(0, 1, (65, 1))
    one_hot, wide = np.eye(3)[np.arange(65) % 3], chance.normal(size=(17, 30))
    tables = {
        "plain": A,
        "scales": A * [1e-3, 1, 1e2, 1e5],
        "far": A + np.array([1e3, -1e3, 0, 300]),
        "12-bit quintic": (4095 * x) ** np.arange(6),
        "16-bit quartic": (65535 * x) ** np.arange(1, 5),
        "narrow cubic": (250 + 100 * x) ** np.arange(1, 4),
        "repeated": np.c_[A, A[:, 0], 2 * A[:, 1]],
        "repeated and large": np.c_[1e4 * A[:, 0], 1e-2 * A[:, 1], 1e4 * A[:, 0]],
        "constant": np.c_[A, np.full(65, 0.1), np.zeros(65)],
        "one-hot": np.c_[one_hot, 100 * A[:, 0]],
        "square": wide[:, :12],
        "wide": wide,
        "wide scales": wide * np.logspace(-2, 3, 30),
        "wide, repeated rows": wide[[0, 1, 2, 0, 1, *range(5, 17)]],
    }
    made = {}
    for name, X in tables.items():
        X = single(X)
        spread = np.where(X.std(axis=0) > 1e-9, X.std(axis=0), np.inf)
        y = (X - X.mean(axis=0)) / spread @ chance.normal(size=X.shape[1])
        made[name] = X, single(3 + y + chance.normal(0, 0.05, len(X)))
    return made


def exact(X, y, alpha, intercept=True):
    """w and b by NumPy's SVD, on unit columns if they have full rank, since it then loses less."""
    centre, middle = (X.mean(axis=0), y.mean()) if intercept else (0 * X[0], 0)
    varies = np.ptp(X, axis=0) > 0 if intercept else 1
    A = np.r_[(X - centre) * varies, alpha**0.5 * np.eye(len(X.T))]
    b = np.r_[y - middle, 0 * centre]
    used = A.any(axis=0)
    lengths = np.where(used, np.linalg.norm(A, axis=0), 1)
    if np.linalg.matrix_rank(A / lengths) < used.sum():
        lengths = 1
    w = np.linalg.lstsq(A / lengths, b, rcond=1e-12)[0] / lengths
    return w, middle - w @ centre


SETTINGS = [(0, True), (1, True), (1e-3, True), (0, False)]


@pytest.mark.parametrize("runtime", ["cpython", "portable", "micropython", "single", "monty"])
def test_hard_problems(runtime, tmp_path):
    given = {name: [X.tolist(), y.tolist()] for name, (X, y) in problems().items()}
    script = f"""
import json
from tinyml.linear_model import LinearRegression, Ridge
for name, (X, y) in {list(given.items())}:
    for alpha, intercept in {SETTINGS}:
        model = Ridge(alpha) if alpha else LinearRegression(fit_intercept=intercept)
        model.fit(X[:-5], y[:-5])
        print(json.dumps([name, alpha, intercept, model.coef_, model.predict(X)]))
"""
    lines = run(runtime, script, tmp_path).splitlines()
    assert len(lines) == len(given) * len(SETTINGS)
    for name, alpha, intercept, coef, predicted in map(json.loads, lines):
        X, y = problems()[name]
        w, b = exact(X[:-5], y[:-5], alpha, intercept)
        case, effects = (name, alpha, intercept), X.std(axis=0)
        assert predicted == pytest.approx(X @ w + b, abs=1e-3 * y.std()), case
        assert coef * effects == pytest.approx(w * effects, abs=2e-3 * max(abs(w * effects))), case


@pytest.mark.parametrize("shape", [(40, 5), (300, 3), (8, 20)])
@pytest.mark.parametrize("n_targets", [1, 3])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("make", [LinearRegression, Ridge])
def test_regressors_agree_with_scikit_learn(make, intercept, n_targets, shape):
    chance = np.random.default_rng(1)
    X, y = chance.normal(2, 1, shape), chance.normal(5, 1, (shape[0], n_targets)).squeeze()
    ours = make(fit_intercept=intercept).fit(X, y)
    theirs = getattr(linear_model, make.__name__)(fit_intercept=intercept).fit(X, y)
    assert np.array(ours.coef_) == pytest.approx(theirs.coef_, abs=1e-5)
    assert np.shape(ours.intercept_) == np.shape(y[0])
    assert np.array(ours.intercept_) == pytest.approx(theirs.intercept_, abs=1e-4)
    assert np.array(ours.predict(X)) == pytest.approx(theirs.predict(X), abs=1e-4)


@pytest.mark.parametrize("runtime", ["cpython", "single"])
def test_the_classifier_agrees_with_scikit_learn(runtime, tmp_path):
    chance, cases = np.random.default_rng(2), []
    for d in (4, 30):
        for k in (2, 4):
            for weight in (None, "balanced", {1: 5}):
                X, y = chance.normal(size=(20, d)), np.minimum(np.arange(20) % 6, k - 1)
                cases.append((X.tolist(), y.tolist(), weight))
    script = f"""
from tinyml.linear_model import RidgeClassifier
for X, y, weight in {cases}:
    print(RidgeClassifier(3, class_weight=weight).fit(X, y).decision_function(X))
"""
    lines = run(runtime, script, tmp_path).splitlines()
    for (X, y, weight), line in zip(cases, lines, strict=True):
        theirs = linear_model.RidgeClassifier(3, class_weight=weight).fit(X, y)
        assert np.array(json.loads(line)) == pytest.approx(theirs.decision_function(X), abs=1e-4)


def test_one_temperature_in_two_units_shares_its_weight():
    """The two columns differ by their rounding alone, which must not be taken for a signal."""
    chance = np.random.default_rng(3)
    celsius = chance.uniform(15, 25, 50)
    y = 2 * celsius + chance.normal(0, 0.1, 50)
    half = np.polyfit(celsius, y, 1)[0] / 2
    for X in (np.c_[celsius, celsius + 273.15], np.c_[celsius + 273.15, celsius]):
        assert LinearRegression().fit(X, y).coef_ == pytest.approx([half, half], abs=1e-4)


def test_the_smallest_problems():
    assert LinearRegression().fit([[1, 2]], [3]).predict([[5, 5]]) == [3]
    assert LinearRegression().fit([[1], [1]], [3, 5]).predict([[9]]) == [4]
    line = LinearRegression().fit([[0], [2]], [1, 5])
    assert (line.coef_, line.intercept_) == ([2], 1)
    with pytest.raises(ValueError, match="does not fit a 32-bit float"):
        LinearRegression().fit([[0], [1e-20]], [0, 1e30])


def test_memory_is_that_of_the_smaller_system():
    model = RidgeClassifier()
    more = model.memory_needed(2000, 20, 3) - model.memory_needed(1000, 20, 3)
    assert more == 1000  # a byte for each row's class
    assert model.memory_needed(10, 2000, 3) < 2 * 4 * 10 * 2000


# Recursive least squares


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("forgetting", [1, 0.9])
def test_the_recursion_is_a_ridge_that_forgets(forgetting, intercept):
    chance = np.random.default_rng(4)
    X, y = chance.normal(3, [1, 10, 0.1], (80, 3)), chance.normal(size=(80, 2))
    alpha = 2 if forgetting == 1 else 1e-9
    ours = RecursiveLeastSquares(forgetting, alpha=alpha, fit_intercept=intercept).fit(X, y)
    theirs = linear_model.Ridge(alpha, fit_intercept=intercept)
    wanted = recursion(X, y, X, forgetting, alpha, intercept)
    assert np.array(ours.predict(X)) == pytest.approx(wanted, abs=1e-3 if forgetting < 1 else 1e-4)
    if forgetting == 1:
        assert np.array(ours.coef_) == pytest.approx(theirs.fit(X, y).coef_, abs=1e-4)


@pytest.mark.parametrize("busy", [0, 3])
def test_an_input_at_rest_keeps_its_calibration(busy):
    """Even beside columns that move. With no forgetting at all, the noise would cost 0.17."""
    chance = np.random.default_rng(0)
    model = RecursiveLeastSquares()
    for count, degrees in [(500, 0), (700, 20), (900, 40)] * (1 + busy):
        model.learn_one([count, *chance.normal(size=busy)], degrees)
    for _ in range(2000):
        model.learn_one([700 + chance.uniform(-1, 1), *chance.normal(size=busy)], 20)
    assert model.predict_one([900] + [0] * busy) == pytest.approx(40, abs=0.4)


def test_the_recursion_on_hard_problems_in_32_bits(tmp_path):
    names = ["scales", "far", "16-bit quartic", "repeated", "constant", "one-hot"]
    script = f"""
from tinyml.linear_model import RecursiveLeastSquares
for X, y in {[[part.tolist() for part in problems()[name]] for name in names]}:
    print(RecursiveLeastSquares(1).fit(X, y).predict(X))
"""
    for name, line in zip(names, run("single", script, tmp_path).splitlines(), strict=True):
        X, y = problems()[name]
        w, b = exact(X, y, 1e-4)
        assert json.loads(line) == pytest.approx(X @ w + b, abs=2e-3 * y.std()), name


STREAM = """
from tinyml.core.generator import Generator
from tinyml.linear_model import RecursiveLeastSquares
chance, model = Generator(1), RecursiveLeastSquares(fit_intercept={intercept})

def teach(n, slope, drift=0.0, still=None):
    for i in range(n):
        a, b = still or (chance.below(2001) / 100 - 10, 500 + chance.below(201) / 10)
        noise = chance.below(201) / 1000 - 0.1
        model.learn_one([a, b], (slope + drift * i) * a - 0.5 * b + 7 * {intercept} + noise)
    print(model.coef_.tolist() + [model.predict_one([3.3, 512.7])])

teach(2000, 1.0, 0.0005)
teach(600, 2.0)
teach({n_still}, 2.0, still=(3.3, 512.7))
teach(700, -1.0)
"""


@pytest.mark.parametrize(
    ("intercept", "n_still"), [(True, 100_000 if FULL else 20_000), (False, 5_000)]
)
def test_it_follows_a_drift_and_survives_constant_input_in_32_bits(intercept, n_still, tmp_path):
    script = STREAM.format(intercept=intercept, n_still=n_still)
    drifted, _, rested, relearned = map(json.loads, run("single", script, tmp_path).splitlines())
    assert drifted[:2] == pytest.approx([2 - 100 * 0.0005, -0.5], abs=0.02)  # 100 rows behind
    assert rested[:2] == pytest.approx([2, -0.5], abs=0.1)
    assert rested[2] == pytest.approx(6.6 - 256.35 + 7 * intercept, abs=0.02)
    assert relearned[:2] == pytest.approx([-1, -0.5], abs=0.01)


def saved(model):
    stream = io.BytesIO()
    save(model, stream, resumable=True)
    return stream.getvalue()


def test_every_way_of_learning_gives_the_same_recursion():
    X, y = problems()["plain"]

    def make():
        return make_pipeline(StandardScaler().fit(X), RecursiveLeastSquares(0.95))

    whole, parts = make().partial_fit(X, y), make().partial_fit(X[:20], y[:20])
    resumed = load(io.BytesIO(saved(parts)), into=make().set_params(recursiveleastsquares__alpha=9))
    for row, target in zip(X[20:], y[20:]):
        resumed.learn_one(row, target)
    assert saved(resumed) == saved(whole) == saved(make().fit(X, y))
    with pytest.raises(ValueError, match="fit_intercept"):
        whole[1].set_params(fit_intercept=False).learn_one(X[0], y[0])
