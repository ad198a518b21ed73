"""Altered copies of movements, sounds and pictures."""

from array import array

import numpy as np
import pytest

from tinyml.core.generator import Generator
from tinyml.matrix import Matrix
from tinyml.signal.series import Series
from tinyml.solvers.augmentation import motion, pictures, sound
from tinyml.solvers.augmentation.restraint import with_copies
from tinyml.linear_model import Ridge, RidgeClassifier
from tinyml.model_selection import cross_val_predict
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.sensors import EventFeatures


def series(*channels, typecode="f"):
    return Series([array(typecode, x) for x in channels], len(channels[0]), typecode == "h")


def test_a_picture_moves_by_up_to_a_twelfth_of_each_side():
    picture, generator, seen = np.arange(24 * 12 * 2).reshape(24, 12, 2), Generator(), set()
    padded = np.pad(picture, ((2, 2), (1, 1), (0, 0)), "edge")
    allowed = {tuple(padded[y : y + 24, x : x + 12].ravel()) for y in range(5) for x in range(3)}
    for _ in range(150):
        seen.add(tuple(pictures.shifted(picture.ravel(), 24, 12, 2, generator)))
    assert seen == allowed
    assert pictures.shifted(range(64), 8, 8, 1, generator) == list(range(64))


def test_a_sound_is_shifted_within_its_reach():
    generator, clip = Generator(), series([4, 5, 9], typecode="h")
    padded = {tuple(sound.shifted(clip, 5, 1, generator).channels[0]) for _ in range(30)}
    assert padded == {(4, 5, 9, 6, 6), (6, 4, 5, 9, 6), (6, 6, 4, 5, 9)}
    assert {sound.shifted(clip, 1, 1, generator).channels[0][0] for _ in range(30)} == {4, 5, 9}


@pytest.mark.parametrize("noises", [[], [series([100, 103, 90])]])
def test_noise_is_as_loud_as_was_asked(noises):
    clean = 1000 * np.sin(np.arange(300))
    noisy = sound.with_noise(series(clean), noises, Generator(), (20, 20))
    added = np.array(noisy.channels[0]) - clean
    assert (added.mean(), added.std()) == pytest.approx((0, clean.std() / 10), abs=1e-3)


def test_a_loud_copy_is_clipped():
    loud = series([32767, -32768] * 50, typecode="h")
    assert max(sound.with_noise(loud, [], Generator()).channels[0]) == 32767


def test_vectors_turn_together_and_keep_their_lengths():
    still = series(*[[value] * 20 for value in (0, 0, 10, 3, 0, 0, 7)])
    for seed in range(20):
        copy = motion.varied(still, Generator(seed))
        first, second, rest = np.split(np.array(copy.channels)[:, 0], [3, 6])
        assert [first @ first, second @ second, first @ second, *rest] == pytest.approx(
            [100, 9, 0, 7], abs=1e-4
        )
        assert 10 * np.cos(np.radians(22)) < first[2] < 10
        assert 17 <= copy.length <= 23


def test_a_feature_moves_no_farther_than_it_varies_within_a_class():
    rows = Matrix(4, 3, "f", array("f", [0, 0, 1, 2, 2, 1, 10, 10, 5, 12, 12, 5]))
    copies = Matrix(4, 3, "f", array("f", (np.array(rows.tolist()) + [1, 9, 3]).ravel()))
    X, y = with_copies(rows, "aabb", copies)
    assert y == list("aabbaabb")
    moves = np.array(X.tolist()) - 2 * rows.tolist()  # within a class, the spreads are 2**0.5 or 0
    assert moves == pytest.approx(np.array([[0, 0, 0]] * 4 + [[1, 2**0.5, 0]] * 4), abs=1e-5)


def movements(task, n, seed):
    """Four classes, which differ in their direction, their size or a weather station's readings."""
    rng, X = np.random.default_rng(seed), []
    for i in range(n):
        k, t = i % 4, np.linspace(0, np.pi, rng.integers(22, 30))
        wave, angle = np.sin(2 * t), np.radians(12 * k + rng.normal(0, 2))
        if task == "direction":
            x = np.c_[np.cos(angle) * wave, np.sin(angle) * wave, 1 + 0 * t]
        elif task == "size":
            x = np.c_[wave, wave / 2, wave / 3] * 1.2**k * rng.normal(1, 0.03)
        else:
            x = np.c_[22 + np.sin(t) * (1 + k / 3), 50 + 3 * wave, 1013 + wave]
        X.append(array("f", (x + rng.normal(0, 0.03, x.shape)).ravel()))
    return X, [i % 4 for i in range(n)]


def recogniser(learner, **params):
    events = EventFeatures(3, "stats,kernels", n_kernels=48, **params)
    return make_pipeline(events, StandardScaler(), learner)


@pytest.mark.parametrize("task", ["direction", "size", "weather"])
def test_copies_do_no_harm_where_they_would_change_the_class(task):
    train, test = movements(task, 48, 0), movements(task, 100, 1)
    plain = recogniser(RidgeClassifier(6.6), n_copies=0).fit(*train).score(*test)
    assert recogniser(RidgeClassifier(4 * 6.6)).fit(*train).score(*test) >= plain - 0.02 > 0.7


def test_a_fold_learns_from_the_copies_of_its_own_examples():
    (X, y), train, test = movements("direction", 16, 0), [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7]
    test += [12, 13, 14, 15]

    def by_hand(**params):
        fitted = recogniser(RidgeClassifier(), **params).fit([X[i] for i in train], y[:8])
        return fitted.decision_function([X[4]])[0]

    folds = [(train, test), (test, train)]
    scores = cross_val_predict(
        recogniser(RidgeClassifier()), X, y, cv=folds, method="decision_function"
    )
    assert scores[4] == pytest.approx(by_hand()) and by_hand() == by_hand(n_copies=3)
    assert by_hand(n_copies=0) != by_hand()


def test_only_a_classifier_gets_copies_and_neighbours_only_if_asked():
    X, y = movements("size", 8, 0)
    for n_copies, n_rows in ((None, 8), (2, 24)):
        fitted = recogniser(KNeighborsClassifier(1), n_copies=n_copies).fit(X, y)
        assert fitted[-1].n_samples_fit_ == n_rows
    with pytest.raises(ValueError, match="n_copies needs a classifier, not a Ridge"):
        recogniser(Ridge(), n_copies=1).fit(X, y)
