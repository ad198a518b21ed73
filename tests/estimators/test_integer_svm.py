"""SVC(arithmetic="integer"), and the loops in fixed point that it trains with."""

import io
import json
import random
import runpy
import warnings
from fractions import Fraction

import numpy as np
import pytest
from sklearn import svm

from tinyml.ops import fixed_loops
from tinyml.ops.byte_columns import ByteColumns
from tinyml.ops.cpython.byte_columns import ByteColumns as LaneColumns
from tinyml.solvers.svm.fixed_scans import LIMIT, ORIGIN
from tests.data import EXAMPLES, blobs, split
from tests.runtimes import run
from tinyml.model_selection import GridSearchCV
from tinyml.modelfile import load, save
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import Quantizer
from tinyml.quantization import quantize
from tinyml.svm import SVC


def in_bytes(X, y):
    return Quantizer().fit_transform(X).tolist(), list(y)


def integer_svc(**params):
    return SVC(arithmetic="integer", **params)


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"C": 30, "gamma": 1e-5, "class_weight": {0: 3}},
        {"C": 1000, "gamma": 1e-8},
        {"kernel": "poly", "degree": 2, "coef0": 1},
        {"kernel": "sigmoid", "gamma": 1e-5},
        {"kernel": "linear", "C": 1e-3},
    ],
)
@pytest.mark.parametrize("k", [2, 3])
def test_its_scores_are_scikit_learns(params, k):
    X, y = in_bytes(*blobs(90, 5, k, spread=1.3))
    ours = integer_svc(decision_function_shape="ovo", **params).fit(X, y)
    theirs = svm.SVC(decision_function_shape="ovo", **params).fit(X, y)
    assert ours.converged_
    # A curve has 4,096 positions. Under a narrow kernel its error of about 0.001 is multiplied by
    # coefficients of up to 90.
    slack = 0.25 if "class_weight" in params else 0.06
    expected = theirs.decision_function(X)
    assert np.array(ours.decision_function(X)) == pytest.approx(expected, abs=slack)
    assert ours.n_support_ == pytest.approx(theirs.n_support_, abs=2)
    if params.get("kernel") == "linear":
        assert np.array(ours.coef_) == pytest.approx(theirs.coef_, abs=1e-4)


@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
def test_it_scores_within_a_point_and_a_half_of_floats(name):
    X, tests, y, answers = split(name)
    ours = make_pipeline(Quantizer(), integer_svc()).fit(X, y)
    assert ours.score(tests, answers) >= svm.SVC().fit(X, y).score(tests, answers) - 0.015


def test_the_cache_changes_nothing():
    X, y = in_bytes(*blobs(spread=2))
    small, large = (integer_svc(cache_bytes=size).fit(X, y) for size in (0, None))
    assert small.dual_coef_ == large.dual_coef_ and small.n_iter_ == large.n_iter_


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_it_is_an_eight_bit_model(kernel):
    X, y = in_bytes(*blobs())
    svc, stream = integer_svc(kernel=kernel).fit(X, y), io.BytesIO()
    save(svc, stream)
    for model in (load(io.BytesIO(stream.getvalue())), quantize(svc, X)):
        assert [model.predict_quantized(row) for row in X] == svc.predict(X) == y
        assert model.decision_function(X) == svc.decision_function(X)


def test_a_search_can_choose_the_arithmetic():
    X, y = blobs()
    grid = {"svc__arithmetic": ["float", "integer"], "svc__C": [1, 10]}
    search = GridSearchCV(make_pipeline(Quantizer(), SVC()), grid, cv=3).fit(X, y)
    assert min(search.cv_results_["mean_test_score"]) > 0.95


@pytest.mark.parametrize(
    "params", [{"kernel": "precomputed"}, {"kernel": max}, {"tol": 1e-6}, {"arithmetic": "int"}]
)
def test_what_it_cannot_honour_is_refused_by_name(params):
    (name,) = params
    with pytest.raises(ValueError, match=f"{name} must be .*integer"):
        integer_svc().set_params(**params).fit([[0, 1], [1, 0]], [0, 1])


@pytest.mark.parametrize("cell", [0.5, 128])
def test_rows_that_are_not_bytes_are_refused(cell):
    with pytest.raises(ValueError, match=r"row 1, column 0.*Quantizer"):
        integer_svc().fit([[0], [cell]], [0, 1])


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "sigmoid"])
@pytest.mark.parametrize("C", [1e-9, 1, 1e6, 1e20])
@pytest.mark.parametrize("width", [1, 8192])
def test_no_sum_overflows(kernel, C, width, monkeypatch):
    """The farthest bytes, and equal rows with different labels, which drive each beta to C."""
    subtract = fixed_loops.subtract

    def checked(gradient, active, n, K_i, K_j, pair, up, factor, down):
        assert abs(factor) <= LIMIT and 1 <= down <= 29
        subtract(gradient, active, n, K_i, K_j, pair, up, factor, down)
        for k in active[:n]:
            assert abs(K_i[k] - pair * K_j[k]) << up <= LIMIT
            assert abs(gradient[k] - ORIGIN) < LIMIT

    monkeypatch.setattr(fixed_loops, "subtract", checked)
    X, y = [[level] * width for level in (-128, 127, -128, 127, -128)], [0, 1, 1, 1, 0]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it need not converge
        svc = integer_svc(kernel=kernel, C=C, max_iter=8).fit(X, y)
    assert abs(svc._predictor().model.largest_output()) < 2**30


def loop_cases():
    """Kernel values of each size up to the largest, with gradients and steps to their limits."""
    chance, cases = random.Random(0), []
    for bits in (1, 8, 15, 20, 27) * 4:
        n, peak = chance.randrange(2, 24), 1 << bits

        def draw(size, n=n):
            return [chance.choice([-size, size, chance.randint(-size, size)]) for _ in range(n)]

        gradient = [ORIGIN + g for g in draw(LIMIT // 2 - 8)]
        flags = [[chance.randrange(2) for _ in range(n)] for _ in range(2)]
        columns = [draw(peak - 1), draw(peak - 1), draw(peak - 1)]
        active = sorted(chance.sample(range(n), max(n - 3, 1)))
        step = [chance.randrange(2), 27 - bits, draw(LIMIT)[0], chance.choice([1, 2, 9, 29])]
        cases.append([gradient, active, *flags, *columns, step, max(bits - 13, 0)])
    return cases


def test_a_step_is_within_two_units_of_the_exact_product():
    for gradient, active, _, _, K_i, K_j, _, step, _ in loop_cases():
        (pair, up, factor, down), after = step, list(gradient)
        fixed_loops.subtract(after, active, len(active), K_i, K_j, *step)
        for k, before in enumerate(gradient):
            exact = Fraction(factor * (K_i[k] - pair * K_j[k]) << up, 1 << (28 + down))
            assert abs(before - after[k] - exact * (k in active)) <= 2


@pytest.mark.parametrize("width", [1, 7, 8192])
@pytest.mark.parametrize("curve", [None, (True, 0, 5), (False, -40000, 4)])
def test_columns_in_lanes_are_the_references(width, curve):
    chance = random.Random(0)
    data = [-128] * width + [127] * width + [chance.randint(-128, 127) for _ in range(3 * width)]
    knots, found = [chance.randrange(32768) for _ in range(257)], []
    for kind in (ByteColumns, LaneColumns):
        columns = kind(data, width, 5)
        if curve:
            columns.use_curve(curve[0], knots, *curve[1:])
        columns.select([4, 0, 1, 3, 2], 4)
        found.append([list(columns.column(j, [0] * 4)) for j in range(5)])
    assert found[0] == found[1]


@pytest.mark.parametrize("runtime", ["micropython", "chip", "monty"])
def test_it_trains_alike_everywhere(runtime, tmp_path):
    X, y = in_bytes(*blobs(30, spread=1.5))
    kernels = ["rbf", "poly", "linear"]
    source = f"""
from tinyml.svm import SVC
X, y = {X}, {y}
for kernel in {kernels}:
    svc = SVC(0.001 if kernel == "linear" else 1, kernel=kernel, arithmetic="integer")
    print(svc.set_params(decision_function_shape="ovo").fit(X, y).decision_function(X))
"""
    for kernel, line in zip(kernels, run(runtime, source, tmp_path).splitlines(), strict=True):
        C = 0.001 if kernel == "linear" else 1
        theirs = svm.SVC(C=C, kernel=kernel, decision_function_shape="ovo").fit(X, y)
        assert np.array(json.loads(line)) == pytest.approx(theirs.decision_function(X), abs=0.06)


def test_memory_needed_is_what_the_fit_holds(tmp_path):
    source = """
import gc
from tinyml.matrix import Matrix
from tinyml.svm import SVC

svc, held = SVC(arithmetic="integer", cache_bytes=12000), [0]

def measure(_):
    gc.collect()
    held[0] = gc.mem_alloc()
    return True

for n in (300, 1500):
    X, y = Matrix(n, 2, "b"), [i % 3 for i in range(n)]
    for i, c in enumerate(y):
        X.append([60 * c + i % 7, i % 11])
    svc.fit(X, y, measure)  # which loads the code
    measure(0)
    before = held[0]
    svc.fit(X, y, measure)
    print(held[0] - before - svc.memory_needed(n, 2, 3))
"""
    few, many = map(int, run("single", source, tmp_path).split())
    assert 0 <= few < 3072  # the objects around the buffers
    assert abs(many - few) < 300  # so not even a byte for each row is left out


@pytest.mark.parametrize("model", ["svc", "mlp"])
@pytest.mark.parametrize("options", [[], ["--scale", "standard", "--int8"]])
def test_the_command_trains_in_integers_and_so_does_its_bundle(tinyml, model, options, monkeypatch):
    words = "--target species -o m.tml --folds 0 --set arithmetic=integer --model".split()
    words += [model, *options] + ["--set", "hidden_layer_sizes=8", "max_iter=5"] * (model == "mlp")
    assert "in integers" in tinyml("train", EXAMPLES / "data/penguins.csv", *words)
    assert hasattr(load("m.tml"), "predict_quantized")
    tinyml("bundle", "m.tml", "-o", "board", "--learn", "--source")
    monkeypatch.setattr("sys.stdin", io.StringIO())
    program = runpy.run_path("board/main.py")
    assert "Quantizer" in program and "quantize" not in program
    X, y = blobs()
    program["train"](X, y)
    retrained = load("board/model.tml")
    assert retrained.score(X, y) > 0.9 and hasattr(retrained, "predict_quantized")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("kernel", "low", "n_levels"),
    [
        ("rbf", 0, 2),
        ("rbf", -120, 4),
        ("poly", 0, 2),
        ("sigmoid", 0, 2),
        ("linear", 0, 2),
        ("linear", 100, 2),
    ],
)
def test_narrow_rows_are_learned_as_in_floats(kernel, low, n_levels):
    X = low + np.random.default_rng(0).integers(0, n_levels, (60, 6))
    y = X[:, :3].sum(axis=1) > X[:, :3].sum(axis=1).mean()
    params = {"kernel": kernel, "gamma": 0.05 if kernel == "sigmoid" else "scale"}
    ours, theirs = integer_svc(**params).fit(X, y), svm.SVC(**params).fit(X, y)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=0.05)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, rel=0.01, abs=0.05)
    assert np.array_equal(list(ours.support_vectors_), X[ours.support_])


def test_a_kernel_narrower_than_a_level_is_refused():
    with pytest.raises(ValueError, match="gamma=1 is too large for integers"):
        integer_svc(gamma=1).fit([[-100], [0], [1], [100]], [0, 0, 1, 1])
