"""The core profile's generator, distances, kernels and activations."""

import math
from fractions import Fraction

import numpy as np
from scipy import special
from scipy.spatial import distance
from sklearn.metrics.pairwise import pairwise_kernels

from tests.conformance.generate import HAND, SKLEARN, SPEC, eighths, near, within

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


def shuffle(source, items):
    for i in reversed(range(1, len(items))):
        j = below(source, i + 1)
        items[i], items[j] = items[j], items[i]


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
    for seed in (None, 0, 1, 42, 31656, 31726, 32362, 2**31, 2**32 - 1):
        source = draws(seed or 0)
        expected = [next(source) for _ in range(12)]
        catches = "the constants and the seeding"
        add("draws", f"seed-{seed}", "G1", catches, SPEC, [seed, 12], expected)

    def case(name, catches, seed, n):
        source = draws(seed)
        expected = [below(source, n) for _ in range(12)]
        add("below", name, "G2", catches, SPEC, [seed, n, 12], expected)

    for n in (1, 7, 20000, 32362, 32363, 600000000, 32362**2):
        case(f"bound-{n}", "a plain modulo, which is biased", 3, n)
    seed = next(seed for seed in range(100) if next(draws(seed)) > 32362 // 2)
    case("first-refused", "the least draw that is thrown away", seed, next(draws(seed)))
    case("last-taken", "the largest draw that is kept", seed, next(draws(seed)) + 1)
    source = draws(seed)
    v = 32362 * next(source) + next(source)
    case("first-refused-pair", "the least pair of draws that is thrown away", seed, v)
    case("last-taken-pair", "the largest pair of draws that is kept", seed, v + 1)

    for n in (0, 1, 2, 5, 20):
        items, catches = list(range(n)), "a shuffle that never leaves an item in place"
        shuffle(draws(n), items)
        add("shuffle", f"of-{n}", "G3", catches, SPEC, [n, n], items)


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


def add_edges(add):
    for name, rule, catches, args, value in (
        ("small-gaps", "D1", "a power that underflows", [4, 400.0, [2**-8, 0], [0, 0]], 2**-8),
        ("p-1", "D1", "a power of a negative gap", [4, 1.0, [1, 5], [4, 1]], 7),
        ("largest-below", "D1", "a largest gap that is negative", [2, 2.0, [1, 5], [8, 1]], 7),
        ("zeros", "D1", "a gap between 0 and -0", [3, 2.0, [0.0, 1.0], [-0.0, 2.0]], 0.5),
        ("tiny-gap", "D1", "a gap that is nearly 0", [3, 2.0, [2**-80, 1], [0, 1]], 0.5),
        ("opposite", "D2", "a negative cosine", [5, 2.0, [3, 4], [-6, -8]], 2),
        ("second-zero", "D2", "dividing by a length of 0", [5, 2.0, [1, 2], [0, 0]], 1),
        ("both-zero", "D2", "dividing by a length of 0", [5, 2.0, [0, 0], [0, 0]], 1),
        ("short-opposite", "D2", "a length that is nearly 0", [5, 2.0, [2**-28], [-(2**-28)]], 2),
    ):
        add("distance", name, rule, catches, HAND, args, near(value, value, 17))
    for d in (2, 3, 6):  # the square of each root rounds down in one precision or the other
        args, catches = [5, 2.0, [1] * d, [1] * d], "a distance that rounding makes negative"
        add("distance", f"parallel-{d}", "D2", catches, HAND, args, within(1e-6, 1e-6))
    for name, catches, args, value in (
        ("degree-0", "0 to the power of 0", [1, 1.0, 0.0, 0, [0], [1]], 1),
        ("negative-base", "an odd power of a negative base", [1, 0.5, -1.0, 3, [2], [-1]], -8),
        ("degree-64", "a power that overflows an integer", [1, 1.0, 1.0, 64, [1], [1]], 2.0**64),
        ("far", "an exponential that underflows", [2, 1.0, 0.0, 3, [100], [0]], 0),
        ("saturated", "a tanh that overflows", [3, 1.0, 0.0, 3, [100], [-100]], -1),
    ):
        add("kernel", name, "K1", catches, HAND, args, near(value, max(abs(value), 1), 17))


def add_activations(add):
    functions = (lambda z: z, special.expit, np.tanh, lambda z: np.maximum(z, 0))
    for name, z, catches in (
        ("usual", eighths(0, 6), "a wrong formula"),
        ("extreme", np.array([-1e4, -100, 0, 100, 1e4]), "exp of a large number"),
        ("negative", np.array([-2049.0, -2048.0]), "scores that are all far below 0"),
        ("largest", np.array([-1, 1, 1]) * 2.0**127, "the largest finite values"),
    ):
        for kind, function in enumerate(functions):
            expected = near(function(z), np.maximum(abs(function(z)), 1), 17)
            add("activation", f"{kind}-{name}", "A1", catches, "SciPy", [kind, z], expected)
        expected = near(special.softmax(z), 1, 17)
        add("activation", f"softmax-{name}", "A1", catches, "SciPy", [None, z], expected)


def add_cases(suite):
    for part in (add_generator, add_geometry, add_edges, add_activations):
        part(suite.add)
