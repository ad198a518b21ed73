"""Instructions on the emulated Cortex-M3, with the code in RAM, from a row of bytes.

The counts are repeatable. Each prediction's is the mean over 20 test rows, and every label is
checked against CPython's. "Viper only" is what a chip that is not an ARM runs.
"""

import json
import tempfile
from pathlib import Path

from tests.benchmark import (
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
from tests.runtimes import chip, chip_c, compiled
from tinyml.ensemble import RandomForestClassifier
from tinyml.modelfile import save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import MLPClassifier
from tinyml.quantization import quantize
from tinyml.svm import SVC

N_ROWS = 20
SCRIPT = """
import json
from array import array
from instructions import count
from tinyml.modelfile import load

model = load("model.tml")
rows = [array("b", row) for row in json.load(open("rows"))]
labels = [model.predict_quantized(row) for row in rows]
print(json.dumps([labels, [count(model.predict_quantized, row) for row in rows]]))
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
    yield "Breast cancer SVC, one row", machine.fit(X, y), X, test
    yield "64-32-10 network, one row", network.fit(D, labels), D, digits


def measure(model, rows):
    """An 8-bit model's thousands of instructions for a row: every twin, viper only, and C."""
    levels = [list(model.quantize_row(row)) for row in rows]
    expected = [model.predict_quantized(row) for row in levels]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save(model, folder / "model.tml")
        (folder / "rows").write_text(json.dumps(levels))
        paths = None, compiled("armv7m", thumb=False)
        runs = [json.loads(chip.run(SCRIPT, folder, path=path)) for path in paths]
        numbers, counts = chip_c.predict((folder / "model.tml").read_bytes(), levels)
    runs.append(([model.classes_[c] for c in numbers], counts))
    assert all(labels == expected for labels, _ in runs)
    return [sum(counts) / len(counts) / 1000 for _, counts in runs]


def instructions():
    heading("Thousands of instructions, emulated", "Every twin", "Viper only", "Our C, -O2")
    for work, model, X, test in predictions():
        line(work, *map(figure, measure(quantize(model, X), test[:N_ROWS])))
    for module in (chip_svm, chip_network):
        for work, *counts in module.rows():
            line(work, *map(figure, counts), "")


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


def accuracies():
    heading("Percent right", "SVC, float", "SVC, integer", "Network, float", "Network, integer")
    for name, on_floats, _, in_integers in chip_svm.accuracies():
        ours, theirs = chip_network.accuracies(name, (32,))
        line(name, *(f"{x:.1f}" for x in (on_floats, in_integers, 100 * theirs, 100 * ours)))
