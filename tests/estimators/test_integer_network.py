"""MLPClassifier(arithmetic="integer")."""

import io
from array import array

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tinyml.core.buffers import SMALL_INT_MAX
from tinyml.ops import byte_layers
from tinyml.solvers.network.byte_backprop import LearningNetwork
from tinyml.solvers.network.stretching import Stretching
from tests import runtimes
from tests.benchmark import chip_network
from tests.data import split
from tests.device import integer_network, updates
from tests.device.integer_network import examples
from tests.estimators.test_all_or_nothing import on_the_board
from tests.runtimes import chip
from tests.runtimes.tools import compiled
from tinyml.modelfile import load, save
from tinyml.neural_network import MLPClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import Quantizer

SCRIPT = (runtimes.ROOT / "tests/device/integer_network.py").read_text()
X, Y = examples(60, 11, 4)
SHAPES = [(), (9,), (8, 5)]


def network(hidden=(9,), **params):
    return MLPClassifier(hidden, arithmetic="integer", **params)


def saved(model, resumable=True):
    stream = io.BytesIO()
    save(model, stream, resumable)
    return stream.getvalue()


def float_signals(model, row):
    """The layers' inputs and the scores, from the published weights."""
    signals = [np.array(row, float)]
    for weights, biases in zip(model.coefs_, model.intercepts_):
        scores = signals[-1] @ np.array(weights) + biases
        signals.append(np.clip(np.floor(32 * scores + 0.5), 0, 127) / 32)
    return signals[:-1], scores


@pytest.mark.parametrize("hidden", [(), (16,)])
def test_it_learns_as_well_as_floats(hidden):
    """tests/benchmark/chip_network.py measures this on more sets."""
    gaps = []
    for a, b, ya, yb in (split("wine", seed) for seed in range(3)):
        model = make_pipeline(Quantizer(), network(hidden)).fit(a, ya)
        gaps.append(LogisticRegression().fit(a, ya).score(b, yb) - model.score(b, yb))
    assert np.mean(gaps) < 0.015


def test_the_defaults_learn_what_no_line_can():
    corners = [[-100, -100], [-100, 100], [100, -100], [100, 100]]
    model = MLPClassifier(arithmetic="integer").fit(corners, [0, 1, 1, 0])
    assert model.predict(corners) == [0, 1, 1, 0]
    assert model.converged_ and model.loss_ == model.loss_curve_[-1] < model.loss_curve_[0]


@pytest.mark.parametrize(
    ("low", "others", "learn"),
    [(0, 2, "fit"), (100, 2, "fit"), (0, 120, "fit"), (0, 2, "partial_fit")],
)
def test_it_learns_a_column_of_two_levels(low, others, learn):
    rows = low + np.random.default_rng(0).integers(0, [2, *[others] * 5], (500, 6))
    y = rows[:, 0]
    model = getattr(network(max_iter=3), learn)(rows[:400], y[:400])
    resumed = load(io.BytesIO(saved(model)), into=MLPClassifier())
    assert model.score(rows[400:], y[400:]) == resumed.score(rows[400:], y[400:]) == 1
    expected = [float_signals(model, row)[1][0] for row in rows[:5]]
    assert model.decision_function(rows[:5]) == pytest.approx(expected, abs=0.05)
    for each in (model, resumed):
        each.partial_fit([[low + 3, -100, 0, 0, 0, 0], *rows[:9]], [low, *y[:9]])
    assert saved(resumed) == saved(model)


def test_a_step_follows_the_gradient():
    model = network().partial_fit(X[:8], Y[:8])
    layers = model._state.network.layers
    before = [np.array(layer.weights) for layer in layers]
    (_, hidden), scores = float_signals(model, X[0])
    errors = np.eye(4)[2] - np.exp(scores) / np.exp(scores).sum()
    below = np.array(model.coefs_[1]) @ errors
    below *= (hidden > 0) & ((hidden < 127 / 32) | (below < 0))
    model.learn_one(X[0], 2)
    for layer, old, error, inputs in zip(layers, before, (below, errors), (X[0], 32 * hidden)):
        wanted = layer.rate / 2 * np.outer(error, [*inputs, 128]).ravel()
        moved = (layer.weights - old)[: len(wanted)]
        assert abs(moved - wanted).max() < 0.05 * abs(wanted).max()


@pytest.mark.parametrize("hidden", SHAPES)
@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("learn", ["fit", "partial_fit"])
def test_it_predicts_from_the_weights_that_it_saves(hidden, k, learn):
    model = getattr(network(hidden), learn)(X, [c % k for c in Y])
    rows = [*X, [127] * 11, [-128] * 11]
    loaded = load(io.BytesIO(saved(model, False)))
    assert loaded.decision_function(rows) == model.decision_function(rows)
    assert [loaded.predict_quantized(row) for row in rows] == model.predict(rows)
    expected = [float_signals(model, row)[1] for row in rows]
    assert np.array_equal(np.squeeze(expected), model.decision_function(rows))


@pytest.mark.parametrize("hidden", SHAPES)
@pytest.mark.parametrize("replay_size", [0, 9])
@pytest.mark.parametrize("learn", ["fit", "partial_fit"])
def test_a_saved_network_goes_on_as_if_it_had_not_stopped(hidden, replay_size, learn):
    model = getattr(network(hidden, replay_size=replay_size, max_iter=3), learn)(X, Y)
    resumed = load(io.BytesIO(saved(model)), into=MLPClassifier())
    for each in (model, resumed):
        each.partial_fit(X[:9], [7, *Y[1:9]]).forget(1)
    assert saved(resumed) == saved(model)


def test_learn_one_is_partial_fit():
    model = network(replay_size=9).partial_fit(X[:1], Y[:1], range(4))
    for row, label, form in zip(X[1:], Y[1:], [list, tuple, np.array, np.float32] * 15):
        model.learn_one(form(row), label)
    assert saved(model) == saved(network(replay_size=9).partial_fit(X, Y))


@pytest.mark.parametrize("hidden", SHAPES[:2])
def test_classes_come_one_by_one_and_go(hidden):
    model = network(hidden, replay_size=16)
    for c in (2, 0, 3, 1):
        for row in X[c::4] * 2:
            model.learn_one(row, c)
    assert model.score(X, Y) > 0.95
    for c in (0, 1, 2):
        model.forget(c)
        assert model.score(*zip(*[pair for pair in zip(X, Y) if pair[1] > c])) > 0.95


@pytest.mark.parametrize(
    "option",
    [
        {"activation": "tanh"},
        {"solver": "lbfgs"},
        {"alpha": 0.1},
        {"batch_size": 32},
        {"learning_rate": "adaptive"},
        {"learning_rate_init": 0.5},
        {"power_t": 1},
        {"tol": 0.01},
        {"momentum": 0.5},
        {"early_stopping": True},
        {"validation_fraction": 0.2},
        {"beta_1": 0.5},
        {"beta_2": 0.5},
        {"epsilon": 1e-9},
        {"n_iter_no_change": 3},
        {"loss": "squared_error"},
        {"hidden_layer_sizes": (8193,)},
        {"arithmetic": "fixed"},
    ],
    ids=str,
)
def test_an_option_that_it_cannot_honour_is_refused_by_name(option):
    for learn in ("fit", "partial_fit"):
        with pytest.raises(ValueError, match=next(iter(option))):
            getattr(network().set_params(**option), learn)(X, Y)


def test_the_options_that_it_honours():
    def weights(**params):
        return network(**{"max_iter": 2, **params}).fit(X, Y).coefs_

    assert weights(solver="sgd", momentum=0, alpha=0.0, batch_size=1) == weights()
    for option in ({"shuffle": False}, {"random_state": 1}, {"learning_rate_init": 0.002}):
        assert weights(**option) != weights()
    stopped = network().fit(X, Y, lambda count: count > 70)
    assert (stopped.n_iter_, stopped.converged_) == (2, False)


@pytest.mark.parametrize("label", [0, 9])
@pytest.mark.parametrize(
    "row",
    [[0.5] * 11, [128] * 11, [2**32] * 11, [0] * 10, [None] * 11, array("B", [200] * 11), "a" * 11],
)
def test_a_bad_row_changes_nothing(row, label):
    model = network(replay_size=4).partial_fit(X[:2], Y[:2])
    before = saved(model)
    with pytest.raises(ValueError):
        model.learn_one(row, label)
    with pytest.raises(ValueError):
        model.partial_fit([X[0], row], [0, label])
    assert saved(model) == before


@pytest.mark.parametrize("first, then", [("float", "integer"), ("integer", "float")])
def test_the_arithmetic_cannot_change_in_mid_stream(first, then):
    model = MLPClassifier(4, arithmetic=first).partial_fit(X, Y).set_params(arithmetic=then)
    with pytest.raises(ValueError, match="arithmetic has been set anew"):
        model.learn_one(X[0], 0)


def test_a_saved_weight_out_of_range_is_refused():
    model = network().partial_fit(X, Y)
    model._state.network.layers[-1].weights[-1] = 1 << 24
    with pytest.raises(ValueError, match="invalid model"):
        load(io.BytesIO(saved(model)), into=MLPClassifier())


def test_the_widest_sums_are_small_integers():
    widest = LearningNetwork([8192, 1], 1, Stretching(8192))
    widest.set_rate(1 << 30)
    assert widest.apply([-128] * 8192)[0] == 128 * 128 * 8191  # each weight starts at -128
    assert 2 * widest.largest_output() + 128 <= SMALL_INT_MAX
    assert 8192 * 128 * byte_layers.MAX_ERROR + 64 <= SMALL_INT_MAX
    assert widest.layers[0].rate * byte_layers.MAX_ERROR + 512 <= SMALL_INT_MAX


def quantized():
    return make_pipeline(Quantizer(), network((6,), max_iter=8, max_classes=4, replay_size=6))


def test_ctrl_c_at_any_line():
    assert updates.Trial(quantized).sweep(updates.interrupted_at, updates.lines(12)) > 50


def test_a_memory_error_at_any_free_heap(tmp_path):
    source = f"print(Trial(lambda: {quantized()!r}).sweep(with_free_bytes, free_heaps(1.0)))"
    assert int(on_the_board(source, tmp_path, 300).split()[-1]) > 5


@pytest.mark.parametrize("runtime", runtimes.EVERY)
def test_every_interpreter_learns_the_same_weights(runtime, tmp_path, capsys):
    integer_network.report()
    printed = runtimes.run(runtime, SCRIPT + "report()", tmp_path, 400)
    assert printed == capsys.readouterr().out


def test_the_smallest_arm_learns_the_same_weights(capsys):
    integer_network.report()
    source = SCRIPT + "assert 'viper' in ops.__name__\nreport()"
    assert chip.run(source, heap_kb=400, arch="armv6m") == capsys.readouterr().out


@pytest.mark.parametrize(
    "runtime, machine_code", [("micropython", True), ("chip", True), ("single", False)]
)
def test_learn_one_allocates_nothing_and_checks_its_row(runtime, machine_code, tmp_path):
    source = """
import micropython
from tinyml.core.buffers import packed
def main():
    X, y = examples(30, 11, 3)
    rows, labels = [packed("b", row) for row in X], ["abc"[c] for c in y]
    for hidden, size in (((), 0), ((9,), 0), ((9, 4), 5)):
        model = MLPClassifier(hidden, arithmetic="integer", replay_size=size)
        model.partial_fit(X[:3], labels[:3])
        micropython.heap_lock()
        for i in range(30):
            model.learn_one(rows[i], labels[i])
        micropython.heap_unlock()
    for bad in (packed("B", [200] * 11), packed("f", [0.5] * 11), [2**32 + 1] * 11, [2**64] * 11):
        try:
            print(model.learn_one(bad, "a"), bad)
        except ValueError:
            pass
    print("viper" in ops.__name__)
main()
"""
    path = None if machine_code else compiled(None)
    assert runtimes.run(runtime, SCRIPT + source, tmp_path, 400, path) == f"{machine_code}\n"


def test_memory_needed_is_what_a_board_takes(tmp_path):
    source = """
import gc
from tinyml.matrix import Matrix
rows, y = examples(40, 200, 4)
X = Matrix(40, 200, "b")
for row in rows:
    X.append(row)
def held():
    gc.collect()
    return gc.mem_alloc()
def watch(count):
    during[0] = held()
    return True
def make():
    return MLPClassifier((50,), arithmetic="integer", replay_size=30)
make().fit(X, y, lambda count: True).learn_one(rows[0], 0)  # which imports all that it needs
model, online, during = make().set_params(replay_size=0), make(), [0]
before = held()
model.fit(X, y, watch)
print(during[0] - before + model.nbytes(), model.memory_needed(40, 200, 4))
before = held()
online.partial_fit(X, y)
print(held() - before, online.memory_needed(0, 200, 4, True))
"""
    for line in runtimes.run("single", SCRIPT + source, tmp_path).splitlines():
        taken, told = map(int, line.split())
        assert told - 500 < taken < told + 3200  # objects' headers are not counted


def test_the_instructions_of_learn_one():
    assert max(chip_network.instructions()) < 140_000
