"""The convolutional network. The conformance cases hold its outputs and whole fits to NumPy's."""

import numpy as np
import pytest

from tinyml.models.convolutional import layers_of
from tinyml.solvers.network.convolutional import network_of
from tests.conformance.generate.convolutional import NETWORKS, gradient, outputs, shapes_of, sizes
from tests.runtimes import ROOT, run
from tinyml.modelfile import load
from tinyml.neural_network import CNNClassifier
from tinyml.quantization import quantize


@pytest.mark.parametrize("share", [1, 1e-9])
@pytest.mark.parametrize("name", NETWORKS)
def test_the_gradient_is_that_of_complex_steps(name, share):
    _, shape, layers = NETWORKS[name]
    shapes, chance = shapes_of(shape, layers), np.random.default_rng(0)
    ends = np.cumsum([n * (taps + 1) for n, taps in shapes])
    w, X, y = (
        chance.normal(0.1, 0.5, ends[-1]),
        chance.normal(size=(4, np.prod(shape))),
        [0, 1, 2, 1],
    )

    def loss(w):
        parts = [part.reshape(n, -1) for part, (n, _) in zip(np.split(w, ends), shapes)]
        z = outputs(shape, layers, parts, X)
        return (np.log(np.exp(z).sum(axis=1)) - z[range(4), y]).sum()

    network, found = network_of("d", layers_of([*map(int, sizes(shape, layers))])), [0.0] * len(w)
    total = network.accumulate(w.tolist(), found, [*map(tuple, X.tolist())], y, share)
    assert total / share == pytest.approx(loss(w))
    assert np.divide(found, share) == pytest.approx(gradient(loss, w), abs=1e-7)


def strokes(seed, n):
    """Noisy 12 x 12 pictures of grey levels, with a stroke across or down, anywhere."""
    chance = np.random.default_rng(seed)
    X, y = chance.normal(100, 10, (n, 12, 12)), np.arange(n) % 2
    for picture, is_down in zip(X, y):
        at, start = chance.integers(2, 10), chance.integers(2, 6)
        (picture.T if is_down else picture)[at, start : start + 5] += 100
    return X.reshape(n, -1).tolist(), y.tolist()


def test_it_finds_a_pattern_anywhere_with_no_scaler_and_so_does_its_copy():
    (X, y), (test, truth) = strokes(0, 32), strokes(1, 40)
    model = CNNClassifier((12, 12, 1), [(6, 3, 1)], pooling="mean", batch_size=4, max_iter=10)
    model.set_params(learning_rate_init=0.05).fit(X, y)
    copy = quantize(model, X)
    assert model.score(test, truth) > 0.95 and model.n_iter_ == len(model.loss_curve_) == 10
    scores = np.array(model.decision_function(test))
    assert copy.decision_function(test) == pytest.approx(scores, abs=0.05 * abs(scores).max())


def test_each_pass_asks_for_each_row_afresh_and_learns_what_it_gets():
    asked = []

    def mirrored(row, number, generator):
        asked.append((number, generator.below(1000)))
        return row[::-1]

    X, y = [[0, 1, 2], [2, 1, 0]], ["up", "down"]
    model = CNNClassifier(augment=mirrored, max_iter=20).fit(X, y)
    assert sorted(number for number, _ in asked) == [0] * 20 + [1] * 20
    assert len(set(asked)) > 30 and model.predict(X) == ["down", "up"]
    with pytest.raises(ValueError, match="has 1 columns"):
        model.set_params(augment=lambda *_: [0]).fit(X, y)


@pytest.mark.parametrize("shape, like", [((12, 12, 1), "shift"), ((144, 1), None)])
def test_only_pictures_are_shifted_by_default(shape, like):
    X, y = strokes(0, 4)
    losses = {
        augment: CNNClassifier(shape, [(2, 3, 3)], augment=augment, max_iter=1).fit(X, y).loss_
        for augment in ("auto", "shift", None)
    }
    assert losses["auto"] == losses[like] and losses["shift"] != losses[None]


def test_a_bright_border_is_no_far_column():
    X, y = strokes(0, 12)
    X = np.array(X)
    X[:, :12] = 254 + np.arange(12)[:, None] % 2
    model = CNNClassifier((12, 12, 1), [(2, 3, 3)], max_iter=1).fit(X, y)
    assert model._predictor().transformed(X[:1]) == [pytest.approx(X[0])]


@pytest.mark.parametrize(
    "params, words",
    [
        ({"input_shape": (2, 2)}, r"input_shape \(2, 2\) needs rows of 4 numbers, not 3"),
        ({"input_shape": (3,)}, "length, channels"),
        ({"layers": (16, 24)}, "filters, size, stride"),
        ({"layers": [(60000, 3, 1)] * 2}, "2\\*\\*24 weights"),
    ],
)
def test_a_wrong_shape_is_named(params, words):
    with pytest.raises(ValueError, match=words):
        CNNClassifier(**params).fit([[0, 1, 2], [2, 1, 0]], [0, 1])


SCRIPT = """
from tinyml.neural_network import CNNClassifier
from tinyml.quantization import quantize

X = [[0, 1, 2, 0, 0], [2, 1, 0, 0, 0], [0, 0, 0, 1, 2], [0, 0, 2, 1, 0]]
model = CNNClassifier(None, [(4, 3, 1), (4, 2, 1)], learning_rate_init=0.1, max_iter=12)
model.fit(X, [0, 1, 0, 1])
print(model.predict(X), quantize(model, X).predict(X))
"""


@pytest.mark.parametrize("runtime", ["single", "monty"])
def test_it_learns_elsewhere(runtime, tmp_path):
    assert run(runtime, SCRIPT, tmp_path).strip() == "[0, 1, 0, 1] [0, 1, 0, 1]"


@pytest.mark.parametrize("name, output", [("convolutional", 4), ("8-bit-convolutional", 3)])
def test_the_samples_open(name, output):
    """They hold the examples of the spec's V1 and V2."""
    assert load(ROOT / f"tests/samples/v3/{name}.tml").predict([[5, 2, 4]]) == [output]
