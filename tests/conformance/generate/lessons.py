"""The lessons-3 profile."""

import numpy as np

from tests.conformance.generate import SPEC, eighths, within


def shifted(value, shift):
    return (value + 2**shift // 2) >> shift


class Teachable:
    """Each row of `outputs` is an output's weights, and then its bias."""

    def __init__(self, first, label):
        self.centres, self.one = np.array(first), 2**20
        self.outputs = np.zeros((1, len(first) + 1), np.int64)
        self.classes, self.typical = [label], {}

    def levels(self, row):
        return np.clip(np.floor(32 * (row - self.centres) + 0.5), -128, 127).astype(np.int64)

    def blank(self, bias):
        return np.r_[np.zeros(len(self.centres), np.int64), bias]

    def set_classes(self, classes):
        own = self.outputs
        if len(self.classes) < 3:
            own = [-own[0], own[0]] if len(self.classes) == 2 else [self.blank(self.one)]
        known = dict(zip(self.classes, own))
        rows = np.array([known.get(label, self.blank(-self.one)) for label in classes])
        self.outputs = rows if len(rows) > 2 else np.array([(rows[-1] - rows[0]) >> 1])
        self.classes = classes
        self.typical = {label: row for label, row in self.typical.items() if label in classes}

    def learn(self, row, label):
        if label not in self.classes:
            self.set_classes(sorted([*self.classes, label]))
        x, single = self.levels(row), len(self.outputs) == 1
        self.typical[label] = shifted(self.typical.get(label, x) + x, 1)
        others = [self.typical[other] for other in self.classes if other != label]
        rows = np.array([x, self.typical[label], *others])
        gram = rows @ rows.T + 127**2 + len(x) * np.diag([100] + [30] * (len(rows) - 1))
        stepped = []
        for m, output in enumerate(self.outputs):
            z, misses = rows[:2] @ output[:-1] + output[-1], np.zeros(len(rows), np.int64)
            if self.classes.index(label) == m + single:
                misses[:2] = np.maximum(self.one // 2 - z, 0)
            else:
                misses[:2] = np.minimum(-(self.one >> single) - z, 0)
            shares = np.zeros(len(rows), np.int64)
            for i in 30 * list(range(len(rows))):
                shares[i] += (2**16 * misses[i] - gram[i] @ shares) // gram[i, i]
            stepped.append(output + shifted(np.r_[shares @ rows, 127**2 * shares.sum()], 16))
        shifts = [
            next(s for s in range(31) if shifted(abs(own[:-1]).max(), s) <= 127) for own in stepped
        ]
        most = max(shifts)
        self.outputs = np.array([shifted(shifted(v, s), most - s) for v, s in zip(stepped, shifts)])
        self.one >>= most

    def answers(self, rows):
        sums = self.levels(rows) @ self.outputs[:, :-1].T + self.outputs[:, -1]
        places = sums.argmax(1) if len(self.classes) > 2 else -(sums[:, 0] > 0).astype(int)
        return [[self.classes[c] for c in places], within(sums / self.one, 1e-5)]


def add_cases(suite):
    suite, queries = suite.of("lessons-3"), eighths(1, 4, 6)
    for name, rule, catches, labels in (  # a capital forgets its class
        ("start", "L1", "another rounding, or another unit", "ab"),
        ("two", "L2", "a single output that favours one class", "abbaab"),
        ("four", "L2", "other classes' scores that drift", "abcdabcdcc"),
        ("first", "L3", "a new class that is put last", "cbaab"),
        ("forget", "L3", "a forgotten class that is still rehearsed", "abcdBacCad"),
    ):
        rows, steps = eighths(len(labels), len(labels), 6), []
        learner = Teachable(rows[0], labels[0])
        for row, label in zip(rows, labels):
            if label.isupper():
                learner.set_classes([own for own in learner.classes if own != label.lower()])
            else:
                learner.learn(row, label)
            steps.append([None if label.isupper() else row, label.lower()])
        args = ["TeachableClassifier", [], None, steps, queries]
        suite.add("learn", f"teachable-{name}", rule, catches, SPEC, args, learner.answers(queries))
