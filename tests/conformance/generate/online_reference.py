"""The learners of docs/spec/online.md, written from that page in double precision."""

import itertools
import math

import numpy as np
from scipy.special import expit, logsumexp, softmax

from tests.conformance.generate.core import KERNELS, below, draws, kernel

ACTIVATIONS = {
    "identity": lambda z: z,
    "logistic": expit,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
}
NETWORK = {"hidden_layer_sizes": [100], "activation": "relu", "solver": "adam", "alpha": 1e-4}
NETWORK |= {"learning_rate_init": 1e-3, "batch_size": 200, "loss": "log_loss"}
NETWORK |= {"momentum": 0.9, "nesterovs_momentum": True, "max_iter": 200, "shuffle": True}
NETWORK |= {"beta_1": 0.9, "beta_2": 0.999, "epsilon": 1e-8}
DEFAULTS = {
    "Perceptron": {"eta0": 1, "fit_intercept": True, "alpha": 0},
    "Pegasos": {"alpha": 0.001},
    "LogisticRegression": {"C": 1, "penalty": "l2", "fit_intercept": True},
    "KernelPegasos": {"alpha": 0.001, "kernel": "rbf", "gamma": "scale", "degree": 3, "coef0": 0},
}


class TooClose(Exception):
    """A decision was so near a tie that a right port might take it the other way."""


def clear(gap, margin=2e-4):
    """The gap itself, unless rounding could change its sign. A gap of just 0 is meant."""
    if np.any((gap != 0) & (abs(gap) < margin)):
        raise TooClose
    return gap


def signs(c, k):
    """Each output's y, for class c of k."""
    return np.array([2.0 * c - 1]) if k < 3 else 2 * np.eye(k)[c] - 1


def loss_of(loss, z, target):
    if loss == 0:
        return ((z - target) ** 2).sum() / 2
    y = signs(target, len(z))
    if loss == 1:
        z = np.r_[0, z] if len(z) == 1 else z
        return logsumexp(z) - z[target]
    if loss == 2:
        return ((expit(z) - (y > 0)) ** 2).sum() / 2
    return (np.maximum(0, 1 - y * z) ** 2).sum()


def log_loss_errors(z, y):
    return (expit(z) if len(z) == 1 else softmax(z)) - (y > 0)


class Store:
    """O8. A slot holds the time when it was filled, a row, and its label."""

    def __init__(self, capacity, when_full, source):
        self.capacity, self.when_full, self.source = capacity, when_full, source
        self.slots = []
        self.clock = 0

    def slots_of(self, label):
        return [at for at, (_, _, own) in enumerate(self.slots) if own == label]

    def drawn(self, label):
        own = self.slots_of(label)
        return own[below(self.source, len(own))]

    def add(self, row, label, classes):
        self.clock += 1
        if len(self.slots) < self.capacity:
            self.slots.append((self.clock, row, label))
            return
        giver = max([label, *classes], key=lambda other: len(self.slots_of(other)))  # the first
        oldest = min(self.slots_of(giver), key=lambda at: self.slots[at][0])
        slot = self.drawn(giver) if self.when_full == "random" else oldest
        self.slots[slot] = (self.clock, row, label)

    def forget(self, label):
        self.slots = [slot for slot in self.slots if slot[2] != label]


class Learner:
    """What O7, O9 and O11 ask of any learner. A subclass has `start`, `step` and `reclassify`."""

    classifies = True

    def __init__(self, params):
        defaults = DEFAULTS.get(type(self).__name__, NETWORK)
        self.params = {"random_state": 0, "replay_size": 0} | defaults | params
        self.started = False

    def take(self, X, y, named=()):
        """Learn a batch."""
        labels = sorted({*y, *named}) if self.classifies else []
        if not self.started:
            self.started, self.classes, self.t = True, labels, 0
            self.source = draws(self.params["random_state"])
            self.store = Store(self.params["replay_size"], "random", self.source)
            k = len(labels) if len(labels) > 2 else 1
            self.start(np.array(X), k if self.classifies else np.size(y[0]))
        for label in labels:
            if label not in self.classes:
                self.reclassify(sorted([*self.classes, label]))
        self.take_rows(np.array(X), y)

    def take_rows(self, X, y):
        for x, label in zip(X, y):
            self.t += 1
            self.step(x, self.classes.index(label))
            if self.store.capacity:
                for c, other in enumerate(self.classes):
                    if other != label and self.store.slots_of(other):
                        self.t += 1
                        self.step(self.store.slots[self.store.drawn(other)][1], c)
                self.store.add(x, label, self.classes)

    def forget(self, label):
        self.store.forget(label)
        self.started = len(self.classes) > 1
        if self.started:
            self.reclassify([other for other in self.classes if other != label])

    def follow(self, classes, steps):
        """Take the steps of a `learn` request."""
        for at, (row, y) in enumerate(steps):
            if row is None:
                self.forget(y)
            else:
                self.take([row], [y], classes if classes and not at else ())
        return self


class FloatLearner(Learner):
    """`W` has a row for each output."""

    s = 0.5

    def start(self, X, m):
        self.W = np.zeros((m, X.shape[1] + 1))

    def outputs(self, x):
        return self.W @ np.r_[x, 1]

    def latest_step(self):
        return 10 / self.params["alpha"] if self.params["alpha"] else 1e6

    def reclassify(self, classes):
        W, s = self.W, self.s
        own = dict(zip(self.classes, W if len(self.classes) > 2 else [-s * W[0], s * W[0]]))
        mean = np.mean(list(own.values()), axis=0)
        W = np.array([own.get(label, mean) for label in classes])
        self.W = W if len(W) > 2 else (W[1:] - W[:1]) / (2 * s) if len(W) == 2 else -W / s
        if len(classes) > len(self.classes):
            self.t = min(self.t, max(100, math.floor(self.latest_step())))
        self.classes = classes


class Perceptron(FloatLearner):
    s = 1

    def step(self, x, c):
        x, y = np.r_[x, self.params["fit_intercept"]], signs(c, len(self.classes))
        self.W += self.params["eta0"] * np.outer(y * (clear(y * (self.W @ x)) <= 0), x)


class Pegasos(FloatLearner):
    s = 1

    def step(self, x, c):
        x, y, alpha, t = np.r_[x, 1], signs(c, len(self.classes)), self.params["alpha"], self.t
        inside = clear(y * (self.W @ x) - 1) < 0
        self.W = self.W * (1 - 1 / t) + np.outer(inside * y, x) / (alpha * t)
        self.W[inside] /= np.maximum(1, np.sqrt(alpha * (self.W[inside] ** 2).sum(1)))[:, None]


class LogisticRegression(FloatLearner):
    def latest_step(self):
        return 1000

    def step(self, x, c):
        x, t, params = np.r_[x, 1], self.t, self.params
        q = x @ x
        self.L = q if t == 1 else self.L + (q - self.L) / min(t, 100)
        penalty = 1 / (params["C"] * t) if params["penalty"] else 0
        rate = 1 / (max(self.L, q) * math.sqrt(1 + t / 50) / 4 + penalty)
        errors = log_loss_errors(self.W @ x, signs(c, len(self.classes)))
        self.W[:, :-1] -= rate * (np.outer(errors, x[:-1]) + penalty * self.W[:, :-1])
        self.W[:, -1] -= rate * errors * params["fit_intercept"]


class KernelPegasos(FloatLearner):
    """It keeps every vector, so it serves only while they fit the budget."""

    def start(self, X, m):
        self.W, self.vectors, self.gamma = np.zeros((m, 0)), [], self.params["gamma"]
        if self.gamma == "scale" and len(X) > 1:
            self.gamma = 1 / (X.shape[1] * X.var()) if X.var() > 1e-37 else 1
        elif self.gamma in ("scale", "auto"):
            self.gamma = 1 / X.shape[1]

    def latest_step(self):
        return 1 / self.params["alpha"]

    def outputs(self, x):
        if not self.vectors:
            return np.zeros(len(self.W))
        params = self.params
        constants = KERNELS.index(params["kernel"]), self.gamma, params["coef0"], params["degree"]
        return self.W @ kernel(*constants, [x], self.vectors)[0][0]

    def step(self, x, c):
        z, y = self.outputs(x), signs(c, len(self.classes))
        if len(z) > 1:
            rival = np.argmax(np.where(y > 0, -np.inf, z))
            clear(z[y < 0] - z[rival], 2e-5 * abs(self.W).sum())
            y = np.eye(len(z))[c] - np.eye(len(z))[rival]
        self.W *= 1 - 1 / self.t
        if clear(y @ z - 1) < 0:
            self.vectors.append(x)
            self.W = np.c_[self.W, y / (self.params["alpha"] * self.t)]
        if len(self.vectors) > self.params.get("budget", 100):
            raise TooClose


class MLPClassifier(FloatLearner):
    """`layers` has a matrix for each layer, and `memory` a pair of them."""

    def start(self, X, m):
        self.s = 0.5 if self.params["loss"] == "log_loss" else 1
        self.layers = []
        for a, b in itertools.pairwise([X.shape[1], *self.params["hidden_layer_sizes"], m]):
            bound = math.sqrt((2 if self.params["activation"] == "logistic" else 6) / (a + b))
            uniform = [(next(self.source) + 0.5) / 32362 for _ in range(b * (a + 1))]
            self.layers.append(bound * (2 * np.reshape(uniform, (b, a + 1)) - 1))
        self.memory = [np.zeros((2, *W.shape)) for W in self.layers]

    def reclassify(self, classes):
        self.W = self.layers[-1]
        super().reclassify(classes)
        self.layers[-1], self.memory[-1] = self.W, np.zeros((2, *self.W.shape))

    def signals(self, x):
        """Each layer's inputs, with the constant 1."""
        found = [np.r_[x, 1]]
        for W in self.layers[:-1]:
            z = W @ found[-1]
            if self.params["activation"] == "relu":
                clear(z, 1e-5)
            found.append(np.r_[ACTIVATIONS[self.params["activation"]](z), 1])
        return found

    def outputs(self, x):
        return self.layers[-1] @ self.signals(x)[-1]

    def slopes(self, z, c):
        y, a = signs(c, len(self.classes)), expit(z)
        if self.params["loss"] == "log_loss":
            return log_loss_errors(z, y)
        return (a - (y > 0)) * a * (1 - a)

    def gradient(self, x, target):
        deltas, found = self.slopes(self.outputs(x), target), []
        for W, a in zip(self.layers[::-1], self.signals(x)[::-1]):
            found.insert(0, np.outer(deltas, a))
            slopes = {"identity": 1, "logistic": a * (1 - a), "tanh": 1 - a * a, "relu": a > 0}
            deltas = (deltas @ W * slopes[self.params["activation"]])[:-1]
        return found

    def take_rows(self, X, y):
        if self.store.capacity:
            return super().take_rows(X, y)
        targets = [self.classes.index(label) for label in y] if self.classifies else y
        size = self.params["batch_size"]
        for at in range(0, len(X), size):
            self.t += 1
            self.descend(X[at : at + size], targets[at : at + size])

    def step(self, x, target):
        self.descend([x], [target])

    def descend(self, X, targets):
        params, t = self.params, self.t
        rate, momentum = params["learning_rate_init"], params["momentum"]
        beta_1, beta_2 = params["beta_1"], params["beta_2"]
        by_layer = list(zip(*map(self.gradient, X, targets)))
        for W, (m, v), gradients in zip(self.layers, self.memory, by_layer):
            g = np.mean(gradients, axis=0)
            g[:, :-1] += params["alpha"] * W[:, :-1] / len(X)
            if params["solver"] == "sgd":
                v[:] = momentum * v - rate * g
                W += momentum * v - rate * g if params["nesterovs_momentum"] else v
            else:
                m[:], v[:] = beta_1 * m + (1 - beta_1) * g, beta_2 * v + (1 - beta_2) * g * g
                correction = math.sqrt(1 - beta_2**t) / (1 - beta_1**t)
                W -= rate * correction * m / (np.sqrt(v) + params["epsilon"])


class MLPRegressor(MLPClassifier):
    classifies = False

    def slopes(self, z, target):
        return z - target
