"""Gains over our own slower paths and over m2cgen, and the heaps that MicroPython needs.

For the gains, MicroPython has a 2 MB heap. The predictions run in turn, and each is timed by its
best of nine rounds. The smallest heaps are found by bisection.
"""

import random
import tempfile
from pathlib import Path

import m2cgen
from sklearn import svm

from tests.benchmark import figure, heading, line, ms, race
from tests.boards.heaps import SCENARIOS
from tests.data import GAMMA, split, write_rows
from tests.runtimes import compile_mpy, run, smallest_heap
from tinyml.modelfile import save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import MLPClassifier
from tinyml.quantization import quantize
from tinyml.svm import SVC

SCRIPT = """
import gc, time
import exported
from tinyml.matrix import Matrix
from tinyml.modelfile import load
from tinyml.svm import SVC

def read(name):
    for line in open(name):
        cells = [float(cell) for cell in line.split(",")]
        yield cells[1:], int(cells[0])

def timed(function, rows):
    gc.collect()
    start = time.ticks_us()
    for row in rows:
        function(row)
    return time.ticks_diff(time.ticks_us(), start) / len(rows) / 1e6

def predictions(name, rows, *peers):
    ours = tuple(load(name + ending).predict_one for ending in (".tml", "-8.tml"))
    rounds = [[timed(function, rows) for function in ours + peers] for _ in range(9)]
    return [min(times) for times in zip(*rounds)]

def fit(typecode, factor):
    y = [label for _, label in read("digits-train")]
    X = Matrix(len(y), 64, typecode)
    for row, _ in read("digits-train"):
        X.append([factor * value for value in row])
    return timed(lambda X: SVC(gamma=0.11 / factor**2).fit(X, y), [X])

cancer, digits = [[row for row, _ in read(name + "-test")] for name in ("cancer", "digits")]
found = [predictions("svc", cancer, exported.score), predictions("knn", digits)]
print(found + [predictions("mlp", digits), fit("f", 1), fit("b", 16)])
"""


def gain(task, slow, fast):
    line(task, ms(slow), ms(fast), figure(slow / fast))


def gains():
    heading("Gain", "From, ms", "To, ms", "Times")
    chance = random.Random(0)
    points = [[chance.random() for _ in range(3)] for _ in range(100500)]
    models = [
        KNeighborsClassifier(algorithm=how).fit(points[500:], [0, 1] * 50000)
        for how in ("brute", "kd_tree")
    ]
    scan, tree = race(
        lambda: models[0].predict(points[:10]), lambda: models[1].predict(points[:500])
    )
    gain("CPython: k-d tree over our scan, 100,000 points in 3-D", scan / 10, tree / 500)

    X, test, y, truth = split("breast_cancer")
    D, digits, labels, _ = split("digits")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        peer = svm.SVC(gamma=GAMMA["breast_cancer"]).fit(X, y)
        (folder / "peer.py").write_text(m2cgen.export_to_python(peer))
        compile_mpy(folder / "peer.py", folder / "exported.mpy")
        write_rows(folder / "cancer-test", test[:20], truth)
        write_rows(folder / "digits-test", digits[:20], labels)
        write_rows(folder / "digits-train", D, labels)
        for key, model, rows in (
            ("svc", SVC(gamma=GAMMA["breast_cancer"]).fit(X, y), X),
            ("knn", KNeighborsClassifier().fit(D, labels), D),
            ("mlp", MLPClassifier((32,), max_iter=20).fit(D, labels), D),
        ):
            save(model, folder / f"{key}.tml")
            save(quantize(model, rows), folder / f"{key}-8.tml")
        (*svc, exported), knn, mlp, *fits = eval(run("micropython", SCRIPT, folder, 2048))
    gain("MicroPython: breast cancer SVC over m2cgen, float", exported, svc[0])
    gain("The same, 8-bit", exported, svc[1])
    for task, times in (("k-NN query", knn), ("network prediction", mlp)):
        gain(f"MicroPython: 8-bit over float, digits {task}", *times)
    gain("MicroPython: 8-bit over float, digits SVC fit", *fits)


def heaps():
    heading("Task", "Smallest with the code in flash, KB", "Smallest with it in RAM, KB")
    for name, scenario in SCENARIOS.items():
        with tempfile.TemporaryDirectory() as folder:
            source, path = scenario.prepare(Path(folder))
            found = [smallest_heap(source, folder, path, 256, flash) for flash in (True, False)]
            line(name, *found)
