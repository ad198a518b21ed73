"""The integer-training profile's support vector classifier."""

import numpy as np
from sklearn import svm
from sklearn.multiclass import OneVsRestClassifier

from tests.conformance.generate import ANY, HAND, LIBSVM, blobs, integers, pairs, within
from tests.conformance.generate.integer_training import INTEGER
from tests.conformance.generate.online_streams import LABEL_ORDERS, jumbled


def add_outputs(add):
    def case(name, catches, params, X, y, rows):
        settings = {key: value for key, value in params.items() if key != "multi_class"}
        if isinstance(settings.get("class_weight"), list):
            settings["class_weight"] = dict(settings["class_weight"])
        model = svm.SVC(tol=1e-8, decision_function_shape="ovo", **settings)
        model = OneVsRestClassifier(model) if "multi_class" in params else model
        outputs = model.fit(X, y).decision_function(rows).reshape(len(rows), -1)
        if outputs.shape[1] > 1 and "multi_class" not in params:
            outputs = -outputs  # to LIBSVM, a positive output means a pair's first class
        args = ["SVC", pairs(INTEGER | params), X, y, rows]
        add("fit", f"integer-SVC-{name}", "N9", catches, LIBSVM, args, [ANY, within(outputs, 0.05)])

    X, y = blobs(5, 20, 2, 1)
    X = (64 * X).astype(int) + [0, 20]
    for name, catches, params in (
        ("scale", "gamma from the variance of all the bytes", {}),
        ("rbf", "a narrow kernel", {"gamma": 2**-9, "C": 4}),
        ("linear", "a linear kernel", {"kernel": "linear", "C": 2**-10}),
        ("poly", "a polynomial", {"kernel": "poly", "gamma": 2**-13, "coef0": 1, "degree": 2}),
        ("sigmoid", "a sigmoid", {"kernel": "sigmoid", "gamma": 2**-15}),
        ("weights", "a class's weight", {"C": 0.25, "class_weight": [[0, 4]]}),
        ("cubic", "the default degree and coef0", {"kernel": "poly"}),
    ):
        case(name, catches, params, X, y, X[:6])
    X, y = [[0], [20], [40], [60]], [0, 0, 0, 1]
    case("balanced", "weights that balance the classes", {"class_weight": "balanced"}, X, y, X)
    X, y = integers(8, 0, 1, 4, 64), [0, 1, 0, 1]
    case("auto", "gamma from the width alone", {"gamma": "auto"}, X, y, X)
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 1]
    case("flags", "a kernel too coarse for 0 and 1", {"C": 10}, X, y, X)
    case("offset", "narrow rows far from 0", {"kernel": "linear", "C": 10}, X + 100, y, X + 100)
    X, y = [[0], [2]], [0, 1]
    case("bounded", "a bias with no free coefficient", {"kernel": "linear", "C": 0.25}, X, y, X)
    X, y = blobs(6, 18, 3, 1.5)
    X = (64 * X).astype(int)
    case("pairs", "a problem for each pair", {}, X, y, X[:6])
    weighed = {"C": 0.25, "class_weight": [[1, 4], [2, 0.5]]}
    case("pairs-weights", "each class's weight, in each of its pairs", weighed, X, y, X[:6])
    case("rest", "each class against the rest", {"multi_class": "ovr"}, X, y, X[:6])
    X, y = 255 * integers(7, 0, 1, 8, 200) - 128, np.arange(8) % 2
    for kernel in ("linear", "rbf"):
        case(f"extreme-{kernel}", "sums of the largest bytes", {"kernel": kernel}, X, y, X[:4])


def add_labels(add):
    # The margin runs from 0 to 2, so the output is the rounded row less 1.
    params = pairs(INTEGER | {"kernel": "linear", "C": 8})
    args = ["SVC", params, [[0], [2]], [0, 1], [[0.375], [1.5], [-0.5]]]
    expected, catches = [[0, 1, 0], within([[-1], [1], [-1]], 0.05)], "a row that is rounded"
    add("fit", "integer-SVC-rounded", "N1", catches, HAND, args, expected)

    # Each class wins one pair, so the totals decide. They favour the middle class.
    X, y = [[17, 17], [2, 10], [13, 13], [17, 13], [7, 13]], [0, 0, 1, 1, 2]
    rows = [[8, -2]]
    labels = svm.SVC(kernel="linear", break_ties=True).fit(X, y).predict(rows)
    args, catches = ["SVC", pairs(INTEGER | {"kernel": "linear"}), X, y, rows], "a tie of votes"
    add("fit", "integer-SVC-tie", "N9", catches, LIBSVM, args, [labels, ANY])

    # Each row is its own class. So its output against the rest is 1, and the others are -1.
    params = pairs(INTEGER | {"kernel": "linear", "multi_class": "ovr"})
    for number, (catches, labels) in enumerate(LABEL_ORDERS.items()):
        X, y = 100 * np.eye(len(labels), dtype=int), jumbled(labels)
        outputs = [[1 if own == label else -1 for own in labels] for label in y]
        args, expected = ["SVC", params, X, y, X], [y, within(outputs, 0.05)]
        add("fit", f"integer-SVC-order-{number}", "N9", catches, HAND, args, expected)


def add_cases(suite):
    for part in (add_outputs, add_labels):
        part(suite.of("integer-training").add)
