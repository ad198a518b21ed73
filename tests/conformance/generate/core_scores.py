"""The core profile's scores and folds."""

import numpy as np
from sklearn import metrics, model_selection

from tests.conformance.generate import SKLEARN, SPEC, eighths, error, integers, near

AVERAGES = ("macro", "micro", "weighted")


def add_labels(add):
    true, predicted = integers(1, 0, 2, 20), integers(2, 1, 3, 20)
    for name, catches, labels in (
        ("small", "a label that only one list has", [0, 1, 2, 3]),
        ("integers", "integers sorted as texts", [10, -1, 9, -20]),
        ("texts", "texts in a locale's order, or UTF-16's", ["\U0001f600", "a", "\uff5e", "B"]),
        ("numerals", "texts sorted as numbers", ["2", "10", "1", "02"]),
        ("long", "integers held as doubles", [2**53 + 1, 2**63 - 1, 2**53, -(2**63)]),
        ("fields", "the empty text, and an object's fields", ["__proto__", "", "length", "a"]),
        ("alike", "texts that are trimmed or normalised", ["\xe9", "e ", "e\u0301", "e"]),
    ):
        lists = [[labels[c] for c in own] for own in (true, predicted)]
        args, expected = ["confusion_matrix", *lists], metrics.confusion_matrix(*lists)
        add("score", f"confusion-{name}", "S1", catches, SKLEARN, args, expected)

    for name, catches, lists in (
        ("absent", "a label that only one list has", [true, predicted]),
        ("two", "two labels, which are averaged too", [list("aaab"), list("abbb")]),
        ("none", "no hit at all", [[1, 1], [2, 2]]),
        ("long", "integers held as doubles", [[2**53, 0, 0], [2**53 + 1, 0, 0]]),
    ):
        scores = {f"f1_{how}": metrics.f1_score(*lists, average=how) for how in AVERAGES}
        for score, value in {"accuracy_score": metrics.accuracy_score(*lists), **scores}.items():
            args = [score, *lists]
            add("score", f"{score}-{name}", "S1", catches, SKLEARN, args, near(value, 1, 17))


def add_numbers(add):
    far = 16384 + np.array([[0, 1, 2, 5], [0, 2, 2, 4]])
    for name, catches, (true, predicted) in (
        ("usual", "a wrong divisor", eighths(3, 2, 9)),
        ("far", "values that are far from 0", far),
        ("targets", "the mean of each target's score", eighths(4, 2, 6, 2) * [1, 4]),
        ("constant-met", "a constant that is predicted", [[1.5, 1.5], [1.5, 1.5]]),
        ("constant-missed", "a constant that is missed", [[1.5, 1.5], [1.5, 2]]),
        ("constant-target", "one constant target of two", [[[1, 0], [1, 2]], [[1, 0], [1, 1]]]),
        ("small", "a small variance taken for 0", [[0, 2**-40], [0, 2**-41]]),
    ):
        for score in ("mean_squared_error", "r2_score"):
            value = getattr(metrics, score)(true, predicted)
            args, expected = [score, true, predicted], near(value, 2 + abs(value), 17)
            add("score", f"{score}-{name}", "S1", catches, SKLEARN, args, expected)
    args = ["r2_score", [0.1] * 7, [0.1] * 6 + [1]]  # in either precision, the mean is not 0.1
    add(
        "score", "r2_score-tenths", "S1", "a constant known by its variance", SPEC, args, near(0, 1)
    )
    for score in (
        "accuracy_score",
        "confusion_matrix",
        "f1_macro",
        "mean_squared_error",
        "r2_score",
    ):
        for name, catches, lists in (
            ("uneven", "lists of two lengths", [[1, 2], [1]]),
            ("empty", "nothing to score", [[], []]),
        ):
            add("score", f"{score}-{name}", "S1", catches, SPEC, [score, *lists], error("input"))


def add_folds(add):
    for splitter in ("KFold", "StratifiedKFold"):
        for name, catches, k, labels in (
            ("2", "spare rows misdealt", 2, integers(2, 0, 2, 23)),
            ("5", "spare rows misdealt", 5, integers(5, 0, 2, 23)),
            ("order", "classes in the order of their first rows", 3, [9, 1, 5, 1] * 4 + [5]),
            ("rare", "a class with fewer rows than folds", 4, list("cbcacbbcbb")),
            ("most", "a row for each fold", 3, [7, 7, 7]),
            ("long", "integers held as doubles", 2, [2**53, 2**53, 2**53 + 1, 2**53 + 1]),
            ("fields", "texts as an object's fields", 2, ["__proto__", "2", "", "1"] * 3),
        ):
            splits = getattr(model_selection, splitter)(k).split(labels, labels)
            args, expected = [splitter, k, labels], [test for _, test in splits]
            add("folds", f"{splitter}-{name}", "S2", catches, SKLEARN, args, expected)
    for name, catches, args in (
        ("one-fold", "a single fold", ["KFold", 1, [0, 1]]),
        ("one-stratified", "a single fold", ["StratifiedKFold", 1, [0, 1]]),
        ("few-rows", "more folds than rows", ["KFold", 3, [0, 1]]),
        ("small-classes", "more folds than any class has rows", ["StratifiedKFold", 3, [0, 1] * 2]),
    ):
        add("folds", name, "S2", catches, SPEC, args, error("input"))


def add_cases(suite):
    for part in (add_labels, add_numbers, add_folds):
        part(suite.add)
