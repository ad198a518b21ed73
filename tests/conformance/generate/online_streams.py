"""The online profile's gradient learners, on streams whose classes come and go."""

import numpy as np

from tests.conformance.generate import (
    ANY,
    HAND,
    SPEC,
    eighths,
    integers,
    online_reference,
    pairs,
    repeated,
    within,
)
from tests.conformance.generate.online_reference import TooClose

QUERIES = eighths(7, 4, 2)
SMALL_NETWORK = {"hidden_layer_sizes": [3], "activation": "tanh", "learning_rate_init": 0.0625}
CLASSIFIERS = {
    "perceptron": ("Perceptron", {"eta0": 0.5}),
    "pegasos": ("Pegasos", {"alpha": 0.09375}),
    "logistic": ("LogisticRegression", {"C": 2}),
    "kernel": ("KernelPegasos", {"alpha": 0.125, "gamma": 0.5}),
    "adam": ("MLPClassifier", SMALL_NETWORK),
    "sgd": ("MLPClassifier", SMALL_NETWORK | {"solver": "sgd"}),
    "sigmoids": ("MLPClassifier", SMALL_NETWORK | {"solver": "sgd", "loss": "squared_error"}),
}
# Each is in sorted order, from which a usual way of sorting departs.
LABEL_ORDERS = {
    "integers sorted as texts": [-10, -2, 9, 10, 100],
    "texts sorted as numbers": ["10", "100", "2", "9"],
    "a locale's order": ["", "B", "Z", "_", "a", "ab", "z", "\xe9"],
    "UTF-16's order": ["z", "\uff5e", "\U0001f600"],
    "a difference that overflows 32 bits": [-2147483648, 1, 2147483647],
    "labels that name an object's own fields": ["__proto__", "constructor", "length"],
    "integers held as doubles": [-(2**63), 0, 2**53, 2**53 + 1, 2**63 - 1],
    "texts that are trimmed, folded or normalised": ["E", "e", "e ", "e\u0301", "\xe9"],
    "texts read as numbers": ["01", "1", "1.0"],
}


def jumbled(labels):
    """Sorted labels, in an order that neither rises nor falls."""
    return labels[1::2] + labels[::2][::-1]


def steps_of(script, seed):
    """A step for each letter. A small one is a row of that class, and a capital forgets it."""
    rows = eighths(seed, len(script), 2)
    return [
        [None, letter.lower()] if letter.isupper() else [row, letter]
        for row, letter in zip(rows, script)
    ]


def answers(learner, rows):
    """What a `learn` request must reply. A label that is nearly tied may be any."""
    outputs = np.array([learner.outputs(x) for x in rows])
    bound = float(f"{1e-4 * max(abs(outputs).max(), 0.1):.2g}")
    if not learner.classifies:
        predictions = outputs if outputs.shape[1] > 1 else outputs[:, 0]
        return [within(predictions, bound), within(outputs, bound)]
    labels = []
    for z in outputs:
        scores = z if len(z) > 1 else np.r_[0, z][: len(learner.classes)]
        is_clear = sum(scores > scores.max() - 4 * bound) == 1
        labels.append(learner.classes[np.argmax(scores)] if is_clear else ANY)
    return [labels, within(outputs, bound)]


class Streams:
    """Adds cases. Each takes the first seed whose stream has no decision near a tie."""

    def __init__(self, suite):
        self.add = suite.add

    def learn(self, name, rule, catches, learner, params, classes, make, rows=QUERIES):
        """`make` gives a seed's runs: pairs of some steps, and the times that they come."""
        for seed in range(100):
            runs = make(seed)
            steps = [step for part, count in runs for step in part * count]
            try:
                model = getattr(online_reference, learner)(params).follow(classes, steps)
                expected = answers(model, rows)
            except TooClose:
                continue
            sent = repeated(*runs) if len(runs) > 1 else steps
            args = [learner, pairs(params), classes, sent, rows]
            return self.add("learn", name, rule, catches, SPEC, args, expected)
        raise TooClose(name)

    def script(self, name, rule, catches, learner, params, script, classes=None):
        def make(seed):
            return [(steps_of(script, seed), 1)]

        self.learn(name, rule, catches, learner, params, classes, make)

    def batches(self, name, catches, learner, params, make):
        for seed in range(100):
            model, batches = getattr(online_reference, learner)(params), make(seed)
            try:
                for X, y, named in batches:
                    model.take(X, y, named or ())
                expected = [[], answers(model, QUERIES)]
            except TooClose:
                continue
            args = [learner, pairs(params), batches, QUERIES]
            return self.add("batches", name, "O11", catches, SPEC, args, expected)
        raise TooClose(name)


def add_options(streams):
    for rule, learner in (
        ("O1", "Perceptron"),
        ("O2", "Pegasos"),
        ("O3", "LogisticRegression"),
        ("O4", "KernelPegasos"),
        ("O6", "MLPClassifier"),
    ):
        name, catches = f"defaults-{learner}", "the default parameters"
        streams.script(name, rule, catches, learner, {}, "abcabbca", ["a", "b", "c"])

    def case(name, rule, catches, learner, params):
        for script in ("babbaaba", "abcabbca"):
            classes = sorted(set(script))
            streams.script(
                f"{name}-{len(classes)}", rule, catches, learner, params, script, classes
            )

    case("pegasos", "O2", "no projection", "Pegasos", {"alpha": 0.046875})
    case("logistic", "O3", "a penalty on the bias", "LogisticRegression", {"C": 2})
    case("kernel", "O4", "the wrong rival class", *CLASSIFIERS["kernel"])
    no_bias = {"fit_intercept": False}
    case("perceptron-no-bias", "O1", "a bias that stays 0", "Perceptron", no_bias)
    case("logistic-no-bias", "O3", "a bias that stays 0", "LogisticRegression", no_bias)
    case("logistic-no-penalty", "O3", "no penalty", "LogisticRegression", {"penalty": None})
    for name, params in (
        ("linear", {"kernel": "linear"}),
        ("cubic", {"kernel": "poly", "gamma": "auto"}),
        ("square", {"kernel": "poly", "gamma": 0.25, "degree": 2, "coef0": 1}),
        ("sigmoid", {"kernel": "sigmoid", "gamma": 0.25, "coef0": -0.5}),
    ):
        case(f"kernel-{name}", "O4", "each kernel", "KernelPegasos", params | {"alpha": 0.375})
    for name, params in (("gamma", {"gamma": 0}), ("degree", {"kernel": "poly", "degree": 0})):
        catches, own = f"a {name} of 0, taken for the default", params | {"alpha": 0.375}
        streams.script(f"kernel-{name}-0", "O4", catches, "KernelPegasos", own, "babba", ["a"])
    for name, catches, params in (
        ("plain-momentum", "momentum that does not look ahead", {"nesterovs_momentum": False}),
        ("half-momentum", "the momentum", {"momentum": 0.5}),
        ("no-momentum", "a momentum of 0", {"momentum": 0, "nesterovs_momentum": False}),
        ("seed", "the largest seed", {"random_state": 2**32 - 1}),
        (
            "no-betas",
            "decays of 0, taken for the defaults",
            {"solver": "adam", "beta_1": 0, "beta_2": 0},
        ),
        ("schedule", "a rate that stays constant online", {"learning_rate": "invscaling"}),
        ("betas", "Adam's decays", {"solver": "adam", "beta_1": 0.5, "beta_2": 0.75}),
        ("epsilon", "the place of Adam's epsilon", {"solver": "adam", "epsilon": 0.03125}),
        ("deep", "each layer's own bound", {"hidden_layer_sizes": [4, 2], "activation": "relu"}),
        ("flat", "no hidden layer", {"hidden_layer_sizes": [], "activation": "logistic"}),
        ("identity", "units without an activation", {"activation": "identity", "alpha": 0.5}),
        ("sigmoids", "the squared error of sigmoid outputs", {"loss": "squared_error"}),
    ):
        case(f"network-{name}", "O6", catches, "MLPClassifier", CLASSIFIERS["sgd"][1] | params)

    def two_targets(seed):
        return [([[x, y] for x, y in zip(eighths(seed, 6, 2), eighths(seed + 1, 6, 2))], 1)]

    for name, params in (("defaults", {}), ("sgd", CLASSIFIERS["sgd"][1])):
        catches = "a regressor with several targets"
        streams.learn(f"targets-{name}", "O6", catches, "MLPRegressor", params, None, two_targets)

    def faint(seed):  # the first feature's gradient is about the size of epsilon
        return [([[[2.0**-22, 1], 0.5]] * 3, 1)]

    params = {"hidden_layer_sizes": [], "alpha": 0, "learning_rate_init": 0.0625}
    catches = "the default of Adam's epsilon"
    streams.learn("network-faint", "O6", catches, "MLPRegressor", params, None, faint)

    def calming(seed):
        loud = [[[16, -16], "a"], [[16, -16], "b"]]
        return [(loud, 50), (steps_of("abbab", seed), 40)]

    catches = "a mean square that follows the last 100 rows"
    streams.learn("logistic-calming", "O3", catches, "LogisticRegression", {}, None, calming)

    def startled(seed):
        return [(steps_of("abab", seed), 2), ([[[16, 8], "a"], [[-8, 16], "a"]], 1)]

    catches = "a row that is far larger than the mean"
    streams.learn("logistic-startled", "O3", catches, "LogisticRegression", {}, None, startled)


def add_margins(add):
    """In each, the second step meets a margin of just 1, and so only halves the first's work."""
    for name, rule, learner, params, row in (
        ("pegasos", "O2", "Pegasos", {"alpha": 1}, [0]),
        ("kernel", "O4", "KernelPegasos", {"alpha": 1, "kernel": "linear"}, [1]),
    ):
        args = [learner, pairs(params), [0, 1], [[row, 1], [row, 1]], [row]]
        expected = [[1], within([[0.5]], 1e-6)]
        add("learn", f"{name}-on-margin", rule, "no update at a margin of 1", HAND, args, expected)


def add_changes(streams):
    for key, (learner, params) in CLASSIFIERS.items():
        for name, catches, script in (
            ("one-class", "a single class, whose y is -1", "aaa"),
            ("second", "a second class that sorts first", "bbbaab"),
            ("third", "a single output that is split in two", "acacacbac"),
            ("mean", "a new class that starts from the mean of the others", "abdabdbBdabcadc"),
            ("fifth", "new classes at either end", "bcdbcdebac"),
            ("to-three", "forgetting one of four classes", "abcdabcdBacd"),
            ("to-two", "two classes that become a single output", "abcabcAbcb"),
            ("to-first", "forgetting the second of two classes", "ababBa"),
            ("to-second", "forgetting the first of two classes", "ababAb"),
            ("afresh", "starting afresh once every class is forgotten", "ababABcdc"),
        ):
            streams.script(f"{key}-{name}", "O7", catches, learner, params, script)
        catches, own = "as many classes as there is room for", params | {"max_classes": 3}
        streams.script(f"{key}-no-spare", "O7", catches, learner, own, "abcabcBdacd")
    for key in ("logistic", "adam"):
        catches = "a class that comes back, with none of its old weights"
        streams.script(f"{key}-back", "O7", catches, *CLASSIFIERS[key], "abcabcBacbab")


def add_restarts(streams):
    """All the classes are forgotten, and the learner starts afresh."""

    def narrow_at_first(seed):
        forgotten = [[[1], 5], [[-1], 7], [None, 5], [None, 6], [None, 7]]
        return [(forgotten + steps_of("abab", seed), 1)]

    learners = {key: CLASSIFIERS[key] for key in ("perceptron", "logistic", "adam")}
    learners["kernel"] = "KernelPegasos", {"alpha": 0.125}  # whose gamma is from the width
    for key, (learner, params) in learners.items():
        catches = "a fresh start, with another width and type of label"
        streams.learn(f"{key}-other-width", "O7", catches, learner, params, [6], narrow_at_first)
        catches, own = "a fresh start, with no stored row or draw left", params | {"replay_size": 4}
        streams.script(f"{key}-afresh-replay", "O7", catches, learner, own, "ababaABccdcdd")


def add_labels(streams):
    for number, (catches, labels) in enumerate(LABEL_ORDERS.items()):
        mixed = jumbled(labels)

        def make(seed, mixed=mixed):
            return [([[row, y] for row, y in zip(eighths(seed, 99, 2), 2 * mixed)], 1)]

        for name, classes in (("named", mixed), ("met", None)):
            name = f"order-{number}-{name}"
            streams.learn(name, "O7", catches, "LogisticRegression", {}, classes, make)

    for name, catches, labels in (
        ("zero", "forgetting the label 0", [-1, 0, 1]),
        ("empty", "forgetting the empty text", ["a", "", "b"]),
        ("long", "forgetting an integer that no double holds", [2**53, 2**53 + 1, 0]),
    ):

        def without_second(seed, labels=labels):
            steps = [[row, y] for row, y in zip(eighths(seed, 3, 2), labels)]
            return [([*steps, [None, labels[1]]], 1)]

        name = f"forget-{name}"
        streams.learn(name, "O7", catches, "LogisticRegression", {}, None, without_second)


def add_clocks(streams):
    """Many steps, and then a change of classes. No T that is reached here is a whole number."""
    adam = SMALL_NETWORK | {"learning_rate_init": 0.03125, "hidden_layer_sizes": [2]}
    kernel = {"gamma": 2, "budget": 64}
    for name, learner, params, n_steps, ending in (
        ("pegasos-floor", "Pegasos", {"alpha": 0.375}, 120, "cacbc"),
        ("pegasos", "Pegasos", {"alpha": 0.078125 + 2**-8}, 160, "cacbc"),
        ("pegasos-young", "Pegasos", {"alpha": 0.046875}, 160, "cacbc"),
        ("pegasos-forget", "Pegasos", {"alpha": 0.375}, 120, "Abbb"),
        ("pegasos-replay", "Pegasos", {"alpha": 0.375, "replay_size": 4}, 60, "cacbc"),
        ("kernel-floor", "KernelPegasos", kernel | {"alpha": 0.09375}, 120, "cacbc"),
        ("kernel", "KernelPegasos", kernel | {"alpha": 2**-7 + 2**-11}, 160, "cacbc"),
        ("adam-floor", "MLPClassifier", adam | {"alpha": 0.1875}, 120, "cacbc"),
        ("adam", "MLPClassifier", adam | {"alpha": 0.078125 + 2**-8}, 160, "cacbc"),
        ("adam-far-limit", "MLPClassifier", adam | {"alpha": 2**-32}, 120, "cacbc"),
        ("adam-no-limit", "MLPClassifier", adam | {"alpha": 0}, 120, "cacbc"),
    ):

        def make(seed, n_steps=n_steps, ending=ending):
            return [(steps_of("abab", seed), n_steps // 4), (steps_of(ending, seed + 1), 1)]

        catches = "the count of steps after a change of classes"
        streams.learn(f"clock-{name}", "O7", catches, learner, params, ["a", "b"], make)

    # Nothing is learned from these rows: they only count.
    steps = [([[[0, 0], "a"], [[0, 0], "b"]], 600), ([[[0.5, 0.25], "c"]], 1)]
    params, allowed = {"fit_intercept": False}, []
    for T in (999, 1000):
        learner = online_reference.LogisticRegression(params)
        learner.latest_step = lambda T=T: T
        learner.follow(None, [step for part, count in steps for step in part * count])
        allowed.append(within([learner.outputs(x) for x in QUERIES], 1e-5))
    args = ["LogisticRegression", pairs(params), None, repeated(*steps), QUERIES]
    streams.add("learn", "clock-logistic", "O7", catches, SPEC, args, [ANY, {"one_of": allowed}])


def add_replay(streams):
    for key, (learner, params) in CLASSIFIERS.items():
        for name, catches, size, script in (
            ("roomy", "one stored row of each other class", 32, "aaabbbcccab"),
            ("full", "a random row of the largest class displaced", 5, "ccccccaaaabbbcab"),
            ("forget", "stored rows that follow their classes", 6, "bdbdbddacaDacbAbcb"),
        ):
            own = params | {"replay_size": size, "random_state": len(name)}
            streams.script(f"replay-{key}-{name}", "O9", catches, learner, own, script)
    params, catches = {"replay_size": 1}, "a class that has no stored row"
    classes = ["a", "b", "c", "d"]
    streams.script("replay-one", "O9", catches, "LogisticRegression", params, "abbcab", classes)
    params, catches = {"replay_size": 3}, "a draw for a giver of one row"
    streams.script(
        "replay-lone-giver", "O9", catches, "LogisticRegression", params, "abcabCBaaabab"
    )


def add_batches(streams):
    def growing(seed):
        X = eighths(seed, 15, 2)
        return [
            [X[:5], list("bdbdd"), None],
            [X[5:12], list("dbecbad"), ["f", "b"]],
            [X[12:], list("fab"), None],
        ]

    for key, (learner, params) in CLASSIFIERS.items():
        streams.batches(key, "new classes, added before any row", learner, params, growing)
    sgd = CLASSIFIERS["sgd"][1] | {"alpha": 0.5}
    for name, catches, learner, params in (
        ("runs", "a last run that is shorter", "MLPClassifier", sgd | {"batch_size": 3}),
        ("runs-adam", "a run as one step", "MLPClassifier", SMALL_NETWORK | {"batch_size": 2}),
        ("replay", "single rows under replay", "MLPClassifier", sgd | {"replay_size": 4}),
        ("scale", "gamma from the first batch alone", "KernelPegasos", {"alpha": 0.125}),
        ("auto", "gamma from the width", "KernelPegasos", {"alpha": 0.125, "gamma": "auto"}),
    ):
        streams.batches(name, catches, learner, params, growing)

    def twos(seed):
        return [[X, ["a", "b"], None] for X in eighths(seed, 3, 2, 2)]

    streams.batches("two-rows", "two rows as one step", "MLPClassifier", sgd, twos)

    def long(seed):
        return [[integers(seed, -2, 2, 201, 2), integers(seed + 1, -4, 4, 201).tolist(), None]]

    streams.batches("201-rows", "runs of 200 by default", "MLPRegressor", sgd, long)
    for name, catches, X in (
        ("scale-two-rows", "the variance of all the numbers together", [[0, 2], [4, 2]]),
        ("scale-constant", "a variance of 0", [[0.5, 0.5], [0.5, 0.5]]),
        ("scale-tiny", "a variance under 1e-37", [[0, 0], [2.0**-61, 2.0**-61]]),
        ("scale-one-row", "a first batch of one row", [[0, 1]]),
    ):

        def make(seed, X=X):
            return [[X, ["a"] * len(X), ["b"]], [eighths(seed, 3, 2), list("bab"), None]]

        streams.batches(name, catches, "KernelPegasos", {"alpha": 0.125}, make)

    # gamma is 2 ** 120. Both rows get the coefficient 1/2, and the one asked about is midway.
    batches = [[[[0], [2.0**-59]], [1, 1], [0]]]
    args = ["KernelPegasos", pairs({"alpha": 1}), batches, [[2.0**-60]]]
    expected, catches = [[], [[1], within([[np.exp(-1)]], 1e-5)]], "a variance just over 1e-37"
    streams.add("batches", "scale-small", "O11", catches, HAND, args, expected)


def add_cases(suite):
    for part in (
        add_options,
        add_changes,
        add_restarts,
        add_labels,
        add_clocks,
        add_replay,
        add_batches,
    ):
        part(Streams(suite))
    add_margins(suite.add)
