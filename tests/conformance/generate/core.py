"""The core profile."""

import math
from fractions import Fraction

import numpy as np
from scipy import special
from scipy.spatial import distance
from sklearn import metrics, model_selection
from sklearn.metrics.pairwise import pairwise_kernels

from tests.conformance.generate import HAND, SKLEARN, SPEC, eighths, integers, near

METRICS = ("euclidean", "cityblock", "chebyshev", "hamming", "minkowski", "cosine")
KERNELS = ("linear", "poly", "rbf", "sigmoid")


def draws(seed):
    """G1 in closed form: after t steps a state is its start times the multiplier to the t."""
    for t in range(9, 10**9):
        parts = ((157, 32363), (146, 31727), (142, 31657))
        a, b, c = [(1 + seed % (m - 1)) * pow(k, t, m) % m for k, m in parts]
        yield (a - b + c) % 32362


def below(source, n):
    span = 32362 if n <= 32362 else 32362**2
    while True:
        value = next(source) if n <= 32362 else 32362 * next(source) + next(source)
        if value // n < span // n:
            return value % n


def apart(metric, p, X, Z):
    found = distance.cdist(X, Z, METRICS[metric], **({"p": p} if metric == 4 else {}))
    return np.nan_to_num(found, nan=1.0)


def kernel(kind, gamma, coef0, degree, X, Z):
    """The values, and the scale of each."""
    X, Z = np.array(X, float), np.array(Z, float)
    params = {"gamma": gamma, "coef0": coef0, "degree": degree}
    K = pairwise_kernels(X, Z, KERNELS[kind], filter_params=True, **params)
    mass = abs(X) @ abs(Z).T
    base = gamma * mass + abs(coef0)
    return K, [mass, degree * base**degree, np.ones_like(K), base + 1][kind]


def add_generator(add):
    for seed in (0, 1, 42, 32362, 4294967295):
        source = draws(seed)
        expected = [next(source) for _ in range(12)]
        add(
            "draws", f"seed-{seed}", "G1", "a wrong constant or seeding", SPEC, [seed, 12], expected
        )
    for n in (1, 7, 20000, 32362, 32363, 600000000):
        source = draws(3)
        expected = [below(source, n) for _ in range(12)]
        add(
            "below",
            f"bound-{n}",
            "G2",
            "a plain modulo, which is biased",
            SPEC,
            [3, n, 12],
            expected,
        )
    for n in (1, 2, 5, 20):
        source, items = draws(n), list(range(n))
        for i in reversed(range(1, n)):
            j = below(source, i + 1)
            items[i], items[j] = items[j], items[i]
        add(
            "shuffle",
            f"of-{n}",
            "G3",
            "a shuffle that never leaves an item in place",
            SPEC,
            [n, n],
            items,
        )


def add_geometry(add):
    for metric, name in enumerate(METRICS):
        rule = "D2" if metric == 5 else "D1"
        for d, p in ((1, 3.0), (4, 1.5), (12, 7.0)):
            x, z = eighths(metric + d, 2, d)
            z[d // 2 :][1:] = x[d // 2 :][1:]
            value = apart(metric, p, [x], [z])[0, 0]
            expected = near(value, 2 if metric == 5 else value, 17)
            add(
                "distance",
                f"{name}-{d}",
                rule,
                "a wrong formula",
                "SciPy",
                [metric, p, x, z],
                expected,
            )
    for name, rule, catches, args, value in (
        ("cancellation", "D1", "expanding the square", [0, 2.0, [16386.0], [16387.0]], 1),
        ("large-p", "D1", "a power that overflows", [4, 400.0, [100.0, 0.0], [0.0, 1.0]], 100),
        ("equal-rows", "D1", "dividing by a largest gap of 0", [4, 3.0, [1.0], [1.0]], 0),
        ("zero-row", "D2", "dividing by a length of 0", [5, 2.0, [0.0, 0.0], [1.0, 2.0]], 1),
    ):
        add("distance", name, rule, catches, HAND, args, near(value, value))
    for kind, name in enumerate(KERNELS):
        for d, *params in ((1, 0.5, 1.0, 2), (5, 0.125, -0.5, 3), (12, 0.0625, 0.0, 5)):
            x, z = eighths(kind + d, 2, d)
            value, scale = kernel(kind, *params, [x], [z])
            expected = near(value[0, 0], scale[0, 0], 17)
            add(
                "kernel",
                f"{name}-{d}",
                "K1",
                "gamma or coef0 misplaced",
                SKLEARN,
                [kind, *params, x, z],
                expected,
            )
    (a, b), (c, d) = x, z = [0.5, 1.25], [-1.5, 0.75]
    lifted = (
        Fraction(a * a) * Fraction(c * c) + Fraction(b * b * d * d) + 2 * Fraction(a * b * c * d)
    )
    args, expected = [1, 1.0, 0.0, 2, x, z], near(lifted, 6, 17)
    add(
        "kernel",
        "witness-ring",
        "K1",
        "a kernel that is not the lift's dot product",
        "exact fractions",
        args,
        expected,
    )
    args, expected = [2, 0.25, 0.0, 3, [16386.0], [16384.0]], near(math.exp(-1), 1, 17)
    add("kernel", "cancellation", "K1", "expanding the square", HAND, args, expected)


def add_objects(add):
    path, pair, triangle = (
        ["ABA", [[0, 1], [1, 2]]],
        ["AB", [[0, 1]]],
        ["AAA", [[0, 1], [1, 2], [0, 2]]],
    )
    edit, spectrum, graph = "edit_distance", "spectrum_kernel", "weisfeiler_lehman_kernel"
    for name, rule, catches, args, value in (
        ("edit-kitten", "D3", "a missing operation", [edit, "kitten", "sitting", None], 3),
        ("edit-empty", "D3", "a wrong first row", [edit, "", "abc", None], 3),
        ("edit-swap", "D3", "counting a swap once", [edit, "ab", "ba", None], 2),
        ("edit-accent", "D3", "counting bytes", [edit, "caf\xe9", "cafe", None], 1),
        (
            "words",
            "D3",
            "case or punctuation kept",
            ["word_distance", "A a, b", "a c.", None],
            near(1 - 2 / 10**0.5, 2, 17),
        ),
        ("spectrum", "K2", "counting a substring once", [spectrum, "abab", "bab", 2], 3),
        ("spectrum-short", "K2", "a substring past the end", [spectrum, "ab", "ab", 3], 0),
        ("graph-0", "K2", "leaving out the first labels", [graph, path, pair, 0], 3),
        ("graph-2", "K2", "new labels that two graphs do not share", [graph, path, pair, 2], 5),
        ("graph-self", "K2", "edges taken one way", [graph, triangle, triangle, 1], 18),
    ):
        add("objects", name, rule, catches, HAND, args, value)


def add_scores(add):
    functions = (lambda z: z, special.expit, np.tanh, lambda z: np.maximum(z, 0))
    for name, z, catches in (
        ("usual", eighths(0, 6), "a wrong formula"),
        ("extreme", np.array([-1e4, -100, 0, 100, 1e4]), "exp of a large number"),
    ):
        for kind, function in enumerate(functions):
            expected = near(function(z), np.maximum(abs(function(z)), 1), 17)
            add("activation", f"{kind}-{name}", "A1", catches, "SciPy", [kind, z], expected)
        add(
            "activation",
            f"softmax-{name}",
            "A1",
            catches,
            "SciPy",
            [None, z],
            near(special.softmax(z), 1, 17),
        )
    true, predicted = integers(1, 0, 2, 20), integers(2, 1, 3, 20)
    for name, value in (
        ("accuracy_score", metrics.accuracy_score(true, predicted)),
        *(
            (f"f1_{how}", metrics.f1_score(true, predicted, average=how))
            for how in ("macro", "micro", "weighted")
        ),
    ):
        add(
            "score",
            name,
            "S1",
            "an absent class mishandled",
            SKLEARN,
            [name, true, predicted],
            near(value, 1, 17),
        )
    args, expected = (
        ["confusion_matrix", true, predicted],
        metrics.confusion_matrix(true, predicted),
    )
    add("score", "confusion", "S1", "rows and columns swapped", SKLEARN, args, expected)
    true, predicted = eighths(3, 2, 9)
    for name in ("mean_squared_error", "r2_score"):
        value = getattr(metrics, name)(true, predicted)
        add(
            "score",
            name,
            "S1",
            "a wrong divisor",
            SKLEARN,
            [name, true, predicted],
            near(value, 2 + abs(value), 17),
        )
    for name in ("KFold", "StratifiedKFold"):
        for count in (2, 5):
            labels = integers(count, 0, 2, 23)
            expected = [
                test for _, test in getattr(model_selection, name)(count).split(labels, labels)
            ]
            add(
                "folds",
                f"{name}-{count}",
                "S2",
                "spare rows misdealt",
                SKLEARN,
                [name, count, labels],
                expected,
            )


def add_cases(suite):
    for part in (add_generator, add_geometry, add_objects, add_scores):
        part(suite.add)
