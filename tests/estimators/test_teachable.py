"""TeachableClassifier: the model that it starts from, and what a lesson does."""

import io
from array import array

import numpy as np
import pytest
from sklearn import linear_model

from tinyml.solvers.linear import lessons
from tests import runtimes
from tinyml.linear_model import TeachableClassifier
from tinyml.modelfile import load, save

CENTRES, QUIRKS = np.random.default_rng(0).normal(size=(2, 5, 40))


def takes(classes, count, seed, habit=0.0):
    """Rows of these classes. A habit adds a quirk to each, and some of the next class."""
    y = np.repeat(classes, count)
    noise = np.random.default_rng(seed).normal(0, 0.4, (len(y), 40))
    return (1 - habit) * CENTRES[y] + habit * (CENTRES[(y + 1) % 3] + 1.5 * QUIRKS[y]) + noise, y


def saved(model):
    file = io.BytesIO()
    save(model, file, resumable=True)
    return file.getvalue()


@pytest.mark.parametrize("k", [2, 4])
def test_the_fit_is_a_ridge_of_standardised_rows(k):
    X, y = takes(range(k), 15, 1)
    Z = (X - X.mean(0)) / X.std(0)
    expected = linear_model.RidgeClassifier(10).fit(Z, y).decision_function(Z)
    scores = TeachableClassifier().fit(X, y).decision_function(X)
    assert np.array(scores) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("k", [2, 4])
def test_log_loss_gives_the_logistic_scores_on_a_ridges_scale(k):
    X, y = takes(range(k), 15, 1)
    Z = (X - X.mean(0)) / X.std(0)
    logits = linear_model.LogisticRegression().fit(Z, y).decision_function(Z)
    scores = np.array(TeachableClassifier("log_loss").fit(X, y).decision_function(X))
    assert np.corrcoef(scores.ravel(), logits.ravel())[0, 1] > 0.999
    own = scores * (2 * y - 1) if k == 2 else scores[range(len(y)), y]
    assert own.mean() == pytest.approx(1, abs=0.03)


def test_a_lesson_solves_the_stated_problem():
    rng, one = np.random.default_rng(2), 8192
    rows, weights = rng.integers(-60, 60, (4, 30)), rng.integers(-127, 128, (3, 30))
    lesson, own, *others = [array("b", row) for row in rows]
    scorer = lessons.Scorer([(array("b", w), 100) for w in weights], one)
    after = lessons.taught(scorer, 1, lesson, own, others)

    scores, misses = (rows[:2] @ weights.T + 100) / one, np.zeros((4, 3))
    misses[:2] = np.minimum(-1 - scores, 0)
    misses[:2, 1] = np.maximum(lessons.OWN_SCORE - scores[:, 1], 0)
    inputs, slack = np.c_[rows, [127] * 4], 30 * np.array([[100], [30], [30], [30]])
    step = np.linalg.solve(np.eye(31) + inputs.T @ (inputs / slack), inputs.T @ (misses / slack)).T
    expected = np.c_[weights / one + step[:, :30], 100 / one + 127 * step[:, 30]] * after.one
    assert after.one < one  # so the weights had to be halved
    assert np.array([[*w, b] for w, b in after.outputs]) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("k", [2, 3])
def test_two_takes_adapt_it_and_two_more_add_a_class(k):
    model = TeachableClassifier().fit(*takes(range(k), 15, 1))
    own = takes(range(k), 20, 2, habit=0.7)
    assert model.score(*own) < 0.7
    assert model.partial_fit(*takes(range(k), 2, 3, habit=0.7)).score(*own) > 0.95
    model.partial_fit(*takes([4], 2, 4))
    assert model.score(*takes([4], 20, 5)) > 0.9 and model.score(*own) > 0.9


def test_a_board_learns_the_very_same_weights(tmp_path):
    model, (X, y) = TeachableClassifier().fit(*takes(range(3), 15, 1)), takes([4, 0], 2, 3, 0.5)
    X, y = np.round(8 * X) / 8, y.tolist()
    (tmp_path / "m.tml").write_bytes(saved(model))
    source = f"""
from tinyml.linear_model import TeachableClassifier
from tinyml.modelfile import load, save
model = load("m.tml", into=TeachableClassifier()).partial_fit({X.tolist()}, {y})
save(model, "m.tml", resumable=True)
"""
    runtimes.run("single", source, tmp_path)
    from_board = load(tmp_path / "m.tml", into=TeachableClassifier())
    assert saved(from_board) == saved(model.partial_fit(X, y))
