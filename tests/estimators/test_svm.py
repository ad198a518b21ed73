"""The SMO machines, against derivations, LIBSVM (through scikit-learn) and the KKT conditions."""

import math

import numpy as np
import pytest
from sklearn import kernel_ridge, svm
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.multiclass import OneVsRestClassifier

from tests.data import SETS, blobs, lists, split
from tinyml.kernel_ridge import KernelRidge
from tinyml.preprocessing import PolynomialFeatures
from tinyml.svm import SVC, SVR, OneClassSVM


def agreement(a, b):
    return np.mean(np.asarray(a) == np.asarray(b))


@pytest.mark.parametrize(
    "x, y, C, dual, w, b",
    [
        ([1, 3], [0, 1], math.inf, [-1 / 2, 1 / 2], 1, -2),
        ([0, 2], [0, 1], 1 / 4, [-1 / 4, 1 / 4], 1 / 2, -1 / 2),
        ([-1, 0, 2, 5], [0, 0, 1, 1], 0.1, [-1 / 45, -0.1, 0.1, 1 / 45], 1 / 3, -2 / 3),
    ],
)
def test_witnesses(x, y, C, dual, w, b):
    model = SVC(C, kernel="linear", tol=1e-6).fit([[value] for value in x], y)
    assert model.dual_coef_[0] == pytest.approx(dual, abs=1e-6)
    assert (model.coef_[0][0], model.intercept_[0]) == pytest.approx((w, b), abs=1e-6)
    assert model.margin_ == pytest.approx(2 / w, abs=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("name", SETS)
def test_libsvm_answers(name, kernel):
    X, test, y, _ = split(name)
    ours, theirs = SVC(kernel=kernel).fit(X, y), svm.SVC(kernel=kernel, break_ties=True).fit(X, y)
    assert agreement(ours.predict(test), theirs.predict(test)) >= 0.995
    ours.decision_function_shape = theirs.decision_function_shape = "ovo"
    assert ours.decision_function(test) == pytest.approx(theirs.decision_function(test), abs=0.02)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("name", SETS)
def test_kkt_holds_when_recomputed(name, kernel):
    X, _, y, _ = split(name)
    X, y, gamma = X[y < 3], y[y < 3], 1 / X.shape[1]
    model = SVC(kernel=kernel, gamma=gamma, multi_class="ovr").fit(X, y)
    K = pairwise_kernels(X, metric=kernel, filter_params=True, gamma=gamma, coef0=0, degree=3)
    for c, coefs, bias in zip(model.classes_[::-1], model.dual_coef_[::-1], model.intercept_[::-1]):
        beta, sign = np.zeros(len(X)), np.where(y == c, 1, -1)
        beta[model.support_] = coefs
        a, margin = beta * sign, sign * (K @ beta + bias)
        assert a.min() >= 0 and a.max() <= 1 and abs(beta.sum()) < 1e-4
        assert margin[a < 1].min() > 1 - 1.1e-3 and margin[a > 0].max() < 1 + 1.1e-3


def test_attributes_have_scikit_learns_layout():
    X, _, y, _ = split("iris")
    ours, theirs = [make(kernel="linear", tol=1e-6).fit(X, y) for make in (SVC, svm.SVC)]
    for name in ("support_", "n_support_", "dual_coef_", "intercept_", "coef_"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), abs=2e-3), name
    assert list(ours.support_vectors_) == pytest.approx(theirs.support_vectors_, abs=1e-6)
    assert not hasattr(SVC().fit(X, y), "coef_")


@pytest.mark.parametrize("weights", ["balanced", {0: 5}])
def test_class_weight(weights):
    X, test, y, _ = split("breast_cancer")
    ours, theirs = [make(class_weight=weights).fit(X, y) for make in (SVC, svm.SVC)]
    assert ours.decision_function(test) == pytest.approx(theirs.decision_function(test), abs=0.02)


def test_one_vs_rest():
    X, test, y, _ = split("wine")
    theirs = OneVsRestClassifier(svm.SVC()).fit(X, y).decision_function(test)
    assert SVC(multi_class="ovr").fit(X, y).decision_function(test) == pytest.approx(
        theirs, abs=0.02
    )


@pytest.mark.parametrize("make", [SVC, SVR])
def test_cache_size_never_changes_a_result(make):
    X, _, y, _ = split("wine")
    first, *others = [make(cache_bytes=size).fit(X, y) for size in (0, 5000, None)]
    for other in others:
        assert lists((other.dual_coef_, other.intercept_)) == lists(
            (first.dual_coef_, first.intercept_)
        )


def test_row_order_keeps_the_sign():
    for X, y in (([[0], [2]], [0, 1]), ([[2], [0]], [1, 0])):
        assert SVC(kernel="linear").fit(X, y).decision_function([[3]]) == pytest.approx([2])


def test_unscaled_data_ends_with_advice():
    X = [[16000, 1], [16100, 2], [-9000, 3], [-9100, 4], [300, 5], [200, 6]]
    with pytest.warns(RuntimeWarning, match="scale the features") as caught:
        assert not SVC(kernel="linear").fit(X, [0, 1] * 3).converged_
    assert len(caught) == 1


def test_a_hard_margin_on_mixed_classes_says_so():
    with pytest.warns(RuntimeWarning, match="hard margin"):
        assert not SVC(math.inf, kernel="linear").fit([[0], [1], [2]], [0, 1, 0]).converged_


def test_the_circle_needs_degree_four():
    X = [[math.cos(math.radians(a)), math.sin(math.radians(a))] for a in range(0, 360, 45)]
    y = ["in", "out"] * 4
    fits = [SVC(1000, kernel="poly", degree=n, coef0=1).fit(X, y).score(X, y) for n in (2, 3, 4)]
    assert max(fits[:2]) < 1 == fits[2]


def test_a_lifted_ring_is_the_quadratic_kernel():
    X = blobs(40, 2, 1, spread=1)[0]
    X = [[a - 3, b] for a, b in X]
    y, lifted = [a * a + b * b > 1 for a, b in X], [[a * a, b * b, 2**0.5 * a * b] for a, b in X]
    kernel = SVC(kernel="poly", degree=2, gamma=1, tol=1e-5).fit(X, y).decision_function(X)
    plane = SVC(kernel="linear", tol=1e-5).fit(lifted, y).decision_function(lifted)
    assert kernel == pytest.approx(plane, abs=1e-3)
    terms = PolynomialFeatures(include_bias=False).fit([[1] * 100]).n_output_features_
    assert terms == 100 + 5050


def test_probabilities_are_calibrated_and_agree_even_on_two_rows():
    model = SVC(probability=True).fit([[0], [1]], ["a", "b"])
    (low, _), (_, high) = model.predict_proba([[0], [1]])
    assert low == pytest.approx(2 / 3, abs=1e-3) == high  # Platt's target for a class of one row
    X, test, y, truth = split("breast_cancer")
    shares = np.array(SVC(probability=True).fit(X, y).predict_proba(test))
    assert -np.log(shares[range(len(truth)), truth]).mean() < 0.13
    with pytest.raises(ValueError, match="probability=True"):
        SVC().fit(X, y).predict_proba(test)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_regression_and_novelty(kernel):
    X, test, y, _ = split("diabetes")
    for ours, theirs in ((SVR, svm.SVR), (KernelRidge, kernel_ridge.KernelRidge)):
        expected = theirs(kernel=kernel).fit(X, y).predict(test)
        assert ours(kernel=kernel).fit(X, y).predict(test) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", SETS)
def test_one_class(name):
    X, test, _, _ = split(name)
    ours, theirs = OneClassSVM(nu=0.2).fit(X), svm.OneClassSVM(nu=0.2).fit(X)
    assert agreement(ours.predict(test), theirs.predict(test)) >= 0.99


def test_ridge_with_several_targets_and_its_limit():
    X, test, _, _ = split("iris")
    ours, theirs = [
        make(0.5, kernel="rbf").fit(X[:, :2], X[:, 2:])
        for make in (KernelRidge, kernel_ridge.KernelRidge)
    ]
    assert ours.dual_coef_ == pytest.approx(theirs.dual_coef_, abs=1e-4)
    assert ours.predict(test[:, :2]) == pytest.approx(theirs.predict(test[:, :2]), abs=1e-4)
    with pytest.raises(ValueError, match="limit of 3000"):
        KernelRidge().fit([[i] for i in range(3001)], range(3001))
    with pytest.raises(ValueError, match="raise alpha"):
        KernelRidge(0).fit([[1], [1]], [1, 2])
