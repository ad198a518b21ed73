"""8-bit predictions on the emulated Cortex-M3: their labels, their cost, and what a bundle gets."""

from fractions import Fraction

import numpy as np
import pytest

from tinyml.models.trees import TreesModel
from tests.benchmark.chip import measure
from tests.benchmark.chip_files import VIPER_ONLY, write_bundle, write_export
from tests.data import GAMMA, blobs, split
from tests.runtimes import chip_c, run
from tinyml.ensemble import GradientBoostingClassifier, RandomForestClassifier
from tinyml.host.bundle import Build, micropython_bundle
from tinyml.linear_model import LogisticRegression
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.neural_network import MLPClassifier
from tinyml.quantization import quantize
from tinyml.svm import SVC

# The models are rough, since only their shapes matter here.
pytestmark = pytest.mark.filterwarnings("ignore:.*(did not converge|the 8-bit copy differs)")


@pytest.mark.parametrize(
    "model, name, n, bundle, export, kb",
    [
        (KNeighborsClassifier(5), "digits", 400, 190, 150, 44),
        (RandomForestClassifier(10, max_depth=8), "digits", 400, 55, 32, 28),
        (SVC(gamma=GAMMA["breast_cancer"]), "breast_cancer", 426, 85, 60, 16),
        (MLPClassifier((32,), max_iter=3), "digits", 200, 75, 55, 16),
        (GradientBoostingClassifier(), "breast_cancer", 100, 80, 60, 24),
    ],
    ids=["neighbours", "trees", "svc", "network", "boosting"],
)
def test_machine_code_and_c_give_cpythons_labels_within_a_budget(
    model, name, n, bundle, export, kb, tmp_path
):
    """In thousands of instructions for a list of floats. `measure` compares the labels."""
    X, test, y, _ = split(name)
    small, rows = quantize(model.fit(X[:n], y[:n]), X[:n]), test[:10]
    thousands, millions_to_start, _ = measure(write_bundle, small, rows)
    assert thousands < bundle and millions_to_start < 15
    thousands, millions_to_start, kb_kept = measure(write_export, small, rows)
    assert thousands < export and millions_to_start < 3 and kb_kept < kb
    assert measure(write_export, small, rows, VIPER_ONLY)[0] > thousands

    save(small, tmp_path / "m.tml")
    levels = [list(small.quantize_row(row)) for row in rows]
    numbers, _ = chip_c.predict((tmp_path / "m.tml").read_bytes(), levels)
    assert [small.classes_[c] for c in numbers] == list(small.predict(rows))


@pytest.mark.parametrize("model", [SVC(), KNeighborsClassifier(1)], ids=repr)
def test_an_arm_sums_floats_in_assembler(model):
    """Python's loop takes over 2,000 instructions for each number of each row."""
    X, y = blobs(n=40, d=32, k=2, spread=3.0)
    model.fit(X, y)
    n_numbers = 32 * len(getattr(model, "support_", X))
    assert 1000 * measure(write_export, model, X[:2])[0] < 700 * n_numbers


@pytest.mark.parametrize("runtime", ["micropython", "single", "chip", "portable"])
def test_whole_numbers_beside_a_tie_get_the_exact_level_everywhere(runtime, tmp_path):
    cases = [(top / 2, float(np.float32(top / 254)), top) for top in range(4, 44, 4)]
    source = """
from array import array
from tinyml.ops import rounding, twins
for ops in (rounding, twins.fastest("rounding")):
    for top in range(4, 44, 4):
        grid = array("f", [top / 2]), array("f", [top / 254]), array("f", [0] * 5), 1, 128
        out = array("b", [0])
        print([ops.round_row([x], grid, out) and out[0] for x in range(top + 1)])
"""
    expected = "".join(
        f"{[(2 * (x - Fraction(c)) / Fraction(s) + 1) // 2 for x in range(top + 1)]}\n"
        for c, s, top in cases
    )
    assert run(runtime, source, tmp_path) == 2 * expected


@pytest.mark.parametrize("runtime", ["micropython", "single", "chip", "portable"])
def test_the_walk_of_trees_gives_the_same_votes_everywhere(runtime, tmp_path):
    """Shallow trees have mixed leaves, and deep ones pure leaves."""
    X, y = blobs(k=5, spread=2.0)
    small = quantize(RandomForestClassifier(5, max_depth=4).fit(X, y), X)
    save(small, tmp_path / "m.tml")
    rows = np.random.default_rng(0).integers(-128, 128, (60, 3)).tolist() + [[-128] * 3, [127] * 3]
    source = f"""
from array import array
from tinyml.modelfile import load
model = load("m.tml").model
print([list(model.apply(array("b", row))) for row in {rows}])
"""
    expected = [list(TreesModel.apply(small.model, row)) for row in rows]  # the float model's walk
    assert run(runtime, source, tmp_path) == f"{expected}\n"


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        SVC(),
        SVC(kernel="linear"),
        KNeighborsClassifier(2),
        KNeighborsClassifier(2, reject_distance=1.5),
        RandomForestClassifier(2),
    ],
    ids=repr,
)
def test_the_short_way_from_bytes_agrees_with_the_head(model, k):
    X, y = blobs(k=k, spread=2.0)
    small = quantize(model.fit(X, y), X)
    rows = np.random.default_rng(0).normal(1, 3, (200, 3)).tolist()
    assert [small.predict_quantized(small.quantize_row(row)) for row in rows] == list(
        small.predict(rows)
    )


@pytest.mark.parametrize(
    "march, expected",
    [
        ("armv6m", ["asm_thumb", "viper"]),
        ("armv7emsp", ["asm_thumb", "viper"]),
        ("xtensawin", ["viper"]),
        (None, []),
    ],
)
def test_only_a_bundle_for_arm_gets_the_assembler(march, expected, tmp_path):
    X, y = blobs()
    path = tmp_path / "m.tml"
    save(quantize(LogisticRegression().fit(X, y), X), path)
    bundle = micropython_bundle(load(path), path.read_bytes(), Build(True, march), False)
    code = b"".join(bundle.files.values())
    assert [n for n in ("asm_thumb", "viper") if f"@micropython.{n}".encode() in code] == expected
