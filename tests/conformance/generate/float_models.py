"""P4 to P8, clause by clause. predict.py has the ordinary cases of the same models."""

import itertools

import numpy as np
from scipy.spatial.distance import minkowski

from tests.conformance.generate import HAND, SPEC, eighths, integers, near, repeated
from tests.conformance.generate.files import head, stage, tml
from tests.conformance.generate.transforms import LEAF, column, linear, polynomial, stump

SIGN_BIT = 32768  # of an H


def kernel_model(vectors, outputs, kind, gamma=1, coef0=0, degree=3, rows_as="f"):
    """Each output is its bias, and then its terms as pairs (index, coefficient)."""
    terms = [term for _, *own in outputs for term in own]
    starts = np.cumsum([0] + [len(own) - 1 for own in outputs])
    sizes = [len(vectors[0]), len(outputs), len(vectors), len(terms), kind, degree, rows_as == "b"]
    arrays = [i for i, _ in terms], [c for _, c in terms], [own[0] for own in outputs]
    return stage(17, sizes, rows_as + "iHfff", vectors, starts, *arrays, [gamma, coef0])


def network(activation, *layers):
    """A layer is a list of units, each its weights and then its bias."""
    sizes = [len(layers[0][0]) - 1, len(layers[-1]), activation, *map(len, layers[:-1])]
    return stage(18, sizes, "f", np.concatenate([np.ravel(layer) for layer in layers]))


def voters(rows, answers, k, metric=0, weighted=0, reject=-1, p=2, index=(0, 0, 0, 0), rows_as="f"):
    """`answers` is each row's class, or its list of targets."""
    regresses = np.ndim(answers) == 2
    m = len(answers[0]) if regresses else max(answers) + 1
    sizes = [len(rows[0]), m, len(rows), k, metric, weighted, regresses, rows_as == "b", *index]
    return stage(19, sizes, rows_as + "Hf"[regresses] + "f", rows, answers, [p, reject, 1])


def random_forest(seed, n_trees, depth, d, n_links):
    """Full trees, last one first: their roots, features, integer thresholds and links."""
    size, n_splits = 2 ** (depth + 1) - 1, 2**depth - 1
    place = np.tile(np.arange(size), n_trees)
    roots = np.arange(n_trees)[::-1] * size
    is_split = place < n_splits
    features = np.where(is_split, integers(seed, 0, d - 1, len(place)), LEAF)
    children = np.arange(len(place)) + place + 1
    links = np.where(is_split, children, integers(seed + 1, 0, n_links - 1, len(place)))
    return roots, features, integers(seed + 2, -2, 2, len(place)), links


def leaf_links(forest, x):
    """The link of the leaf that the row reaches in each tree."""
    roots, features, thresholds, links = forest
    found = []
    for node in roots:
        while features[node] != LEAF:
            node = links[node] if x[features[node]] <= thresholds[node] else links[node] + 1
        found.append(links[node])
    return found


def checker(add, rule):
    """What adds a case of a model's outputs, whose expected values were worked out by hand."""

    def check(name, catches, model, rows, expected, scale=None):
        scale = np.abs(expected) + 1 if scale is None else scale
        add("outputs", name, rule, catches, HAND, [tml(model), rows], near(expected, scale))

    return check


def add_linear(add):
    model = linear([1, 2, 3], [0, -1, 5])
    checker(add, "P4")("linear-example", "the biases read last", model, [[4, 5]], [[17, 0]])


def add_kernels(add):
    check, alone = checker(add, "P5"), [(0, (0, 1))]
    model = kernel_model([[1, 0], [0, 2]], [(1, (0, 1), (1, -0.5)), (0, (1, 2))], 1, 0.5, 1, 2)
    check("kernel-example", "terms misread", model, [[2, 3]], [[-3, 32]])
    vectors = np.zeros((SIGN_BIT + 2, 1))
    vectors[[1, 257, SIGN_BIT, SIGN_BIT + 1], 0] = 1, 2, 3, 4
    model = kernel_model(
        vectors, [(0, (i, 1)) for i in (257, SIGN_BIT, SIGN_BIT + 1)], 0, rows_as="b"
    )
    check("high-index", "an H index read as signed", model, [[1]], [[2, 3, 4]])
    model = kernel_model([[1]], [(5,)], 2)
    check("no-terms", "a term assumed", model, [[1]], [[5]])
    model = kernel_model([[2]], [(0, *[(0, 1)] * 300), (0, (0, -1))], 0)
    check("repeated-index", "a term that replaces another", model, [[1]], [[600, -2]])
    for degree in (0, 1, 5, 64):
        model, expected = (
            kernel_model([[1]], alone, 1, 1, -1, degree),
            [(-2.0) ** degree, 0**degree],
        )
        catches = "a wrong power of 0 or of a negative number"
        check(f"degree-{degree}", catches, model, [[-1], [1]], column(*expected))
    model = kernel_model([[1]], alone, 2, gamma=0)
    check("gamma-0", "a default in place of a gamma of 0", model, [[9]], [[1]])
    model, rows = kernel_model([[1e7]], alone, 2), column(1e7 + 1, 0)
    check("rbf-far", "the square expanded", model, rows, column(np.exp(-1), 0))
    model = kernel_model([[1]], alone, 3)
    check("sigmoid-far", "a tanh that overflows", model, column(1000, -1000), column(1, -1))
    model = kernel_model([[-128, 127]], alone, 0, rows_as="b")
    rows, catches = [[0.5, 0], [1, 1000]], "unsigned vectors, or the row made into bytes"
    check("byte-vectors", catches, model, rows, column(-64, 126872))


def add_networks(add):
    check = checker(add, "P6")
    model = network(3, [[1, -1, 0], [2, 1, -1]], [[3, 2, -20]])
    check("network-example", "an activation on the last layer", model, [[1, 4]], [[-10]])
    for kind, expected in enumerate(([1000, -1000], [1, 0], [1, -1], [1000, 0])):
        model, catches = network(kind, [[1, 0]], [[1, 0]]), "an activation that overflows"
        check(f"network-far-{kind}", catches, model, column(1000, -1000), column(*expected))
    model, rows = network(1, [[1, 0]], [[2.0**60, 0]]), column(-40, 0)
    expected = column(2.0**60 / (1 + np.exp(40)), 2.0**59)
    check("network-small-logistic", "a logistic that loses its tail", model, rows, expected)
    model = network(3, [[1, 0]], [[1, 0]])
    check("network-relu", "a bend away from 0", model, column(0.5, -0.5), column(0.5, 0))
    model = network(3, *[[[1, 1]]] * 65)
    check("network-deep", "a lower limit on the layers", model, column(0, -9), column(65, 64))
    model = network(3, [[1, -j] for j in range(300)], [[1] * 300 + [0]])
    check("network-wide", "a buffer as wide as the row", model, [[300]], [[300 * 301 / 2]])


def add_neighbours(add):
    check = checker(add, "P7")
    line = column(0, 1, 4, 9), [0, 1, 1, 0]
    check("vote-example", "votes not divided", voters(*line, 3), [[2]], [[1 / 3, 2 / 3]])
    model = voters(*line, 3, weighted=1)
    check("vote-weighted", "weights from squared distances", model, [[2]], [[0.25, 0.75]])
    model = voters(column(1, -1, 2), [0, 1, 1], 3, weighted=1)
    check("vote-two-nearest", "only one row counted as nearest", model, [[0]], [[0.4, 0.6]])
    model = voters(column(100, 10, 9, 20), np.eye(4), 2)
    check("distance-order", "distances sorted as text", model, [[0]], [[0, 0.5, 0.5, 0]])
    rows = integers(1, -2, 2, 60, 1)
    for k, index in itertools.product((5, 20), (0, 1)):
        model = voters(rows, column(*np.arange(60) ** 2), k, index=(index, 2, 0, 0))
        orders = [np.argsort(abs(rows[:, 0] - x), kind="stable") for x in (0, 0.5)]
        expected = column(*[np.mean(order[:k] ** 2) for order in orders])
        check(f"many-ties-{k}-{index}", "an unstable sort", model, column(0, 0.5), expected)
    model = voters(column(*range(300)), column(*range(300)), 260)
    check("many-neighbours", "k or a row's number kept in a byte", model, [[299]], [[169.5]])
    args = [tml(voters(column(0, 1), [299, 200], 1), *head(300, range(300), 2)), column(0, 1)]
    add("label", "high-class", "P7", "a class read as a byte", HAND, args, [299, 200])
    model = voters(column(1e7 + 3, 1e7 - 1), [0, 1], 2, weighted=1)
    check("far-rows", "the square expanded", model, [[1e7]], [[0.25, 0.75]])
    model = voters([[-128], [127]], [[1, 2], [3, 6]], 2, weighted=1, rows_as="b")
    catches = "the row made into bytes"
    check("byte-regressor", catches, model, column(-0.5, 382), [[2, 4], [7 / 3, 14 / 3]])
    for index in (2, 3):
        model, catches = voters(*line, 1, index=(index, 2, 3, 5)), "an LSH model refused"
        check(f"lsh-exact-{index}", catches, model, column(4, 9), [[0, 1], [1, 0]])

    pair = column(0, 10), [0, 1]
    for name, catches, model, rows, expected in (
        ("zero", "0 taken for none", voters(*pair, 1, reject=0), [0, 0.125], [[1, 0], [0, 0]]),
        ("negative", "only -1 taken for none", voters(*pair, 1, reject=-0.5), [3], [[1, 0]]),
        ("far-voter", "each row held to reject", voters(*pair, 2, reject=1), [1], [[0.5, 0.5]]),
        ("all", "0 divided by 0", voters(*pair, 2, weighted=1, reject=1), [5], [[0, 0]]),
        (
            "regressor",
            "only classes rejected",
            voters([[0]], [[7]], 1, reject=1),
            [1, 2],
            [[7], [0]],
        ),
    ):
        check(f"reject-{name}", catches, model, column(*rows), expected)

    # `reject` shows a distance itself, where a vote shows only its ratio to another.
    x, z = [4, 6, 1, 1], [1, 2, 1, 1]
    for name, metric, p, rows, distance in (
        ("euclidean", 0, 3, (x, z), 5),
        ("manhattan", 1, 3, (x, z), 7),
        ("chebyshev", 2, 3, (x, z), 4),
        ("hamming", 3, 3, ([1.5, 2, 1, 1], z), 0.25),
        ("minkowski-1", 4, 1, (x, z), 7),
        ("minkowski-1.5", 4, 1.5, (x, z), minkowski(x, z, 1.5)),
        ("minkowski-400", 4, 400, ([1000, 10], [0, 0]), 1000),
        ("minkowski-small", 4, 400, ([2.0**-10, 0], [0, 0]), 2.0**-10),
        ("minkowski-unit", 4, 2, ([1, 1], [0, 0]), 2**0.5),
        ("cosine", 5, 3, ([3, 4], [2, 0]), 0.4),
        ("cosine-unit", 5, 3, ([1, 0], [-1, 0]), 2),
        ("cosine-zero-row", 5, 3, ([0, 0], [2, 0]), 1),
        ("cosine-zero-stored", 5, 3, ([3, 4], [0, 0]), 1),
    ):
        for side, factor, vote in (("within", 1.001, 1), ("beyond", 0.999, 0)):
            model = voters([rows[1]], [0], 1, metric, reject=distance * factor, p=p)
            check(f"{name}-{side}", "a distance on another scale", model, [rows[0]], [[vote]])
    for metric in range(6):
        model = voters([[0, 2], [4, 0], [0, 2]], [0, 1, 2], 3, metric, weighted=1, p=3)
        check(f"exact-match-{metric}", "0 divided by 0", model, [[0, 2]], [[0.5, 0, 0.5]])


def add_trees(add):
    for m, n_mixed, n_trees, depth in ((1, 2, 3, 1), (3, 4, 5, 3), (2, 0, 1, 8), (2, 1, 300, 0)):
        forest, X = random_forest(m, n_trees, depth, 3, m + n_mixed), integers(m, -3, 3, 8, 3)
        shares = abs(eighths(m, n_mixed, m, reach=1))
        expected = [np.r_[np.eye(m), shares][leaf_links(forest, x)].sum(0) for x in X]
        model = stage(20, [3, m, n_trees, len(forest[1]), n_mixed], "iHfif", *forest, shares)
        name, catches = f"forest-{n_trees}", "links misread, or the votes averaged"
        add("outputs", name, "P8", catches, SPEC, [tml(model), X], near(expected, n_trees))
    args = [tml(*stump(-0.0)), column(0.0, -0.0, 1e-30)]
    expected = ["at most", "at most", "over"]
    add("label", "tree-minus-zero", "P8", "-0 put before 0", HAND, args, expected)
    args = [tml(*stump(0.5, 256, 255)), [repeated(([0], 255), ([1], 1))]]
    add("label", "tree-high-feature", "P8", "feature 255 taken for a leaf", HAND, args, ["over"])
    n_terms = 255 + 255 * 256 // 2  # of which the last is the square of the last input
    file = tml(polynomial(255, 2), *stump(0.5, n_terms, n_terms - 1))
    args = [file, [repeated(([0], 254), ([1], 1))]]
    add("label", "tree-far-feature", "P8", "an H feature read as signed", HAND, args, ["over"])


def add_cases(suite):
    for part in (add_linear, add_kernels, add_networks, add_neighbours, add_trees):
        part(suite.add)
