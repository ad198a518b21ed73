"""Instructions on the emulated Cortex-M3, for the call that users make on a stock board.

That is `predict_one` of a list of floats, from an export and from a bundle.
The counts are repeatable. Each prediction's is the mean over 20 test rows, and every label is
checked against CPython's. "Viper only" is what a chip that is not an ARM runs.
"""

from statistics import mean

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
from tests.benchmark.chip_files import ARM, VIPER_ONLY, costs, heap_kb, write_bundle, write_export
from tests.data import GAMMA, split
from tinyml.ensemble import GradientBoostingClassifier, RandomForestClassifier
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import CNNClassifier, MLPClassifier
from tinyml.quantization import quantize
from tinyml.svm import SVC

N_ROWS = 20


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


def measure(write, model, rows, march=ARM):
    """Thousands of instructions for a row, millions to start, and the KB of heap that it keeps."""
    found = costs(write, model, rows, march=march)
    assert found.labels == list(model.predict(rows))
    return mean(found.predicting) / 1000, found.start / 1e6, found.kept / 1024


def instructions():
    columns = "thousands", "viper only", "start, millions", "keeps, KB", "runs in, KB"
    heading("Emulated", *(f"{form}: {each}" for form in ("Export", "Bundle") for each in columns))
    for work, model, X, test in predictions():
        small, rows, cells = quantize(model, X), test[:N_ROWS], []
        for write in (write_export, write_bundle):
            thousands, start, kept = measure(write, small, rows)
            in_viper, _, _ = measure(write, small, rows, VIPER_ONLY)
            cells += map(figure, (thousands, in_viper, start, kept))
            cells.append(heap_kb(write, small, rows[0]))
        line(work, *cells)
    heading("Thousands of instructions, emulated", "Every twin", "Viper only")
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
