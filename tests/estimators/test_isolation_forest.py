"""The isolation forest."""

import numpy as np
import pytest
from sklearn import ensemble

from tinyml.ensemble import IsolationForest
from tinyml.quantization import quantize

CHANCE = np.random.default_rng(2)
X = np.r_[CHANCE.normal(size=(191, 3)), CHANCE.uniform(-8, 8, (10, 3))]


@pytest.mark.parametrize("params", [{}, {"max_features": 2}, {"bootstrap": True}])
def test_its_scores_are_scikit_learns_but_for_chance(params):
    params = {"max_samples": 32, "random_state": 0, **params}
    ours = IsolationForest(n_estimators=150, **params).fit(X)
    wanted = ensemble.IsolationForest(n_estimators=150, **params).fit(X).score_samples(X)
    scores = np.array(ours.score_samples(X))
    assert np.abs(scores - wanted).mean() < 0.02 and np.corrcoef(scores, wanted)[0, 1] > 0.97
    assert ours.offset_ == pytest.approx(-0.5, abs=1e-5) and ours.max_samples_ == 32
    assert ours.decision_function(X) == pytest.approx(scores - ours.offset_)


def test_a_score_by_hand():
    """The one cut leaves the 9 alone, and three rows together."""
    usual = {n: 2 * (np.log(n - 1) + np.euler_gamma) - 2 * (n - 1) / n for n in (3, 4)}
    forest = IsolationForest(n_estimators=3).fit([[0], [0], [0], [9]])
    wanted = [-(2 ** -((1 + usual[3]) / usual[4])), -(2 ** -(1 / usual[4]))]
    assert forest.score_samples([[0], [9]]) == pytest.approx(wanted, abs=1e-6)


def test_contamination_is_the_share_called_outliers():
    """Of 201 rows the eleventh lies right at the offset, and is normal."""
    forest = IsolationForest(n_estimators=20, contamination=0.05)
    labels = forest.fit_predict(X)
    assert sum(labels == -1) == 10 and sum(labels[-10:] == -1) >= 8
    small = quantize(forest, X)
    assert np.mean(np.equal(small.predict(X), labels)) >= 0.99
    assert np.corrcoef(small.decision_function(X), forest.decision_function(X))[0, 1] > 0.98


@pytest.mark.parametrize("contamination", ["auto", 0.1])
def test_rows_that_are_all_alike_are_all_normal(contamination):
    forest = IsolationForest(n_estimators=7, contamination=contamination)
    assert forest.fit_predict([[1, 2]] * 9) == [1] * 9
    with pytest.raises(ValueError, match="needs two"):
        forest.fit([[1, 2]])
