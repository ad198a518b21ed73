"""The batch profiles' files: those written again, and 8-bit copies."""

import numpy as np
from sklearn import ensemble, kernel_ridge, linear_model, neighbors, svm, tree

from tests.conformance.generate import ANY, SKLEARN, SPEC, blobs, eighths, error, within
from tests.conformance.generate.files import head, rounding, section, stage, tml
from tests.conformance.generate.fitting import Fits, outputs_of

LINE = stage(16, [2, 1], "f", [-0.0, 2.0**-140, 0.1])
LEAF = 65535
NODES = [0], [0, LEAF, LEAF], [3, 0, 0]  # a stump's root, features and thresholds
CURVE = [-5, 2], np.arange(257) // 2 - 64
FIRST_KINDS = {
    "transforms": [
        stage(1, [1, 6, 4, 2]),
        stage(2, [6, 6, 1], "fff", range(6), range(1, 7), [-1, 2]),
        stage(3, [6, 21, 2, 1, 0]),
    ],
    "linear": [LINE, *head(1, [-10, 9], link=2, temperature=0.75, unknown=-1)],
    "kernel": [
        stage(17, [1, 1, 2, 2, 1, 4, 1], "biHfff", [-3, 7], [0, 2], [1, 0], [1, -2], [3], [2, 5])
    ],
    "network": [stage(18, [1, 1, 2, 2], "f", range(7)), *head(1, ["\xe9", "\U0001f427"])],
    "neighbours": [
        stage(19, [1, 1, 2, 2, 4, 1, 1, 0, 2, 3, 4, 99], "fff", [0, 1], [5, 6], [3, 8, 0.5])
    ],
    "trees": [stage(20, [1, 2, 1, 3, 1], "iHfif", *NODES, [1, 0, 2], [0.25, 0.75])],
    "network-8": [rounding(1), stage(24, [1, 1, 1], "biihf", [-1, 2], [-3, 4], *CURVE, [0.5])],
    "kernel-8": [
        rounding(1),
        stage(25, [1, 1, 1, 1, 1], "biHhiihf", [-9], [0, 1], [0], [-300], [7], *CURVE, [0.5]),
    ],
    "neighbours-8": [
        rounding(1),
        stage(26, [1, 1, 2, 2, 1, 1, 1], "bhif", [-1, 1], [-300, 300], [-1], [0.5]),
    ],
    "trees-8": [rounding(1), stage(27, [1, 2, 1, 3, 1], "iHbiB", *NODES, [1, 0, 2], [55, 200])],
}
LATER_KINDS = {
    "projection": [stage(8, [2, 1], "ff", [1, 2], [3, 4])],
    "modes": [stage(21, [1, 1, 2], "ff", [0, 9], [1, 2]), *head(1, [-1, 1])],
    "sums": [stage(22, [1, 1, 1, 3, 2, 1, 1], "iHfiff", *NODES, [1, 0, 1], [2, 1], [0.5])],
    "gaussians": [stage(23, [1, 1, 2], "fff", [0, 4], [1, 2], [-1, -2]), *head(1, [0, 1])],
    "sums-8": [
        rounding(1),
        stage(28, [1, 1, 1, 3, 2, 1, 0], "iHbihif", *NODES, [1, 0, 1], [-2, 1], [-7], [0.25]),
    ],
}


def add_rewrites(fits, kinds, version):
    """Each file has a section that must go, so that no echo passes."""
    start = b"\x89TML" + bytes([version, 0])
    for name, parts in kinds.items():
        given, expected = tml(*parts, section(99, b"?"), start=start), tml(*parts, start=start)
        fits.add("rewrite", f"kind-{name}", "an echo, or a field lost", [given], expected, SPEC)


def add_sections(fits):
    model = [LINE, *head(1, [0, 1])]
    columns, names = section(64, b'{"target": "y"}'), section(66, b"a\0b\0")
    state = section(65, b"B\0\0\0\1\0\0\0x")
    kept = [tml(*model, *own) for own in ([], [columns], [names], [columns, names])]
    given = tml(*model, columns, state, names)
    damaged = given[:-9] + bytes([given[-9] ^ 1]) + given[-8:]
    for name, catches, data, expected in (
        ("state", "a state that is copied unread", tml(*model, state), kept[0]),
        ("columns", "a section that is altered", given, {"one_of": kept}),
        ("empty-sections", "an empty section kept", tml(LINE, section(64, b"")), tml(LINE)),
        ("damaged", "a file that is not read first", damaged, error("file")),
    ):
        fits.add("rewrite", name, catches, [data], expected, SPEC)


def add_copy(fits, make, name, params, kind, X, y, rows):
    """B15: the labels of the float model, and its outputs within a tenth of their largest size."""
    model = make(**params).fit(X, y)
    outputs = np.reshape(outputs_of(model, rows), (len(rows), -1))
    facts = {"kind": kind, "rows": rows}
    if hasattr(model, "classes_"):
        facts["labels"] = model.predict(rows)
    if kind == 27 or (kind == 26 and "labels" in facts):
        facts["proba"] = within(outputs, 0.05)
    else:
        if make is svm.SVC and len(model.classes_) > 2:
            outputs = -model.set_params(decision_function_shape="ovo").decision_function(rows)
        facts["outputs"] = within(outputs, round(0.1 * abs(outputs).max(), 4))
    catches = "no 8-bit model, or a scale or centre dropped"
    fits.file("quantized", name, catches, make.__name__, params, X, y, SKLEARN, **facts)


def add_copies(fits, later):
    # A step of 1 would merge the classes of `fine`, and saturate those of `coarse`.
    X, corner = blobs(0, 24, 4, 6)
    rows = X[:8] * 0.875
    fine, coarse = [(X / 64 + 5, rows / 64 + 5), (X * [64, 256] + 4096, rows * [64, 256] + 4096)]
    three = np.array(["pear", "fig", "apple", "pear"])[corner]
    levels = np.array([100.5, -300, 40, 700])[corner] + eighths(1, 24)
    mixed = np.where(np.arange(24) == 11, 0, corner // 2)  # one row is on the wrong side
    for name, make, params, kind, y, (X_own, rows_own) in (
        ("SVC", svm.SVC, {}, 25, three, fine),
        ("SVR", svm.SVR, {"C": 1000}, 25, levels, coarse),
        ("KernelRidge", kernel_ridge.KernelRidge, {"kernel": "rbf"}, 25, levels, (X / 4, rows / 4)),
        ("neighbours", neighbors.KNeighborsClassifier, {}, 26, three, fine),
        ("neighbours-targets", neighbors.KNeighborsRegressor, {}, 26, levels, coarse),
        ("tree", tree.DecisionTreeClassifier, {}, 27, corner, fine),
        ("tree-shares", tree.DecisionTreeClassifier, {"max_depth": 1}, 27, mixed, coarse),
    ):
        add_copy(fits, make, name, params, kind, X_own, y, rows_own)
    uneven, rows_uneven = X * [0.0625, 4] + [1, 0], rows * [0.0625, 4] + [1, 0]
    logistic = linear_model.LogisticRegression
    add_copy(fits, logistic, "linear-2", {"C": 16}, 24, uneven, corner % 2, rows_uneven)
    add_copy(fits, logistic, "linear-4", {}, 24, X / 8 + 1, corner, rows / 8 + 1)
    add_copy(later, linear_model.Ridge, "Ridge", {}, 24, coarse[0], levels, coarse[1])
    for make, params in (
        (tree.DecisionTreeRegressor, {"max_depth": 2}),
        (ensemble.GradientBoostingRegressor, {"max_depth": 2, "n_estimators": 4}),
    ):
        add_copy(later, make, make.__name__, params, 28, fine[0], levels, fine[1])

    network = {"hidden_layer_sizes": [8], "activation": "tanh", "learning_rate_init": 0.125}
    for learner, params, kind, sizes in (
        ("MLPClassifier", {**network, "max_iter": 40}, 24, [2, 3, 8]),
        ("RandomForestClassifier", {"n_estimators": 15}, 27, [2, 3, 15, ANY, ANY]),
    ):
        facts = {"kind": kind, "sizes": sizes, "rows": rows / 8, "labels": three[:8]}
        args = learner, params, X / 8, three
        fits.file("quantized", learner, "a part of the model left out", *args, **facts)


def add_cases(suite):
    later = suite.of("batch-2")
    add_rewrites(Fits(suite, "B11"), FIRST_KINDS, 1)
    add_rewrites(Fits(later, "B11"), LATER_KINDS, 2)
    add_sections(Fits(suite, "B11"))
    add_copies(Fits(suite, "B15"), Fits(later, "B15"))
