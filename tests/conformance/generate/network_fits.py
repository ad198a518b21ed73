"""The batch profile's networks: scikit-learn's training, from the starting weights of O6."""

import numpy as np
from scipy import special
from sklearn import neural_network

from tests.conformance.generate import ANY, SKLEARN, blobs, eighths, error, repeated, within
from tests.conformance.generate.core import draws
from tests.conformance.generate.fitting import QUERIES, Fits, answers, column

ACTIVATIONS = {
    "identity": lambda z: z,
    "logistic": special.expit,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
}


def trained(learner, params, X, y, rows=QUERIES):
    """The outputs for `rows`."""
    model = getattr(neural_network, learner)(**params)
    source = draws(params.get("random_state", 0))
    spread = 2 if model.activation == "logistic" else 6

    def first_weights(n_in, n_out, dtype):
        uniform = [(next(source) + 0.5) / 32362 for _ in range(n_out * (n_in + 1))]
        units = (2 * np.reshape(uniform, (n_out, n_in + 1)) - 1) * np.sqrt(spread / (n_in + n_out))
        return units[:, :-1].T.copy(), units[:, -1].copy()

    model._init_coef = first_weights
    model.fit(X, y)
    signals = rows
    for weights, biases in zip(model.coefs_, model.intercepts_):
        outputs = signals @ weights + biases
        signals = ACTIVATIONS[model.activation](outputs)
    return outputs


def add_networks(fits):
    adam = {"hidden_layer_sizes": [4], "activation": "tanh", "learning_rate_init": 0.0625}
    sgd = {**adam, "solver": "sgd", "max_iter": 4}
    slow = {"hidden_layer_sizes": [2], "activation": "tanh", "solver": "sgd"}
    for name, catches, k, params in (
        ("defaults", "a wrong default", 2, {"max_iter": 2}),
        ("adam", "a step for each row", 3, {**adam, "max_iter": 5, "random_state": 7}),
        ("penalty", "alpha not divided by the batch's rows", 2, {**sgd, "alpha": 4}),
        ("deep", "a layer left out", 3, {**sgd, "hidden_layer_sizes": [3, 2], "momentum": 0.5}),
        ("batches", "a short last batch dropped", 2, {**sgd, "batch_size": 4, "shuffle": False}),
        ("passes", "a wrong default for max_iter", 2, {**slow, "tol": 0}),
        ("stop", "stopping at the wrong pass", 2, {**adam, "tol": 8}),
        ("patience", "n_iter_no_change ignored", 2, {**adam, "tol": 8, "n_iter_no_change": 2}),
    ):
        X, y = blobs(k, 10, k, 1)
        for learner, targets, classes in (
            ("MLPClassifier", y, range(k)),
            ("MLPRegressor", eighths(1, 10, 2) if k > 2 else eighths(1, 10), None),
        ):
            expected = answers(trained(learner, params, X, targets), 1e-3, classes)
            args = learner, params, X, targets, QUERIES, expected, SKLEARN
            fits.fit(f"{learner}-{name}", catches, *args)

    X, corner = blobs(0, 12, 4, 5)
    y = np.array(["same", "other", "other", "same"])[corner]
    params = {**adam, "hidden_layer_sizes": [8], "max_iter": 40, "batch_size": 4}
    fits.fit("MLPClassifier-xor", "a linear model", "MLPClassifier", params, X, y, X, [y, ANY])

    params = {**sgd, "activation": "identity", "learning_rate_init": 0.125, "max_iter": 50}
    args = "MLPRegressor", params, column(1000, 2000, 3000), [1e4, 2e4, 3e4], [[0]]
    fits.fit("divergence", "diverged weights kept", *args, error("diverged"))


def add_small_fit(fits, name, catches, params, x, y, rows=((0,), (1,)), bound=1e-3, classes=None):
    """It has one feature, takes its rows in order, and by default has no hidden layer."""
    learner = "MLPClassifier" if classes else "MLPRegressor"
    params, X = {"hidden_layer_sizes": [], "shuffle": False, **params}, column(*x)
    expected = answers(trained(learner, params, X, y, np.array(rows)), bound, classes)
    fits.fit(f"{learner}-{name}", catches, learner, params, X, y, rows, expected, SKLEARN)


def add_parameters(fits):
    small = {"hidden_layer_sizes": [2], "activation": "tanh", "learning_rate_init": 0.125}
    for name, catches, own in (
        ("logistic", "the starting weights of the others", {"activation": "logistic"}),
        ("long-seed", "a seed in 31 bits", {"random_state": 2**32 - 1}),
        ("betas", "a parameter of Adam ignored", {"beta_1": 0.5, "beta_2": 0.25}),
        ("zero-betas", "0 taken for nothing", {"beta_1": 0, "beta_2": 0}),
        ("epsilon", "epsilon ignored, or under the root", {"epsilon": 0.25}),
        ("steps", "Adam's t counted in passes", {"batch_size": 1}),
        ("plain-momentum", "Nesterov's step", {"solver": "sgd", "nesterovs_momentum": False}),
    ):
        for classes in (None, [0, 3]):
            params = {**small, "max_iter": 4, **own}
            add_small_fit(fits, name, catches, params, [2, -1], [0, 3], classes=classes)
    params = {"solver": "sgd", "learning_rate_init": 1, "momentum": 0, "max_iter": 4}
    add_small_fit(fits, "alpha", "a wrong default", params, [0], [0], [[256]])
    params = {"learning_rate_init": 1, "alpha": 0, "max_iter": 1}
    add_small_fit(fits, "tiny-slope", "a wrong default for epsilon", params, [2**-22], [0])
    params = {"learning_rate_init": 0.25, "max_iter": 12, "tol": 0}
    add_small_fit(fits, "decay", "a wrong default for a beta", params, [0], [0], bound=2e-4)

    # The last row is a batch by itself.
    params = {"hidden_layer_sizes": [], "shuffle": False, "solver": "sgd", "max_iter": 1}
    params["learning_rate_init"] = 0.125
    outputs = trained("MLPRegressor", params, [[0]] * 201, [0] * 200 + [8], [[0]])
    X, y = repeated([[[0]], 201]), repeated([[0], 200], [[8], 1])
    args = "MLPRegressor", params, X, y, [[0]], answers(outputs, 1e-3), SKLEARN
    fits.fit("MLPRegressor-auto", 'another size for "auto"', *args)

    # The bias is a running mean of the targets, which is highest for the rows in order. Less than
    # one order in a million comes within 0.01 of that.
    params |= {"batch_size": 1, "momentum": 0, "learning_rate_init": 1 / 16}
    X, y = [[0]] * 32, [0] * 16 + [1] * 16
    highest = trained("MLPRegressor", params, X, y, [[0]]) - 0.01
    del params["shuffle"]
    args = "MLPRegressor", params, X, y, [[0]], [ANY, within(highest - 1, 1)]
    fits.fit("MLPRegressor-shuffles", "rows in order", *args)


def add_stops(fits):
    line = {"hidden_layer_sizes": [1], "activation": "identity", "solver": "sgd", "batch_size": 2}
    for name, catches, rate, tol, patience, alpha, x, y in (
        ("least", "a loss compared with the last", 0.1, 0.001, 1, 0, [2, 2, 1], [0, 3, 3]),
        ("in-a-row", "idle passes that are not in a row", 0.1, 0.01, 2, 0, [0, 1, -2], [-2, 1, -1]),
        ("penalty", "a loss without the penalty", 0.03, 0.1, 3, 1, [0, -1, -2], [-2, 1, -1]),
        ("mean", "batches that all weigh alike", 0.03, 0.1, 3, 0, [0, -1, -2], [-2, 1, -1]),
    ):
        own = {"learning_rate_init": rate, "tol": tol, "n_iter_no_change": patience, "alpha": alpha}
        add_small_fit(fits, f"stop-{name}", catches, line | own, x, y)
    plain = {"solver": "sgd", "momentum": 0, "alpha": 0}
    params = {**plain, "learning_rate_init": 0.125, "n_iter_no_change": 1}
    add_small_fit(fits, "stop-tol", "a wrong default for tol", params, [0], [0])
    for k in (2, 3):  # no feature tells the classes apart, so the loss soon levels off
        args = {**params, "learning_rate_init": 0.5}, [0] * k, [*range(k)]
        add_small_fit(fits, f"stop-{k}", "another loss, or tol", *args, classes=range(k))

    # Each step doubles the bias's error, so the loss of pass 11 is 4 ** 10 times the first.
    # The bias starts at 1.22, so for the target 1 the first loss is far below 1.
    params = {**plain, "learning_rate_init": 3, "max_iter": 10}
    add_small_fit(fits, "growing", "giving up too soon", params, [0], [64], bound=1)
    params["max_iter"] = 11
    catches = "no 1 added to the first loss"
    add_small_fit(fits, "growing-small", catches, params, [0], [1], bound=0.1)
    # Here each step triples it. Pass 4 has 5 * 9 ** 6 times the first batch's loss, but only 9 ** 6
    # times the first pass's.
    tripling = {"learning_rate_init": 4, "max_iter": 4, "batch_size": 1}
    for n, own in ((1, {}), (2, tripling)):
        args = "MLPRegressor", {"hidden_layer_sizes": [], **params, **own}, [[0]] * n, [64] * n
        fits.fit(f"grown-{n}", "a loss that grows without end", *args, [[0]], error("diverged"))


def add_cases(suite):
    for add in (add_networks, add_parameters, add_stops):
        add(Fits(suite, "B17"))
