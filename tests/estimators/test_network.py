"""Back-propagation and the networks."""

import itertools
import random

import numpy as np
import pytest
from sklearn import neural_network

from tinyml.core.buffers import packed, zeros
from tinyml.models.network import n_weights
from tinyml.solvers import losses
from tinyml.solvers.network.backprop import Backprop
from tests.data import lists, split
from tinyml.neural_network import MLPClassifier, MLPRegressor

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
patient = pytest.mark.filterwarnings("ignore:.*did not converge")


def test_the_witness():
    weights = packed("d", [0.5, -0.5, 0.25, 0.75, 0.25, -0.25, 0.5, -0.75, 0.125])
    network, gradient = Backprop("d", [2, 2, 1], 1, losses.SIGMOID_SQUARED), zeros("d", 9)
    loss = network.accumulate(weights, gradient, [(1.0, 0.5)], [1], 1.0)
    assert loss == pytest.approx((1 - 0.486931356) ** 2 / 2, abs=1e-9)
    deltas = [-gradient[at] for at in (2, 5, 8)]  # a bias's input is 1
    assert deltas == pytest.approx([0.015061333, -0.021831382, 0.128179534], abs=1e-9)


@pytest.mark.parametrize("activation, loss, m", [*itertools.product(range(4), range(4), (1, 3))])
def test_finite_differences_confirm_the_gradient(activation, loss, m):
    chance, widths = random.Random(activation + 4 * loss), [9, 4, 3, m]
    size, network = n_weights(widths), Backprop("d", widths, activation, loss)
    weights = packed("d", [chance.uniform(-1, 1) for _ in range(size)])
    inputs = [[chance.uniform(-1, 1) for _ in range(9)] for _ in range(3)]
    targets = [[0.3] * m] * 3 if loss == losses.SQUARED else [0, 1, 1]

    def evaluate(gradient):
        penalty = network.penalty(weights, gradient, 0.1, 0.02)
        return penalty + network.accumulate(weights, gradient, inputs, targets, 1 / 3)

    gradient, slopes = zeros("d", size), []
    evaluate(gradient)
    for k, weight in enumerate(weights):
        ends = []
        for nudge in (1e-6, -1e-6):
            weights[k] = weight + nudge
            ends.append(evaluate(zeros("d", size)))
        weights[k] = weight
        slopes.append((ends[0] - ends[1]) / 2e-6)
    assert list(gradient) == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize(
    "params",
    [
        {"solver": "adam"},
        {"solver": "sgd", "activation": "tanh"},
        {"solver": "sgd", "nesterovs_momentum": False, "activation": "logistic"},
    ],
)
def test_steps_from_the_same_weights_are_scikit_learns(params):
    X, _, y, _ = split("wine")
    params = {
        "learning_rate_init": 0.02,
        "alpha": 0.1,
        "batch_size": 16,
        "shuffle": False,
        **params,
    }
    ours = MLPClassifier((5, 4), **{**params, "learning_rate_init": 1e-30}).partial_fit(
        X[:1], y[:1], [0, 1, 2]
    )
    ours = MLPClassifier((5, 4), **params), ours.coefs_, ours.intercepts_
    theirs = neural_network.MLPClassifier((5, 4), **params).partial_fit(X, y, classes=[0, 1, 2])
    del theirs._optimizer
    theirs.coefs_, theirs.intercepts_ = [[np.array(layer) for layer in part] for part in ours[1:]]
    theirs.partial_fit(X, y, classes=[0, 1, 2])
    assert ours[0].partial_fit(X, y).predict_proba(X) == pytest.approx(
        theirs.predict_proba(X), abs=1e-4
    )


@patient
def test_digits():
    X, test, y, truth = split("digits")
    params = {"batch_size": 32, "max_iter": 60, "random_state": 0}
    ours = MLPClassifier((32,), **params).fit(X, y)
    theirs = neural_network.MLPClassifier((32,), **params).fit(X, y)
    assert ours.score(test, truth) >= max(0.96, theirs.score(test, truth) - 0.015)
    assert len(ours.loss_curve_) == ours.n_iter_ and ours.loss_curve_[-1] < ours.loss_curve_[0] / 10
    assert ours.nbytes() == 4 * (65 * 32 + 33 * 10 + 32 + 10 + 1)


def test_early_stopping_keeps_the_best_weights():
    X, test, y, truth = split("breast_cancer")
    model = MLPClassifier((8,), learning_rate_init=0.02, early_stopping=True).fit(X, y)
    scores = model.validation_scores_
    assert model.n_iter_ == len(scores) == scores.index(max(scores)) + 12
    with pytest.warns(RuntimeWarning):
        shorter = MLPClassifier(**{**model.get_params(), "max_iter": model.n_iter_ - 11}).fit(X, y)
    assert lists(shorter.coefs_) == lists(model.coefs_) and model.score(test, truth) > 0.9


@patient
@pytest.mark.parametrize(
    "params",
    [
        {"solver": "lbfgs"},
        {"solver": "sgd", "learning_rate": "adaptive"},
        {"solver": "sgd", "learning_rate": "invscaling", "power_t": 0.1},
        {"early_stopping": True, "batch_size": 16},
    ],
)
def test_several_targets(params):
    X, _, _, _ = split("iris")
    Y = np.c_[X[:, 0] - X[:, 1], np.tanh(X[:, 2])]
    model = MLPRegressor((6,), "tanh", learning_rate_init=0.05, **params).fit(X, Y)
    assert np.shape(model.predict(X)) == Y.shape and model.score(X, Y) > 0.95


def test_divergence_is_an_error_and_leaves_nothing():
    X, y = [[1000], [2000], [3000]], [1e4, 2e4, 3e4]
    model = MLPRegressor((3,), "identity", solver="sgd", learning_rate_init=0.1)
    for learn in (model.fit, lambda X, y: [model.learn_one(*pair) for pair in zip(X * 20, y * 20)]):
        model.fit([[0], [1]], [0, 1])
        with pytest.raises(ValueError, match="diverged"):
            learn(X, y)
        with pytest.raises(RuntimeError, match="not fitted"):
            model.predict(X)
