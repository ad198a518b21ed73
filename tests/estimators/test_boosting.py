"""Gradient boosting, and its histograms."""

import importlib.util
import random
from array import array

import numpy as np
import pytest
from sklearn import ensemble

from tinyml.core import platform
from tinyml.core.progress import Progress
from tinyml.ops.cpython import histograms as twin
from tinyml.solvers.trees.binned_splits import BinnedSplitter
from tinyml.solvers.trees.splitting import Rules
from tinyml.base.inputs import as_matrix
from tests.data import lists
from tinyml.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

CHANCE = np.random.default_rng(1)
X, QUERIES = (np.float32(CHANCE.normal(size=(n, 3))).astype(float) for n in (240, 200))
TARGETS = X[:, 0] + X[:, 1] * X[:, 2] + CHANCE.normal(0, 0.3, 240)
TRUTH = QUERIES[:, 0] + QUERIES[:, 1] * QUERIES[:, 2]
SMALL = {"n_estimators": 6, "learning_rate": 0.4, "max_depth": 2, "min_samples_leaf": 12}


def classes(k):
    return np.digitize(TARGETS, [0.8, -0.5][: k - 1])


def test_with_a_bin_for_each_value_it_is_scikit_learns_regressor():
    ours = GradientBoostingRegressor(**SMALL).fit(X, TARGETS)
    theirs = ensemble.GradientBoostingRegressor(**SMALL).fit(X, TARGETS)
    stages = ours.staged_predict(QUERIES)
    assert stages == pytest.approx(np.array([*theirs.staged_predict(QUERIES)]), abs=1e-5)
    assert lists(stages[-1]) == lists(ours.predict(QUERIES))
    assert ours.train_score_ == pytest.approx(theirs.train_score_, rel=1e-5)
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=1e-5)


@pytest.mark.parametrize("weights", [None, {0: 1, 1: 3.7}])
@pytest.mark.parametrize("k, loss", [(2, "log_loss"), (2, "exponential"), (3, "log_loss")])
def test_with_a_bin_for_each_value_it_is_scikit_learns_classifier(k, loss, weights):
    y, params = classes(k), {"loss": loss, **SMALL}
    ours = GradientBoostingClassifier(class_weight=weights, **params).fit(X, y)
    row_weights = weights and [weights.get(c, 1) for c in y]
    theirs = ensemble.GradientBoostingClassifier(**params).fit(X, y, row_weights)
    for method in ("predict", "decision_function", "predict_proba"):
        stages = getattr(ours, "staged_" + method)(QUERIES)
        wanted = np.array([*getattr(theirs, "staged_" + method)(QUERIES)])
        assert np.ravel(stages) == pytest.approx(wanted.ravel(), abs=1e-5)
        assert lists(stages[-1]) == lists(getattr(ours, method)(QUERIES))
    assert ours.train_score_ == pytest.approx(theirs.train_score_, rel=1e-5)
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=1e-5)


@pytest.mark.parametrize("loss", ["absolute_error", "huber"])
def test_a_robust_loss_shrugs_off_wild_targets(loss):
    y = np.where(np.arange(240) % 30, TARGETS, 500)
    params = {**SMALL, "loss": loss, "n_estimators": 25, "max_depth": 3}
    ours = GradientBoostingRegressor(**params).fit(X, y)
    theirs = ensemble.GradientBoostingRegressor(random_state=0, **params).fit(X, y)
    assert ours.score(QUERIES, TRUTH) > max(0.5, theirs.score(QUERIES, TRUTH) - 0.08)


@pytest.mark.parametrize("alpha", [0.1, 0.9])
def test_a_quantile_has_its_share_of_the_targets_below_it(alpha):
    model = GradientBoostingRegressor(loss="quantile", alpha=alpha, **SMALL).fit(X, TARGETS)
    assert np.mean(TARGETS <= model.predict(X)) == pytest.approx(alpha, abs=0.03)


def test_a_subsample_follows_its_seed_and_moves_the_other_rows_too():
    def fit(seed):
        params = {**SMALL, "n_estimators": 30, "subsample": 0.5, "random_state": seed}
        return GradientBoostingRegressor(**params).fit(X, TARGETS)

    model = fit(1)
    assert lists(model.predict(X)) == lists(fit(1).predict(X)) != lists(fit(2).predict(X))
    error = np.mean((TARGETS - model.predict(X)) ** 2)
    assert model.train_score_[-1] == pytest.approx(error, rel=0.35) and error < 0.3 * TARGETS.var()


def test_it_stops_once_held_out_rows_gain_nothing():
    params = {"n_estimators": 60, "n_iter_no_change": 3, "validation_fraction": 0.3}
    noise = GradientBoostingClassifier(**params).fit(X, np.arange(240) % 3)
    assert 4 <= noise.n_estimators_ == len(noise.train_score_) < 10 and noise.converged_
    assert GradientBoostingRegressor(**params).fit(X, X[:, 0]).n_estimators_ > 30
    lonely = GradientBoostingClassifier(**{**params, "validation_fraction": 0.6})
    assert len(lonely.fit(X[:20], [1] + [0] * 19).predict_proba(X[:1])[0]) == 2
    with pytest.raises(ValueError, match="validation_fraction holds out none of the 3 rows"):
        GradientBoostingRegressor(n_iter_no_change=2).fit(X[:3], [1, 2, 3])


def test_what_it_cannot_fit_is_named():
    for model, y, words in [
        (GradientBoostingRegressor(), X, "3 targets"),
        (GradientBoostingClassifier(loss="exponential"), classes(3), "needs two classes"),
        (GradientBoostingRegressor(learning_rate=100), TARGETS, "diverged: lower learning_rate"),
    ]:
        with pytest.raises(ValueError, match=words):
            model.fit(X, y)


def test_bins_keep_the_order_of_values_and_share_out_the_rows():
    spread, n = CHANCE.normal(size=3000), 3000
    columns = np.float32([spread, spread.clip(0), spread.clip(None, 0), np.arange(n) % 256])
    splitter = BinnedSplitter(as_matrix(columns.T), Rules(2, 1, 1, None, 4), None)
    splitter.sort_into_bins(Progress())
    splitter.histograms.take([0.0] * n)
    splitter.histograms.open(0, n)
    for j, column in enumerate(columns):
        counts = list(splitter.histograms.of(j)[2])
        assert 128 <= len(counts) <= 256 and 0 < min(counts) and sorted(counts)[-2] < n / 100
        ends, ordered = np.cumsum(counts)[:-1], np.sort(column)
        assert all(ordered[ends - 1] < ordered[ends])
    assert len(counts) == 256


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("count", [1500, 1200])
def test_the_twin_adds_up_and_divides_as_the_reference_does(monkeypatch, weighted, count):
    monkeypatch.setattr(platform, "CPYTHON_TWINS", False)
    spec = importlib.util.find_spec("tinyml.ops.histograms")
    reference = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(reference)
    chance, n, sizes = random.Random(count), 1500, [256, 7, 2]
    columns = [[chance.randrange(size) for _ in range(n)] for size in sizes]
    columns[2] = [1] + [0] * (n - 1)  # so that one side has a single row
    rows, bins = as_matrix(np.transpose(columns) / 2), array("B", np.ravel(columns).tolist())
    weights = [chance.choice([0.25, 1.0]) for _ in range(n)] if weighted else None
    both = [
        module.Histograms(rows, bins, sizes, array("H", range(n)), weights)
        for module in (reference, twin)
    ]
    assert type(both[0]) is not type(both[1])
    for first_feature in (2, 0):
        residuals = [chance.randrange(-64, 64) / 8 for _ in range(n)]  # whose sums are exact
        for each in both:
            each.take(residuals)
        spans = [(0, count)]
        for number, (start, stop) in enumerate(spans):
            assert both[0].open(start, stop) == both[1].open(start, stop)
            assert set(both[0].order[start:stop]) == set(both[1].order[start:stop])
            j = chance.randrange(2) if number else first_feature
            for feature in (chance.randrange(3), j):
                wanted, got = ([list(part) for part in each.of(feature)] for each in both)
                assert got == wanted
            used = np.flatnonzero(wanted[2]).tolist()
            if len(used) > 1 and number < 12:
                cut = chance.choice(used[1:])
                assert both[0].divide(j, cut) == both[1].divide(j, cut)
                middle = start + sum(wanted[2][:cut])
                spans += [(start, middle), (middle, stop)]
        assert len(spans) > 12


@pytest.mark.parametrize("side", [1, -1])
def test_a_few_far_values_get_a_bin_of_their_own(side):
    X = np.random.default_rng(0).normal(40, 1, (4000, 1))
    X[:6, 0] = [90, 95, 100, 105, 110, -1e9]
    y = (X[:, 0] > 80).astype(int)
    asked = side * np.r_[X[:50], [[44], [85], [120]]]
    ours = GradientBoostingClassifier(n_estimators=10).fit(side * X, y)
    theirs = ensemble.GradientBoostingClassifier(n_estimators=10).fit(side * X, y)
    assert lists(ours.predict(asked)) == theirs.predict(asked).tolist()
    assert sum(ours.predict(asked)) == 7
