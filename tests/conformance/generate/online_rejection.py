"""The online profile's rule O10: the distance past which a row is unknown."""

import random

import numpy as np

from tests.conformance.generate import ANY, NAN, SPEC, pairs
from tests.conformance.generate.store_reference import Neighbors

CLASSIFIER = "KNeighborsClassifier"
AUTO = {"n_neighbors": 1, "reject_distance": "auto"}


def probes(model):
    """A row that is just near enough to the leftmost stored row, and one that is just too far."""
    leftmost = min(model.rows(), key=lambda row: row[0])
    reaches = [4096] if model.reject is None else [model.reject - 0.25, model.reject + 0.25]
    return [np.r_[leftmost[0] - reach, leftmost[1:]] for reach in reaches]


def add_case(add, name, catches, params, steps, classes=None):
    model = Neighbors(AUTO | params).follow(classes, steps)
    rows = probes(model)
    labels, _ = model.answers(rows)
    args = [CLASSIFIER, pairs(AUTO | params), classes, steps, rows]
    add("learn", f"reject-{name}", "O10", catches, SPEC, args, [labels, ANY])


def steps_at(values, label):
    return [[[value], label] for value in values]


def add_sizes(add):
    add_case(add, "1", "nothing rejected by one row", {}, [[[0], 0]])
    for n, k, capacity in (
        *((n, 2, 256) for n in (2, 4, 6, 8, 15, 16, 31, 32, 48)),
        (32, 1, 256),
        (64, 1, 256),
        (32, 1, 28),
        (48, 1, 47),
        (96, 3, 256),
        (32, 2, 20),
    ):
        values = random.Random(n + capacity).sample(range(1, 4096), n - 1)
        steps = [[[value], i % k] for i, value in enumerate([0, *values])]
        add_case(add, f"{n}-{k}-{capacity}", "the usual distance", {"capacity": capacity}, steps)


def add_distances(add):
    catches = "a class that has no row, and still counts"
    add_case(add, "named", catches, {}, steps_at([0, 1, 3, 7], "a"), ["a", "b"])
    steps = steps_at([0, 0], "a") + steps_at([5, 5], "b")
    model = Neighbors(AUTO).follow(None, steps)
    args, expected = [CLASSIFIER, pairs(AUTO), None, steps, [[0], [1]]], model.answers([[0], [1]])
    add("learn", "reject-equal", "O10", "equal rows, and so a reject of 0", SPEC, args, expected)

    steps = [[[0, 0], "a"], [[3, 4], "a"]]
    for metric in ("manhattan", "chebyshev"):
        add_case(add, metric, "distances by the metric", {"metric": metric}, steps)
    for name, params in (("voters", {"n_neighbors": 5}), ("weights", {"weights": "distance"})):
        catches = "an r that the vote's parameters do not change"
        add_case(add, name, catches, params, steps_at([0, 1, 3, 7, 15, 31], "a"))


def add_forgetting(add):
    """Class b's rows are far apart, so each new look at them gives another distance."""
    forget = [[None, "a"]]
    far = [64 * 2**i for i in range(8)]
    for name, catches, steps in (
        (
            "kept",
            "a distance that forgetting leaves alone",
            steps_at(far[:2], "b") + steps_at(range(8), "a") + forget,
        ),
        (
            "count-kept",
            "a count of rows that forgetting leaves alone",
            steps_at(range(15), "a") + steps_at(far[:1], "b") + forget + steps_at(far[1:3], "b"),
        ),
        (
            "count-due",
            "a 32nd row, with fewer in the store",
            steps_at(range(27), "a") + steps_at(far[:1], "b") + forget + steps_at(far[1:5], "b"),
        ),
        (
            "new-class",
            "a new class, which is no reason to look again",
            steps_at(range(16), "a") + steps_at(far[:3], "b"),
        ),
        (
            "afresh",
            "a count of rows that starts afresh",
            steps_at(range(16), "a") + forget + steps_at(far[:2], "b"),
        ),
    ):
        add_case(add, name, catches, {}, steps)
    steps = steps_at([0, 1], "a") + forget + steps_at([5], "b")
    add_case(add, "one-again", "nothing rejected by one row again", {}, steps, ["b"])


def add_batches(add):
    """The rows come ever farther apart, and only a look after the 16th is right."""
    X, y = [[i * i] for i in range(20)], ["a"] * 20
    model = Neighbors(AUTO)
    model.take(X, y)
    rows = probes(model)
    bad = [[[1], [2], [NAN]], y[:3], None]
    for name, catches, batches, refused in (
        ("middle", "a look in the middle of a batch", [[X, y, None]], []),
        (
            "refused",
            "refused rows, which do not count",
            [[X[:5], y[:5], None], bad, [X[5:], y[5:], None]],
            [1],
        ),
    ):
        args, expected = [CLASSIFIER, pairs(AUTO), batches, rows], [refused, model.answers(rows)]
        add("batches", f"reject-{name}", "O10", catches, SPEC, args, expected)


def add_cases(suite):
    for part in (add_sizes, add_distances, add_forgetting, add_batches):
        part(suite.add)
