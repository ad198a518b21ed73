"""The integer network: what `learn_one` costs on the emulated chip, and how well it learns."""

import json
import statistics
import tempfile
from pathlib import Path

import numpy as np
from sklearn import datasets, neural_network
from sklearn.model_selection import LeaveOneGroupOut, train_test_split
from sklearn.preprocessing import StandardScaler

from tests.data import watch
from tests.runtimes import chip
from tests.runtimes.tools import compiled
from tinyml.neural_network import MLPClassifier
from tinyml.preprocessing import Quantizer
from tinyml.sensors import WindowFeatures

N_ROWS = 100
SCRIPT = """
from array import array
from instructions import count
from tinyml.neural_network import MLPClassifier

model = MLPClassifier((32,), arithmetic="integer")
row = array("b", bytes(64))
with open("rows.bin", "rb") as file:
    file.readinto(row)
    model.partial_fit([row], [file.read(1)[0]], range(10))
    while file.readinto(row):
        print(count(model.learn_one, row, file.read(1)[0]))
"""
BEHIND_A_QUANTIZER = """
import json
from instructions import count
from tinyml.neural_network import MLPClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import Quantizer

rounder = Quantizer().fit([[0] * 64, json.load(open("highs"))])
model = make_pipeline(rounder, MLPClassifier((32,), arithmetic="integer"))
for number, line in enumerate(open("rows")):
    row, label = json.loads(line)
    if number:
        print(count(model.learn_one, row, label))
    else:
        model.partial_fit([row], [label], range(10))
"""


def from_floats(path=None):
    """As `instructions`, for a pipeline that is given lists of floats."""
    X, y = datasets.load_digits(return_X_y=True)
    lines = map(json.dumps, zip(X[: N_ROWS + 1].tolist(), y.tolist()))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "highs").write_text(json.dumps(X.max(axis=0).tolist()))
        Path(folder, "rows").write_text("\n".join(lines))
        return [int(word) for word in chip.run(BEHIND_A_QUANTIZER, folder, path=path).split()]


def instructions(path=None):
    """Those of each call, as a new network learns its first digits, when it has most to change."""
    X, y = datasets.load_digits(return_X_y=True)
    levels = Quantizer().fit(X).transform(X[: N_ROWS + 1]).tolist()
    with tempfile.TemporaryDirectory() as folder:
        np.c_[levels, y[: N_ROWS + 1]].astype("b").tofile(Path(folder) / "rows.bin")
        return [int(word) for word in chip.run(SCRIPT, folder, path=path).split()]


def rows():
    """The work, and its mean thousands of instructions with every twin and with viper alone."""
    libraries = [compiled("armv7m"), compiled("armv7m", thumb=False)]
    works = {"one `learn_one`, from bytes": instructions, "behind a `Quantizer`": from_floats}
    return [
        (f"64-32-10 network, {work}", *[statistics.mean(counts(path)) / 1000 for path in libraries])
        for work, counts in works.items()
    ]


def splits(name):
    """Five of them: at random, or for the watch with each subject held out in turn."""
    if name != "watch":
        X, y = getattr(datasets, "load_" + name)(return_X_y=True)
        return [train_test_split(X, y, random_state=seed, stratify=y) for seed in range(5)]
    samples, *tags = watch()
    windows, found, last = WindowFeatures(len(samples[0]), 100, 25), [], None
    for sample, *tag in zip(samples, *tags):
        if tag != last:
            windows.reset()
        last = tag
        if row := windows.push(sample):
            found.append((row, *tag[:2]))
    X, y, subjects = map(np.array, zip(*found))
    return [(X[a], X[b], y[a], y[b]) for a, b in LeaveOneGroupOut().split(X, y, subjects)]


def accuracies(name, hidden):
    """The mean scores of 20 passes in integers, and of scikit-learn's floats at convergence."""
    scores = []
    for seed, (a, b, ya, yb) in enumerate(splits(name)):
        rounder, scaler = Quantizer().fit(a), StandardScaler().fit(a)
        ours = MLPClassifier(hidden, arithmetic="integer", random_state=seed)
        ours.fit(rounder.transform(a), ya)
        assert ours.n_iter_ == 20
        theirs = neural_network.MLPClassifier(hidden, max_iter=5000, random_state=seed)
        theirs.fit(scaler.transform(a), ya)
        scores.append((ours.score(rounder.transform(b), yb), theirs.score(scaler.transform(b), yb)))
    return np.mean(scores, axis=0)
