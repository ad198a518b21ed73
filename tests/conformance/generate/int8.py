"""The 8-bit profile, in Python's own integers."""

import itertools
import math

import numpy as np

from tests.conformance.generate import HAND, SPEC, integers
from tests.conformance.generate.files import head, rounding, stage, tml
from tests.conformance.generate.predict import FOREST

EXTREMES = [[-128] * 5, [127] * 5, [0] * 5]


def curve(knots, low, shift, sums):
    positions = [min(max(int(s) - low, 0) // 2**shift, 4095) for s in sums]
    knots = knots.tolist()
    return np.array(
        [(knots[p // 16] * (16 - p % 16) + knots[p // 16 + 1] * (p % 16)) // 16 for p in positions]
    )


def queries(seed):
    return np.r_[integers(seed, -128, 127, 3, 5), EXTREMES]


def add_networks(add):
    for seed, hidden in enumerate(([], [], [4], [7], [6, 3], [2, 2])):
        widths, X = [5, *hidden, 3], queries(seed)
        layers = [integers(seed + a, -128, 127, b, a) for a, b in itertools.pairwise(widths)]
        biases = [integers(seed, -9000, 9000, len(W)) for W in layers]
        curves = [(integers(seed + k, -128, 127, 257), -20000, 3 + k) for k in range(len(hidden))]
        expected = []
        for x in X:
            for k, (W, b) in enumerate(zip(layers, biases)):
                x = curve(*curves[k], W @ x + b) if k < len(hidden) else W @ x + b
            expected.append([x, int(np.argmax(x))])
        arrays = np.concatenate([W.ravel() for W in layers]), np.concatenate(biases)
        arrays += [c[1:] for c in curves], [c[0] for c in curves], [0.01]
        args = [
            tml(rounding(5), stage(24, [5, 3, *hidden], "biihf", *arrays), *head(3, [0, 1, 2])),
            X,
        ]
        catches = "a shift that rounds towards zero" if hidden else "bytes read without a sign"
        add("sums", f"network-{seed}", "Q2", catches, SPEC, args, expected)
    model = stage(24, [1, 1], "biihf", [1], [2**24], [], [], [0.5])
    add(
        "sums",
        "past-24-bits",
        "Q2",
        "sums kept in floats",
        HAND,
        [tml(rounding(1), model), [[1]]],
        [[[2**24 + 1], None]],
    )
    model = stage(24, [1, 3], "biihf", [0, 0, 1], [2**28, -(2**28), 2**28], [], [], [1])
    args = [tml(rounding(1), model, *head(3, [0, 1, 2], 1)), [[1]]]
    add(
        "sums",
        "close-totals",
        "H2",
        "totals kept in floats",
        HAND,
        args,
        [[[2**28, -(2**28), 2**28 + 1], 2]],
    )


def add_kernels(add):
    for squared, seed in itertools.product((0, 1), range(3)):
        V, X = integers(seed, -128, 127, 4, 5), queries(seed + 9)
        knots, low, shift = (
            integers(seed, -32768, 32767, 257),
            5000 if squared else -30000,
            3 + seed,
        )
        index, coefs, biases = [0, 1, 3, 2, 3], integers(seed, -9000, 9000, 5), [70000, -3]
        expected = []
        for x in X:
            terms = (
                coefs * curve(knots, low, shift, ((V - x) ** 2).sum(1) if squared else V @ x)[index]
            )
            expected.append([[terms[:3].sum() + biases[0], terms[3:].sum() + biases[1]], None])
        arrays = V, [0, 3, 5], index, coefs, biases, [low, shift], knots, [1e-6]
        args = [tml(rounding(5), stage(25, [5, 2, 4, 5, squared], "biHhiihf", *arrays)), X]
        add(
            "sums",
            f"kernel-{squared}-{seed}",
            "Q3",
            "a curve that runs off its ends",
            SPEC,
            args,
            expected,
        )


def add_neighbours(add):
    for metric, weighted, regresses in itertools.product(range(4), (0, 1), (0, 1)):
        rows = np.r_[integers(metric, -128, 127, 6, 5), EXTREMES[:1] * 2]
        X, reject = (
            queries(metric + 20),
            [30000, 330, 120, 4][metric] if weighted == regresses else -1,
        )
        targets = integers(3, -32768, 32767, 8, 3) if regresses else np.arange(8) % 3
        expected = []
        for x in X:
            gaps = abs(rows - x)
            far = [(gaps**2).sum(1), gaps.sum(1), gaps.max(1), (gaps > 0).sum(1)][metric]
            order = np.argsort(far, kind="stable")[:3]
            size = [math.isqrt(d) if metric == 0 else int(d) for d in far[order]]
            weights = [
                128 * size[0] // s if weighted and d != far.min() else 128
                for s, d in zip(size, far[order])
            ]
            sums = (
                weights @ targets[order] // sum(weights)
                if regresses
                else weights @ np.eye(3, dtype=int)[targets[order]]
            )
            sums = sums * (not 0 <= reject < far.min())
            expected.append([sums, None if regresses or not sums.any() else int(np.argmax(sums))])
        sizes, types = [5, 3, 8, 3, metric, weighted, regresses], "bhif" if regresses else "bHif"
        parts = (
            stage(26, sizes, types, rows, targets, [reject], [1]),
            *([] if regresses else head(3, [0, 1, 2], 2)),
        )
        name, catches = (
            f"neighbours-{metric}{weighted}{regresses}",
            "gaps that wrap, or division towards zero",
        )
        add("sums", name, "Q4", catches, SPEC, [tml(rounding(5), *parts), X], expected)


def add_cases(suite):
    add = suite.add
    file = tml(stage(4, [1, 1], "ff", [10], [2]))
    for name, catches, values, expected in (
        (
            "halves",
            "halves rounded to even or towards zero",
            [11, 13, 9, 7, 8.5],
            [1, 2, 0, -1, -1],
        ),
        ("ends", "a range that is one short", [264, 262, -246, -244], [127, 126, -128, -127]),
        (
            "saturation",
            "a byte that wraps",
            [266, -248, 25000, -3e38, 3e38],
            [127, -128, 127, -128, 127],
        ),
    ):
        add(
            "levels",
            name,
            "Q1",
            catches,
            HAND,
            [file, [[v] for v in values]],
            [[q] for q in expected],
        )
    forest = stage(27, [2, 3, 2, 6, 1], "iHbiB", [0, 5], *FOREST, [64, 0, 191])
    for name, catches, row, expected in (
        ("tree-on-threshold", "< for <= at a threshold", [1, 0], [[0, 255, 255], 1]),
        ("tree-negative", "a threshold read without a sign", [2, -1], [[64, 255, 191], 1]),
        ("tree-left", "children swapped", [127, -128], [[255, 255, 0], 0]),
    ):
        add(
            "sums",
            name,
            "Q5",
            catches,
            HAND,
            [tml(rounding(2), forest, *head(3, [0, 1, 2], 2)), [row]],
            [expected],
        )
    for part in (add_networks, add_kernels, add_neighbours):
        part(add)
