"""The batch profile's SMO problems."""

import itertools

import numpy as np
from sklearn import svm

from tests.conformance.generate import (
    ANY,
    HAND,
    LIBSVM,
    blobs,
    digits,
    eighths,
    pairs,
    within,
)
from tests.conformance.generate.core import KERNELS, kernel

QUERIES = eighths(0, 4, 2)


def kkt(K, targets, lows, highs, total=0, epsilon=0):
    """Twice the solver's tolerance leaves room for single precision."""
    lows, highs, targets = [
        np.broadcast_to(a, len(K)).astype(float) for a in (lows, highs, targets)
    ]
    problem = {"K": digits(K, 8), "targets": targets, "lows": lows, "highs": highs}
    return {"kkt": {**problem, "total": total, "epsilon": epsilon, "tol": 2e-3}}


def add_cases(suite):
    add = suite.add
    for name, rule, catches, x, C, w, b in (
        ("witness-sign", "B2", "y left out of w", [1, 3], 1000, 1, -2),
        ("witness-half", "B1", "a primal without its half", [0, 2], 0.25, 1 / 2, -1 / 2),
        ("witness-bias", "B2", "a bias over bounded vectors", [-1, 0, 2, 5], 0.1, 1 / 3, -2 / 3),
        ("no-free-vector", "B2", "a mean over no vectors", [0, 1], 0.125, 1 / 8, -1 / 16),
    ):
        y = np.repeat([-1, 1], len(x) // 2)
        args = ["SVC", pairs({"C": C, "kernel": "linear"}), [[v] for v in x], y, [[0], [3]]]
        expected = [
            kkt(np.outer(x, x), y, np.minimum(C * y, 0), np.maximum(C * y, 0)),
            within([b, 3 * w + b], 5e-3),
        ]
        add("dual", name, rule, catches, HAND, args, expected)
    args = ["SVC", pairs({"kernel": "linear"}), [[2], [0]], [1, 0], [[3]]]
    add(
        "dual",
        "row-order",
        "B1",
        "a sign taken from the first row",
        HAND,
        args,
        [ANY, within([2], 5e-3)],
    )
    for kind, C in itertools.product(range(4), (0.5, 4)):
        X, y = blobs(kind, 8, 2, 1)
        params = {"kernel": KERNELS[kind], "gamma": 0.5, "coef0": 0.25, "degree": 2}
        K, s, t = kernel(kind, 0.5, 0.25, 2, X, X)[0], 2 * y - 1, eighths(kind, 8)
        limits = C * s * np.where(y, 1, 3 if C < 1 else 1)
        weights = {"class_weight": {0: 3} if C < 1 else None}
        for name, own, targets, problem, catches in (
            (
                "SVC",
                {"C": C, **weights},
                y,
                kkt(K, s, np.minimum(limits, 0), np.maximum(limits, 0)),
                "stopping early",
            ),
            (
                "SVR",
                {"C": C, "epsilon": 0.25},
                t,
                kkt(K, t, -C, C, 0, 0.25),
                "epsilon ignored",
            ),
            (
                "OneClassSVM",
                {"nu": 0.3125},
                None,
                kkt(K, 0, 0, 1, 2.5),
                "a start that is not feasible",
            ),
        )[: 3 if C < 1 else 2]:
            model = getattr(svm, name)(tol=1e-8, **params, **own).fit(X, targets)
            scores = model.predict(QUERIES) if name == "SVR" else model.decision_function(QUERIES)
            sent = {
                k: [*map(list, v.items())] if isinstance(v, dict) else v for k, v in own.items()
            }
            args = [name, pairs(params | sent), X, targets, QUERIES]
            expected = [
                problem,
                ANY if kind == 3 else within(scores, 0.02),
            ]  # a sigmoid has many optima
            add("dual", f"{name}-{KERNELS[kind]}-{C}", "B1", catches, LIBSVM, args, expected)
