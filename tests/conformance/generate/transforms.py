"""P0, P2, P3 and E1: rounding to single precision, the transforms' corners, and bad rows."""

import numpy as np
from sklearn.preprocessing import PolynomialFeatures

from tests.conformance.generate import HAND, NAN, SKLEARN, error, integers, near
from tests.conformance.generate.files import head, identity, stage, tml

LEAF = 65535
LARGEST = float(np.finfo("f").max)


def scaler(centres, scales, low=0, high=0, clip=0):
    return stage(2, [len(centres), len(centres), clip], "fff", centres, scales, [low, high])


def polynomial(d, degree, distinct=0, bias=0):
    terms = PolynomialFeatures(degree, interaction_only=bool(distinct), include_bias=bool(bias))
    m = terms.fit(np.zeros((1, d))).n_output_features_
    return stage(3, [d, m, degree, distinct, bias])


def linear(*units):
    """Each unit is its weights, and then its bias."""
    return stage(16, [len(units[0]) - 1, len(units)], "f", units)


def stump(threshold, d=1, feature=0):
    """A tree and its head, which say on which side of the threshold a feature falls."""
    nodes = [feature, LEAF, LEAF], [threshold, 0, 0], [1, 0, 1]
    return stage(20, [d, 2, 1, 3, 0], "iHfif", [0], *nodes, []), *head(2, ["at most", "over"], 2)


def column(*values):
    return [[value] for value in values]


def add_rounding(add):
    def sides(name, catches, stages, at_most, over):
        expected = ["at most"] * len(at_most) + ["over"] * len(over)
        add("label", name, "P0", catches, HAND, [tml(*stages), column(*at_most, *over)], expected)

    half_step = 2.0**-24  # between 1 and the next number of single precision
    catches = "inputs not rounded to the nearest single"
    sides("input-rounded", catches, stump(1), [1.00000001, 1 + half_step], [1 + 1.5 * half_step])
    sides("input-rounded-to-even", catches, stump(1 + 2 * half_step), [1], [1 + 3 * half_step])
    sides("integer-rounded", catches, stump(2**24), [2**24 + 1], [2**24 + 2])
    sides("tiny-input-rounded", catches, stump(0), [1e-50], [1e-30])
    catches = "a transform's result not rounded to single"
    sides("scaled-rounded", catches, [scaler([-1], [1]), *stump(1)], [2.0**-30], [2.0**-23])
    stages = polynomial(1, 2), *stump(1 + 2.0**-12, 2, 1)
    sides("product-rounded", catches, stages, [1 + 2.0**-13], [1 + 2.0**-12])

    def transformed(name, catches, stages, values, expected):
        args = [tml(*stages), column(*values)]
        add("transform", name, "P0", catches, HAND, args, near(column(*expected), 1))

    magnifier = scaler([1], [2.0**-30])
    transformed("input-rounded", "inputs scaled before rounding", [magnifier], [1 + 2.0**-30], [0])
    stages = scaler([-1], [1]), magnifier
    transformed("rounded-between", "only the last transform rounded", stages, [2.0**-30], [0])
    stages = scaler([1], [2]), scaler([3], [4]), linear([5, 6]), *head(1, [0, 1])
    transformed("two-scalers", "stages out of order, or the model applied", stages, [9], [0.25])
    stages = linear([5, 6]), *head(1, [7])
    transformed("one-class", "a head of one class overlooked", stages, [0.5], [0.5])
    transformed("none", "a transform assumed", [linear([5, 6])], [0.5], [0.5])
    args = [tml(linear([2**30, -(2**30)])), [[1 + 2.0**-30]]]
    add("outputs", "input-rounded", "P0", "a model given doubles", HAND, args, near([[0]], 1))
    args = [tml(stage(1, [1, 6, 4, 1]), linear([1, 2, 3, 4, 5, 6, 7])), [[6, 5, 4, 3, 2, 1]]]
    add("outputs", "behind-window", "P1", "features taken as samples", HAND, args, near([[63]], 63))


def add_scalers(add):
    def scaled(name, catches, own, values, expected):
        args = [tml(own), column(*values)]
        add("transform", name, "P2", catches, HAND, args, near(column(*expected), 4))

    scaled("unclipped", "clipping unasked", scaler([10], [4], -1, 1), [16, 22, 2], [0.5, 2, -3])
    clipped = scaler([10], [4], 2, 5, clip=1)
    scaled("clipped", "clipping before low is added", clipped, [2, 10, 16, 26], [2, 2, 3.5, 5])
    scaled("clipped-flat", "low equal to high", scaler([0], [1], 3, 3, clip=1), [-1, 1], [3, 3])
    scaled("far-centre", "dividing before subtracting", scaler([1e7], [3]), [1e7 + 1], [1 / 3])
    clipped = scaler([0], [0.25], -1, 1, clip=1)
    scaled("clipped-overflow", "refusing what clip mends", clipped, [3e38, -3e38], [1, -1])


def add_polynomials(add):
    for name, catches, X, degree, distinct, bias in (
        ("example", "terms in another order", [[2, 3]], 2, 0, 1),
        ("example-distinct", "a feature used twice", [[2, 3]], 2, 1, 1),
        ("plain", "a 1 without bias", [[2, -3]], 1, 0, 0),
        ("one-feature", "distinct products of one feature", [[-3]], 3, 1, 0),
        ("highest", "a lower limit on the degree", [[-2], [0]], 64, 0, 1),
        ("twelve", "feature numbers sorted as text", integers(1, -30, 30, 1, 12), 2, 0, 0),
        ("five", "distinct terms in another order", [[2, 3, -5, 7, 11]], 4, 1, 0),
    ):
        settings = {"interaction_only": bool(distinct), "include_bias": bool(bias)}
        terms = PolynomialFeatures(degree, **settings).fit_transform(np.array(X, float))
        args, name = [tml(polynomial(len(X[0]), degree, distinct, bias)), X], f"polynomial-{name}"
        add("transform", name, "P3", catches, SKLEARN, args, near(terms, abs(terms)))


def add_bad_rows(add):
    def refused(op, name, catches, stages, rows):
        add(op, name, "E1", catches, HAND, [tml(*stages), rows], error("input"))

    for name, catches, rows in (
        ("wide", "extra columns ignored", [[0, 0, 0]]),
        ("unread-nan", "only the features in use checked", [[0, NAN]]),
        ("first-nan", "NaN sent down a tree", [[NAN, 0]]),
        ("minus-infinity", "only the upper limit checked", [[{"real": "-inf"}, 0]]),
        ("just-too-big", "inputs judged in double precision", [[0, -3.4028236e38]]),
        ("later-row", "only the first row checked", [[0, 0], [0]]),
    ):
        refused("label", name, catches, stump(1, 2), rows)
    classifier = linear([1, 1, 0]), *head(1, [0, 1], link=1)
    for op in ("transform", "outputs", "proba"):
        refused(op, "narrow", "a short row padded", classifier, [[1]])
        refused(op, "nan", "NaN passed on", classifier, [[1, NAN]])
    clipped = scaler([0], [1], 0, 1, clip=1)
    refused("transform", "clipped-input", "clipping before the check", [clipped], [[1e39]])
    refused("outputs", "no-model", "a row given as its outputs", [clipped], [[1]])
    refused("proba", "no-head", "a regressor's probabilities", [identity(2)], [[1, 2]])
    args = [tml(*stump(1, 2)), [[LARGEST, LARGEST], [-3.4028235e38, 0]]]
    add("label", "largest-input", "E1", "too low a limit", HAND, args, ["over", "at most"])
    args = [tml(*classifier)[:-1], [[0, 0]]]
    add("label", "bad-file", "E1", "the wrong kind of error", HAND, args, error("file"))

    catches = "overflow judged in double precision"
    huge = linear([1e30, 0]), *head(1, [0, 1], link=1)
    last_huge = linear([0, 1], [0, 2], [1e30, 0])
    for op in ("outputs", "label", "proba"):
        refused(op, "output-overflows", catches, huge, [[1e30]])
        refused(op, "output-overflows-down", catches, huge, [[-1e30]])
        stages = last_huge, *head(3, [0, 1, 2], link=1)
        refused(op, "loser-overflows", "only the best output checked", stages, [[-1e30]])
    refused("label", "pair-overflows", catches, [huge[0], *head(1, [0, 1], 1)], [[1e30]])
    refused("label", "one-class-overflows", catches, [huge[0], *head(1, [7])], [[1e30]])
    refused("outputs", "bias-overflows", catches, [linear([1, 2.0**127])], [[2.0**127]])
    stages = scaler([0], [0.25]), clipped
    refused("transform", "overflow-between", "only the last transform checked", stages, [[3e38]])
    stages = scaler([0, 0], [1, 0.25]), *stump(1, 2)
    refused("label", "scaler-overflows", catches, stages, [[0, -3e38]])
    args = [tml(linear([2.0**64, 0])), column(1.75 * 2.0**63, -1.75 * 2.0**63)]
    expected = near(column(1.75 * 2.0**127, -1.75 * 2.0**127), 3e38)
    add("outputs", "largest-output", "E1", "too low a limit", HAND, args, expected)


def add_cases(suite):
    for part in (add_rounding, add_scalers, add_polynomials, add_bad_rows):
        part(suite.add)
