"""The online profile's cases from other libraries, from finite differences, and by hand."""

import itertools

import numpy as np
from scipy.special import expit
from sklearn.linear_model import Perceptron
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from tests.conformance.generate import (
    ANY,
    HAND,
    NAN,
    SKLEARN,
    SPEC,
    blobs,
    eighths,
    error,
    pairs,
    within,
)
from tests.conformance.generate.core import draws
from tests.conformance.generate.online_reference import ACTIVATIONS, loss_of

QUERIES = eighths(0, 3, 2)


def forward(widths, kind, weights, x):
    at = 0
    for a, b in itertools.pairwise(widths):
        x = list(ACTIVATIONS.values())[kind](x) if at else x
        x = weights[at : at + (a + 1) * b].reshape(b, a + 1) @ np.r_[x, 1]
        at += (a + 1) * b
    return x


def slopes(function, w):
    """By central differences."""
    return np.array([(function(w + h) - function(w - h)) / 2e-6 for h in 1e-6 * np.eye(len(w))])


def add_gradients(add):
    weights = [0.5, -0.5, 0.25, 0.75, 0.25, -0.25, 0.5, -0.75, 0.125]
    D3, D4, D5, a3, a4 = 0.015061333, -0.021831382, 0.128179534, expit(0.5), expit(0.625)
    expected = -np.array([D3, D3 / 2, D3, D4, D4 / 2, D4, D5 * a3, D5 * a4, D5])
    expected = [within((1 - 0.486931356) ** 2 / 2, 1e-6), within(expected, 1e-6)]
    args = [[2, 2, 1], 1, 2, weights, [1.0, 0.5], 1]
    add("gradient", "witness", "O5", "deltas from updated weights", HAND, args, expected)
    for kind, loss, m in itertools.product(range(4), range(4), (1, 3)):
        widths, x = [2, 3, 2, m], np.array([0.5625, -1.3125])
        w, target = (
            eighths(kind + loss, 17 + 3 * m, reach=1) + 1 / 128,
            eighths(1, m) if loss == 0 else 1,
        )

        def value(w, widths=widths, kind=kind, loss=loss, x=x, target=target):
            return loss_of(loss, forward(widths, kind, w, x), target)

        expected = [within(value(w), 1e-4), within(slopes(value, w).round(8), 1e-4)]
        args = [widths, kind, loss, w, x, target]
        add(
            "gradient",
            f"{kind}-{loss}-{m}",
            "O5",
            "a wrong derivative",
            "finite differences",
            args,
            expected,
        )


def add_gradient_edges(add):
    for loss, m, target in itertools.product((1, 2, 3), (1, 3), (0, 2)):
        w, x, target = eighths(loss, 3 * m) + 1 / 128, np.array([1.5, -0.75]), min(target, m)

        def value(w, loss=loss, m=m, x=x, target=target):
            return loss_of(loss, forward([2, m], 0, w, x), target)

        expected = [within(value(w), 1e-4), within(slopes(value, w).round(8), 1e-4)]
        args, name = [[2, m], 0, loss, w, x, target], f"flat-{loss}-{m}-{target}"
        add("gradient", name, "O5", "each class", "finite differences", args, expected)

    for name, catches, widths, kind, loss, weights, target, value, gradient in (
        ("relu", "a unit that is on", [1, 1, 1], 3, 0, [2, 1, 3, 0], [8.0], 0.5, [3, 3, 3, 1]),
        ("kink", "no slope at just 0", [1, 1, 1], 3, 0, [1, -1, 3, 2], [1.0], 0.5, [0, 0, 0, 1]),
        ("far-wrong", "a large single output", [1, 1], 0, 1, [-1024, 0], 1, 1024, [-1, -1]),
        ("far-right", "a large single output", [1, 1], 0, 1, [-1024, 0], 0, 0, [0, 0]),
        ("far-above", "a large single output", [1, 1], 0, 1, [1024, 0], 0, 1024, [1, 1]),
        (
            "far-three",
            "large outputs",
            [1, 3],
            0,
            1,
            [1024, 0, 0, 0, 0, 0],
            2,
            1024,
            [1, 1, 0, 0, -1, -1],
        ),
        ("far-sigmoid", "a saturated sigmoid", [1, 1], 0, 2, [-1024, 0], 1, 0.5, [0, 0]),
        (
            "past-margin",
            "outputs beyond the hinge",
            [1, 3],
            0,
            3,
            [2, 0, -2, 0, -1, 0],
            0,
            0,
            [0] * 6,
        ),
    ):
        args = [widths, kind, loss, [float(w) for w in weights], [1.0], target]
        expected = [within(value, 1e-3), within(gradient, 1e-6)]
        add("gradient", name, "O5", catches, HAND, args, expected)


def network(X, y, m, kind, loss, solver):
    widths, source = [2, 3, m], draws(5)
    bounds = [
        np.sqrt((2 if kind == 1 else 6) / (a + b))
        for a, b in itertools.pairwise(widths)
        for _ in range((a + 1) * b)
    ]
    w = np.array([bound * (2 * (next(source) + 0.5) / 32362 - 1) for bound in bounds])
    weighs = np.array([1, 1, 0] * 3 + [1, 1, 1, 0] * m)
    optimiser = AdamOptimizer([w], 0.0625) if solver == "adam" else SGDOptimizer([w], 0.0625)
    for x, target in zip(X, y):
        gradient = slopes(lambda w, x=x, t=target: loss_of(loss, forward(widths, kind, w, x), t), w)
        optimiser.update_params([w], [gradient + 0.125 * weighs * w])
    return [forward(widths, kind, w, x) for x in QUERIES]


def add_rules(add):
    def case(name, rule, catches, source, learner, params, X, y, outputs):
        classes = None if learner == "MLPRegressor" else sorted(set(y.tolist()))
        args = [learner, pairs(params), classes, [list(step) for step in zip(X, y)], QUERIES]
        add("learn", name, rule, catches, source, args, [ANY, within(outputs, 1e-3)])

    for k in (2, 3, 4):
        X, y = blobs(k, 12, k, 1.5)
        outputs = (
            Perceptron(eta0=0.5, shuffle=False)
            .partial_fit(X, y, range(k))
            .decision_function(QUERIES)
        )
        catches, params = "no update at a margin of 0", {"eta0": 0.5}
        case(
            f"perceptron-{k}",
            "O1",
            catches,
            SKLEARN,
            "Perceptron",
            params,
            X,
            y,
            outputs.reshape(3, -1),
        )
    for solver, (kind, activation) in itertools.product(
        ("sgd", "adam"), ((1, "logistic"), (2, "tanh"))
    ):
        X, y = blobs(1, 6, 3, 2)
        params = {
            "hidden_layer_sizes": [3],
            "activation": activation,
            "solver": solver,
            "alpha": 0.125,
        }
        params |= {"learning_rate_init": 0.0625, "random_state": 5}
        for learner, m, loss, targets in (
            ("MLPClassifier", 3, 1, y),
            ("MLPRegressor", 1, 0, y / 2),
        ):
            outputs, name = (
                network(X, targets, m, kind, loss, solver),
                f"{learner}-{solver}-{activation}",
            )
            case(
                name,
                "O6",
                "another start, momentum or bias correction",
                SKLEARN,
                learner,
                params,
                X,
                targets,
                outputs,
            )


def add_classes(add):
    X, y = blobs(2, 60, 3, 6)
    params = pairs({"alpha": 0.0625, "gamma": 0.125, "budget": 6})
    args = ["KernelPegasos", params, [0, 1, 2], [list(step) for step in zip(X, y)], X[:6]]
    add("learn", "budget", "O4", "merging across classes", HAND, args, [y[:6], ANY])
    # After the first two steps w = (2, 0). Its rows are (-2, 0) and (2, 0), with the mean (0, 0).
    two, rows = [[[-1], "a"], [[1], "c"]], [[-1], [0], [1]]
    for name, catches, classes, steps, labels, outputs in (
        ("one-class", "a first class refused", None, [[[0], 7], [[1], 7]], [7] * 3, ANY),
        (
            "late-class",
            "a class appended, not sorted in",
            ["a", "c"],
            [*two, [[0], "b"]],
            ["a", "b", "b"],
            within([[1, 1, -3], [-1, 1, -1], [-3, 1, 1]], 1e-6),
        ),
        (
            "forget",
            "rows left out of step with classes",
            ["a", "c"],
            [*two, [[0], "b"], [None, "a"]],
            ["b"] * 3,
            within([[-2], [-1], [0]], 1e-6),
        ),
    ):
        add(
            "learn",
            name,
            "O7",
            catches,
            HAND,
            ["Perceptron", [], classes, steps, rows],
            [labels, outputs],
        )
    store = pairs({"n_neighbors": 1, "capacity": 4, "reject_distance": 0})
    steps = [[[v], "a"] for v in (1, 2, 3, 4)] + [[[v], "b"] for v in (5, 6, 7)]
    args = ["KNeighborsClassifier", store, None, steps, [[v] for v in range(1, 8)]]
    expected = [[None, None, "a", "a", None, "b", "b"], ANY]
    add("learn", "store", "O8", "a stream that starves a class", HAND, args, expected)
    args = [
        "KNeighborsRegressor",
        pairs({"n_neighbors": 2, "capacity": 2}),
        None,
        [[[v], v] for v in (1, 2, 4)],
        [[0]],
    ]
    add(
        "learn",
        "store-regressor",
        "O8",
        "the newest row displaced",
        HAND,
        args,
        [ANY, within([[3]], 1e-6)],
    )
    add(
        "learn",
        "nan",
        "E1",
        "NaN learned",
        SPEC,
        ["Pegasos", [], None, [*two, [[NAN], "a"]], rows],
        error("input"),
    )


def add_cases(suite):
    for part in (add_gradients, add_gradient_edges, add_rules, add_classes):
        part(suite.add)
