"""Training an SVC in integers: its instructions on the emulated chip, and its accuracy."""

import shutil
import tempfile
from pathlib import Path

from sklearn import svm

from tests.data import split, watch
from tests.runtimes import chip
from tests.runtimes.tools import compiled
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import Quantizer, StandardScaler
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC

FIT = """
from instructions import count
from tinyml.matrix import Matrix
from tinyml.svm import SVC

X = Matrix({n}, {d}, "b")
with open("rows", "rb") as file:
    file.readinto(X.data)
X.n_rows = {n}
svc = SVC(arithmetic="integer")
y = {y}
print(count(svc.fit, X, y), count(svc.fit, X, y))
assert svc.converged_
"""


def fit_instructions(thumb=True):
    """Those of a fit on breast cancer's bytes: the first, which loads the code, and the next."""
    X, _, y, _ = split("breast_cancer")
    levels = Quantizer().fit_transform(X)
    source = FIT.format(n=len(levels), d=levels.n_features, y=y.tolist())
    with tempfile.TemporaryDirectory() as scratch:
        files, library = Path(scratch, "files"), Path(scratch, "library")
        files.mkdir()
        (files / "rows").write_bytes(bytes(levels.data))
        left_out = None if thumb else shutil.ignore_patterns("thumb")
        shutil.copytree(compiled("armv7m"), library, ignore=left_out)
        return [int(word) for word in chip.run(source, files, path=library).split()]


def rows():
    """The work, and its thousands of instructions with every twin and with viper only."""
    _, loaded = zip(fit_instructions(thumb=True), fit_instructions(thumb=False))
    return [("Breast cancer SVC, fit on bytes", *(round(count / 1000) for count in loaded))]


def watch_windows():
    """The windows of every other subject to train on, and the rest to test on: as `split`."""
    window, parts, last = WindowFeatures(3, 100, 25), [([], []), ([], [])], None
    for sample, exercise, subject, recording in zip(*watch()):
        if recording != last:
            window.reset()
        last, row = recording, window.push(sample)
        if row is not None:
            X, y = parts[int(subject) % 2]
            X.append(list(row))
            y.append(exercise)
    (X, y), (tests, answers) = parts
    scaler = StandardScaler().fit(X)
    return scaler.transform(X), scaler.transform(tests), y, answers


def accuracies():
    """For each data set, the percentages on held-out rows of three SVCs.

    They are scikit-learn's on the floats, scikit-learn's on the bytes, and ours in integers.
    """
    found = []
    for name in ("digits", "breast_cancer", "wine", "watch"):
        X, tests, y, answers = watch_windows() if name == "watch" else split(name)
        ours = make_pipeline(Quantizer(), SVC(arithmetic="integer")).fit(X, y)
        on_bytes = svm.SVC().fit(ours.transform(X), y).score(ours.transform(tests), answers)
        scores = svm.SVC().fit(X, y).score(tests, answers), on_bytes, ours.score(tests, answers)
        found.append((name, *(round(100 * score, 1) for score in scores)))
    return found
