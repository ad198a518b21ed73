"""The anomaly detector's false alarms and catches, taught on 100 rows and asked for 1%.

A fault is a fresh normal row with one feature moved by six standard deviations. The modes' centres
are drawn with a spread of 10 deviations in each feature, or of 3 if they are near. Heavy tails are
Student's t, with 5 degrees of freedom.
"""

from unittest.mock import patch

import numpy as np

from tinyml.solvers.anomalies import learner
from tests.benchmark import heading, line
from tests.data import watch
from tests.estimators.normal_rows import D, alarm_share, rates_of
from tinyml.anomaly import AnomalyDetector
from tinyml.sensors import WindowFeatures

SEEDS = range(1000, 1020)  # not those of the tests
SHOWN = (
    "normal",
    "correlated",
    "heavy tails",
    "fan",
    "fan, 7/8 overlap",
    "fan, coarse integers",
)


def on_the_watch(seed, n_exercises):
    """Everyone's windows of some exercises are normal, and 100 of them are drawn to teach."""
    chance = np.random.default_rng(seed)
    samples, exercises = map(np.array, watch()[:2])
    chosen = chance.choice(np.unique(exercises), n_exercises, replace=False)
    windows = WindowFeatures(3, 10, 10).transform(samples[np.isin(exercises, chosen)])
    rows = chance.permutation(np.array(windows))
    detector, fresh = AnomalyDetector().fit(rows[:100]), rows[100:]
    shifts = 6 * rows.std(axis=0) * chance.choice([-1, 1], (len(fresh), 1))
    faulty = fresh + shifts * np.eye(D)[np.arange(len(fresh)) % D]
    return alarm_share(detector, fresh), alarm_share(detector, faulty)


def report(name, measure):
    means = [np.mean([measure(seed, n_modes) for seed in SEEDS], axis=0) for n_modes in (1, 3)]
    line(name, *[f"{100 * share:.1f}" for share in np.transpose(means).ravel()])


def simulated(source, online=False):
    return lambda seed, n_modes: rates_of(source, seed, n_modes, online, [0.01])[0]


def rates():
    heading("Percent", "False alarms, one mode", "Three modes", "Caught, one mode", "Three modes")
    for source in SHOWN:
        report(source, simulated(source))
    report("watch", on_the_watch)
    report("normal, online", simulated("normal", online=True))
    report("near modes, online", simulated("near modes", online=True))
    with patch.object(learner, "IN_TURNS", True):
        report("normal, as on a board", simulated("normal", online=True))
        report("near modes, as on a board", simulated("near modes", online=True))
