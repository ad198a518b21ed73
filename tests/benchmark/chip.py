"""Instructions on the emulated Cortex-M3, for the call that users make on a stock board.

That is `predict_one` of a list of floats, with the code in RAM and 160 KB free.
The counts are repeatable. Each prediction's is the mean over 20 test rows, and every label is
checked against CPython's. "Viper only" is what a chip that is not an ARM runs.
"""

import json
import tempfile
from pathlib import Path

from tests.benchmark import (
    chip_detector,
    chip_kernels,
    chip_network,
    chip_spectrum,
    chip_stream,
    chip_svm,
    figure,
    heading,
    line,
)
from tests.data import GAMMA, split
from tests.runtimes import chip, compiled
from tinyml.ensemble import GradientBoostingClassifier, RandomForestClassifier
from tinyml.modelfile import save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import CNNClassifier, MLPClassifier
from tinyml.quantization import quantize
from tinyml.svm import SVC

N_ROWS = 20
FREE_KB = 160
SCRIPT = """
import json
from instructions import count
from tinyml.modelfile import load

model, labels, counts = load("model.tml"), [], []
for line in open("rows"):
    row = json.loads(line)
    counts.append(count(model.predict_one, row))
    labels.append(model.predict_one(row))
print(json.dumps([labels, counts]))
"""


def predictions():
    """Each work's name, its fitted model, its training rows and its test rows."""
    X, test, y, _ = split("breast_cancer")
    D, digits, labels, _ = split("digits")
    forest = RandomForestClassifier(10, max_depth=8)
    machine = SVC(gamma=GAMMA["breast_cancer"])
    network = MLPClassifier((32,), max_iter=20)
    neighbours = KNeighborsClassifier(5)
    yield "5 neighbours among 400 digits", neighbours.fit(D[:400], labels[:400]), D[:400], digits
    yield "10 trees of depth 8, digits", forest.fit(D, labels), D, digits
    yield "Breast cancer SVC", machine.fit(X, y), X, test
    yield "64-32-10 network", network.fit(D, labels), D, digits
    pictures = CNNClassifier((8, 8, 1), max_iter=5).fit(D[:400], labels[:400])
    yield "Default CNN, digits: 82,176 multiply-adds", pictures, D[:400], digits
    yield "Default boosting, breast cancer", GradientBoostingClassifier().fit(X, y), X, test


def measure(model, rows):
    """Thousands of instructions for a row: with every twin, and with viper only."""
    rows = [[float(x) for x in row] for row in rows]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save(model, folder / "model.tml")
        (folder / "rows").write_text("\n".join(map(json.dumps, rows)))
        paths = None, compiled("armv7m", thumb=False)
        runs = [json.loads(chip.run(SCRIPT, folder, FREE_KB, path)) for path in paths]
    assert all(labels == model.predict(rows) for labels, _ in runs)
    return [sum(counts) / len(counts) / 1000 for _, counts in runs]


def instructions():
    heading("Thousands of instructions, emulated", "Every twin", "Viper only")
    for work, model, X, test in predictions():
        line(work, *map(figure, measure(quantize(model, X), test[:N_ROWS])))
    for module in (chip_svm, chip_network):
        for work, *counts in module.rows():
            line(work, *map(figure, counts))


def sensors():
    heading("A second of a stream, emulated", "Thousands of instructions")
    for work, thousands in chip_stream.rows():
        line(work, figure(thousands))
    heading("A spectrum, emulated", "Thousands of instructions")
    for work, thousands in chip_spectrum.rows():
        line(work, figure(thousands))
    heading("Thousands of instructions, emulated", "With machine code", "Without")
    for work, *counts in chip_kernels.rows():
        line(work, *map(figure, counts))
    heading("The detector's learn_one, in millions", "Mean", "Most")
    for stream, *counts in chip_detector.rows():
        line(stream, *map(figure, counts))


def accuracies():
    heading("Percent right", "SVC, float", "SVC, integer", "Network, float", "Network, integer")
    for name, on_floats, _, in_integers in chip_svm.accuracies():
        ours, theirs = chip_network.accuracies(name, (32,))
        line(name, *(f"{x:.1f}" for x in (on_floats, in_integers, 100 * theirs, 100 * ours)))
