"""The lasso, against scikit-learn."""

import json

import numpy as np
import pytest
from sklearn import datasets, linear_model

from tests.runtimes import run
from tinyml.linear_model import Lasso


def sparse_problem(n, d, seed=0):
    chance = np.random.default_rng(seed)
    X = np.round(64 * chance.normal(size=(n, d))) / 64
    X[:, 1] = 3  # a constant
    return X, np.round(64 * (4 + X[:, 0] - 2 * X[:, 2] + chance.normal(0, 0.3, n))) / 64


def assert_agrees(X, y, **params):
    ours, theirs = Lasso(**params).fit(X, y), linear_model.Lasso(**params).fit(X, y)
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=2e-6 * abs(theirs.coef_).max())
    assert (np.equal(ours.coef_, 0) == (theirs.coef_ == 0)).all()
    assert ours.predict(X) == pytest.approx(theirs.predict(X), abs=1e-5 * np.std(y))
    assert ours.converged_ and ours.n_iter_ == np.max(theirs.n_iter_)


@pytest.mark.parametrize(
    "params",
    [{}, {"alpha": 0.1}, {"alpha": 0.003}, {"alpha": 50}, {"alpha": 0.1, "positive": True}],
    ids=repr,
)
def test_it_takes_the_steps_of_scikit_learn(params):
    assert_agrees(*datasets.load_diabetes(return_X_y=True), **params)


@pytest.mark.parametrize("shape", [(40, 5), (20, 50), (130, 110)])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_tall_and_wide_tables_with_several_targets(shape, fit_intercept):
    X, y = sparse_problem(*shape)
    params = {"alpha": 0.1, "fit_intercept": fit_intercept, "tol": 1e-9}
    Y = np.c_[y, X[:, 3] - y]
    ours, theirs = Lasso(**params).fit(X, Y), linear_model.Lasso(**params).fit(X, Y)
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-6)
    assert ours.intercept_ == pytest.approx(theirs.intercept_ + np.zeros(2), abs=1e-6)


def test_without_a_penalty_it_is_least_squares():
    X, y = sparse_problem(40, 5)
    model = Lasso(0).fit(X, y)
    assert model.coef_ == pytest.approx(linear_model.LinearRegression().fit(X, y).coef_, abs=1e-4)
    assert model.converged_ and Lasso().fit(X, [2.5] * 40).predict(X[:1]) == [2.5]


def test_it_says_when_its_budget_runs_out():
    with pytest.warns(RuntimeWarning, match="raise max_iter"):
        model = Lasso(0.001, max_iter=2).fit(*datasets.load_diabetes(return_X_y=True))
    assert model.n_iter_ == 2 and not model.converged_
    with pytest.raises(ValueError, match="warm_start must be False"):
        Lasso(warm_start=True).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("runtime", ["single", "monty"])
def test_columns_far_from_zero_on_other_interpreters(runtime, tmp_path):
    X, y = sparse_problem(60, 5)
    script = f"""
from tinyml.linear_model import Lasso
X = [[x + 20_000 for x in row] for row in {X.tolist()}]
print(Lasso(0.1).fit(X, {y.tolist()}).coef_)
"""
    wanted = linear_model.Lasso(0.1).fit(X, y).coef_
    assert json.loads(run(runtime, script, tmp_path)) == pytest.approx(wanted, abs=1e-4)
