"""TeachableClassifier: the model that it starts from, and what a lesson does."""

import io
import os
import shutil
import subprocess
import sys
from array import array
from pathlib import Path

import numpy as np
import pytest
from sklearn import linear_model

from tinyml.solvers.linear import lessons
from tests import runtimes
from tests.runtimes import chip
from tinyml.linear_model import Perceptron, TeachableClassifier
from tinyml.modelfile import load, load_teachable, save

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


def test_a_loaded_model_takes_the_same_lessons_as_its_estimator():
    model, (X, y) = TeachableClassifier().fit(*takes(range(3), 15, 1)), takes([4, 0], 2, 3, 0.5)
    light = load_teachable(io.BytesIO(saved(model)))
    for each in (model, light):
        for row, label in zip(X, y):
            each.learn_one(row, label)
        each.forget(1)
    assert saved(light) == saved(model) and light.classes_ == [0, 2, 4]
    assert light.predict(X.tolist()) == y.tolist()

    for row, label, words in [(X[0], "a", "mixes"), (X[0][1:], 9, "39 columns")]:
        with pytest.raises(ValueError, match=words):
            light.learn_one(row, label)
    with pytest.raises(ValueError, match="cannot forget 1: it is not among"):
        light.forget(1)
    assert saved(light) == saved(model)
    with pytest.raises(ValueError, match="no resumable TeachableClassifier"):
        load_teachable(io.BytesIO(saved(Perceptron().fit(X, y))))


def test_the_tutorials_learner_is_quick_and_fits_136_kb(tinyml, monkeypatch):
    compiler = os.path.dirname(runtimes.program("mpy-cross"))
    monkeypatch.setenv("PATH", compiler, prepend=os.pathsep)
    subprocess.check_output([sys.executable, runtimes.ROOT / "examples/practice.py", "practice"])
    tinyml("train", "practice/gestures", "--events", "--resumable", "--folds", "0", "-o", "m.tml")
    tinyml("bundle", "m.tml", "--learn", "--march", "armv7m", "-o", "board")
    shutil.copy("practice/lifts.csv", "board")
    source = """
from array import array
from instructions import count
from tinyml.modelfile import load_teachable, save

class Nowhere:
    def write(self, data):
        return len(data)

model, answers, most = load_teachable("model.tml"), [], 0
for line in open("lifts.csv"):
    if line[0] != "x":
        sample, n = array("h", map(int, line.split(","))), len(answers)
        if n < 4 or not model.stream.in_event:  # a count takes long
            answers.extend(model.push_block(sample))
        else:
            most = max(most, count(lambda: answers.extend(model.push_block(sample))))
        if n < len(answers) <= 3:
            model.learn_latest("lift")
save(model, Nowhere(), resumable=True)
print(answers[3:], 1_000_000 < most < 4_000_000)
"""
    assert chip.run(source, Path("board"), 136, Path("board")) == "['shake', 'lift'] True\n"
