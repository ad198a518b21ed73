"""Boosting and forests beside scikit-learn's, with their default parameters."""

import time

import numpy as np
from sklearn import ensemble, metrics

from tests.benchmark import figure, heading, line
from tests.data import SETS, split
from tinyml import ensemble as ours

N_SPLITS = {"iris": 20, "wine": 20, "breast_cancer": 10, "digits": 3, "diabetes": 10}


def _score(model, X, test, y, truth):
    return model.fit(X, y).score(test, truth)


def _area(model, X, test, y, truth):
    """How well it tells the other classes from the first, having seen only that."""
    return metrics.roc_auc_score(truth == 0, model.fit(X[y == 0]).score_samples(test))


def _compare(learner, name, measure):
    means = [
        np.mean(
            [
                measure(getattr(module, learner)(random_state=seed), *split(name, seed))
                for seed in range(N_SPLITS[name])
            ]
        )
        for module in (ours, ensemble)
    ]
    line(f"`{learner}`, {name.replace('_', ' ')}", *(f"{100 * mean:.1f}" for mean in means))


def scores():
    heading("Percent", "tinyml", "scikit-learn")
    for name in SETS:
        _compare("GradientBoostingClassifier", name, _score)
    _compare("GradientBoostingRegressor", "diabetes", _score)
    _compare("RandomForestRegressor", "diabetes", _score)
    for name in SETS:
        _compare("IsolationForest", name, _area)


def _table(n=15000):
    """Eight numbers and a one-hot column of five, like a table of house prices."""
    chance = np.random.default_rng(0)
    numbers, kinds = chance.uniform(size=(n, 8)), np.eye(5)[chance.integers(5, size=n)]
    y = np.sin(3 * numbers[:, 0] * numbers[:, 1]) + numbers[:, 2] ** 2 + 0.5 * kinds[:, 0]
    return np.c_[numbers, kinds], y + chance.normal(0, 0.2, n)


def _cpu_seconds(model, X, y):
    start = time.process_time()
    model.fit(X, y)
    return time.process_time() - start


def speeds():
    heading("A fit on 15,000 rows of 13 features", "tinyml, s", "scikit-learn, s", "Ratio")
    X, y = _table()
    for learner, params, targets in (
        ("GradientBoostingRegressor", {}, y),
        ("GradientBoostingClassifier", {}, y > np.median(y)),
        ("RandomForestRegressor", {"n_estimators": 3}, y),
        ("IsolationForest", {}, y),
    ):
        model = getattr(ours, learner)(**params)
        a = _cpu_seconds(model, X.tolist(), targets.tolist())
        b = _cpu_seconds(getattr(ensemble, learner)(**params), X, targets)
        line(f"`{model}`", figure(a), figure(b), figure(a / b))


def trees():
    speeds()
    scores()
