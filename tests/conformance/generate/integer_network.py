"""The network of docs/spec/integer-training.md, written from that page in 64-bit integers."""

import itertools
import math

import numpy as np

from tests.conformance.generate.core import below, shuffle
from tests.conformance.generate.online_reference import Learner

Z, TOP = 2**23 + 2**15, 2**24 - 1
POWERS = np.array(
    list(itertools.accumulate(range(127), lambda P, _: (15391 * P + 8192) >> 14, initial=32768))
)


def levels(W):
    return (W >> 16) - 128


class IntegerNetwork(Learner):
    """`met` names the limits that it has run into, so that a case can insist on one."""

    def start(self, X, m):
        self.met, self.layers = set(), []
        hidden = self.params["hidden_layer_sizes"]
        for n_inputs, n_units in itertools.pairwise([X.shape[1], *hidden, m]):
            width = n_inputs + 1
            root = max(4, math.ceil(math.sqrt(width)))
            reach = (98304 if self.layers else 49152) // root if hidden else 0
            drawn = [below(self.source, 2 * reach + 1) for _ in range(n_units * width)]
            self.layers.append(Z + 256 * (np.reshape(drawn, (n_units, width)) - reach))
        self.ends, self.gains = self.first_ranges(X.astype(int))
        self.R0 = math.floor(2**21 * self.params["learning_rate_init"] + 0.5)
        self.R = self.R0 >> 1

    def first_ranges(self, X):
        return np.ones_like(X[0]), np.full_like(X[0], 127 * (abs(X[0]).max() < 32))

    def stretched(self, x):
        return np.where(self.gains > 0, (2 * np.array(x) - self.ends) * self.gains, x)

    def held(self, name, values, low, high):
        self.met |= {f"least {name}"} if np.any(values < low) else set()
        self.met |= {f"most {name}"} if np.any(values > high) else set()
        return np.clip(values, low, high)

    def signals(self, x):
        found = [np.r_[x, 128].astype(int)]
        for W in self.layers[:-1]:
            found.append(np.r_[np.clip((levels(W) @ found[-1] + 64) >> 7, 0, 127), 128])
        return found

    def sums(self, x):
        return levels(self.layers[-1]) @ self.signals(x)[-1]

    def errors(self, sums, c):
        scores = sums if len(sums) > 1 else np.r_[0, sums]
        powers = POWERS[self.held("place", (scores.max() - scores + 128) >> 8, 0, 127)]
        shares = (512 * powers + (powers.sum() >> 1)) // powers.sum()
        return (512 * (np.arange(len(scores)) == c) - shares)[-len(sums) :]

    def step(self, x, c):
        shifts = abs(2 * x.astype(int) - self.ends)
        self.gains = np.minimum(self.gains, 127 // np.maximum(shifts, 1))
        x = self.stretched(x)
        errors, signals = self.errors(self.sums(x), c), self.signals(x)
        for depth in reversed(range(len(self.layers))):
            W, inputs = self.layers[depth], signals[depth]
            wanted = self.R * (128 if depth else 32) // (len(inputs) + 16)
            pushes = (errors * self.held("rate", wanted, 1, 524287) + 512) >> 10
            if not wanted and pushes.any():
                self.met.add("a push at the least rate")
            if depth:
                errors = np.where(inputs > 0, (64 + errors @ levels(W)) >> 7, 0)[:-1]
                for level in (126, 127):
                    self.met |= {f"{e > 0} at {level}" for e in errors[inputs[:-1] == level]}
                errors[(inputs[:-1] == 127) & (errors > 0)] = 0
                errors = self.held("error", errors, -1023, 1023)
            self.layers[depth] = self.held("weight", W + np.outer(pushes, inputs), 0, TOP)

    def reclassify(self, classes):
        W = self.layers[-1]
        lists = W if len(self.classes) > 2 else [Z + (Z - W[0]) // 2, Z + (W[0] - Z) // 2]
        own = dict(zip(self.classes, lists))
        W = np.array([own.get(label, sum(own.values()) // len(own)) for label in classes])
        if len(W) == 1:
            W = np.full_like(W, Z)
        elif len(W) == 2:
            gaps = W[1:] - W[:1]
            if (self.held("gap", Z + gaps, 0, TOP) != Z + gaps).any():
                gaps >>= 1
            W = self.held("half gap", Z + gaps, 0, TOP)
        self.layers[-1], self.classes = W, classes


class FittedNetwork(IntegerNetwork):
    """N6: its one batch is a fit."""

    def first_ranges(self, X):
        widths = np.ptp(X, axis=0)
        gains = np.where((widths > 0) & (widths < 64), 127 // np.maximum(widths, 1), 0)
        return X.min(axis=0) + X.max(axis=0), gains

    def take_rows(self, X, y):
        passes = min(max(20, math.ceil(2000 / len(X))), self.params["max_iter"])
        order = list(range(len(X)))
        for p in range(passes):
            self.R = self.R0 >> (5 * p // passes)
            if self.params["shuffle"]:
                shuffle(self.source, order)
            for i in order:
                self.step(X[i], self.classes.index(y[i]))
