"""The integer-training profile."""

import itertools

import numpy as np
from sklearn import svm
from sklearn.multiclass import OneVsRestClassifier

from tests.conformance.generate import (
    ANY,
    HAND,
    LIBSVM,
    SPEC,
    blobs,
    error,
    integers,
    pairs,
    repeated,
    within,
)
from tests.conformance.generate.integer_network import TOP, FittedNetwork, IntegerNetwork, levels

INTEGER = {"arithmetic": "integer"}
FAST = 0.09375  # a learning_rate_init at which weights soon reach their limits


def steps_of(script, seed, d, reach):
    """A step for each letter. A small one is a row of that class, and a capital forgets it."""
    rows = integers(seed, -reach, min(reach, 127), len(script), d)
    return [
        [None, letter.lower()] if letter.isupper() else [row, letter]
        for row, letter in zip(rows, script)
    ]


def answers(network, rows):
    """Exact, since each output is an integer of under 24 bits, over 4096."""
    sums = [network.sums(np.clip(np.floor(np.add(row, 0.5)), -128, 127)) for row in rows]
    scores = [z if len(z) > 1 else np.r_[0, z][: len(network.classes)] for z in sums]
    labels = [network.classes[np.argmax(z)] for z in scores]
    return [labels, {"near": np.divide(sums, 4096), "within": 0}]


def add_weights(add):
    def case(name, rule, catches, hidden, script, *, known="", d=3, reach=128, must=(), **params):
        """It takes the first seed with which the network runs into all that it `must`."""
        for seed in range(100):
            own = INTEGER | {"hidden_layer_sizes": hidden, "random_state": seed} | params
            steps, classes = steps_of(script, seed, d, reach), list(known) or None
            network = IntegerNetwork(own).follow(classes, steps)
            if network.met >= set(must):
                expected = [W.ravel() for W in network.layers]
                args = [pairs(own), classes, steps]
                return add("weights", name, rule, catches, SPEC, args, expected)
        raise AssertionError(f"{name} never meets {must}")

    for d, hidden in ((2, [2]), (15, [16]), (16, [15, 2]), (24, [2]), (25, [2]), (3, [])):
        catches = "the reach of each layer's first weights"
        case(f"start-{d}", "N2", catches, hidden, "b", known="abc", d=d)
    for known in ("ab", "abc", "abcde"):
        k, script = len(known), (known + known[::-1]) * 6
        case(f"flat-{k}", "N4", "the softmax, and its rounding", [], script, known=known)
        case(f"hidden-{k}", "N5", "errors passed down a layer", [5], script, known=known)
        case(f"deep-{k}", "N5", "errors passed down three layers", [6, 5, 4], script, known=known)
        catches = "scores that are far apart"
        limits = {"must": ["most place"], "learning_rate_init": FAST}
        case(f"far-{k}", "N4", catches, [], script, known=known, d=16, **limits)
    for known, hidden in (("ab", []), ("abc", []), ("ab", [3, 3])):
        # A sum lands just beside a rounding's edge once in some hundreds of steps.
        part = steps_of(known * 10, 0, 2, 128)
        params = INTEGER | {"hidden_layer_sizes": hidden, "learning_rate_init": 2**-6}
        network = IntegerNetwork(params).follow(None, part * 30)
        name, expected = f"long-{len(known)}-{len(hidden)}", [W.ravel() for W in network.layers]
        args = [pairs(params), None, repeated((part, 30))]
        add("weights", name, "N4", "each rounding", SPEC, args, expected)
    catches = "small sums, which round to the nearest"
    case("small", "N3", catches, [8, 8], "abcabc" * 5, known="abc", reach=8)

    def limit(name, catches, hidden, must, script="abc" * 12, d=4):
        case(name, "N5", catches, hidden, script, d=d, must=must, learning_rate_init=FAST)

    must = ["True at 126", "True at 127", "False at 127"]
    case("full-unit", "N5", "a hidden unit at 127", [24], "abc" * 8, d=8, must=must)
    limit("full-weight", "weights at both limits", [], ["least weight", "most weight"])
    limit("full-error", "errors at both limits", [12, 12], ["least error", "most error"])
    limit("full-rate", "a rate at its limit", [3], ["most rate"], "abcabc")
    wide = {"d": 310, "must": ["a push at the least rate"], "learning_rate_init": 21 / 2**21}
    case("least-rate", "N5", "a rate that would be 0", [2], "a", known="abc", **wide)
    for name, rate in (("up", 2097.75), ("down", 2097.25), ("half", 2095.5)):
        catches = "the rate, rounded and then halved"
        case(f"rate-{name}", "N7", catches, [], "ab", learning_rate_init=rate / 2**21)

    for name, catches, script in (
        ("one-class", "a single class", "aaa"),
        ("second", "a second class that sorts first", "bbbaab"),
        ("third", "halves that round down", "acacacbac"),
        ("mean", "a mean that rounds down", "abdabdcadce"),
        ("to-three", "forgetting one of four classes", "abcdabcdBacd"),
        ("to-two", "two classes that become a single output", "abcabcAbcb"),
        ("to-one", "a last class, whose weights are 0", "ababAb"),
        ("afresh", "starting afresh once every class is forgotten", "ababABcdc"),
    ):
        case(name, "N8", catches, [4], script)
    many = [f"{c:03}" for c in range(300)]
    catches = "a sum of weights that overflows 32 bits"
    case("many-classes", "N8", catches, [], ["000", "a"], known=many, d=1, max_classes=301)
    for name, catches, must in (
        ("low-gap", "a gap that is too far below 0", {"least gap"}),
        ("high-gap", "a gap that is too far above 0", {"most gap"}),
        ("half-gap", "a gap that is too large even when halved", {"most half gap"}),
    ):
        d = 4 if name == "half-gap" else 1
        case(name, "N8", catches, [], "abcabcabcB", d=d, must=must, learning_rate_init=FAST)

    for name, catches, size, script in (
        ("roomy", "one stored row of each other class", 32, "aaabbbcccab"),
        ("full", "a random row of the largest class displaced", 6, "cccccccaaaabbbcabdd"),
        ("forget", "stored rows that follow their classes", 6, "bdbdbddacaDacbAbcb"),
        ("one", "a class that has no stored row", 1, "abbcab"),
    ):
        case(f"replay-{name}", "N7", catches, [3], script, replay_size=size)


def add_edges(add):
    """Rows whose scores are just short of a step in the table of powers, or just reach it."""
    params = INTEGER | {"hidden_layer_sizes": [], "learning_rate_init": 2**-6}
    grid = np.c_[integers(3, -128, 127, 6000, 6), np.full(6000, 128)]
    for known in ("ab", "abc"):
        steps = steps_of(known * 2, 1, 6, 128)
        network = IntegerNetwork(params).follow(None, steps)
        for leader, remainder in itertools.product((0, len(known) - 1), (127, 128)):
            sums = grid @ levels(network.layers[0]).T
            scores = sums if len(known) > 2 else np.c_[0 * sums, sums]
            spreads = np.ptp(scores, axis=1)
            suits = (scores.argmax(axis=1) == leader) & (spreads % 256 == remainder)
            steps.append([grid[suits][spreads[suits].argmin(), :-1], known[leader]])
            network.follow(None, steps[-1:])
        args, expected = [pairs(params), None, steps], [network.layers[0].ravel()]
        add("weights", f"edge-{len(known)}", "N4", "a score's rounding", SPEC, args, expected)


def add_widest_gaps(add):
    """Class a is soon so unlikely that its last weight stays Z, while b's goes to a limit."""
    params = INTEGER | {"hidden_layer_sizes": [], "learning_rate_init": 2**-5}
    for name, last, limit in (("lowest", 16, 0), ("highest", -16, TOP)):
        first, turn = [[[127] * 16 + [0], "b"]], [[127] * 16 + [last], "c"]
        turns, end = [turn, [[127] * 16 + [-last], "b"]], [[None, "c"]]
        network = IntegerNetwork(params).follow(list("abc"), first + turns * 40 + [turn] + end)
        assert network.layers[0][0, 16] == limit and not {"least gap", "most gap"} & network.met
        args = [pairs(params), list("abc"), repeated((first, 1), (turns, 40), ([turn] + end, 1))]
        catches, expected = "a gap that just fits", [network.layers[0].ravel()]
        add("weights", f"{name}-gap", "N8", catches, SPEC, args, expected)


def add_answers(add):
    usual, steps = integers(1, -128, 127, 6, 3), steps_of("abcabcabc", 0, 3, 128)
    for name, rule, catches, params, rows in (
        ("defaults", "N3", "the default parameters", {}, usual),
        (
            "rounded",
            "N1",
            "a row to predict that is not of bytes",
            {"hidden_layer_sizes": [], "learning_rate_init": 0.03125},
            [[0.5, -0.5, 300], [-1.5, 2.5, -300], [127.5, -128.5, 0.375]],
        ),
        ("idle", "N1", "options that have no effect", {"alpha": 0, "momentum": 0}, usual),
    ):
        expected = answers(IntegerNetwork(params).follow(None, steps), rows)
        args = ["MLPClassifier", pairs(INTEGER | params), None, steps, rows]
        add("learn", f"integer-{name}", rule, catches, SPEC, args, expected)

    X, params = integers(2, -128, 127, 12, 3), {"hidden_layer_sizes": [4]}
    batches = [[X[:5], list("bdbdd"), None], [X[5:], list("dbecbad"), ["f"]]]
    network = IntegerNetwork(params)
    for own, y, named in batches:
        network.take(own, y, named or ())
    batches.insert(1, [[[1, 2, 3], [1, 2, 128]], ["b", "z"], None])
    args = ["MLPClassifier", pairs(INTEGER | params), batches, X]
    catches = "batches, of which one is refused"
    add("batches", "integer", "N7", catches, SPEC, args, [[1], answers(network, X)])


def add_fits(add):
    """The labels are random, so that no network settles, and every step tells in the end."""
    for name, catches, n, k, params in (
        ("many-rows", "at least 20 passes", 110, 2, {}),
        ("even", "2,000 steps", 40, 2, {}),
        ("uneven", "a number of passes that rounds up", 33, 2, {}),
        ("few-rows", "at most 200 passes by default", 4, 2, {"learning_rate_init": 2**-13}),
        ("7-passes", "a rate that halves after each fifth", 12, 3, {"max_iter": 7}),
        ("1-pass", "a single pass", 12, 4, {"max_iter": 1}),
        ("in-order", "rows that are not shuffled", 12, 3, {"max_iter": 7, "shuffle": False}),
        ("flat", "no hidden layer", 12, 3, {"max_iter": 7, "hidden_layer_sizes": []}),
    ):
        X, y = integers(n, -128, 127, n, 2), [10 - 9 * (i % k) for i in range(n)]
        usual = {"hidden_layer_sizes": [3], "learning_rate_init": 2**-6, "random_state": n}
        network = FittedNetwork(usual | params)
        network.take(X, y)
        args = ["MLPClassifier", pairs(INTEGER | usual | params), X, y, X[:8]]
        add("fit", f"integer-{name}", "N6", catches, SPEC, args, answers(network, X[:8]))


def add_refusals(add):
    def case(name, rule, catches, learner, params, X, y=(0, 1), expected=None):
        args = [learner, pairs(INTEGER | params), X, list(y), X[:1]]
        add(
            "fit",
            f"integer-{learner}-{name}",
            rule,
            catches,
            SPEC,
            args,
            expected or error("input"),
        )

    X, flat = [[-128], [127]], {"hidden_layer_sizes": [], "max_iter": 1}
    for learner, rule, params in (("MLPClassifier", "N6", flat), ("SVC", "N9", {})):
        for value in (128, -129, 0.5):
            case(f"value-{value}", "N1", "a value that is no byte", learner, params, [[0], [value]])
        case("one-class", rule, "a fit on one class", learner, params, X, (1, 1))
    for key, value in (
        ("hidden_layer_sizes", [8193]),
        ("activation", "tanh"),
        ("loss", "squared_error"),
        ("solver", "lbfgs"),
        ("alpha", 0.5),
        ("momentum", 0.5),
    ):
        case(key, "N1", "an option that it cannot honour", "MLPClassifier", {key: value}, X)
    for name, rate, expected in (
        ("too-slow", 20 / 2**21, None),
        ("fastest", 0.099609375, [ANY, ANY]),
        ("too-fast", 0.1015625, None),
    ):
        params = flat | {"learning_rate_init": rate}
        case(name, "N6", "the range of the rate", "MLPClassifier", params, X, expected=expected)
    case("tol", "N9", "a tolerance that is too fine", "SVC", {"tol": 2**-14}, X)
    square = [[1, 0], [0, 1]]
    case("precomputed", "N9", "another kernel", "SVC", {"kernel": "precomputed"}, square)
    for d, expected in ((8192, [ANY]), (8193, error("input"))):
        args = [pairs(INTEGER | flat), None, [[repeated(([1], d)), 0]]]
        add("weights", f"width-{d}", "N1", "the widest row", SPEC, args, expected)
    for value in (128, -129, 0.5):
        args = ["MLPClassifier", pairs(INTEGER | flat), [0, 1], [[[0], 0], [[value], 1]], X]
        catches = "a later row that is not of bytes"
        add("learn", f"integer-value-{value}", "N1", catches, SPEC, args, error("input"))


def add_machines(add):
    def case(name, catches, params, X, y, rows):
        settings = {key: value for key, value in params.items() if key != "multi_class"}
        settings["class_weight"] = dict(params.get("class_weight", ()))
        model = svm.SVC(tol=1e-8, decision_function_shape="ovo", **settings)
        model = OneVsRestClassifier(model) if "multi_class" in params else model
        outputs = model.fit(X, y).decision_function(rows).reshape(len(rows), -1)
        if outputs.shape[1] > 1 and "multi_class" not in params:
            outputs = -outputs  # to LIBSVM, a positive output means a pair's first class
        args = ["SVC", pairs(INTEGER | params), X, y, rows]
        add("fit", f"integer-SVC-{name}", "N9", catches, LIBSVM, args, [ANY, within(outputs, 0.05)])

    X, y = blobs(5, 20, 2, 1)
    X = (64 * X).astype(int) + [0, 20]
    for name, catches, params in (
        ("scale", "gamma from the variance of all the bytes", {}),
        ("rbf", "a narrow kernel", {"gamma": 2**-9, "C": 4}),
        ("linear", "a linear kernel", {"kernel": "linear", "C": 2**-10}),
        ("poly", "a polynomial", {"kernel": "poly", "gamma": 2**-13, "coef0": 1, "degree": 2}),
        ("sigmoid", "a sigmoid", {"kernel": "sigmoid", "gamma": 2**-15}),
        ("weights", "a class's weight", {"C": 0.25, "class_weight": [[0, 4]]}),
    ):
        case(name, catches, params, X, y, X[:6])
    X, y = blobs(6, 18, 3, 1.5)
    X = (64 * X).astype(int)
    case("pairs", "a problem for each pair", {}, X, y, X[:6])
    case("rest", "each class against the rest", {"multi_class": "ovr"}, X, y, X[:6])
    X, y = 255 * integers(7, 0, 1, 8, 200) - 128, np.arange(8) % 2
    for kernel in ("linear", "rbf"):
        case(f"extreme-{kernel}", "sums of the largest bytes", {"kernel": kernel}, X, y, X[:4])

    # The margin runs from 0 to 2, so the output is the rounded row less 1.
    params = pairs(INTEGER | {"kernel": "linear", "C": 8})
    args = ["SVC", params, [[0], [2]], [0, 1], [[0.375], [1.5], [-0.5]]]
    expected, catches = [[0, 1, 0], within([[-1], [1], [-1]], 0.05)], "a row that is rounded"
    add("fit", "integer-SVC-rounded", "N1", catches, HAND, args, expected)


def add_cases(suite):
    for part in (
        add_weights,
        add_edges,
        add_widest_gaps,
        add_answers,
        add_fits,
        add_refusals,
        add_machines,
    ):
        part(suite.of("integer-training").add)
