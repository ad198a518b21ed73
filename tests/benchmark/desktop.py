"""CPython, beside scikit-learn.

The data sets are scikit-learn's own, and three quarters of each is for training. Breast cancer and
diabetes are standardised, and digits is divided by 16. The SVMs have an RBF kernel. The network has
32 hidden units, and trains for 20 epochs in batches of 32.
"""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from sklearn import ensemble, linear_model, neighbors, neural_network, svm

from tests.benchmark import figure, heading, line, ms, race
from tests.data import GAMMA, split
from tests.runtimes import ROOT
from tinyml.ensemble import RandomForestClassifier
from tinyml.linear_model import LogisticRegression, Pegasos
from tinyml.modelfile import save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import MLPClassifier
from tinyml.quantization import quantize
from tinyml.svm import SVC, SVR

TITLES = "CPython", "tinyml, ms", "scikit-learn, ms", "Ratio"


def compare(task, ours, theirs, count=1):
    a, b = race(ours, theirs)
    line(task, ms(a / count), ms(b / count), figure(a / b))


def contest(title, name, ours, theirs, tasks=("fit", "batch predict", "one row")):
    X, test, y, _ = split(name)
    rows, labels, queries = X.tolist(), y.tolist(), test.tolist()
    singles = [test[i : i + 1] for i in range(40)]
    title = f"{title}, {name.replace('_', ' ')}: "
    if "fit" in tasks:
        compare(title + "fit", lambda: ours.fit(rows, labels), lambda: theirs.fit(X, y))
    if "batch predict" in tasks:
        compare(
            title + "batch predict", lambda: ours.predict(queries), lambda: theirs.predict(test)
        )
    if "one row" in tasks:
        compare(
            title + "one row",
            lambda: [ours.predict_one(row) for row in queries[:40]],
            lambda: [theirs.predict(row) for row in singles],
            40,
        )


def cold_start(ours, theirs, row):
    """Both start without `site`, whose cost depends on what else is installed."""
    with tempfile.TemporaryDirectory() as folder:
        save(ours, Path(folder, "m.tml"))
        Path(folder, "m.pkl").write_bytes(pickle.dumps(theirs))
        path = ":".join([str(ROOT), *filter(lambda p: p.endswith("site-packages"), sys.path)])

        def start(script):
            words = [sys.executable, "-S", "-c", script]
            return lambda: subprocess.run(words, cwd=folder, env={"PYTHONPATH": path}, check=True)

        compare(
            "Start a process, load that model, predict once",
            start(f"from tinyml.modelfile import load; load('m.tml').predict_one({row})"),
            start(f"import pickle; pickle.load(open('m.pkl', 'rb')).predict([{row}])"),
        )


def svc():
    heading(*TITLES)
    for name, gamma in GAMMA.items():
        ours, theirs = SVC(gamma=gamma), svm.SVC(gamma=gamma)
        contest("SVC", name, ours, theirs)
        if name == "breast_cancer":
            cold_start(ours, theirs, split(name)[1][0].tolist())
    contest(
        "8-bit SVC",
        "digits",
        quantize(ours, split("digits")[0]),
        theirs,
        ("batch predict", "one row"),
    )
    small, test = quantize(ours, split("digits")[0]), split("digits")[1]
    levels, singles = [small.quantize_row(row) for row in test[:40]], test[:40, None]
    compare(
        "The same, from a row that is already bytes",
        lambda: [small.predict_quantized(row) for row in levels],
        lambda: [theirs.predict(row) for row in singles],
        40,
    )
    params = {"batch_size": 32, "max_iter": 20, "random_state": 0}
    ours, theirs = MLPClassifier((32,), **params), neural_network.MLPClassifier((32,), **params)
    contest("64-32-10 network", "digits", ours, theirs, ("fit", "one row"))


def others():
    heading(*TITLES)
    sgd = linear_model.SGDClassifier(alpha=1e-3, max_iter=20, tol=None)
    for entry in (
        ("SVR", "diabetes", SVR(), svm.SVR()),
        ("Pegasos beside SGDClassifier", "breast_cancer", Pegasos(), sgd),
        (
            "Logistic regression",
            "breast_cancer",
            LogisticRegression(),
            linear_model.LogisticRegression(),
        ),
        (
            "LSH beside exact k-NN",
            "digits",
            KNeighborsClassifier(algorithm="lsh"),
            neighbors.KNeighborsClassifier(),
        ),
        (
            "Forest of 20",
            "breast_cancer",
            RandomForestClassifier(20),
            ensemble.RandomForestClassifier(20),
        ),
    ):
        contest(*entry)
