"""The online profile's rule O4, as far as it says what happens around a full budget."""

from tests.conformance.generate import ANY, HAND, blobs, pairs, within


def add_limits(add):
    """So narrow a kernel lets a vector speak for one of the rows at most."""
    rows, params = [[0], [8], [16]], {"alpha": 0.125, "gamma": 4, "budget": 2}
    args = ["KernelPegasos", pairs(params), [0, 1], [[row, 1] for row in rows], rows]
    silent = [[within([0], 1e-3) if i == j else ANY for j in range(3)] for i in range(3)]
    catches = "more vectors than the budget"
    add("learn", "over-budget", "O4", catches, HAND, args, [ANY, {"one_of": silent}])

    # Each of n vectors ends with the coefficient 1 / (alpha n).
    for name, n, own in (("full", 2, {"budget": 2}), ("default", 100, {})):
        rows, params = [[16 * i] for i in range(n)], {"alpha": 0.125, "gamma": 4} | own
        args = ["KernelPegasos", pairs(params), [0, 1], [[row, 1] for row in rows], rows]
        expected, catches = [[1] * n, within([[8 / n]] * n, 1e-5)], "room made before it is needed"
        add("learn", f"budget-{name}", "O4", catches, HAND, args, expected)

    # A row that no vector speaks for has the output 0, and so the label 0.
    rows, params = [[64 * i] for i in range(101)], {"alpha": 0.125, "gamma": 4}
    args = ["KernelPegasos", pairs(params), [0, 1], [[row, 1] for row in rows], rows]
    labels = {"count": 1, "from": 0, "to": 100, "of": 101}
    add("learn", "over-default-budget", "O4", "a default over 100", HAND, args, [labels, ANY])


def add_late_classes(add):
    for name, seed, k, budget, params in (
        ("two", 2, 2, 4, {"gamma": 0.125}),
        ("four", 4, 4, 8, {"gamma": 0.125}),
        ("narrow", 0, 4, 8, {"gamma": 0.25, "alpha": 0.0625}),
        ("linear", 4, 4, 8, {"kernel": "linear"}),
    ):
        X, y = blobs(seed, 40 * k, k, 6)
        order = sorted(range(len(y)), key=lambda i: i + 20 * k * (y[i] == 0))  # class 0 is late
        params = pairs({"alpha": 0.015625, "budget": budget} | params)
        args = ["KernelPegasos", params, None, [[X[i], y[i]] for i in order[: 34 * k]], X[: 3 * k]]
        catches = "a class that comes once the budget is full"
        add("learn", f"budget-{name}", "O4", catches, HAND, args, [y[: 3 * k], ANY])


def add_cases(suite):
    for part in (add_limits, add_late_classes):
        part(suite.add)
