"""The learners of O8 and O10, written from docs/spec/online.md in double precision."""

import numpy as np

from tests.conformance.generate import within
from tests.conformance.generate.core import METRICS, apart
from tests.conformance.generate.online_reference import Learner, Store, clear

DEFAULTS = {"n_neighbors": 5, "weights": "uniform", "metric": "minkowski", "p": 2}
DEFAULTS |= {"capacity": 256, "when_full": "oldest", "reject_distance": None, "unknown_label": None}


class Neighbors(Learner):
    """KNeighborsClassifier. `t` counts the rows learned, and a `reject` of None rejects nothing."""

    def __init__(self, params):
        super().__init__(DEFAULTS | params)

    def start(self, X, m):
        self.store = Store(self.params["capacity"], self.params["when_full"], self.source)
        self.reject = self.params["reject_distance"]

    def reclassify(self, classes):
        self.classes = classes

    def take_rows(self, X, y):
        for x, label in zip(X, y):
            self.store.add(x, label, self.classes)
            self.t += 1
            if self.params["reject_distance"] == "auto" and (self.t <= 16 or self.t % 16 == 0):
                self.reject = self.usual_distance()

    def rows(self):
        return [row for _, row, _ in self.store.slots]

    def distances(self, x):
        metric = METRICS.index(self.params["metric"].replace("manhattan", "cityblock"))
        return apart(metric, self.params["p"], [x], self.rows())[0]

    def usual_distance(self):
        rows = self.rows()
        if len(rows) == 1:
            return None
        m = len(rows) // len(self.classes)
        r = max(1, min(m - 1, np.clip(m // 6, 3, 8)))
        sample = rows[:: 1 + len(rows) // 48]
        gaps = sorted(sorted(self.distances(row))[r] for row in sample)  # place 0 is the row itself
        return gaps[9 * len(gaps) // 10]

    def outputs(self, x):
        """By P7."""
        shares = np.zeros(len(self.classes))
        if not self.store.slots:
            return shares
        distances = self.distances(x)
        least = distances.min()
        if self.reject is not None and clear(least - self.reject) > 0:
            return shares
        clear(np.diff(sorted(distances)))
        for slot in np.argsort(distances, kind="stable")[: self.params["n_neighbors"]]:
            is_weighted = self.params["weights"] == "distance" and distances[slot] > least
            c = self.classes.index(self.store.slots[slot][2])
            shares[c] += least / distances[slot] if is_weighted else 1
        return shares / shares.sum()

    def answers(self, rows):
        """What a request must reply, with labels by H3."""
        outputs = [self.outputs(x) for x in rows]
        unknown = self.params["unknown_label"]
        labels = [self.classes[np.argmax(z)] if z.any() else unknown for z in outputs]
        return [labels, within(outputs, 1e-5)]
