"""Boards whose interpreter lacks something, or whose heap is short or in pieces."""

import ast
import shutil
import subprocess
import sys

from tests.estimators.catalog import fitted, problem
from tests.runtimes import ROOT, compiled, device_files, march, run
from tinyml.modelfile import save
from tinyml.quantization import quantize

COLLECTING = """
from tinyml.sensors import WindowFeatures
window, rows, labels = WindowFeatures(3, 100, 25), [], []
i = 0
while len(rows) < 40:
    size = 1 + len(rows) % 2 * 3
    row = window.push([size * (i * i % 17), size * (i % 23) / 3, i * 7 % 11 / 7])
    if row:
        rows.append(row)
        labels.append(len(rows) // 21)
    i += 1
from tinyml.svm import SVC
print(len(SVC().fit(rows, labels).predict(rows)))
"""


def test_rows_collected_in_a_list_leave_room_for_a_fit(tmp_path):
    assert run("single", COLLECTING, tmp_path, 200) == "40\n"


def test_a_fit_that_fails_for_fragmentation_says_so(tmp_path):
    source = """
from tinyml.kernel_ridge import KernelRidge
from tinyml.matrix import Matrix
X, y, model = Matrix(100, 1), bytes(100), KernelRidge()
for i in range(100):
    X.append([i])
model.fit(X[:3], y[:3])
blocks = [None] * 200
try:
    for i in range(200):
        blocks[i] = bytearray(2000)
except MemoryError:
    for i in range(0, 200, 2):
        blocks[i] = None
try:
    model.fit(X, y)
except MemoryError as error:
    print(error)
"""
    printed = run("single", source, tmp_path, 300)
    assert printed.startswith("the fit needs 21400 bytes") and "fragmentation" in printed


def test_no_device_code_uses_partition():
    """The esp8266's strings lack it."""
    for name in device_files():
        tree = ast.parse((ROOT / name).read_text())
        used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        assert not used & {"partition", "rpartition"}, name


def test_circuitpython_gets_a_boards_defaults_and_no_store_wraps():
    """CPython's arrays refuse an integer that does not fit, as those of MicroPython 2 will."""
    script = """
import sys
sys.implementation.name = "circuitpython"
from tinyml.core import platform
from tinyml.core.buffers import zeros
from tinyml.matrix import Matrix
from tinyml.solvers.svm.cache import DEFAULT_BYTES
print(platform.ON_BOARD, DEFAULT_BYTES, sum(Matrix(100, 2, "b").data), sum(zeros("H", 70000)))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert printed == "True 4096 0 0\n"


def test_machine_code_that_has_no_room_gives_way_to_the_portable_loops(tmp_path):
    X, _ = problem("svc")
    small = quantize(fitted("svc"), X)
    save(small, tmp_path / "m.tml")
    library = shutil.copytree(compiled(march("single")), tmp_path / "lib")
    (library / "tinyml/ops/viper/integer.py").write_text("raise MemoryError")  # hides the .mpy
    source = f"from tinyml.modelfile import load\nprint(load('m.tml').predict({X[:9]}))"
    warning, labels = run("single", source, tmp_path, path=library).splitlines()
    assert "MemoryError" in warning and labels == str(small.predict(X[:9]))
