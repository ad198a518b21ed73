"""The online profile's stores of neighbours. A row here is one number, and no two are equal."""

import random

import numpy as np

from tests.conformance.generate import ANY, HAND, SPEC, error, pairs, within
from tests.conformance.generate.core import draws
from tests.conformance.generate.online_reference import Store

CLASSIFIER, REGRESSOR = "KNeighborsClassifier", "KNeighborsRegressor"


def stored(steps, params):
    """The store and the classes, after a classifier's steps."""
    source = draws(params.get("random_state", 0))
    store = Store(params.get("capacity", 256), params.get("when_full", "oldest"), source)
    classes = set()
    for row, label in steps:
        if row is None:
            classes.remove(label)
            store.forget(label)
        else:
            classes.add(label)
            store.add(row[0], label, sorted(classes))
    return store, sorted(classes)


def add_displacement(add):
    """Asking about every row, with nothing but itself in reach, shows which are still stored."""
    for when_full in ("oldest", "random"):
        for name, catches, capacity, script in (
            ("own", "a class that gives way to itself in a tie", 4, "aabbbbaab"),
            ("lowest", "the lowest of the largest classes gives way", 6, "ccbbddaee"),
            ("ages", "ages that differ from the order of the slots", 5, "aaaaaaabbbaabbc"),
            ("forget", "rows that keep their order and ages", 6, "abcabcaaccBaaacdd"),
            ("emptied", "a class that has lost all its rows", 2, "abcda"),
            ("one-slot", "a store of one row", 1, "bab"),
            ("default", "256 slots by default", None, "a" * 258),
        ):
            steps = [
                [None, letter.lower()] if letter.isupper() else [[i], letter]
                for i, letter in enumerate(script)
            ]
            params = {"n_neighbors": 1, "reject_distance": 0, "when_full": when_full}
            params |= {"capacity": capacity, "random_state": capacity} if capacity else {}
            store, classes = stored(steps, params)
            kept = {value: label for _, value, label in store.slots}
            asked = [i for i in range(len(script)) if i < 20 or i not in kept]
            labels = [kept.get(i) for i in asked]
            shares = within([[label == own for own in classes] for label in labels], 1e-6)
            args = [CLASSIFIER, pairs(params), None, steps, [[i] for i in asked]]
            add("learn", f"store-{when_full}-{name}", "O8", catches, SPEC, args, [labels, shares])

        params = {"n_neighbors": 1, "capacity": 4, "when_full": when_full, "random_state": 9}
        store, _ = stored([[[i], 0] for i in range(11)], params)
        values = [value for _, value, _ in store.slots]
        nearest = [min(values, key=lambda value: abs(value - i)) for i in range(11)]  # lower slot
        steps = [[[i], [i, -2 * i]] for i in range(11)]
        args = [REGRESSOR, pairs(params), None, steps, [[i] for i in range(11)]]
        expected = [within([[i, -2 * i] for i in nearest], 1e-5)] * 2
        catches = "targets that stay with their rows"
        add("learn", f"store-{when_full}-targets", "O8", catches, SPEC, args, expected)


def add_slots(add):
    def case(name, catches, params, steps, rows, expected):
        args = [CLASSIFIER, pairs(params), None, steps, rows]
        add("learn", f"store-{name}", "O8", catches, HAND, args, expected)

    # In each, the row (0) is as near to (1) as to (-1).
    nearest = {"n_neighbors": 1, "capacity": 3}
    steps = [[[9], "b"], [[1], "a"], [[8], "b"], [[-1], "b"]]
    case("slot", "a new row in the old one's slot", nearest, steps, [[0]], [["b"], ANY])
    steps = [[[9], "a"], [[1], "c"], [[-1], "b"], [None, "a"]]
    case("gaps", "gaps that close in order", nearest, steps, [[0]], [["c"], ANY])
    steps = [[[i], "ab"[i % 2]] for i in range(7)]
    expected = [["a"], within([[0.6, 0.4]], 1e-6)]
    case("five", "five neighbours by default", {}, steps, [[0]], expected)
    expected = [["a"], within([[2 / 3, 1 / 3]], 1e-6)]
    case("few", "fewer rows than neighbours", {}, steps[:3], [[0]], expected)
    params = {"n_neighbors": 1, "reject_distance": 0}
    steps, rows = [[[16777217.0], "a"], [[0.0], "b"]], [[16777216.0]]
    case("single", "a row rounded to single precision", params, steps, rows, [["a"], ANY])

    params = nearest | {"when_full": "error"}
    steps = [[[i], "ab"[i % 2]] for i in range(4)]
    case("just-fits", "the last free slot", params, steps[:3], [[2]], [["a"], ANY])
    case("refuses", "a full store that must not displace", params, steps, [[2]], error("input"))
    steps = [*steps[:3], [None, "a"], [[4], "c"], [[5], "c"]]
    case("freed", "slots that forgetting frees", params, steps, [[5]], [["c"], ANY])
    batches = [[[[0]], ["a"], None], [[[1], [2], [3]], list("bbb"), None]]
    batches.append([[[8], [9]], list("cc"), None])
    args = [CLASSIFIER, pairs(params), batches, [[1], [8]]]
    catches = "a batch that does not fit"
    add("batches", "store-full", "O12", catches, HAND, args, [[1], [["a", "c"], ANY]])


def reject_distance(values, k):
    n, m = len(values), len(values) // k
    r = max(1, min(m - 1, np.clip(m // 6, 3, 8)))
    gaps = sorted(sorted(abs(values - value))[r] for value in values[:: 1 + n // 48])
    return gaps[9 * len(gaps) // 10]


def add_rejection(add):
    params = {"n_neighbors": 1, "reject_distance": "auto"}
    args = [CLASSIFIER, pairs(params), None, [[[0], 0]], [[4096]]]
    add("learn", "reject-1", "O10", "nothing rejected by one row", HAND, args, [[0], ANY])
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
        own = params | {"capacity": capacity}
        store, _ = stored(steps[: n if n < 16 else n - n % 16], own)
        reach = reject_distance(np.array([value for _, value, _ in store.slots]), k)
        lowest, label = min((value, y) for _, value, y in stored(steps, own)[0].slots)
        rows = [[lowest - reach + 0.25], [lowest - reach - 0.25]]
        args, catches = [CLASSIFIER, pairs(own), None, steps, rows], "the usual distance"
        add("learn", f"reject-{n}-{k}-{capacity}", "O10", catches, SPEC, args, [[label, None], ANY])


def add_cases(suite):
    for part in (add_displacement, add_slots, add_rejection):
        part(suite.add)
