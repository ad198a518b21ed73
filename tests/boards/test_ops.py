"""CPython's twins against their references. Those in machine code are in test_machine_code.py."""

import json
import random

import numpy as np
import pytest

from tinyml.core.buffers import packed, zeros
from tinyml.ops.cpython.columns import subtract_all
from tinyml.ops.cpython.integer import IntegerOps as LaneOps
from tinyml.ops.cpython.layers import Layer
from tinyml.ops.cpython.rows import OnGrid
from tinyml.ops.cpython.rows import Rows as TupleRows
from tinyml.ops.cpython.rows import Sums as GatheredSums
from tinyml.ops.cpython.search import NeighborSearch as TupleSearch
from tinyml.ops.integer import IntegerOps
from tinyml.ops.rows import Rows, Sums
from tinyml.ops.search import Nearest, NeighborSearch
from tests.runtimes import run

CHANCE = np.random.default_rng(0)
# Rows, a gamma that suits them, and the lanes that they should get.
KINDS = {
    "pixels": (CHANCE.integers(0, 17, (80, 16)) / 16, 0.3, OnGrid),
    "bytes": (CHANCE.integers(-128, 128, (80, 16)), 1e-5, OnGrid),
    "wide integers": (CHANCE.choice([-1024, 1024], (70, 400)), 1e-9, OnGrid),
    "standardised": (CHANCE.normal(size=(80, 16)), 0.06, type(None)),
    "far from zero": (CHANCE.normal(5000, 1, (80, 16)), 0.06, type(None)),
    "tiny": (CHANCE.normal(0, 1e-20, (80, 16)), 1e38, type(None)),
    "narrow": (CHANCE.normal(size=(80, 3)), 200, type(None)),
}


@pytest.mark.parametrize("kind", KINDS)
def test_rows(kind):
    X, gamma, lanes = KINDS[kind]
    data, (n, d) = packed("f", X.ravel()), X.shape
    reference, twin = Rows(data, d, n), TupleRows(data, d, n)
    own = reference.row(3)
    queries = [own, tuple(v + 0.01 for v in own), tuple(-1e4 * v for v in own), (0.0,) * d]
    queries += [(max(data),) * d, (min(data),) * d]
    for index, count in ((None, n), (packed("H", [9, 3, 3, 60]), 4), (None, n)):
        reference.select(index, count), twin.select(index, count)
        for query in queries:
            expected = reference.gaussians(query, gamma, [0.0] * count)
            assert twin.gaussians(query, gamma, None) == pytest.approx(expected, abs=1e-6)
            dots = reference.dots(query, [0.0] * count)
            assert twin.dots(query, None) == pytest.approx(dots, abs=1e-9 * max(map(abs, dots)))
    assert isinstance(twin.lanes, lanes)
    data[0] = 0.3
    twin.changed(0)
    assert twin.gaussians(reference.row(0), gamma, None)[0] == 1


@pytest.mark.parametrize("size", [1e-30, 1.0, 1e30])
@pytest.mark.parametrize("kind", ["pixels", "bytes", "wide integers", "standardised"])
def test_a_layers_products(kind, size):
    """Against NumPy. One unit's weights and deltas follow a row and a column, for big sums."""
    X, chance = KINDS[kind][0].astype("f").astype("d"), np.random.default_rng(1)
    d, rows = X.shape[1], list(range(3, 43))
    A = np.c_[X[rows], np.ones(len(rows))]
    W, D = chance.normal(size=(9, d + 1)) * size, chance.normal(size=(len(rows), 9)) * size
    W[0], D[:, 0], D[:, 1], D[5] = -3 * size * A[0], 3 * size * A[:, 0], 0, 0
    layer, gradient = Layer("f", 0, d, 9), [size] * W.size
    tile = [tuple(row) for row in X[rows].tolist()]
    layer.accumulate(gradient, tile, D.ravel().tolist())
    back = layer.backward(W.ravel().tolist(), D.ravel().tolist(), None)
    for found, expected in (
        (layer.forward(W.ravel().tolist(), tile), A @ W.T),
        (gradient, D.T @ A + size),
        (back, D @ W[:, :d]),
    ):
        assert found == pytest.approx(expected.ravel(), rel=0, abs=2e-7 * abs(expected).max())
    assert gradient[d + 1 : 2 * d + 2] == [size] * (d + 1) and not any(back[5 * d : 6 * d])


@pytest.mark.parametrize("count", range(11))
def test_subtracting_many_vectors(count):
    chance = np.random.default_rng(count)
    vectors, factors = chance.normal(size=(12, 5)), chance.normal(size=12) * (np.arange(12) != 2)
    target = [1.0] * 5
    subtract_all(target, factors, count, vectors.__getitem__)
    assert target == pytest.approx(1 - factors[:count] @ vectors[:count])


def test_sums():
    arrays = packed("i", [0, 0, 1, 4, 6]), packed("H", [2, 0, 1, 2, 3, 3]), packed("f", range(1, 7))
    for m in range(4):
        totals = [make(*arrays).total(m, [0.5, -1, 2, 8]) for make in (Sums, GatheredSums)]
        assert totals[0] == totals[1]


@pytest.mark.parametrize("metric", range(6))
@pytest.mark.parametrize("n, k", [(3, 5), (30, 4), (300, 4), (30, 20)])
def test_search(metric, n, k):
    data, found = packed("f", np.random.default_rng(n).integers(-2, 3, 3 * n)), []
    for make in (NeighborSearch, TupleSearch):
        search, nearest = make(data, "f", 3, metric, 3.0), Nearest(k)
        search.rank((1.0, 0.0, 2.0), range(n // 2, n), nearest)
        search.scan((1.0, 0.0, 2.0), n // 2, nearest)
        found.append([list(part[: nearest.count]) for part in (nearest.rows, nearest.distances)])
    assert found[0][0] == found[1][0] and found[0][1] == pytest.approx(found[1][1])


INTEGER_SCRIPT = """
class Fields:
    def __init__(self, **fields):
        for name in fields:
            setattr(self, name, fields[name])

def exercise(make, packed, zeros, cases):
    found = []
    for rows, queries, table, coefs, low, shift, squared in cases:
        rows, table, coefs = packed("b", rows), packed("h", table), packed("h", coefs)
        ops, sums, levels, query = make(), zeros("i", 6), zeros("b", 6), zeros("b", 9)
        for values in queries + queries:  # a twin may remember the first round
            found.append(ops.take(values, query, 9))
            ops.layer(rows, 0, packed("i", [-7, 0, 1 << 28, 3, 4, 5, 6]), 1, query, 9, sums, 6)
            found.append(list(sums))
            make().activate(sums, 6, packed("h", [v >> 8 for v in table]), 0, low, shift, levels)
            found.append(list(levels))
            model = Fields(n_inputs=9, n_vectors=6, squared=squared, vectors=rows, values=sums)
            model.low, model.shift, model.knots = low, shift, table
            values = ops.kernel_values(model, query)
            found.append([int(value) for value in values])
            index = packed("H", [5, 0, 2, 2])
            for start, stop in ((0, 0), (0, 1), (1, 4)):
                found.append(ops.weighted(coefs, index, values, start, stop))
            for metric in range(4):
                rank, far = zeros("i", 3), zeros("i", 3)
                ops.nearest(rows, 6, query, 9, metric, 3, rank, far)
                found.append(list(rank) + list(far))
        found.append(ops.take([0] * 8 + [128], query, 9))
    return found
"""


def integer_cases():
    chance = random.Random(0)

    def some(count, reach):
        return [
            chance.choice([-reach, reach - 1, chance.randrange(-reach, reach)])
            for _ in range(count)
        ]

    settings = [(0, 0, 1), (0, 6, 1), (0, 29, 1), (900, 5, 1), (-40000, 4, 0), (0, 3, 0)]
    return [
        [some(45, 128) + [0] * 9, [some(9, 128), [0] * 9], some(257, 32768), some(4, 8000), *own]
        for own in settings
    ]


def exercise_here(make):
    names = {}
    exec(INTEGER_SCRIPT, names)
    return names["exercise"](make, packed, zeros, integer_cases())


def test_integer_loops_in_lanes():
    assert exercise_here(LaneOps) == exercise_here(IntegerOps)


def test_the_widest_rows_give_the_largest_sums():
    low, high, out = packed("b", [-128] * 8192), packed("b", [127] * 8192), zeros("i", 1)
    for how, expected in enumerate([-128 * 127 * 8192, 255 * 255 * 8192]):
        IntegerOps().row_sums(low, 0, [], high, 8192, out, 1, how)
        assert out[0] == expected


def test_only_a_row_of_signed_bytes_is_taken():
    out = zeros("b", 3)
    assert IntegerOps().take((1, -2, 3), out, 3) and list(out) == [1, -2, 3]
    rows = [packed("B", [1, 128, 0]), packed("h", [1, 2, 256]), packed("f", [1, 2, 3]), {1, 2, 3}]
    for row in rows + [bytearray([0, 0, 200]), [1, 2, 1 << 70], [1, 2, None], "abc"]:
        assert not IntegerOps().take(row, out, 3)


FITS = """
from tinyml.linear_model import LogisticRegression
from tinyml.matrix import Matrix
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import MLPClassifier
from tinyml.ensemble import RandomForestClassifier
from tinyml.svm import SVC
X, y, found = Matrix(72, 16, "b"), [i % 3 for i in range(72)], []
for i in range(72):
    X.append([(i * i * j + 7 * j * j) % 5 - 2 + 2 * (j % 3 == i % 3) for j in range(16)])
brief = {"batch_size": 24, "tol": 9, "n_iter_no_change": 2}
for model in (
    SVC(tol=1e-5, decision_function_shape="ovo"),
    SVC(kernel="poly", tol=1e-5, decision_function_shape="ovo"),
    LogisticRegression(C=0.05),
    MLPClassifier((8,), "tanh", learning_rate_init=0.01, **brief),
    MLPClassifier((8,), solver="sgd", learning_rate_init=0.1, **brief),
    KNeighborsClassifier(30, weights="distance"),
    RandomForestClassifier(4, max_depth=2),
):
    scores = getattr(model.fit(X, y), "decision_function", None) or model.predict_proba
    found.extend(scores(X[:3] + [[0.5] * 16]).tolist())
print(found)
"""


@pytest.mark.parametrize("runtime", ["portable", "single", "micropython", "wasm"])
def test_whole_fits_agree(runtime, tmp_path):
    expected = np.array(json.loads(run("cpython", FITS, tmp_path)))
    assert json.loads(run(runtime, FITS, tmp_path)) == pytest.approx(expected, abs=5e-3)
