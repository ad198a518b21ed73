"""The models-2 profile: M1 to M6."""

import itertools

import numpy as np
from sklearn.naive_bayes import GaussianNB

from tests.conformance.generate import (
    HAND,
    NAN,
    SKLEARN,
    SPEC,
    blobs,
    eighths,
    error,
    integers,
    near,
)
from tests.conformance.generate.files import head, rounding, stage, tml
from tests.conformance.generate.float_models import leaf_links, random_forest
from tests.conformance.generate.heads import PAIRS, SCORES, probabilities, winner
from tests.conformance.generate.transforms import LEAF, column, linear, scaler, stump

DETECTOR = head(1, [-1, 1])
# The three trees of M5's example, whose links lead to five rows of values.
THREE_TREES = [0, 3, 6], [0, LEAF, LEAF, 1, LEAF, LEAF, LEAF], [1, 0, 0, 5, 0, 0, 0]
THREE_TREES += ([1, 0, 1, 4, 2, 3, 4],)
ONE_SPLIT = [0], [0, LEAF, LEAF], [1, 0, 0], [1, 0, 1]


def tml2(*parts):
    return tml(*parts, start=b"\x89TML\x02\x00")


def projection(centres, weights):
    return stage(8, [len(centres), len(weights)], "ff", centres, weights)


def modes(centres, radii=None):
    radii = np.ones_like(centres) if radii is None else radii
    return stage(21, [len(centres[0]), 1, len(centres)], "ff", centres, radii)


def gaussians(means, deviations, biases):
    k = len(biases)
    return stage(23, [len(means[0]), k if k > 2 else 1, k], "fff", means, deviations, biases)


def tree_sums(d, forest, values, biases, isolates=0, unit=None):
    """With a unit, it is the 8-bit kind."""
    sizes = [d, len(biases), len(forest[0]), len(forest[1]), *np.shape(values), isolates]
    if unit is None:
        return stage(22, sizes, "iHfiff", *forest, values, biases)
    return stage(28, sizes, "iHbihif", *forest, values, biases, [unit])


def bare_leaves(links):
    """Trees of one node each."""
    return range(len(links)), [LEAF] * len(links), [0] * len(links), links


def summed(forest, values, m, x):
    """The leaves' numbers, tree after tree, are dealt out to the m sums in turn."""
    numbers = np.ravel(values[leaf_links(forest, x)])
    return np.array([numbers[o::m].sum() for o in range(m)])


def add_projections(add):
    def check(name, catches, stages, rows, expected):
        add("transform", name, "M1", catches, SPEC, [tml2(*stages), rows], expected)

    example = projection([1, 2, 3], [[1, 1, 0], [0, -1, 2]])
    check("projection-example", "centres ignored", [example], [[2, 5, 7]], near([[4, 5]], 9))
    for d, m in ((1, 1), (3, 3), (2, 7), (9, 2)):
        centres, W, X = eighths(1, d), eighths(2, m, d), eighths(3, 3, d)
        expected = near((X - centres) @ W.T, abs(X - centres) @ abs(W).T)
        check(f"projection-{d}-{m}", "weights transposed", [projection(centres, W)], X, expected)
    far, catches = projection([1e7], [[1 / 3]]), "multiplying before subtracting"
    check("projection-far", catches, [far], [[1e7 + 1]], near([[1 / 3]], 1))
    huge, catches = projection([0], [[1], [1e30]]), "overflow judged in double precision"
    check("projection-overflows", catches, [huge], [[1e30]], error("input"))
    args = [tml2(projection([0, 0], [[1, 1]]), *stump(1)), [[1, 2.0**-30], [1, 2.0**-23]]]
    catches = "a transform's result not rounded to single"
    add("label", "projection-rounded", "M1", catches, HAND, args, ["at most", "over"])
    stages = scaler([0] * 3, [2] * 3), example, scaler([1, 1], [1, 2]), linear([1, 10, 100])
    args, catches = [tml2(*stages), [[4, 10, 14]]], "a projection taken for a model"
    add("outputs", "projection-pipeline", "M1", catches, HAND, args, near([[123]], 123))


def add_modes(add):
    example = tml2(modes([[0, 100], [10, 200]], [[1, 8], [2, 16]]), *DETECTOR)
    args = [example, [[0.5, 106], [1, 100], [10, 264]]]
    expected = near(column(0.25, 0, -3), 5)
    add("outputs", "modes-example", "M2", "gaps summed or squared", HAND, args, expected)
    add("label", "modes-example", "M2", "a box's edge called normal", HAND, args, [1, -1, -1])
    args = [example, [[10, 100], [1, 100]]]
    add("fault", "example", "M3", "always the first mode", HAND, args, [1, 0])
    for n_modes, d in ((1, 1), (1, 5), (4, 3), (3, 12), (255, 2)):
        centres, X = eighths(d, n_modes, d, reach=9), eighths(7, 8, d, reach=9)
        radii = 2.0 ** integers(d, -2, 2, n_modes, d)
        X[0] = centres[-1]
        gaps, args = abs(X[:, None] - centres) / radii, [tml2(modes(centres, radii)), X]
        least = gaps.max(2).min(1, keepdims=True)
        name, expected = f"modes-{n_modes}-{d}", near(1 - least, 1 + least)
        add("outputs", name, "M2", "centres or radii misread", SPEC, args, expected)
        expected = [own[own.sum(1).argmin()].argmax() for own in gaps]
        add("fault", name, "M3", "gaps not divided by their radii", SPEC, args, expected)
    args = [tml2(modes([[-3e38, 0]], [[1, 2.0**-20]])), [[3e38, 0], [-3e38, 1e25], [-3e38, 5e23]]]
    expected = near(column(-1e30, -1e30, -5e23 * 2**20), 1e30)
    add("outputs", "modes-farthest", "M2", "gaps without their limit", HAND, args, expected)

    for name, catches, centres, row, feature in (
        ("least-sum", "the mode with the least largest gap", [[4, 3], [0, 5]], [0, 0], 1),
        ("not-squared", "the mode with the least squares", [[0, 6], [4, 3]], [0, 0], 1),
        ("mode-tie", "a tie that goes to the later mode", [[9, 9], [1, 2], [2, 1]], [0, 0], 1),
        ("feature-tie", "a tie that goes to the later feature", [[1, -3, 3]], [0, 0, 0], 1),
        ("no-gap", "no answer for a normal row", [[1, 2]], [1, 2], 0),
        ("limit-tie", "gaps without their limit", [[0, 1e31, 1e35]], [0, 0, 0], 1),
        ("limit-sum", "a sum of gaps without their limit", [[1e33, 1e32], [0, 1e36]], [0, 0], 1),
        ("small-sums", "a tolerance in ties", [[2.0**-30, 0], [0, 2.0**-31]], [0, 0], 1),
        ("large-sums", "a limit on the sum", [[1e31] * 3, [0, 1e31, 1e31]], [0, 0, 0], 1),
    ):
        add("fault", name, "M3", catches, HAND, [tml2(modes(centres)), [row]], [feature])
    swap = projection([0, 0], [[0, 1], [0, 0], [1, 0]])
    args = [tml2(swap, modes([[0, 0, 0]]), *DETECTOR), [[5, 1], [1, 5]]]
    add("fault", "transformed", "M3", "the transforms skipped", HAND, args, [2, 0])
    for name, catches, file, row in (
        ("nan", "a bad row accepted", example, [0, NAN]),
        ("narrow", "a short row padded", example, [0]),
        ("other-model", "any model taken for modes", tml(linear([1, 0]), *DETECTOR), [0]),
        ("no-model", "a model assumed", tml2(swap), [0, 0]),
    ):
        add("fault", name, "M3", catches, HAND, [file, [row]], error("input"))


def add_gaussians(add):
    example = gaussians([[0, 10], [4, 10]], [[1, 2], [2, 2]], [-1, -2])
    args = [tml2(example, *head(1, ["a", "b"], link=1)), [[0, 10], [2, 1e6]]]
    catches, expected = "a far feature that drowns the rest", near(column(-3, 0.5), 6)
    add("outputs", "gaussians-example", "M4", catches, HAND, args, expected)
    add("label", "gaussians-example", "M4", "the first's lead given", HAND, args, ["a", "b"])
    for k, d in ((1, 2), (2, 3), (3, 1), (3, 3), (5, 2)):
        means, biases, X = eighths(k, k, d), eighths(k + 9, k), eighths(d, 4, d, reach=4)
        deviations = integers(k, 1, 12, k, d) / 4
        squares = ((X[:, None] - means) / deviations) ** 2
        scores = biases - (squares - squares.min(1, keepdims=True)).sum(2) / 2
        scale = abs(biases) + squares.sum(2)
        if k == 2:
            scores, scale = np.diff(scores), scale.sum(1, keepdims=True)
        args, catches = [tml2(gaussians(means, deviations, biases)), X], "the least gap left out"
        add("outputs", f"gaussians-{k}-{d}", "M4", catches, SPEC, args, near(scores, scale))
    args = [tml2(gaussians(column(0, 1, 2), [[1]] * 3, [0, 0, 0])), [[1e6]]]
    expected = near([[-(2e6 - 2), -(1e6 - 1.5), 0]], 2e6)
    add("outputs", "gaussians-far", "M4", "squaring before subtracting", HAND, args, expected)
    args = [tml2(gaussians(column(0, 0, 0), column(1, 2, 2), [0, 0, 0])), [[1e30]]]
    catches = "overflow judged in double precision"
    add("outputs", "gaussians-overflow", "M4", catches, HAND, args, error("input"))
    for k in (2, 3):
        X, y = blobs(k, 17, k, 1)
        bayes = GaussianNB(var_smoothing=0).fit(X, y)
        deviations = np.sqrt(bayes.var_)
        model = gaussians(bayes.theta_, deviations, np.log(bayes.class_prior_ / deviations.prod(1)))
        args = [tml2(model, *head(k if k > 2 else 1, range(k), link=1)), X[:5]]
        expected, catches = near(bayes.predict_proba(X[:5]), 16), "deviations taken as variances"
        add("proba", f"gaussians-{k}", "M4", catches, SKLEARN, args, expected)


def add_tree_sums(add):
    args = [
        tml2(tree_sums(2, THREE_TREES, column(1, -1.25, -2, 2, 0.5), [10, 0])),
        [[1, 5], [2, 6]],
    ]
    expected = near([[11.5, -2], [9.25, 2]], 12)
    add("outputs", "sums-example", "M5", "< for <= at a threshold", HAND, args, expected)
    model = tree_sums(1, ONE_SPLIT, column(2, 1), [0.5], isolates=1)
    args, expected = [tml2(model, *DETECTOR), column(1, 1.00000001, 2)], column(0.25, 0.25, 0)
    add("outputs", "isolation-example", "M5", "isolates ignored", HAND, args, near(expected, 1))
    add("label", "isolation-example", "M5", "an output of 0 called normal", HAND, args, [1, 1, -1])
    args = [tml2(tree_sums(1, ONE_SPLIT, column(0, 2000), [3], isolates=1)), column(0, 2)]
    add("outputs", "isolation-ends", "M5", "a power by shifting", HAND, args, near([[2], [3]], 3))
    split_at_zero = [0], [0, LEAF, LEAF], [-0.0, 0, 0], [1, 0, 1]
    args = [tml2(tree_sums(1, split_at_zero, column(2, 1), [0])), column(0.0, -0.0, 1e-30)]
    add("outputs", "sums-minus-zero", "M5", "-0 put before 0", HAND, args, near(column(2, 2, 1), 2))
    args = [tml2(tree_sums(1, bare_leaves([0, 0]), [[3e38]], [0])), [[0]]]
    catches = "overflow judged in double precision"
    add("outputs", "sums-overflow", "M5", catches, HAND, args, error("input"))

    shapes = (1, 1, 4, 2), (3, 1, 7, 2), (3, 3, 4, 3), (4, 1, 2, 1), (2, 2, 1, 7)
    for (m, width, n_trees, depth), isolates in itertools.product(shapes, (0, 1)):
        n_leaves = 300 if depth == 7 else 6
        forest, X = random_forest(m, n_trees, depth, 3, n_leaves), integers(m, -3, 3, 6, 3)
        values, biases = eighths(width, n_leaves, width), eighths(5, m)
        values = abs(values) / 2 if isolates else values
        sums = np.array([summed(forest, values, m, x) for x in X])
        expected = near(biases - 2**-sums if isolates else biases + sums, 2 + 2 * n_trees)
        args = [tml2(tree_sums(3, forest, values, biases, isolates)), X]
        name, catches = f"sums-{m}-{width}-{isolates}", "trees dealt to the wrong outputs"
        add("outputs", name, "M5", catches, SPEC, args, expected)
        if not isolates:
            values = integers(width, -32768, 32767, n_leaves, width)
            biases = integers(5, -(2**28), 2**28, m)
            args = [tml2(rounding(3), tree_sums(3, forest, values, biases, unit=0.1)), X]
            expected = [[biases + summed(forest, values, m, x), None] for x in X]
            catches = "unsigned values or thresholds, or sums in floats"
            add("sums", f"tree-sums-{m}-{width}", "M6", catches, SPEC, args, expected)


def add_byte_tree_sums(add):
    model = tree_sums(2, THREE_TREES, column(4, -5, -8, 8, 2), [40, 0], unit=0.25)
    file = tml2(rounding(2), model)
    args, expected = [file, [[1, 5], [2, 6]]], [[[46, -8], None], [[37, 8], None]]
    add("sums", "tree-sums-example", "M6", "< for <= at a threshold", HAND, args, expected)
    args, expected = [file, [[1.25, 5.25], [1.5, 5.5]]], near([[11.5, -2], [9.25, 2]], 12)
    add("outputs", "byte-sums-example", "M6", "outputs without unit", HAND, args, expected)

    forest, X = random_forest(1, 6, 2, 3, 9), integers(2, -3, 3, 8, 3)
    values = integers(3, -9, 9, 9, 1)
    model = tree_sums(3, forest, values, [0, 0, 0], unit=0.125)
    args = [tml2(rounding(3), model, *head(3, range(3), link=1)), X]
    sums = [summed(forest, values, 3, x) for x in X]
    expected = [winner(z, SCORES, 3) for z in sums]
    add("label", "byte-boosting", "M6", "a head for floats only", SPEC, args, expected)
    expected = near([probabilities(z / 8, SCORES, 3, 1, 1) for z in sums], 4)
    add("proba", "byte-boosting", "M6", "probabilities without unit", SPEC, args, expected)

    # Each of eleven classes beats five. The first wins by five large outputs, and loses by small.
    k = 11
    biases = []
    for first, second in itertools.combinations(range(k), 2):
        first_wins = second - first <= k // 2
        biases.append(1 if not first_wins else 1 - 2**29 if first == 0 else -1)
    model = tree_sums(1, bare_leaves([0]), [[0]], biases, unit=1)
    args = [tml2(rounding(1), model, *head(len(biases), range(k), PAIRS)), [[0]]]
    expected = [winner(biases, PAIRS, k)]
    add("label", "byte-long-totals", "M6", "totals kept in 32 bits", SPEC, args, expected)


def add_cases(suite):
    for part in (add_projections, add_modes, add_gaussians, add_tree_sums, add_byte_tree_sums):
        part(suite.of("models-2").add)
