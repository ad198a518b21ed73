"""What the integer-training profile refuses, and what it only just takes."""

from tests.conformance.generate import ANY, NAN, SPEC, error, pairs, repeated
from tests.conformance.generate.integer_training import INTEGER

FLAT = {"hidden_layer_sizes": [], "max_iter": 1}
TAKEN, REFUSED = [ANY, ANY], error("input")


def add_fits(add):
    def case(name, rule, catches, learner, params, X, y=(0, 1), expected=REFUSED):
        args = [learner, pairs(INTEGER | params), X, list(y), X[:1]]
        add("fit", f"integer-{learner}-{name}", rule, catches, SPEC, args, expected)

    X = [[-128], [127]]
    for learner, rule, params in (("MLPClassifier", "N6", FLAT), ("SVC", "N9", {})):
        for value in (128, -129, 0.5, 2**32):
            case(f"value-{value}", "N1", "a value that is no byte", learner, params, [[0], [value]])
        case("value-nan", "N1", "a value that is no byte", learner, params, [[0], [NAN]])
        reals = [[-128.0], [127.0]]
        case("reals", "N1", "bytes that come as reals", learner, params, reals, expected=TAKEN)
        case("one-class", rule, "a fit on one class", learner, params, X, (1, 1))
        case("mixed", rule, "a text among integers", learner, params, X, (0, "1"))
        case("more-labels", rule, "more labels than rows", learner, params, X, (0, 1, 1))
        case("ragged", rule, "rows of two widths", learner, params, [[0], [1, 2]])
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
        ("too-slow", 20 / 2**21, REFUSED),
        ("slowest", 0.00001, TAKEN),
        ("fastest", 0.1, TAKEN),
        ("too-fast", 0.1015625, REFUSED),
    ):
        params = FLAT | {"learning_rate_init": rate}
        case(name, "N1", "the range of the rate", "MLPClassifier", params, X, expected=expected)
    case("tol", "N9", "a tolerance that is too fine", "SVC", {"tol": 2**-14}, X)
    case("least-tol", "N9", "the finest tolerance", "SVC", {"tol": 0.0001}, X, expected=TAKEN)
    case("wide", "N1", "rows that are too wide", "SVC", {}, [repeated(([v], 8193)) for v in (0, 1)])
    square = [[1, 0], [0, 1]]
    case("precomputed", "N9", "another kernel", "SVC", {"kernel": "precomputed"}, square)


def add_steps(add):
    def case(name, rule, catches, params, steps, rows=([1],), expected=REFUSED):
        steps = [[[0], 0], *steps]
        args = ["MLPClassifier", pairs(INTEGER | FLAT | params), [0, 1], steps, rows]
        add("learn", f"integer-{name}", rule, catches, SPEC, args, expected)

    for d, expected in ((8192, [ANY]), (8193, REFUSED)):
        args = [pairs(INTEGER | FLAT), None, [[repeated(([1], d)), 0]]]
        add("weights", f"width-{d}", "N1", "the widest row", SPEC, args, expected)
    case(
        "widest-layer", "N1", "the widest layer", {"hidden_layer_sizes": [8192]}, [], expected=TAKEN
    )
    case(
        "later-layer", "N1", "a later layer that is too wide", {"hidden_layer_sizes": [1, 8193]}, []
    )
    case("too-fast", "N1", "the range of the rate, online", {"learning_rate_init": 0.125}, [])
    case("activation", "N1", "an option that it cannot honour, online", {"activation": "tanh"}, [])
    for value in (128, -129, 0.5, 2**32):
        case(f"value-{value}", "N1", "a later row that is not of bytes", {}, [[[value], 1]])
    case("reals", "N1", "a later byte that comes as a real", {}, [[[-128.0], 1]], expected=TAKEN)
    for name, row in (("nan", [NAN]), ("huge", [1e39]), ("wide", [1, 2])):
        case(f"asked-{name}", "N1", "a bad row to predict", {}, [], [row])
    for name, catches, params, steps in (
        ("wide", "a row of another width", {}, [[[1, 2], 0]]),
        ("mixed", "a text among integers", {}, [[[1], "1"]]),
        ("no-room", "more classes than max_classes", {"max_classes": 2}, [[[1], 2]]),
        ("17-classes", "room for 16 classes by default", {}, [[[1], c] for c in range(17)]),
        ("stranger", "forgetting a label that is no class", {}, [[None, 2]]),
        ("none-left", "answers when nothing is left", {}, [[None, 0], [None, 1]]),
    ):
        case(name, "N7", catches, params, steps)


def add_cases(suite):
    for part in (add_fits, add_steps):
        part(suite.of("integer-training").add)
