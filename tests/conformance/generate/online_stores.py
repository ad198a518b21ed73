"""The online profile's stores of neighbours: which rows they keep, and how those answer."""

from tests.conformance.generate import ANY, HAND, SPEC, eighths, error, pairs, within
from tests.conformance.generate.online_streams import LABEL_ORDERS, jumbled
from tests.conformance.generate.store_reference import Neighbors

CLASSIFIER, REGRESSOR = "KNeighborsClassifier", "KNeighborsRegressor"


def add_displacement(add):
    """Asking about every row, with nothing but itself in reach, shows which are still stored."""
    for when_full in ("oldest", "random"):
        for name, catches, capacity, script in (
            ("own", "a class that gives way to itself in a tie", 4, "aabbbbaab"),
            ("lowest", "the lowest of the largest classes gives way", 6, "ccbbddaee"),
            ("ages", "ages that differ from the order of the slots", 5, "aaaaaaabbbaabbc"),
            ("forget", "rows that keep their order and ages", 6, "abcabcaaccBaaacdd"),
            ("emptied", "a class that has lost all its rows", 2, "abcda"),
            ("old-ages", "ages that outlast forgetting", 3, "aabaBaa"),
            ("lone-giver", "a draw for a giver of one row", 4, "abcdabcBCDaaaaaa"),
            ("afresh", "a store and a generator that start afresh", 4, "aaaaaaaAbbbbbbb"),
            ("newest", "a giver whose only row is the newest", 2, "abbb"),
            ("one-slot", "a store of one row", 1, "bab"),
            ("default", "256 slots by default", None, "a" * 258),
        ):
            steps = [
                [None, letter.lower()] if letter.isupper() else [[i], letter]
                for i, letter in enumerate(script)
            ]
            params = {"n_neighbors": 1, "reject_distance": 0, "when_full": when_full}
            params |= {"capacity": capacity, "random_state": capacity} if capacity else {}
            model = Neighbors(params).follow(None, steps)
            kept = {row[0]: label for _, row, label in model.store.slots}
            asked = [i for i in range(len(script)) if i < 20 or i not in kept]
            labels = [kept.get(i) for i in asked]
            shares = within([[label == own for own in model.classes] for label in labels], 1e-6)
            args = [CLASSIFIER, pairs(params), None, steps, [[i] for i in asked]]
            add("learn", f"store-{when_full}-{name}", "O8", catches, SPEC, args, [labels, shares])

        params = {"n_neighbors": 1, "capacity": 4, "when_full": when_full, "random_state": 9}
        values = [
            row[0] for row in Neighbors(params).follow(None, [[[i], 0] for i in range(11)]).rows()
        ]
        nearest = [min(values, key=lambda value: abs(value - i)) for i in range(11)]  # lower slot
        steps = [[[i], [i, -2 * i]] for i in range(11)]
        args = [REGRESSOR, pairs(params), None, steps, [[i] for i in range(11)]]
        expected = [within([[i, -2 * i] for i in nearest], 1e-5)] * 2
        catches = "targets that stay with their rows"
        add("learn", f"store-{when_full}-targets", "O8", catches, SPEC, args, expected)


def add_batches(add):
    """One generator goes on through all the batches."""
    params = {"n_neighbors": 1, "reject_distance": 0, "capacity": 5, "when_full": "random"}
    params["random_state"] = 2**30 - 1
    rows = [[i] for i in range(16)]
    batches = [[rows[at : at + 4], ["a"] * 4, None] for at in range(0, 16, 4)]
    model = Neighbors(params)
    model.take(rows, ["a"] * 16)
    args, expected = [CLASSIFIER, pairs(params), batches, rows], [[], model.answers(rows)]
    add("batches", "store-random", "O8", "a generator seeded for each batch", SPEC, args, expected)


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
    expected = [[1], [["a", "c"], within([[1, 0], [0, 1]], 1e-6)]]
    add("batches", "store-full", "O12", catches, HAND, args, expected)
    batches = [[[[0]] * 4, list("bbbb"), None], [[[0], [8], [9]], list("acc"), None]]
    args = [CLASSIFIER, pairs(params), batches, [[1], [8]]]
    catches = "a first batch that does not fit, and one that just does"
    add("batches", "store-full-first", "O12", catches, HAND, args, [[0], expected[1]])


def add_votes(add):
    def case(name, catches, params, steps, rows, classes=None):
        expected = Neighbors(params).follow(classes, steps).answers(rows)
        args = [CLASSIFIER, pairs(params), classes, steps, rows]
        add("learn", f"store-{name}", "O8", catches, SPEC, args, expected)

    steps, rows = [[row, "abc"[i % 3]] for i, row in enumerate(eighths(1, 7, 3))], eighths(2, 2, 3)
    metrics = ("manhattan", "cityblock", "chebyshev", "hamming", "cosine")
    for name, params in (
        ("default-metric", {}),
        ("p-3", {"p": 3}),
        ("euclidean", {"metric": "euclidean", "p": 3}),
        *((metric, {"metric": metric}) for metric in metrics),
    ):
        params = params | {"weights": "distance"}
        case(name, "each metric, and votes weighed by it", params, steps, rows)

    steps = [[[0], "a"], [[1], "b"]]
    for name, unknown in (("text", "?"), ("empty", ""), ("zero", 0)):
        params = {"n_neighbors": 1, "reject_distance": 2, "unknown_label": unknown}
        case(f"unknown-{name}", "the label for unknown", params, steps, [[3], [4]])
    case("tie", "a tied vote, which goes to the first class", {}, steps[::-1], [[1]])
    steps = [[[0], "a"], [None, "a"]]
    case("no-rows", "a store that is empty", {}, steps, [[0]], ["a", "b", "c"])

    for number, (catches, labels) in enumerate(LABEL_ORDERS.items()):
        steps = [[[i], label] for i, label in enumerate(jumbled(labels))]
        rows = [row for row, _ in steps]
        case(f"order-{number}", catches, {"n_neighbors": 1}, steps, rows)


def add_targets(add):
    steps = [[[i], float(i)] for i in range(7)]
    args, expected = [REGRESSOR, [], None, steps, [[0]]], [within([2], 1e-5), within([[2]], 1e-5)]
    add("learn", "store-five-targets", "O8", "five neighbours by default", HAND, args, expected)
    args = [REGRESSOR, pairs({"capacity": 6, "when_full": "error"}), None, steps, [[0]]]
    add("learn", "store-refuses-targets", "O8", "a full store", HAND, args, error("input"))

    params = pairs({"n_neighbors": 2, "weights": "distance"})
    args = [REGRESSOR, params, None, [[[0], 0.0], [[4], 8.0], [[9], 1.0]], [[1], [0]]]
    expected = [within([2, 0], 1e-5), within([[2], [0]], 1e-5)]
    add("learn", "store-weighed-targets", "O8", "a target of 0, weighed", HAND, args, expected)


def add_cases(suite):
    for part in (add_displacement, add_batches, add_slots, add_votes, add_targets):
        part(suite.add)
