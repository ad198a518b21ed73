"""The online profile's rule O12: what is refused, and what that leaves behind."""

import itertools

import numpy as np

from tests.conformance.generate import (
    ANY,
    HAND,
    NAN,
    SPEC,
    eighths,
    error,
    online_reference,
    pairs,
    repeated,
    within,
)
from tests.conformance.generate.online_streams import CLASSIFIERS, QUERIES, answers
from tests.conformance.generate.store_reference import Neighbors

LEARNERS = ("Perceptron", "KernelPegasos", "MLPClassifier", "KNeighborsClassifier")
LARGEST = (2 - 2**-23) * 2.0**127  # in single precision


def add_steps(add):
    start, rows = [[[-1], "a"], [[1], "c"]], [[1]]
    for learner, (name, catches, params, steps) in itertools.product(
        LEARNERS,
        (
            ("wide", "a row of another width", {}, [[[1, 2], "a"]]),
            ("nan", "a row with NaN", {}, [[[NAN], "a"]]),
            ("huge", "a value that is finite only in double precision", {}, [[[1e39], "a"]]),
            ("mixed", "an integer among texts", {}, [[[1], 7]]),
            ("no-room", "more classes than max_classes", {"max_classes": 2}, [[[1], "b"]]),
            ("stranger", "forgetting a label that is no class", {}, [[None, "b"]]),
            ("none-left", "answers when nothing is left", {}, [[None, "a"], [None, "c"]]),
        ),
    ):
        args = [learner, pairs(params), None, start + steps, rows]
        add("learn", f"refused-{learner}-{name}", "O12", catches, SPEC, args, error("input"))

    numbers, numerals = [[[-1], 0], [[1], 1]], [[[-1], "0"], [[1], "1"]]
    for name, catches, classes, steps in (
        ("narrow", "a row that is too short", None, [[[1, 2], 0], [[1], 0], [None, 0], *numbers]),
        ("huge-below", "a value that is too far below 0", None, [*numbers, [[-1e39], 0]]),
        (
            "forget-twice",
            "forgetting a class twice",
            None,
            [*numbers, [None, 0], [None, 0], *numbers],
        ),
        ("text", "a text that spells an integer class", None, [*numbers, [[1], "1"]]),
        ("integer", "an integer that a text class spells", None, [*numerals, [[1], 1]]),
        ("forget-text", 'forgetting "1" for 1', None, [*numbers, [None, "1"]]),
        ("forget-integer", 'forgetting 1 for "1"', None, [*numerals, [None, 1]]),
        ("forget-first", "forgetting before any row", [0, 1], [[None, 0], *numbers]),
        ("named", "a named class of the other type", ["a"], numbers),
        ("no-steps", "answers when nothing is learned", [0, 1], []),
        ("no-features", "a first row that is empty", None, [[[], 0], [None, 0], *numbers]),
    ):
        args = ["Perceptron", [], classes, steps, rows]
        add("learn", f"refused-{name}", "O12", catches, SPEC, args, error("input"))

    for k, expected in ((16, [ANY, ANY]), (17, error("input"))):
        met = ["Perceptron", [], None, [[[1], c] for c in range(k)], rows]
        named = ["Perceptron", [], list(range(k)), [[[1], 0]], rows]
        store = ["KNeighborsClassifier", *met[1:]]
        for name, args in (("met", met), ("named", named), ("store", store)):
            catches = "room for 16 classes by default"
            add("learn", f"classes-{k}-{name}", "O12", catches, SPEC, args, expected)

    for learner, (name, first, second) in itertools.product(
        ("MLPRegressor", "KNeighborsRegressor"),
        (("nan", 1.5, NAN), ("huge", 1.5, 1e39), ("wide", 1.5, [1, 2]), ("narrow", [1, 2], 1.5)),
    ):
        args = [learner, [], None, [[[1], first], [[1], second]], rows]
        name = f"refused-{learner}-target-{name}"
        add("learn", name, "O12", "a bad target", SPEC, args, error("input"))


def add_questions(add):
    for learner, (name, row) in itertools.product(
        LEARNERS, (("wide", [1, 2]), ("nan", [NAN]), ("huge", [1e39]))
    ):
        args = [learner, [], None, [[[-1], "a"], [[1], "c"]], [[1], row]]
        name, catches = f"asked-{learner}-{name}", "a bad row to predict"
        add("learn", name, "O12", catches, SPEC, args, error("input"))

    # The one step makes w = (2 ** 100), and there is no bias.
    start = ["Perceptron", pairs({"fit_intercept": False}), [0, 1], [[[2.0**100], 1]]]
    for name, catches, x, expected in (
        ("large", "an output that is just finite", 2**27, [[1], within([[2.0**127]], 1e32)]),
        ("overflow", "an output that is finite only in double precision", 2**28, error("input")),
    ):
        add("learn", f"asked-{name}", "O12", catches, HAND, [*start, [[x]]], expected)
    args = ["KNeighborsClassifier", [], None, [[[LARGEST], "a"]], [[LARGEST]]]
    add("learn", "largest-row", "O12", "the largest finite value", HAND, args, [["a"], ANY])


def add_batches(add):
    # The first batch leaves w = (2, 0), and each later one would move it or add a class.
    batches = [
        [[[-1], [1]], ["a", "c"], None],
        [[[5], [NAN]], ["a", "b"], None],
        [[[5], [5]], ["a", 7], None],
        [[[5], [5]], ["b", "d"], None],
    ]
    args = ["Perceptron", pairs({"max_classes": 3}), batches, [[1], [-2]]]
    expected = [[1, 2, 3], [["c", "a"], within([[2], [-4]], 1e-6)]]
    add("batches", "all-or-none", "O12", "a refused batch changes nothing", HAND, args, expected)


def add_traces(add):
    """Good batches, with bad ones before and between them. A bad one starts with a good row."""
    X = eighths(3, 12, 2)
    good = [[X[:4], list("bdbd"), None], [X[4:8], list("dcbc"), None], [X[8:], list("cbdd"), None]]
    first = [
        [[[9], [5], [1, 2]], [1, 2, 3], [4]],  # of another width and type of label
        [[[9, 9], [5, 5], [NAN, 5]], list("aaa"), ["e"]],
        [[], [], ["a", "e"]],
    ]
    later = [
        [[[9, 9], [5, 1e39]], list("ab"), ["e"]],
        [[[9, 9], [5, 5]], list("ab"), list("efg")],  # past max_classes
        [[[9, 9], [5, 5]], ["a"], None],
        [[[9, 9]], list("ab"), None],
        [[], [], ["a"]],
    ]
    batches, refused = [*first, good[0], *later, *good[1:]], [0, 1, 2, 4, 5, 6, 7, 8]
    replay = {"replay_size": 3}
    for key, learner, params in (
        ("pegasos", "Pegasos", CLASSIFIERS["pegasos"][1] | replay),
        ("logistic", "LogisticRegression", {}),
        ("kernel", "KernelPegasos", {"alpha": 0.125}),
        ("adam", *CLASSIFIERS["adam"]),
        ("sgd", "MLPClassifier", CLASSIFIERS["sgd"][1] | replay),
        (
            "store",
            "KNeighborsClassifier",
            {"capacity": 6, "when_full": "random", "weights": "distance"},
        ),
    ):
        params = params | {"max_classes": 4}
        model = Neighbors(params) if key == "store" else getattr(online_reference, learner)(params)
        for rows, labels, _ in good:
            model.take(rows, labels)
        expected = model.answers(QUERIES) if key == "store" else answers(model, QUERIES)
        args = [learner, pairs(params), batches, QUERIES]
        catches = "a class, width, gamma, count or draw that a refused batch leaves behind"
        add("batches", f"no-trace-{key}", "O12", catches, SPEC, args, [refused, expected])

    batches = [
        [[[0], [1]], [[1, 2], [1, NAN]], None],
        [[[0]], [3.0], None],
        [[[0], [1]], [5.0, 1e39], None],
        [[[0]], [[5, 5]], None],
    ]
    args, catches = ["KNeighborsRegressor", [], batches, [[0]]], "targets of a refused batch"
    expected = [[0, 2, 3], [within([3], 1e-6), within([[3]], 1e-6)]]
    add("batches", "no-trace-targets", "O12", catches, HAND, args, expected)


def add_divergence(add):
    def case(name, catches, args, op="learn"):
        add(op, name, "O12", catches, HAND, args, error("diverged"))

    plain = {"hidden_layer_sizes": [], "solver": "sgd"}
    params = pairs(plain | {"learning_rate_init": 1024})
    steps = repeated(([[[1024], 1.5]], 64))
    case("diverged", "weights that blow up", ["MLPRegressor", params, None, steps, [[1]]])

    params, huge = pairs({"eta0": 2.0**100}), [2.0**100]
    catches = "a weight that is finite only in double precision"
    case("diverged-single", catches, ["Perceptron", params, [0, 1], [[huge, 1]], [[0]]])
    catches = "a weight that is too far below 0"
    case("diverged-below", catches, ["Perceptron", params, [0, 1], [[huge, 0]], [[0]]])
    batches = [[[huge], [1], [0]], [[[1]], [1], [0]]]
    catches = "divergence, taken for a refused batch"
    case("diverged", catches, ["Perceptron", params, batches, [[0]]], "batches")

    params = pairs(plain | {"learning_rate_init": 2.0**100})
    batches = [[[[2.0**20], [2.0**20]], [2.0**40, 2.0**40], None]]
    case("diverged-run", "a run of rows", ["MLPRegressor", params, batches, [[0]]], "batches")

    # The row's two large values cancel in the hidden unit, which so keeps its slope.
    params = {"hidden_layer_sizes": [1], "activation": "tanh", "solver": "sgd"}
    params |= {"learning_rate_init": 2.0**100}
    model = online_reference.MLPRegressor(params)
    model.take(np.zeros((0, 2)), [0.0])
    first, second, _ = model.layers[0][0]
    steps = [[np.round([2**14 * second, -(2**14) * first]), 2.0**20]]
    hidden, last = model.follow(None, steps).layers
    assert abs(hidden).max() > 4 * LARGEST and abs(last).max() < LARGEST / 16
    args = ["MLPRegressor", pairs(params), None, steps, [[0, 0]]]
    case("diverged-hidden", "a hidden layer that blows up alone", args)


def add_near_divergence(add):
    """In each, the loss and the penalty together reach 6.6e35."""
    plain = {"hidden_layer_sizes": [], "solver": "sgd", "learning_rate_init": 0.5, "momentum": 0}
    for name, alpha, steps in (
        ("loss", 4, [[[0], 2.0**60], [[0], 2.0**59]]),
        ("penalty", 1, [[[1024], 2.0**51], [[0], 0.0]]),
    ):
        params, catches = plain | {"alpha": alpha}, "a network that gives up too soon"
        expected = answers(online_reference.MLPRegressor(params).follow(None, steps), [[1]])
        args = ["MLPRegressor", pairs(params), None, steps, [[1]]]
        add("learn", f"large-{name}", "O12", catches, SPEC, args, expected)


def add_cases(suite):
    for part in (
        add_steps,
        add_questions,
        add_batches,
        add_traces,
        add_divergence,
        add_near_divergence,
    ):
        part(suite.add)
