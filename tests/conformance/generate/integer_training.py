"""The integer-training profile's network."""

import itertools

import numpy as np

from tests.conformance.generate import (
    SPEC,
    integers,
    pairs,
    repeated,
)
from tests.conformance.generate.integer_network import (
    POWERS,
    TOP,
    FittedNetwork,
    IntegerNetwork,
    levels,
)
from tests.conformance.generate.online_streams import LABEL_ORDERS, jumbled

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
    rows = [np.clip(np.floor(network.stretched(row) + 0.5), -128, 127) for row in rows]
    sums = [network.sums(row) for row in rows]
    scores = [z if len(z) > 1 else np.r_[0, z][: len(network.classes)] for z in sums]
    labels = [network.classes[np.argmax(z)] for z in scores]
    return [labels, {"near": np.divide(sums, 4096), "within": 0}]


def add_weights(add):
    def case(
        name,
        rule,
        catches,
        hidden,
        script,
        *,
        known="",
        d=3,
        reach=128,
        must=(),
        never=(),
        **params,
    ):
        """It takes the first seed that meets each limit in `must`, and none in `never`."""
        for seed in range(100):
            own = INTEGER | {"hidden_layer_sizes": hidden, "random_state": seed} | params
            steps, classes = steps_of(script, seed, d, reach), list(known) or None
            network = IntegerNetwork(own).follow(classes, steps)
            if network.met >= set(must) and network.met.isdisjoint(never):
                expected = [W.ravel() for W in network.layers]
                args = [pairs(own), classes, steps]
                return add("weights", name, rule, catches, SPEC, args, expected)
        raise AssertionError(f"{name} never meets {must}")

    for d, hidden in ((2, [2]), (15, [16]), (16, [15, 2]), (24, [2]), (25, [2]), (3, [])):
        catches = "the reach of each layer's first weights"
        case(f"start-{d}", "N2", catches, hidden, "b", known="abc", d=d)
    case("seed", "N2", "the largest seed", [2], "b", random_state=2**32 - 1)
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
    steps = [[[32, 0, 0], "a"], *steps_of("abcabc" * 5, 0, 3, 8)]  # the first stops any stretching
    params = INTEGER | {"hidden_layer_sizes": [8, 8]}
    expected = [W.ravel() for W in IntegerNetwork(params).follow(list("abc"), steps).layers]
    add("weights", "small", "N3", catches, SPEC, [pairs(params), list("abc"), steps], expected)

    def limit(name, catches, hidden, must, script="abc" * 12, d=4):
        case(name, "N5", catches, hidden, script, d=d, must=must, learning_rate_init=FAST)

    must = ["True at 126", "True at 127", "False at 127"]
    case("full-unit", "N5", "a hidden unit at 127", [24], "abc" * 8, d=8, must=must)
    limit("full-weight", "weights at both limits", [], ["least weight", "most weight"])
    limit("full-error", "errors at both limits", [12, 12], ["least error", "most error"])
    limit("full-rate", "a rate at its limit", [3], ["most rate"], "abcabc")
    wide = {"d": 310, "must": ["a push at the least rate"], "learning_rate_init": 21 / 2**21}
    case("least-rate", "N5", "a rate that would be 0", [2], "a", known="abc", **wide)
    slow = {"d": 150, "learning_rate_init": 21 / 2**21}
    case("rate-of-1", "N5", "a rate of 1, too low for any push", [], "b", known="ab", **slow)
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
        ("back", "a class that comes back, with none of its old weights", "abcabcBacbab"),
        ("afresh", "starting afresh once every class is forgotten", "ababABcdc"),
    ):
        case(name, "N8", catches, [4], script)
    many = [f"{c:03}" for c in range(300)]
    catches = "a sum of weights that overflows 32 bits"
    case("many-classes", "N8", catches, [], ["000", "a"], known=many, d=1, max_classes=301)
    for name, catches, d, must, never in (
        ("low-gap", "a gap that is too far below 0", 1, ["least gap"], ["most gap"]),
        ("high-gap", "a gap that is too far above 0", 1, ["most gap"], ["least gap"]),
        ("half-gap", "a gap that is too large even when halved", 4, ["most half gap"], []),
    ):
        limits = {"must": must, "never": never, "learning_rate_init": FAST}
        case(name, "N8", catches, [], "abcabcabcB", d=d, **limits)

    for name, catches, size, script in (
        ("roomy", "one stored row of each other class", 32, "aaabbbcccab"),
        ("full", "a random row of the largest class displaced", 6, "cccccccaaaabbbcabdd"),
        ("forget", "stored rows that follow their classes", 6, "bdbdbddacaDacbAbcb"),
        ("one", "a class that has no stored row", 1, "abbcab"),
        ("lone-giver", "a draw for a giver of one row", 3, "abcabCBaaabab"),
        ("afresh", "a fresh start, with no stored row or draw left", 4, "ababaABccdcdd"),
    ):
        case(f"replay-{name}", "N7", catches, [3], script, replay_size=size)

    params = INTEGER | {"hidden_layer_sizes": [2]}
    steps = [[[1], 5], [None, 5], [None, 6], *steps_of("abab", 0, 2, 128)]
    expected = [W.ravel() for W in IntegerNetwork(params).follow([6], steps).layers]
    catches = "a fresh start, with another width and type of label"
    add("weights", "other-width", "N8", catches, SPEC, [pairs(params), [6], steps], expected)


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


def add_shares(add):
    """Rows with a share that is just short of a half, or just on one."""
    params = INTEGER | {"hidden_layer_sizes": [], "learning_rate_init": 2**-7}
    steps = steps_of("abcdef", 1, 4, 128)
    network = IntegerNetwork(params).follow(None, steps)
    grid = np.c_[integers(4, -128, 127, 40000, 4), np.full(40000, 128)]
    for shortfall in (1, 0):
        sums = grid @ levels(network.layers[0]).T
        powers = POWERS[np.minimum((sums.max(axis=1)[:, None] - sums + 128) >> 8, 127)]
        totals = powers.sum(axis=1)[:, None]
        suits = (2 * (512 * powers % totals) == totals - shortfall).any(axis=1)
        steps.append([grid[suits][0, :-1], "a"])
        network.follow(None, steps[-1:])
    args, expected = [pairs(params), None, steps], [network.layers[0].ravel()]
    add("weights", "edge-shares", "N4", "a share's rounding", SPEC, args, expected)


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
        (
            "far",
            "N1",
            "a row to predict that no integer type holds",
            {"hidden_layer_sizes": [], "learning_rate_init": 0.03125},
            [[3 * 2.0**30, -3 * 2.0**30, 65536], [2.0**127, -(2.0**127), -65536]],
        ),
        (
            "spelt-out",
            "N1",
            "defaults that are sent, and the solver sgd",
            {"hidden_layer_sizes": [2], "alpha": 0.0001, "momentum": 0.9, "solver": "sgd"},
            usual,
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
    batches.insert(0, [[[1], [0.5]], [1, 2], [3]])
    args = ["MLPClassifier", pairs(INTEGER | params), batches, X]
    catches = "batches, of which two are refused"
    add("batches", "integer", "N7", catches, SPEC, args, [[0, 2], answers(network, X)])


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
        ("classes", "more classes than max_classes", 17, 17, {"max_iter": 1}),
        ("replay", "a replay_size, which no pass uses", 12, 3, {"max_iter": 2, "replay_size": 4}),
    ):
        X, y = integers(n, -128, 127, n, 2), [10 - 9 * (i % k) for i in range(n)]
        usual = {"hidden_layer_sizes": [3], "learning_rate_init": 2**-6, "random_state": n}
        network = FittedNetwork(usual | params)
        network.take(X, y)
        args = ["MLPClassifier", pairs(INTEGER | usual | params), X, y, X[:8]]
        add("fit", f"integer-{name}", "N6", catches, SPEC, args, answers(network, X[:8]))


def add_narrow_columns(add):
    params = {"hidden_layer_sizes": [], "learning_rate_init": 2**-6, "max_iter": 2}
    X, y = [[0, 100, -63, -64, 5], [1, 103, 0, 0, 5], [1, 101, -9, -9, 5]], [0, 1, 0]
    network, rows = FittedNetwork(params), [*X, [2, 0, 1, 1, 6]]
    network.take(X, y)
    args, catches = ["MLPClassifier", pairs(INTEGER | params), X, y, rows], "columns left narrow"
    add("fit", "integer-narrow", "N10", catches, SPEC, args, answers(network, rows))

    rows = [[0, 1, -31, 0], [1, 0, 0, 64], [0, 3, 0, 0], [1, 1, -64, 1], [0, 0, 1, 1]]
    steps = [list(step) for step in zip(rows, "ababa")]
    expected = answers(IntegerNetwork(params).follow(None, steps), rows)
    args = ["MLPClassifier", pairs(INTEGER | params), None, steps, rows]
    add("learn", "integer-narrow", "N10", "gains that never fall", SPEC, args, expected)


def add_labels(add):
    params = {"hidden_layer_sizes": [], "learning_rate_init": 2**-6, "max_iter": 2}
    for number, (catches, labels) in enumerate(LABEL_ORDERS.items()):
        X, y = 100 * np.eye(len(labels), dtype=int), jumbled(labels)
        network = FittedNetwork(params)
        network.take(X, y)
        args = ["MLPClassifier", pairs(INTEGER | params), X, y, X]
        add("fit", f"integer-order-{number}", "N6", catches, SPEC, args, answers(network, X))
        steps = [list(step) for step in zip(X, y)]
        expected = answers(IntegerNetwork(params).follow(None, steps), X)
        args = ["MLPClassifier", pairs(INTEGER | params), None, steps, X]
        add("learn", f"integer-order-{number}", "N8", catches, SPEC, args, expected)


def add_cases(suite):
    for part in (
        add_weights,
        add_edges,
        add_shares,
        add_widest_gaps,
        add_answers,
        add_fits,
        add_narrow_columns,
        add_labels,
    ):
        part(suite.of("integer-training").add)
