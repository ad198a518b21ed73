"""The linear learners and kernel Pegasos, against LIBLINEAR and exact solvers."""

import numpy as np
import pytest
from scipy.special import logsumexp
from sklearn import datasets, linear_model, svm

from tests.data import SETS, split
from tinyml.linear_model import LogisticRegression, Pegasos, Perceptron
from tinyml.svm import KernelPegasos, LinearSVC

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def objective(form, model, X, y):
    W, b = np.array(model.coef_), np.array(model.intercept_)
    if len(W) == 1 and form == "crammer_singer":
        W, b = np.vstack([-W, W]) / 2, np.hstack([-b, b]) / 2
    scores = X @ W.T + b
    if form == "logistic":
        scores = np.hstack([0 * scores, scores]) if len(W) == 1 else scores
        return (W**2).sum() / 2 + (logsumexp(scores, axis=1) - scores[range(len(y)), y]).sum()
    on, penalty = np.eye(y.max() + 1)[y][:, -len(W) :], ((W**2).sum() + (b**2).sum()) / 2
    if form == "crammer_singer":
        return penalty + ((scores + 1 - on).max(axis=1) - scores[range(len(y)), y]).sum()
    return penalty + (np.maximum(0, 1 - (2 * on - 1) * scores) ** (1 + (form != "hinge"))).sum()


@pytest.mark.parametrize("form", ["logistic", "squared_hinge", "hinge", "crammer_singer"])
@pytest.mark.parametrize("name", SETS)
def test_scikit_learns_labels_and_objective(name, form):
    X, test, y, _ = split(name)
    X, y = X[:500], y[:500]
    if form == "logistic":
        ours, theirs = LogisticRegression(), linear_model.LogisticRegression()
    else:
        params = {"multi_class" if form == "crammer_singer" else "loss": form}
        ours, theirs = LinearSVC(**params), svm.LinearSVC(random_state=0, **params)
    ours.fit(X, y), theirs.fit(X, y)
    assert np.mean(ours.predict(test) == theirs.predict(test)) >= 0.98
    assert objective(form, ours, X, y) <= 1.01 * objective(form, theirs, X, y)


@pytest.mark.parametrize(
    "params",
    [{"fit_intercept": False}, {"class_weight": "balanced", "C": 0.1}, {"intercept_scaling": 5}],
)
def test_options_mean_what_they_do_in_scikit_learn(params):
    X, _, y, _ = split("breast_cancer")
    pairs = [(LinearSVC, svm.LinearSVC, {"loss": loss}) for loss in ("hinge", "squared_hinge")]
    if "intercept_scaling" not in params:
        pairs.append((LogisticRegression, linear_model.LogisticRegression, {}))
    for *makers, own in pairs:
        ours, theirs = [m(tol=1e-6, max_iter=10**5, **own, **params).fit(X, y) for m in makers]
        assert ours.coef_ == pytest.approx(theirs.coef_, abs=0.02)
        assert ours.intercept_ == pytest.approx(theirs.intercept_ + np.zeros(1), abs=0.02)


def test_the_perceptron_takes_the_textbooks_steps():
    X, _, y, _ = split("iris")
    ours = Perceptron().partial_fit(X, y)
    theirs = linear_model.Perceptron(shuffle=False).partial_fit(X, y, classes=[0, 1, 2])
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-4)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


def test_the_perceptron_separates_or_says_why_not():
    X, _, y, _ = split("wine")
    assert Perceptron(tol=None).fit(X, y).score(X, y) == 1
    with pytest.warns(RuntimeWarning, match="no plane"):
        Perceptron(tol=None, max_iter=20).fit([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])


@pytest.mark.parametrize("name", SETS)
def test_pegasos_nears_the_exact_svm_in_ten_epochs(name):
    X, test, y, truth = split(name)
    exact = svm.LinearSVC(loss="hinge", random_state=0).fit(X, y).score(test, truth)
    assert Pegasos(1 / len(X), max_iter=10).fit(X, y).score(test, truth) >= exact - 0.02


def test_kernel_pegasos_on_a_budget_nears_the_exact_svm():
    X, y = datasets.make_moons(2000, noise=0.3, random_state=0)
    exact = svm.SVC(gamma=1).fit(X[:1500], y[:1500])
    model = KernelPegasos(gamma=1, budget=20).fit(X[:1500], y[:1500])
    assert len(model.support_vectors_) == 20 < len(exact.support_) / 10
    assert model.score(X[1500:], y[1500:]) >= exact.score(X[1500:], y[1500:]) - 0.02


@pytest.mark.parametrize("kernel", ["rbf", "poly", "linear", "sigmoid"])
def test_kernel_pegasos_with_several_classes(kernel):
    X, test, y, truth = split("wine")
    assert (
        KernelPegasos(0.01, kernel=kernel, coef0=0.5, budget=15).fit(X, y).score(test, truth) > 0.9
    )


def test_exp_does_not_overflow():
    model = LogisticRegression().fit([[-1], [1]], [0, 1])
    assert model.predict_proba([[-10000], [10000]]) == [[1, 0], [0, 1]]
