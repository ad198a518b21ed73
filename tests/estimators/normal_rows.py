"""Sources of normal rows for anomaly detectors. Each gives 18 features, in one mode or three.

A source takes a NumPy generator, and returns `draw(mode, n)`.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tinyml.anomaly import AnomalyDetector

RATES = (0.05, 0.01, 0.001)
D = 18
LENGTH = 64


def independent(noise, apart=10.0):
    """Columns on scales from 0.001 to 1,000, some far from 0."""

    def source(chance):
        scales = 10 ** chance.uniform(-3, 3, D)
        centres = chance.normal(0, apart, (3, D)) + chance.choice([0, 2000], D)
        spreads = chance.uniform(0.7, 1.4, (3, D))
        return lambda mode, n: scales * (centres[mode] + spreads[mode] * noise(chance, (n, D)))

    return source


def normal(chance, shape):
    return chance.normal(size=shape)


def correlated(chance, shape):
    return 0.9 * chance.normal(size=(shape[0], 1)) + 0.44 * chance.normal(size=shape)


def one_column_apart(chance):
    return lambda mode, n: chance.normal(size=(n, D)) + 12 * mode * (np.arange(D) == 4)


def all_a_little_apart(chance):
    return lambda mode, n: chance.normal(size=(n, D)) + 4 * mode


def fan_samples(chance, mode, n, noise=0.05):
    """Three channels: a tone and its harmonic, gravity on the last, and noise."""
    times = np.arange(n)[:, None] + chance.uniform(0, 99)
    angle = 2 * np.pi * (0.043, 0.071, 0.113)[mode] * times
    tones = np.sin(angle + np.arange(3)) + 0.3 * np.sin(2 * angle)
    shaking = (0.3 + 0.25 * mode) * np.array([1, 0.6, 0.25]) * tones
    return shaking + np.array([0, 0, 9.81]) + chance.normal(0, noise, (n, 3))


def fan(step, counts_per_unit=None):
    """The six statistics of each channel, for windows that start `step` samples apart."""

    def source(chance):
        def draw(mode, n):
            samples = fan_samples(chance, mode, LENGTH + step * (n - 1))
            if counts_per_unit:
                samples = np.round(samples * counts_per_unit)
            w = sliding_window_view(samples, LENGTH, axis=0)[::step]
            crossings = np.diff(w > w.mean(2, keepdims=True)).sum(2)
            six = w.mean(2), w.std(2), w.min(2), w.max(2), abs(np.diff(w)).mean(2), crossings
            return np.stack(six, axis=2).reshape(n, D)

        return draw

    return source


SOURCES = {
    "normal": independent(normal),
    "near modes": independent(normal, 3.0),
    "one column apart": one_column_apart,
    "all a little apart": all_a_little_apart,
    "correlated": independent(correlated),
    "heavy tails": independent(lambda chance, shape: chance.standard_t(5, shape)),
    "even": independent(lambda chance, shape: chance.uniform(-1, 1, shape)),
    "fan": fan(LENGTH),
    "fan, half overlap": fan(LENGTH // 2),
    "fan, 7/8 overlap": fan(LENGTH // 8),
    "fan, coarse integers": fan(LENGTH // 2, 16),
}


def trial(source, seed, n_modes, interleaved, n=100):
    """Rows to teach, fresh normal rows, and those again with one column moved by six deviations.

    Last comes the number of each row's moved column.
    """
    chance = np.random.default_rng(seed)
    draw = SOURCES[source](chance)
    modes = np.arange(n) * n_modes // n
    modes = chance.permutation(modes) if interleaved else modes
    taught, fresh, faulty = np.zeros((n, D)), [], []
    columns = np.arange(3600) % D
    for mode in range(n_modes):
        taught[modes == mode] = draw(mode, (modes == mode).sum())
        rows = draw(mode, 3600 // n_modes)
        shifts = 6 * rows.std(axis=0) * chance.choice([-1, 1], (len(rows), 1))
        fresh.append(rows)
        faulty.append(rows + shifts * np.eye(D)[columns[mode * len(rows) :][: len(rows)]])
    return taught, np.concatenate(fresh), np.concatenate(faulty), columns


def alarm_share(detector, X):
    """The share of X that lies in none of its boxes. NumPy is quicker at this than `predict`."""
    gaps = abs(np.float32(X)[:, None] - np.array(detector.centers_)) / np.array(detector.radii_)
    return np.mean(gaps.max(axis=2).min(axis=1) >= 1)


def rates_of(source, seed, n_modes, online, rates=RATES):
    """For each rate asked for, the shares of fresh rows and of faulty ones that raise an alarm."""
    taught, fresh, faulty, _ = trial(source, seed, n_modes, interleaved=seed % 2)
    found = []
    for rate in rates:
        detector = AnomalyDetector(rate)
        if online:
            for row in taught:
                detector.learn_one(row)
        else:
            detector.fit(taught)
        found.append([alarm_share(detector, fresh), alarm_share(detector, faulty[::5])])
    return found
