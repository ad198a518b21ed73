"""The batch profile's networks: scikit-learn's training, from the starting weights of O6."""

import numpy as np
from sklearn import neural_network

from tests.conformance.generate import ANY, SKLEARN, blobs, eighths, error
from tests.conformance.generate.core import draws
from tests.conformance.generate.fitting import QUERIES, Fits, answers, column

ACTIVATIONS = {"relu": lambda z: np.maximum(z, 0), "tanh": np.tanh}


def trained(learner, params, X, y):
    """The outputs for QUERIES."""
    model = getattr(neural_network, learner)(**params)
    source = draws(params.get("random_state", 0))

    def first_weights(n_in, n_out, dtype):
        uniform = [(next(source) + 0.5) / 32362 for _ in range(n_out * (n_in + 1))]
        units = (2 * np.reshape(uniform, (n_out, n_in + 1)) - 1) * np.sqrt(6 / (n_in + n_out))
        return units[:, :-1].T.copy(), units[:, -1].copy()

    model._init_coef = first_weights
    model.fit(X, y)
    signals = QUERIES
    for weights, biases in zip(model.coefs_, model.intercepts_):
        outputs = signals @ weights + biases
        signals = ACTIVATIONS[model.activation](outputs)
    return outputs


def add_cases(suite):
    fits = Fits(suite, "B17")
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
