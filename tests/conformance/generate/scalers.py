"""The batch profile's scalers."""

from functools import partial

import numpy as np
from sklearn import preprocessing

from tests.conformance.generate import SKLEARN, eighths, error, near, pairs, within
from tests.conformance.generate.fitting import Fits, column


def add_scalers(fits, later):
    X = np.c_[eighths(0, 7, 1), 4096 + eighths(1, 7, 1), np.full(7, 3.0)]
    rows = np.r_[X[:3] + 0.5, X[:1] - 8]
    for name, params, catches in (
        ("StandardScaler", {}, "the sample deviation"),
        ("StandardScaler", {"with_mean": False}, "a deviation about 0"),
        ("StandardScaler", {"with_mean": True, "with_std": False}, "with_std ignored"),
        ("MinMaxScaler", {}, "dividing by a range of 0"),
        ("MinMaxScaler", {"feature_range": (2, 6)}, "a constant column left unstretched"),
        ("MinMaxScaler", {"feature_range": (-1, 1), "clip": True}, "feature_range ignored"),
        ("PolynomialFeatures", {}, "a wrong default"),
        ("PolynomialFeatures", {"interaction_only": True}, "squares kept"),
        ("PolynomialFeatures", {"degree": 3, "include_bias": False}, "a constant kept"),
    ):
        shift = [0, 4064 * (name == "PolynomialFeatures"), 0]  # powers need a column near 0
        values = getattr(preprocessing, name)(**params).fit(X - shift).transform(rows - shift)
        args = name, params, X - shift, rows - shift, near(values, abs(values) + 200), SKLEARN
        fits.scale(f"{name}-{len(params)}", catches, *args)

    standard, ranged, tiny, far = "StandardScaler", "MinMaxScaler", 2.0**-40, 2**24 - 8
    for name, catches, scaler, X, rows, expected in (
        ("constant", "dividing by rounding noise", standard, [0.1] * 10, [0.1, 0.2], [0, 0.1]),
        ("far", "a clock taken for a constant", standard, [far, far + 4], [far], [-1]),
        ("far-range", "a clock left unscaled", ranged, [far, far + 2], [far + 4], [2]),
        ("tiny", "a small unit taken for noise", standard, [tiny, 3 * tiny], [4 * tiny], [2]),
        ("tiny-range", "a small unit taken for noise", ranged, [tiny, 3 * tiny], [0], [-0.5]),
        ("noise", "noise magnified", standard, [-1536, -1536 - 2**-12], [-1535], [1]),
        ("signal", "a signal taken for noise", standard, [1536, 1536 + 2**-11], [1536], [-1]),
        ("noise-range", "noise magnified", ranged, [-1536, -1536 + 2**-13], [-1535], [1]),
        ("signal-range", "a signal lost", ranged, [1536, 1536 + 2**-12], [1536 + 2**-11], [2]),
        ("floor", "a deviation under 1e-37 kept", standard, [0, 2.0**-123], [1], [1]),
        ("floor-range", "a range under 1e-30 kept", ranged, [0, 2.0**-100], [1], [1]),
        ("least", "a small unit taken for 0", standard, [0, 2.0**-56], [0], [-1]),
        ("least-range", "a small unit taken for 0", ranged, [0, 2.0**-99], [2.0**-98], [2]),
    ):
        expected = within(column(*expected), 1e-3)
        own = later if name.startswith("far") else fits
        own.scale(name, catches, scaler, {}, column(*X), column(*rows), expected)
    args = ranged, {"feature_range": (1, 1)}, column(0, 1), [[0]], error("input")
    fits.scale("empty-range", "an unchecked parameter", *args)

    quantizer = partial(fits.scale, transform="Quantizer", params={})
    X, rows = [[-254, 5], [254, 5]], [[-254, 5], [20, 7], [25000, 5], [-25000, -200]]
    expected = [[-127, 0], [10, 2], [127, 0], [-128, -128]]
    quantizer("Quantizer", "a byte that wraps, or reals", X=X, rows=rows, expected=expected)
    X, rows = column(0, 508), column(255, 257, 253, 251, 252.5)
    expected = column(1, 2, 0, -1, -1)
    quantizer("Quantizer-halves", "halves rounded to even", X=X, rows=rows, expected=expected)
    X, params = [[0, 0], [508, 64]], {"per_column": False}
    expected = [[-127, -16], [127, 16]]
    fits.scale("Quantizer-shared", "a step for each column", "Quantizer", params, X, X, expected)
    X, expected = [[0, 5], [1, 5]], [[-127, 0], [127, 0]]
    args = "Quantizer", params, X, X, expected
    fits.scale("Quantizer-shared-constant", "a constant column's 1 taken for the largest", *args)
    X, expected = [[0, 0], [2.0**-115, 2.0**-114]], [[0, 127]]
    quantizer("Quantizer-floor", "another floor than 1e-37", X=X, rows=X[1:], expected=expected)

    for name, params, d, count in (
        ("witness", {"include_bias": False}, 100, 100 + 5050),
        ("distinct", {"degree": 3, "interaction_only": True}, 30, 1 + 30 + 435 + 4060),
        ("steep", {"degree": 25}, 3, 28 * 27 * 26 // 6),
    ):
        fits.add("width", name, "miscounted terms", [pairs(params), d], count)


def add_cases(suite):
    add_scalers(Fits(suite, "B9"), Fits(suite.of("batch-2"), "B9"))
