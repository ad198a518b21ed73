"""Q1 to Q6, clause by clause. int8.py has the ordinary cases of the same models."""

import itertools
import math

import numpy as np

from tests.conformance.generate import HAND, NAN, SPEC, error, integers, near, repeated
from tests.conformance.generate.files import head, rounding, stage, tml
from tests.conformance.generate.float_models import SIGN_BIT, leaf_links, random_forest
from tests.conformance.generate.heads import PAIRS, SCORES, SHARES, n_outputs, probabilities, winner
from tests.conformance.generate.int8 import curve
from tests.conformance.generate.predict import FOREST
from tests.conformance.generate.transforms import LEAF, column, linear, scaler

ROOM = 2**30 - 1
RAMP = 16 * np.arange(257)  # the knots of the curve that gives the position itself


def byte_linear(weights, biases, unit=1):
    return stage(24, [len(weights[0]), len(weights)], "biihf", weights, biases, [], [], [unit])


def byte_kernel(vectors, outputs, squared=0, low=0, shift=0, knots=RAMP, unit=1):
    """Each output is its bias, and then its terms as pairs (index, coefficient)."""
    terms = [term for _, *own in outputs for term in own]
    starts = np.cumsum([0] + [len(own) - 1 for own in outputs])
    sizes = [len(vectors[0]), len(outputs), len(vectors), len(terms), squared]
    arrays = [i for i, _ in terms], [c for _, c in terms], [own[0] for own in outputs]
    return stage(25, sizes, "biHhiihf", vectors, starts, *arrays, [low, shift], knots, [unit])


def byte_voters(rows, answers, k, metric=0, weighted=0, reject=-1, unit=1):
    """`answers` is each row's class, or its list of targets."""
    regresses = np.ndim(answers) == 2
    m = len(answers[0]) if regresses else max(answers) + 1
    sizes = [len(rows[0]), m, len(rows), k, metric, weighted, regresses]
    return stage(26, sizes, "bhif" if regresses else "bHif", rows, answers, [reject], [unit])


def rounded(model, *rest):
    """The file in which a rounding that changes no byte comes before the model."""
    (_, _, d, *_), _ = model
    return tml(rounding(d), model, *rest)


def checker(add, rule):
    """What adds a case of the integer outputs of a model that has no head."""

    def check(name, catches, model, rows, expected):
        replies = [[outputs, None] for outputs in expected]
        add("sums", name, rule, catches, HAND, [rounded(model), rows], replies)

    return check


def add_roundings(add):
    two = stage(4, [2, 2], "ff", [10, -1], [2, 0.25])
    for name, catches, stages, rows, expected in (
        ("columns", "one scale for all", [two], [[11, 0], [7, -2.125]], [[1, 4], [-1, -4]]),
        (
            "overflow",
            "a cast before the limits",
            [two],
            [[300, 3e38], [9, -3e38]],
            [[127, 127], [0, -128]],
        ),
        (
            "last-halves",
            "limits before rounding",
            [rounding(1)],
            column(127.5, 126.5, -128.5, -128.75, -127.5),
            column(127, 127, -128, -128, -127),
        ),
        ("input-rounded", "inputs not rounded to single", [rounding(1)], [[2.5 - 2.0**-30]], [[3]]),
        (
            "scaled",
            "a transform skipped",
            [scaler([1], [2]), rounding(1), byte_linear([[5]], [6])],
            [[8]],
            [[4]],
        ),
    ):
        add("levels", name, "Q1", catches, HAND, [tml(*stages), rows], expected)
    for name, value in (("nan", NAN), ("too-big", 1e39)):
        args = [tml(rounding(1)), [[value]]]
        add("levels", name, "E1", "a bad input made into a byte", HAND, args, error("input"))
    args = [tml(rounding(1), linear([0.5, 0])), column(2.5, 500)]
    expected = near(column(1.5, 63.5), 64)
    add("outputs", "rounded-for-floats", "Q1", "an 8-bit model assumed", HAND, args, expected)


def add_networks(add):
    check = checker(add, "Q2")

    def through_curve(weight, bias, low, shift, knots):
        return stage(24, [1, 1, 1], "biihf", [weight, 1], [bias, 0], [low, shift], knots, [1])

    knots = np.r_[0, 0, 10, 3, np.zeros(253, int)]
    model = through_curve(1, 0, -100, 2, knots)
    check("curve-example", "division towards zero", model, [[50]], [[7]])
    zigzag = np.where(np.arange(257) % 2, 127, -128)
    for name, catches, weight, bias, low, shift in (
        ("start", "a curve that runs off its start", 1, 0, 0, 0),
        ("end", "a position that passes 4095", 1, 4095, 0, 0),
        ("shifted", "a position that is rounded", 3, 0, -7, 2),
        ("far-above", "a position kept in 16 bits", 1, 2**16 + 5, 0, 0),
        ("far-below", "an unsigned shift", 1, -(2**29) + 128, 2**28 - 1, 20),
        ("widest-shift", "a shift of 29 mishandled", 1, 2**28 + 1, 1 - 2**28, 29),
    ):
        values = [-128, -17, -2, -1, 0, 1, 2, 15, 16, 17, 127]
        expected = curve(zigzag, low, shift, [weight * x + bias for x in values])
        model = through_curve(weight, bias, low, shift, zigzag)
        check(f"curve-{name}", catches, model, column(*values), column(*expected))

    widths, X = [2, 9, 1, 4, 2], integers(1, -128, 127, 5, 2)
    layers = [integers(a, -128, 127, b, a) for a, b in itertools.pairwise(widths)]
    biases = [integers(len(W), -500, 500, len(W)) for W in layers]
    curves = [(integers(h, -128, 127, 257), -30000 - 999 * h, 4 + h) for h in range(3)]
    values = X
    for W, b, own in zip(layers, biases, curves):
        values = np.array([curve(*own, W @ x + b) for x in values])
    arrays = np.concatenate([W.ravel() for W in layers]), np.concatenate(biases)
    arrays += [own[1:] for own in curves], [own[0] for own in curves], [1]
    model, expected = (
        stage(24, [2, 2, 9, 1, 4], "biihf", *arrays),
        values @ layers[-1].T + biases[-1],
    )
    check("three-curves", "one curve for every layer", model, X, expected)
    most = ROOM - 4 * 128 * 128
    model = byte_linear([[-128] * 4, [-128] * 4], [most, -most])
    expected = [[ROOM, 65536 - most], [most - 65024, -most - 65024]]
    check("largest-sums", "sums kept in 16 or 24 bits", model, [[-128] * 4, [127] * 4], expected)


def add_kernels(add):
    check, alone = checker(add, "Q3"), [(0, (0, 1))]
    knots = np.r_[0, 0, 10, 3, np.zeros(253, int)]
    model = byte_kernel([[3, -1]], [(1000, (0, -200))], 0, -100, 2, knots)
    check("kernel-example", "coefficients read as unsigned", model, [[20, 10]], [[-400]])
    vectors = np.zeros((SIGN_BIT + 2, 1), int)
    vectors[[1, 257, SIGN_BIT, SIGN_BIT + 1], 0] = 1, 2, 3, 4
    model = byte_kernel(vectors, [(0, (i, 1)) for i in (257, SIGN_BIT, SIGN_BIT + 1)])
    check("high-index", "an H index read as signed", model, [[1]], [[2, 3, 4]])
    model = byte_kernel([[2]], [(-5,), (0, (0, 1), (0, 3)), (7,)])
    check("no-terms", "a term assumed, or one replaced", model, [[1]], [[-5, 8, 7]])
    model, rows = byte_kernel([[1]], alone, low=-4094), column(0, 1, 2)
    check("last-position", "the last knot reached", model, rows, column(4094, 4095, 4095))
    steep = np.r_[-32768, np.full(256, 32767)]
    model, expected = byte_kernel([[1]], [(1, (0, -32767))], knots=steep), (-32768, 28671, 32767)
    expected = column(*[1 - 32767 * value for value in expected])
    check("steep-curve", "a step between knots kept in 16 bits", model, column(0, 15, 16), expected)
    model = byte_kernel([[-128] * 301], alone, squared=1, low=301 * 255**2 - 1000)
    rows = [repeated(([127], 301))]
    check("long-square", "gaps that wrap, or a sum in floats", model, rows, [[1000]])


def add_neighbours(add):
    check = checker(add, "Q4")
    model = byte_voters([[1, 3], [5, 5]], column(-100, 20), 2, weighted=1)
    check("vote-example", "division towards zero", model, [[0, 0]], [[-65]])
    model = byte_voters(column(0, 1), [[-3, -2, 3], [-3, -1, 4]], 2)
    check("vote-mean", "a mean rounded otherwise than down", model, [[0]], [[-3, -2, 3]])
    for name, catches, metric, rows, expected in (
        ("same-root", "rows ranked by their roots", 0, [[3, 2], [3, 1], [3, 0]], [0, 128, 128]),
        ("perfect-square", "a root that is one short", 0, [[1, 1], [2, 0], [9, 9]], [128, 64, 0]),
        ("odd-root", "a root without its last bit", 0, [[3, 0], [5, 0], [9, 9]], [128, 76, 0]),
        ("exact", "0 divided by 0", 0, [[0, 0], [0, 1], [0, 0]], [128, 0, 128]),
        ("exact-root", "a root of 0 that is not 0", 0, [[0, 2], [0, 0], [5, 5]], [0, 128, 0]),
        ("exact-alone", "a least weight of 1", 1, [[0, 1], [0, 0], [5, 5]], [0, 128, 0]),
        ("manhattan", "roots under every metric", 1, [[1, -1], [2, 1], [5, 5]], [128, 85, 0]),
        ("chebyshev", "gaps that keep their signs", 2, [[-7, 2], [1, 9], [-9, 10]], [128, 99, 0]),
        ("hamming", "a share in place of a count", 3, [[1, 1], [0, -9], [2, 2]], [64, 128, 0]),
    ):
        model = byte_voters(rows, [0, 1, 2], 2, metric, weighted=1)
        check(f"weights-{name}", catches, model, [[0, 0]], [expected])
    for metric, distance in enumerate((25, 7, 4, 2)):
        for reject in (distance, distance - 1):
            model = byte_voters([[3, -4, 0], [99, 99, 99]], [0, 1], 2, metric, reject=reject)
            expected, catches = [[128 * (reject == distance)] * 2], "reject on another scale"
            check(f"reject-{metric}-at-{reject}", catches, model, [[0, 0, 0]], expected)
    model = byte_voters([[5]], [[7]], 1, reject=0)
    check("reject-zero", "0 taken for none", model, column(5, 6, 4), column(7, 0, 0))
    rows = integers(1, -2, 2, 300, 1)
    for k in (5, 70, 255):
        order = np.argsort(abs(rows[:, 0]), kind="stable")[:k]
        model = byte_voters(rows, column(*range(0, 30000, 100)), k, metric=1)
        check(f"many-ties-{k}", "an unstable sort", model, [[0]], [[100 * order.sum() // k]])
    model = byte_voters([[0]] * 255, [[32767, -32768]] * 254 + [[32766, -32767]], 255)
    check("largest-targets", "a mean taken in floats", model, [[0]], [[32766, -32768]])
    model = byte_voters(column(100, 10, 9, 20), [0, 1, 2, 3], 2, metric=1)
    check("distance-order", "distances sorted as text", model, [[0]], [[0, 128, 128, 0]])
    args = [
        rounded(byte_voters(column(0, 1), [299, 200], 1), *head(300, range(300), 2)),
        [[0], [1]],
    ]
    add("label", "high-byte-class", "Q4", "a class read as a byte", HAND, args, [299, 200])

    # The distances are 507,999 and 511,999, and the second row weighs just under 127.
    rows = [[-128] * 1992 + [88] + [127] * 15, [-128] * 2007 + [-87]]
    model, row = byte_voters(rows, [0, 1], 2, metric=1, weighted=1), repeated(([127], 2008))
    check("weights-long", "a weight divided in single precision", model, [row], [[128, 126]])

    d = 4132  # enough for a distance whose root has 15 bits
    rows = np.full((3, d), -128)
    rows[:2, -1] = 126, 127
    rows[2, :2] = 127
    model = byte_voters(rows, [0, 1, 2], 2, weighted=1)
    far = ((rows - 127) ** 2).sum(1).tolist()
    expected = [[0, 128 * math.isqrt(far[2]) // math.isqrt(far[1]), 128]]
    catches = "distances in floats, or too short a root"
    check("long-rows", catches, model, [repeated(([127], d))], expected)


def add_trees(add):
    check = checker(add, "Q5")
    for m, n_mixed, n_trees, depth in ((1, 2, 3, 1), (3, 4, 5, 3), (2, 0, 1, 8), (1, 1, 400, 0)):
        forest, X = random_forest(m, n_trees, depth, 3, m + n_mixed), integers(m, -3, 3, 8, 3)
        shares = integers(m, 100, 255, n_mixed, m).astype(int)
        table = np.r_[255 * np.eye(m, dtype=int), shares]
        model = stage(27, [3, m, n_trees, len(forest[1]), n_mixed], "iHbiB", *forest, shares)
        expected = [table[leaf_links(forest, x)].sum(0) for x in X]
        check(f"forest-{n_trees}", "signed shares, or votes kept in 16 bits", model, X, expected)
    nodes = [0, LEAF, LEAF] * 2, [-128, 0, 0, 127, 0, 0], [1, 0, 1, 4, 0, 1]
    model = stage(27, [1, 2, 2, 6, 0], "iHbiB", [0, 3], *nodes, [])
    rows, expected = column(-128, -127, 127), [[510, 0], [255, 255], [255, 255]]
    check("tree-ends", "a threshold at a byte's end", model, rows, expected)


def add_heads(add):
    for rule, k in itertools.product((SCORES, PAIRS, SHARES), (1, 2, 3, 4)):
        if d := n_outputs(rule, k):
            name, rows = f"byte-rule-{rule}-of-{k}", integers(k + rule, -2, 2, 16, d)
            model = byte_linear(np.eye(d), [0] * d, unit=0.25)
            file = rounded(model, *head(d, range(k), rule, 1 + k % 2, temperature=0.5))
            expected = [[z, winner(z, rule, k)] for z in rows]
            add("sums", name, "Q6", "a head for floats only", SPEC, [file, rows], expected)
            expected = near([probabilities(z / 4, rule, k, 1 + k % 2, 0.5) for z in rows[:6]], 4)
            add("proba", name, "Q6", "probabilities without unit", SPEC, [file, rows[:6]], expected)
    for name, catches, biases, rule, label in (
        ("close", "a label from rounded outputs", [2**29, 2**29 + 1, 2**29], SCORES, 1),
        ("close-shares", "a label from rounded outputs", [2**29, 2**29, 2**29 + 1], SHARES, 2),
        ("lowest", "a floor under the best score", [-ROOM, -ROOM, 1 - ROOM], SCORES, 2),
    ):
        args = [rounded(byte_linear([[0]] * 3, biases, 0.1), *head(3, range(3), rule)), [[0]]]
        add("label", f"byte-{name}", "Q6", catches, HAND, args, [label])


def add_units(add):
    forest = stage(27, [2, 3, 2, 6, 1], "iHbiB", [0, 5], *FOREST, [64, 0, 191])
    knots = np.r_[0, 0, 10, 3, np.zeros(253, int)]
    hidden = stage(24, [1, 1, 1], "biihf", [1, 3], [0, 1], [-100, 2], knots, [0.5])
    for name, model, row, expected in (
        ("linear", byte_linear([[3], [-2]], [0, 1], 0.25), [9.5], [7.5, -4.75]),
        ("network", hidden, [50], [11]),
        ("kernel", byte_kernel([[2]], [(1, (0, 3))], unit=8), [5], [248]),
        ("votes", byte_voters(column(0, 1, 2), [0, 1, 1], 3, unit=0.125), [0], [16, 32]),
        ("targets", byte_voters(column(0, 1), column(-1, -2), 2, unit=0.5), [0], [-1]),
        ("trees", forest, [2, 0], [64, 255, 191]),
    ):
        args, expected = [rounded(model), [row]], near([expected], np.abs([expected]))
        add("outputs", f"unit-{name}", "Q6", "outputs without unit", HAND, args, expected)
    args, expected = [rounded(forest, *head(3, range(3), SHARES)), [[2, 0]]], [64, 255, 191]
    expected = near([np.divide(expected, 510)], 1)
    add("proba", "byte-trees", "Q6", "shares divided as integers", HAND, args, expected)

    model, binary = byte_linear([[100]], [0], 0.01), head(1, ["a", "b"], link=1)
    file = tml(scaler([1], [2]), rounding(1), model, *binary)
    expected = near([probabilities([3], SCORES, 2, 1, 1)], 4)
    add("proba", "unit-example", "Q6", "probabilities without unit", HAND, [file, [[7]]], expected)
    args = [file, column(1.75, 2)]
    add("label", "byte-pipeline", "Q6", "the rounding skipped", HAND, args, ["a", "b"])
    args = [file, [[3]]]
    add("sums", "pipeline", "Q6", "bytes transformed again", HAND, args, [[[300], "b"]])
    args = [file, [[7]]]
    add("transform", "to-bytes", "Q1", "the rounding skipped", HAND, args, near([[3]], 1))
    add("label", "byte-nan", "E1", "NaN made into a byte", HAND, [file, [[NAN]]], error("input"))
    add("sums", "wide", "E1", "extra bytes ignored", HAND, [file, [[1, 2]]], error("input"))

    huge = rounded(byte_linear([[0], [0], [100]], [1, 0, 0], 1e38), *head(3, range(3), link=1))
    for op in ("outputs", "proba"):
        catches = "overflow judged before unit, or in double precision"
        add(op, "unit-overflows", "Q6", catches, HAND, [huge, [[-1]]], error("input"))
    args, catches = [rounded(byte_linear([[100]], [0], 1e38)), [[1]]], "overflow judged before unit"
    add("outputs", "unit-overflows-alone", "Q6", catches, HAND, args, error("input"))
    add("label", "unit-overflows", "Q6", "a label from reals", HAND, [huge, [[-1], [1]]], [0, 2])


def add_cases(suite):
    models = add_networks, add_kernels, add_neighbours, add_trees
    for part in (add_roundings, *models, add_heads, add_units):
        part(suite.of("8-bit").add)
