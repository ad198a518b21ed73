"""Convolutional networks: V1 and V2 of the models-3 profile, and V3 of batch-3."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tests.conformance.generate import HAND, SPEC, eighths, integers, near
from tests.conformance.generate.core import draws
from tests.conformance.generate.files import head, rounding, stage
from tests.conformance.generate.fitting import Fits, answers
from tests.conformance.generate.origins import tml3
from tests.conformance.generate.specimens import array, given, made
from tests.conformance.generate.verdicts import Kind

# What each case catches, its picture's shape, and each layer's count, rows, columns and stride.
NETWORKS = {
    "series": ("channels that lie apart", (1, 9, 2), [(3, 1, 3, 2), (3, 1, 4, 1)]),
    "mean": ("only one patch in the last layer", (1, 8, 1), [(9, 1, 3, 1), (3, 1, 2, 2)]),
    "picture": ("rows taken for columns", (6, 5, 2), [(8, 3, 2, 2), (2, 1, 2, 1), (3, 2, 1, 1)]),
    "alone": ("a ReLU after the last layer", (3, 3, 1), [(3, 2, 2, 1)]),
}


def patches(pictures, rows, columns, stride):
    """By picture, down, across and tap."""
    windows = sliding_window_view(pictures, (rows, columns), (1, 2))[:, ::stride, ::stride]
    return np.moveaxis(windows, 3, 5).reshape(*windows.shape[:3], -1)


def shapes_of(shape, layers):
    """Each layer's filters and taps."""
    channels = [shape[2], *(layer[0] for layer in layers)]
    return [(n, rows * columns * c) for (n, rows, columns, _), c in zip(layers, channels)]


def outputs(shape, layers, weights, X):
    """V1. Each of `weights` has a row for each filter, with its bias last."""
    signal = np.reshape(X, (-1, *shape))
    for (_, *patch), own in zip(layers, weights):
        sums = patches(signal, *patch) @ own[:, :-1].T + own[:, -1]
        signal = np.where(sums.real > 0, sums, 0)
    return sums.mean(axis=(1, 2))


def sizes(shape, layers, d=None, m=None):
    return [given(d, int(np.prod(shape))), given(m, layers[-1][0]), *shape, *np.ravel(layers)]


def add_predictions(add):
    model = stage(30, sizes((1, 3, 1), [(1, 1, 2, 1), (1, 1, 1, 1)]), "f", [1, -1, 0, 2, 1])
    args = [tml3(model), [[5, 2, 4]]]
    add("outputs", "convolutional", "V1", "a filter turned round", HAND, args, near([[4]], 9))
    for seed, (name, (catches, shape, layers)) in enumerate(NETWORKS.items()):
        words, name = sizes(shape, layers), f"convolutional-{name}"
        weights = [eighths(seed + n, n, taps + 1) for n, taps in shapes_of(shape, layers)]
        X = eighths(seed, 3, words[0])
        scale = outputs(shape, layers, [abs(own) for own in weights], abs(X))
        file = tml3(stage(30, words, "f", np.concatenate(weights, None)))
        expected = near(outputs(shape, layers, weights, X), scale)
        add("outputs", name, "V1", catches, SPEC, [file, X], expected)

        weights = [integers(seed + n, -128, 127, taps, n) for n, taps in shapes_of(shape, layers)]
        biases = [integers(seed, -999, 999, layer[0]) for layer in layers]
        X = integers(seed, -128, 127, 3, words[0])
        signal, shifts = X.reshape(-1, *shape), [7, 8][: len(layers) - 1]
        for (_, *patch), own, bias, shift in zip(layers, weights, biases, [*shifts, 0]):
            sums = patches(signal, *patch) @ own + bias
            signal = np.clip(sums // 2**shift, 0, 127)
        arrays = np.concatenate(weights, None) + 128, np.concatenate(biases), shifts, [0.5]
        file = tml3(rounding(words[0]), stage(31, words, "Biif", *arrays), *head(3, [0, 1, 2]))
        expected = [[own, int(own.argmax())] for own in sums.sum(axis=(1, 2))]
        add("sums", name, "V2", catches, SPEC, [file, X], expected)


def network(shape=(3, 4, 2), layers=((2, 2, 2, 1), (1, 1, 1, 2)), d=None, m=None):
    count = sum(n * (taps + 1) for n, taps in shapes_of(shape, layers))
    return made(30, [*map(int, sizes(shape, layers, d, m))], weights=array("f", count))


def network8(shape=(3, 4, 2), layers=((2, 2, 2, 1), (1, 1, 1, 2)), d=None, m=None):
    """Its last layer has two patches."""
    return made(
        31,
        network(shape, layers, d, m).sizes,
        weights=array("B", sum(n * taps for n, taps in shapes_of(shape, layers)), 128),
        biases=array("i", sum(layer[0] for layer in layers)),
        shifts=array("i", len(layers) - 1),
        unit=array("f", 1, 1),
    )


def add_verdicts(suite):
    floats = Kind(suite, "a convolutional network", network)
    in_bytes = Kind(suite, "an 8-bit convolutional network", network8)
    for kind in (floats, in_bytes):
        kind.basics()
        kind.size("d", outside=[23, 25])
        kind.size("m", outside=[2])
        for detail, layers, is_sound in (
            ("one patch", [(1, 3, 4, 65535)], True),
            ("too tall a patch", [(1, 4, 4, 1)], False),
            ("too wide a patch", [(1, 2, 2, 2), (1, 1, 3, 1)], False),
            ("a stride of 0", [(1, 3, 4, 0)], False),
            ("too long a stride", [(1, 3, 4, 65536)], False),
            ("16 layers", [(1, 1, 1, 1)] * 16, True),
            ("17 layers", [(1, 1, 1, 1)] * 17, False),
        ):
            kind.judge(detail, kind.build(layers=layers), is_sound)
        for n in (256, 257):
            kind.judge(f"{n} large pictures", kind.build((64, 64, 1), [(n, 1, 1, 1)]), n == 256)
    in_bytes.refuses("an 8-bit convolutional network with no rounding", network8())
    in_bytes.positive("unit")
    in_bytes.values("shifts", [0, 29], [-1, 30])
    in_bytes.item("biases", 0, [2**29, -(2**29)], [2**29 + 1, -(2**29) - 1])
    in_bytes.item("biases", 2, [2**29 - 1], [2**29, -(2**29)])
    heavy = network8().holding(0, weights=127, biases=2**29 - 127)
    in_bytes.judge("a weight that may overflow", heavy, False)
    for n in (8192, 8193):
        in_bytes.judge(f"{n} taps", network8((1, n, 1), [(1, 1, n, 1)]), n == 8192)


def gradient(loss, w):
    """By complex steps, which owe nothing to back-propagation, and lose no digits."""
    return np.array([loss(w + step).imag for step in 1e-30j * np.eye(len(w))]) / 1e-30


def trained(shape, layers, X, y, n_passes, rate, alpha, class_weights=None, seed=0):
    """V3, in one batch. Returns a function from rows to outputs."""
    by_channel = np.reshape(X, (-1, shape[2]))
    shapes, source = shapes_of(shape, layers), draws(seed)
    start = []
    for n, taps in shapes:
        uniform = (np.array([next(source) for _ in range(n * taps)]) + 0.5) / 32362
        start.append(np.c_[(2 * uniform.reshape(n, taps) - 1) * np.sqrt(6 / taps), np.zeros(n)])

    def split(w):
        parts = np.split(w, np.cumsum([own.size for own in start])[:-1])
        return [part.reshape(own.shape) for part, own in zip(parts, start)]

    def predict(w, rows):
        scaled = (np.reshape(rows, (-1, shape[2])) - by_channel.mean(0)) / by_channel.std(0)
        return outputs(shape, layers, split(w), scaled)

    def loss(w):
        z = predict(w, X)
        z = z if z.shape[1] > 1 else np.c_[np.zeros(len(z)), z]
        losses = np.log(np.exp(z).sum(axis=1)) - z[np.arange(len(y)), y]
        penalty = alpha * sum((own[:, :-1] ** 2).sum() for own in split(w)) / 2
        return (
            losses @ (np.take(class_weights, y) if class_weights else y * 0 + 1) + penalty
        ) / len(y)

    w, mean, square = np.concatenate(start, None), 0, 0
    for t in range(1, n_passes + 1):
        g = gradient(loss, w)
        mean, square = 0.9 * mean + 0.1 * g, 0.999 * square + 0.001 * g * g
        size = rate * (1 - (t - 1) / n_passes) * np.sqrt(1 - 0.999**t) / (1 - 0.9**t)
        w = w - size * mean / (np.sqrt(square) + 1e-8)
    return lambda rows: predict(w, rows)


def add_fits(fits):
    series = {"input_shape": [7, 2], "layers": [[3, 3, 2]]}
    picture = {"input_shape": [5, 4, 1], "layers": [[3, 2, 1], [2, 5, 1]], "augment": None}
    mean = {**series, "pooling": "mean", "class_weight": {0: 3}}
    for name, catches, params, shape, layers in (
        ("series", "a constant rate", series, (1, 7, 2), [(3, 1, 3, 2), (3, 1, 3, 1)]),
        ("mean", "pooling or class_weight ignored", mean, (1, 7, 2), [(3, 1, 3, 2), (1, 1, 1, 1)]),
        (
            "picture",
            "errors of patches not added up",
            picture,
            (5, 4, 1),
            [(3, 2, 2, 1), (2, 4, 3, 1), (3, 1, 1, 1)],
        ),
    ):
        k = max(layers[-1][0], 2)
        X, y = 3 + eighths(k, 8, np.prod(shape), reach=4), np.arange(6) % k
        weights = [3, 1] if "class_weight" in params else None
        predict = trained(shape, layers, X[:6], y, 4, 0.0625, 0.5, weights)
        params = {**params, "max_iter": 4, "learning_rate_init": 0.0625, "alpha": 0.5}
        expected = answers(predict(X[4:]), 2e-3, range(k))
        fits.fit(
            f"CNNClassifier-{name}",
            catches,
            "CNNClassifier",
            params,
            X[:6],
            y,
            X[4:],
            expected,
            SPEC,
        )
    args = "CNNClassifier", {"input_shape": [2, 1]}, [[0], [1]], [0, 1]
    fits.refused("CNNClassifier-shape", "a shape that is not the row's", *args)


def add_cases(suite):
    add_predictions(suite.of("models-3").add)
    add_verdicts(suite.of("models-3"))
    add_fits(Fits(suite.of("batch-3"), "V3"))
