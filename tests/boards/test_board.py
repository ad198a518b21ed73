"""On unix MicroPython: heaps with 32-bit words; the memory figures, bundles and mip with 64."""

import functools
import json
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.boards.heaps import SCENARIOS, bundle, flagship, train_and_save, train_float
from tests.data import EXAMPLES
from tests.estimators.catalog import LEARNERS, fitted, problem
from tests.runtimes import ROOT, command, device_files, run
from tests.sweep import FULL
from tinyml.host.cli import main
from tinyml.modelfile import load, save
from tinyml.quantization import quantize

DEVICE = ROOT / "tests/device"


SLOW_IN_FLASH = (train_float, train_and_save, flagship)  # .ci/run tries these after the others


@pytest.mark.parametrize(
    "name", [name for name in SCENARIOS if FULL or SCENARIOS[name].prepare not in SLOW_IN_FLASH]
)
def test_it_runs_in_its_heap_with_the_code_in_flash(name, tmp_path):
    source, path = SCENARIOS[name].prepare(tmp_path)
    run("single", source, tmp_path, SCENARIOS[name].flash_kb, path, flash=True)


@pytest.mark.parametrize("name", [name for name in SCENARIOS if SCENARIOS[name].ram_kb])
def test_it_runs_in_its_heap_with_the_code_in_ram(name, tmp_path):
    source, path = SCENARIOS[name].prepare(tmp_path)
    run("single", source, tmp_path, SCENARIOS[name].ram_kb, path)


def measured(function, tmp_path, heap_kb=4096, runtime="micropython"):
    source = (DEVICE / "memory.py").read_text() + f"\nprint(json.dumps({function}))"
    return json.loads(run(runtime, source, tmp_path, heap_kb))


def test_the_buffers_are_what_the_figures_say(tmp_path):
    found = measured("figures()", tmp_path, runtime="portable")
    wrong = [row for row in found if abs(row[1] - row[2]) > max(1024, 0.1 * row[2])]
    assert len(found) > 45 and not wrong


def test_the_whole_heap_is_at_most_8_kb_more_than_the_figures(tmp_path):
    found = measured("figures()", tmp_path)
    assert len(found) > 45 and not [row for row in found if not -1024 <= row[1] - row[2] <= 8192]


@pytest.mark.parametrize("half", [0, 1])
def test_many_calls_retain_nothing(half, tmp_path):
    count = 100_000 if FULL else 6000
    found = measured(f"leaks({count}, {half})", tmp_path, 1024)
    assert len(found) >= 9 and not [row for row in found if abs(row[1]) > 128]


def test_a_fit_that_cannot_get_its_buffers_says_so_at_the_start(tmp_path):
    source = """
from tinyml.matrix import Matrix
from tinyml.kernel_ridge import KernelRidge
X, ticks = Matrix(600, 1), []
for i in range(600):
    X.append([i])
try:
    KernelRidge().fit(X, range(600), ticks.append)
except MemoryError as error:
    print(error, ticks)
"""
    needed = 4 * (600 * 601 // 2 + 3 * 600)
    assert run("micropython", source, tmp_path, 160).startswith(f"the fit needs {needed} bytes")


def test_8_bit_prediction_runs_with_the_heap_locked(tmp_path):
    names, row = ["svc", "logistic", "mlp", "knn-kd", "forest", "one-class"], [3, 0, 0]
    expected = []
    for name in names:
        small = quantize(fitted(name), problem(name)[0])
        save(small, tmp_path / name)
        expected.append(small.predict_one(row))
    source = f"""
import micropython, sys
from tinyml.modelfile import load
found = []
for name in {names}:
    model = load(name)
    levels = model.quantize_row({row})
    micropython.heap_lock()
    label = model.predict_quantized(levels)
    micropython.heap_unlock()
    found.append(label)
print(found, "tinyml.ops.integer" in sys.modules)
"""
    assert run("micropython", source, tmp_path).startswith(f"{expected} ")
    shutil.copytree(command("micropython")[1]["MICROPYPATH"], tmp_path / "lib")
    (tmp_path / "lib/tinyml/ops/viper/integer.mpy").unlink(missing_ok=True)
    assert run("micropython", source, tmp_path, path=tmp_path / "lib") == f"{expected} True\n"


def run_bundle(folder, lines):
    """With nothing else on the path."""
    words, env = command("micropython", 512)
    options = {"cwd": folder, "env": {**env, "MICROPYPATH": ""}, "text": True, "input": lines}
    return subprocess.check_output([*words, "main.py"], **options).splitlines()


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("name", ["svc", "pipeline", "bytes", "mlp", "knn-kd", "knn-lsh", "tree"])
def test_a_bundle_has_what_its_model_needs_and_no_solver(name, small, tmp_path):
    model = quantize(fitted(name), problem(name)[0]) if small else fitted(name)
    save(model, tmp_path / "m.tml")
    folder = bundle(tmp_path, *["--source"] * (name == "tree"))
    answers = run_bundle(folder, "3,0,0\n0,0,3\n1,2\n")
    assert answers == ["0", "2", "error: row 0 has 2 columns, expected 3"]
    code = b"".join(path.read_bytes() for path in folder.glob("tinyml/*"))
    assert b"Predictor" in code and b"Estimator" not in code
    builds_index = name in ("knn-kd", "knn-lsh") and not small  # as it loads
    assert (b"Progress" in code) == builds_index


@pytest.mark.parametrize("name", ["knn", "mlp", "logistic", "kernel-pegasos"])
def test_a_learning_bundle_keeps_a_new_class_through_a_restart(name, tmp_path):
    model = LEARNERS[name]()
    model.set_params(**{"replay_size": 30} if name != "knn" else {})
    save(model.fit(*problem(name)), tmp_path / "m.tml", resumable=True)
    folder = bundle(tmp_path, "--learn")
    assert run_bundle(folder, "-3,-3,-3=7\n" * 40 + "save\n") == []
    assert run_bundle(folder, "-3,-3,-3\n3,0,0\n") == ["7", "0"]
    assert load(folder / "model.tml").classes_ == [0, 1, 2, 7]


@pytest.mark.parametrize("name", ["svc", "tree", "svr"])
def test_a_learning_bundle_can_train_a_batch_model(name, tmp_path):
    save(fitted(name), tmp_path / "m.tml")
    main = bundle(tmp_path, "--learn") / "main.py"
    edited = main.read_text().replace(
        "for line in lines", "train([[0], [1], [2]], [5, 6, 7])\nfor line in lines"
    )
    main.write_text(edited)
    assert float(run_bundle(main.parent, "1\n")[0]) == pytest.approx(6, abs=0.2)
    (main.parent / "model.tml").unlink()  # it has learned, so bundling would refuse to replace it
    assert bundle(tmp_path, "--learn") and main.read_text() == edited


def test_mip_installs_it_and_an_example_runs_from_there(tmp_path):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=ROOT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, (words, env) = f"http://127.0.0.1:{server.server_port}", command("micropython", 1024)
        install = ["-m", "mip", "install", "--index", url, "--target", "lib", f"{url}/package.json"]
        subprocess.run(
            [*words, *install], cwd=tmp_path, env={**env, "MICROPYPATH": ".frozen"}, check=True
        )
        server.shutdown()
    library = tmp_path / "lib"
    assert (
        sorted(p.relative_to(library).as_posix() for p in library.rglob("*.py")) == device_files()
    )
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    options = {"cwd": tmp_path, "env": {**env, "MICROPYPATH": str(library)}, "text": True}
    printed = subprocess.check_output([*words, "examples/spelling.py"], **options)
    assert printed == subprocess.check_output([sys.executable, EXAMPLES / "spelling.py"], text=True)


def test_a_learning_bundle_takes_json_with_an_equals_sign(tmp_path):
    rows = ["<=50K,low", ">50K,high"] * 10
    (tmp_path / "pay.csv").write_text("\n".join(["pay,tax", *rows]))
    words = ["train", tmp_path / "pay.csv", "--target", "tax", "--model", "knn", "--resumable"]
    main([*map(str, words), "-o", str(tmp_path / "m.tml")])
    lines = ['{"pay": "<=50K"}', *['{"pay": "\\"="}=<=1'] * 5, '{"pay": "\\"="}']
    answers = run_bundle(bundle(tmp_path, "--learn"), "\n".join(lines) + "\n")
    assert [line for line in answers if not line.startswith("Warning")] == ["low", "<=1"]
