"""The predict profile."""

import itertools

import numpy as np
from scipy.special import expit, softmax
from sklearn.preprocessing import PolynomialFeatures

from tests.conformance.generate import HAND, NAN, SKLEARN, SPEC, eighths, error, integers, near
from tests.conformance.generate.core import KERNELS, METRICS, apart, kernel
from tests.conformance.generate.files import head, identity, stage, tml

ACTIVATIONS = (lambda z: z, expit, np.tanh, lambda z: np.maximum(z, 0))
# The unit circle's eight points, from -45 degrees, and the one at 67.5.
ANGLES = np.radians([-45, -90, -135, 0, 45, 90, 135, 180, 67.5])
CIRCLE = np.c_[np.cos(ANGLES), np.sin(ANGLES)].astype("f").astype(float)
INSIDE = [1, 0, 1, 0, 1, 0, 1, 0]  # 0 is "in"
# Two trees over two features: features, thresholds and links. Link 3 leads to the shares.
FOREST = [0, 65535, 1, 65535, 65535, 65535], [1, 0, -2, 0, 0, 0], [1, 2, 3, 0, 3, 1]


def neighbours(rows, targets, k, metric, weighted=0, reject=-1, index=(0, 0, 0, 0), rows_as="f"):
    regresses = np.ndim(targets) == 2
    m = np.shape(targets)[1] if regresses else max(targets) + 1
    sizes = [len(rows[0]), m, len(rows), k, metric, weighted, regresses, rows_as == "b", *index]
    return stage(19, sizes, rows_as + "Hf"[regresses] + "f", rows, targets, [3, reject, 1])


def add_transforms(add):
    for channels, length, step in ((1, 2, 1), (2, 5, 3), (3, 4, 6)):
        samples = integers(length, -9, 9, 12, channels) + 1000.0 * (channels == 2)
        rows = [None] * len(samples)
        for end in range(length, len(samples) + 1, step):
            part = samples[end - length : end]
            crossings = np.diff(part > part.mean(0), axis=0).sum(0)
            steps = abs(np.diff(part, axis=0)).mean(0)
            rows[end - 1] = np.c_[
                part.mean(0), part.std(0), part.min(0), part.max(0), steps, crossings
            ].ravel()
        args = [tml(stage(1, [channels, 6 * channels, length, step])), samples]
        catches = "a ring read from its start, not its oldest sample"
        add("stream", f"window-{length}", "P1", catches, SPEC, args, near(rows, abs(samples).max()))
    X, centres, scales = eighths(1, 4, 3, reach=4), eighths(2, 3), np.array([0.5, 3, 1])
    for clip in (0, 1):
        scaled = np.clip((X - centres) / scales - 1, *((-1, 1) if clip else (-99, 99)))
        args = [tml(stage(2, [3, 3, clip], "fff", centres, scales, [-1, 1])), X]
        add(
            "transform", f"scaler-{clip}", "P2", "low or clip ignored", SPEC, args, near(scaled, 13)
        )
    for degree, distinct, bias in ((1, 0, 1), (2, 0, 1), (3, 0, 0), (2, 1, 0), (4, 1, 1)):
        terms = PolynomialFeatures(
            degree, interaction_only=bool(distinct), include_bias=bool(bias)
        ).fit_transform(X)
        args = [tml(stage(3, [3, terms.shape[1], degree, distinct, bias])), X]
        name = f"polynomial-{degree}-{distinct}"
        add(
            "transform",
            name,
            "P3",
            "terms in another order",
            SKLEARN,
            args,
            near(terms, abs(terms)),
        )
    scaler = stage(2, [1, 1, 0], "fff", [1], [2], [0, 0])
    args = [tml(scaler, stage(3, [1, 3, 2, 0, 1]), stage(16, [3, 1], "f", [1, 2, 3, 4])), [[5.0]]]
    add("outputs", "pipeline", "P4", "stages skipped or out of order", HAND, args, near([[21]], 21))


def add_models(add):
    for d, m in ((1, 1), (3, 4), (20, 2)):
        W, X = eighths(d, m, d + 1), np.c_[eighths(m, 3, d), np.ones(3)]
        args, expected = (
            [tml(stage(16, [d, m], "f", W)), X[:, :-1]],
            near(X @ W.T, abs(X) @ abs(W).T),
        )
        add(
            "outputs",
            f"linear-{d}",
            "P4",
            "weights transposed, or the bias misplaced",
            SPEC,
            args,
            expected,
        )
    for kind, rows_as in itertools.product(range(4), "fb"):
        V, X = integers(kind, -3, 3, 4, 9), eighths(kind, 3, 9)
        starts, index, coefs, biases = [0, 3, 3, 5], [0, 2, 3, 3, 1], eighths(5, 5), eighths(6, 3)
        table = np.zeros((4, 3))
        table[index, [0, 0, 0, 2, 2]] = coefs
        K, scale = kernel(kind, 0.03125, 0.5, 3, X, V)
        sizes, arrays = (
            [9, 3, 4, 5, kind, 3, rows_as == "b"],
            (V, starts, index, coefs, biases, [0.03125, 0.5]),
        )
        args = [tml(stage(17, sizes, rows_as + "iHfff", *arrays)), X]
        expected = near(K @ table + biases, scale @ abs(table) + abs(biases))
        add(
            "outputs",
            f"{KERNELS[kind]}-{rows_as}",
            "P5",
            "shared vectors misread",
            SKLEARN,
            args,
            expected,
        )
    for kind, hidden in itertools.product(range(4), ([], [3], [9, 2])):
        widths, X = [4, *hidden, 2], eighths(kind, 3, 4)
        layers = [eighths(a + b, b, a + 1, reach=1) for a, b in itertools.pairwise(widths)]
        values, scale = X, abs(X)
        for W in layers:
            values, scale = values @ W[:, :-1].T + W[:, -1], (scale + 1) @ abs(W[:, :-1]).T + 1
            values = values if W is layers[-1] else ACTIVATIONS[kind](values)
        args = [
            tml(stage(18, [4, 2, kind, *hidden], "f", np.concatenate([W.ravel() for W in layers]))),
            X,
        ]
        name = f"network-{kind}-{len(hidden)}"
        add(
            "outputs",
            name,
            "P6",
            "an activation on the last layer",
            SPEC,
            args,
            near(values, scale),
        )
    for metric, weighted, regresses in itertools.product(range(6), (0, 1), (0, 1)):
        rows, X = eighths(metric, 8, 3, reach=4), eighths(9, 2, 3, reach=4)
        targets = eighths(7, 8, 2) if regresses else np.arange(8) % 3
        table, expected = targets if regresses else np.eye(3)[targets], []
        for distances in apart(metric, 3, X, rows):
            order = np.argsort(distances, kind="stable")[:3]
            expected.append(np.average(table[order], 0, 1 / distances[order] if weighted else None))
        args, name = (
            [tml(neighbours(rows, targets, 3, metric, weighted)), X],
            f"{METRICS[metric]}-{weighted}{regresses}",
        )
        add("outputs", name, "P7", "wrong neighbours or weights", "SciPy", args, near(expected, 16))
    line = [[0], [0], [1], [4]], [0, 1, 1, 2]
    for name, catches, model, X, expected in (
        (
            "exact-match",
            "dividing by a distance of 0",
            neighbours(*line, 3, 0, 1),
            [[0]],
            [[0.5, 0.5, 0]],
        ),
        ("few-rows", "k past the rows", neighbours(*line, 9, 0), [[0]], [[0.25, 0.5, 0.25]]),
        (
            "reject",
            "rejecting at the distance itself",
            neighbours(*line, 1, 0, 0, 2),
            [[6], [6.5]],
            [[0, 0, 1], [0] * 3],
        ),
        (
            "byte-rows",
            "bytes read without a sign",
            neighbours([[-128], [100]], [0, 1], 1, 0, rows_as="b"),
            [[-20], [127], [0.5]],
            [[1, 0], [0, 1], [0, 1]],
        ),
    ):
        add("outputs", name, "P7", catches, HAND, [tml(model), X], near(expected, 1))
    forest = tml(stage(20, [2, 3, 2, 6, 1], "iHfif", [0, 5], *FOREST, [0.25, 0, 0.75]))
    for name, catches, row, expected in (
        ("tree-on-threshold", "< for <= at a threshold", [1, 0], [0, 1, 1]),
        ("tree-right-left", "children swapped", [2, -3], [1, 1, 0]),
        ("tree-mixed-leaf", "shares ignored", [2, 0], [0.25, 1, 0.75]),
    ):
        add("outputs", name, "P8", catches, HAND, [forest, [row]], near([expected], 2))


def add_heads(add):
    abc = ["a", "b", "c"]
    for name, rule, catches, classes, kind, rows, expected in (
        ("binary", "H1", "the sign of a binary score", [3, 8], 0, [[-1], [0], [1e-30]], [3, 3, 8]),
        ("one-class", "H1", "a second class assumed", [7], 0, [[-1], [1]], [7, 7]),
        ("largest", "H1", "the largest magnitude", abc, 0, [[-5, -1, -2], [0, 1, 2]], ["b", "c"]),
        (
            "score-tie",
            "H1",
            "a tie that goes to the higher class",
            abc,
            0,
            [[0, 1, 1], [2, 2, 2]],
            ["b", "a"],
        ),
        (
            "pairs",
            "H2",
            "pairs in another order",
            abc,
            1,
            [[-1, -1, 9], [1, 9, -1], [-9, 1, 1]],
            abc,
        ),
        ("pairs-zero", "H2", "a zero that votes for the second", abc, 1, [[0, 0, 5]], ["a"]),
        (
            "pairs-cycle",
            "H2",
            "a vote tie not broken by totals",
            abc,
            1,
            [[1, -1, 3], [3, -1, 1]],
            ["c", "b"],
        ),
        ("pairs-dead-heat", "H2", "a full tie that goes higher", abc, 1, [[1, -1, 1]], ["a"]),
        (
            "pairs-of-four",
            "H2",
            "totals put before votes",
            [0, 1, 2, 3],
            1,
            [[-1, -1, 1, -99, -99, -1]],
            [1],
        ),
        (
            "shares",
            "H3",
            "no votes taken for the first class",
            abc,
            2,
            [[0, 0, 0], [0, 1, 1]],
            [None, "b"],
        ),
    ):
        d = len(rows[0])
        add(
            "label",
            name,
            rule,
            catches,
            HAND,
            [tml(identity(d), *head(d, classes, kind)), rows],
            expected,
        )
    args = [tml(identity(2), *head(2, [0, 1], 2, unknown=-1)), [[0, 0], [0, 1]]]
    add("label", "unknown", "H3", "the unknown label lost", HAND, args, [-1, 1])
    for metric, answer in ((0, {"one_of": ["in", "out"]}), (1, "out"), (2, "in")):
        args = [
            tml(neighbours(CIRCLE[:8], INSIDE, 3, metric), *head(2, ["in", "out"], 2)),
            CIRCLE[8:],
        ]
        add(
            "label",
            f"witness-circle-{METRICS[metric]}",
            "P7",
            "metrics mixed up",
            HAND,
            args,
            [answer],
        )
    for index in ((0, 0, 0, 0), (1, 1, 0, 0)):
        model = neighbours([[3, 4], [5, 0], [4, 3]], [2, 1, 0], 1, 0, index=index)
        args = [tml(model, *head(3, abc, 2)), [[0, 0]]]
        add(
            "label",
            f"witness-tie-{index[0]}",
            "P7",
            "a tie that goes to the later row",
            HAND,
            args,
            ["c"],
        )

    Z = np.r_[eighths(4, 2, 3), [[-1e4, -2e4, -3e4]]]
    totals = np.c_[-Z[:, 0] - Z[:, 1], Z[:, 0] - Z[:, 2], Z[:, 1] + Z[:, 2]]
    votes = (Z > 0) @ np.array([[-1, 1, 0], [-1, 0, 1], [0, -1, 1]]) + [2, 1, 0]
    for name, settings, rows, expected in (
        ("binary", (0, 1, 2), Z[:, :1], np.c_[expit(-Z[:, 0] / 2), expit(Z[:, 0] / 2)]),
        ("binary-sigmoid", (0, 2, 1), Z[:, :1], np.c_[expit(-Z[:, 0]), expit(Z[:, 0])]),
        ("softmax", (0, 1, 0.5), Z, softmax(2 * Z, 1)),
        ("sigmoids", (0, 2, 1), Z, softmax(-np.logaddexp(0, -Z), 1)),
        ("pairs", (1, 1, 0.5), Z, softmax(2 * (votes + totals / (3 * (abs(totals) + 1))), 1)),
        ("shares", (2, 0, 1), [[1, 0, 3], [0, 0, 0]], [[0.25, 0, 0.75], [0, 0, 0]]),
    ):
        d = len(rows[0])
        args = [tml(identity(d), *head(d, abc[: max(d, 2)], *settings)), rows]
        add(
            "proba", name, "H4", "the temperature or link ignored", "SciPy", args, near(expected, 4)
        )
    plain = tml(stage(16, [2, 1], "f", [4, 4, 0]), *head(1, [0, 1]))
    add("proba", "no-link", "H4", "probabilities made up", SPEC, [plain, [[0, 0]]], error("input"))
    for name, row in (
        ("nan", [0, NAN]),
        ("infinite", [{"real": "inf"}, 0]),
        ("too-big", [1e39, 0]),
        ("narrow", [1]),
        ("empty", []),
    ):
        add("label", name, "E1", "a bad row accepted", SPEC, [plain, [row]], error("input"))
    args = [tml(stage(3, [1, 2, 2, 0, 0])), [[2.0**100]]]
    add("transform", "overflow", "E1", "an infinite feature passed on", SPEC, args, error("input"))


def add_cases(suite):
    for part in (add_transforms, add_models, add_heads):
        part(suite.add)
