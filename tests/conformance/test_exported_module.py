"""Exported Python modules: against the suite, and on each interpreter with no package at hand."""

import io
import os
import re
from pathlib import Path

import numpy as np
import pytest

from tinyml.models.listening import Listening
from tests.data import EXAMPLES, blobs
from tests.runtimes import ROOT, march, program, run
from tests.sweep import FULL
from tinyml.host.conformance.judge import fault
from tinyml.host.conformance.runner import SINGLE_EPSILON
from tinyml.host.conformance.suite import read_suite
from tinyml.host.export.py_files import mpy_file
from tinyml.host.export.py_module import module_source
from tinyml.host.export.py_wiring import Needs
from tinyml.linear_model import LogisticRegression
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC

SAMPLES = sorted((ROOT / "tests/samples").glob("v*/*.tml"))
SAMPLES = {path.stem: load(path) for path in SAMPLES if "resumable" not in path.stem}
SAMPLES = {name: fitted for name, fitted in SAMPLES.items() if fitted.model}


@pytest.fixture(autouse=True)
def compiler(monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(program("mpy-cross")), prepend=os.pathsep)


def imported(source):
    assert not re.search(r"^\s*(from|import) tinyml", source, re.MULTILINE)
    exec(source, module := {"__name__": "exported"})
    return module


def real(value):
    if isinstance(value, list):
        return [real(each) for each in value]
    return float(value["real"]) if isinstance(value, dict) and "real" in value else value


def features_after(module, sample):
    return None if module["push"](sample) is None else module["latest_features"]()


def test_modules_pass_the_suite():
    """All the cases that a module can be asked, or else one for each mixture of kinds."""
    calls = {
        "label": lambda module, row: module["predict_one"](row),
        "outputs": lambda module, row: module["workings"](row)[1],
        "stream": features_after,
        "listen": lambda module, sample: module["push"](sample),
    }
    seen, faults = set(), []
    for case in read_suite(ROOT / "tests/conformance"):
        if case["op"] not in calls or case["expect"] == {"error": "file"}:
            continue
        fitted = load(io.BytesIO(bytes.fromhex(case["args"][0]["bytes"])))
        kinds = (case["op"], "error" in case["expect"], *(stage.kind for stage in fitted.stages))
        takes_rows = not (fitted.stream and fitted.stream.takes_recordings)
        if not fitted.model or (kinds in seen and not FULL):
            continue
        if case["op"] == "label" and not takes_rows:
            continue
        if case["op"] == "stream" and isinstance(fitted.stream, Listening):
            continue  # its export gives words, and keeps its windows to itself
        seen.add(kinds)
        module = imported(module_source(fitted, Needs(workings=True)))
        try:
            reply = [calls[case["op"]](module, row) for row in real(case["args"][1])]
        except ValueError:
            reply = {"error": "input"}
        if wrong := fault(reply, case["expect"], SINGLE_EPSILON):
            faults.append((case["id"], wrong))
    assert len(seen) > 20 and not faults


def script_for(fitted):
    """Lines that print some answers of `model`, and whether it refuses a bad row."""
    chance = np.random.default_rng(0)
    if fitted.stream:
        sizes = np.repeat([1, 900, 1, 300, 1], min(fitted.stream.length, 100))[:, None]
        rows = (chance.normal(size=(len(sizes), fitted.stream.n_inputs)) * sizes).astype(int)
        call = "model.push"
    else:
        rows, call = chance.normal(1, 3, (12, fitted.n_features_in_)).round(1), "model.predict_one"
    return f"""
for row in {rows.tolist()}:
    answer = {call}(row)
    if answer is not None:
        print("%.2f" % answer if isinstance(answer, float) else answer)
try:
    {call}([float("nan")] + row[1:])
except ValueError as error:
    print("finite" in str(error))
"""


def printed_here(fitted, script, capsys):
    fitted.reset()
    exec(script, {"model": fitted})
    printed = capsys.readouterr().out
    assert printed.endswith("True\n") and len(printed.split()) > 1
    return printed


@pytest.mark.parametrize("name", [name for name in SAMPLES if not SAMPLES[name].takes_cells])
def test_every_kind_runs_as_source_in_monty_and_in_machine_code(name, tmp_path, capsys):
    """On the chip it has the heap that the command states, and room for the script's rows."""
    fitted, script = SAMPLES[name], script_for(SAMPLES[name])
    expected = printed_here(fitted, script, capsys)
    source = module_source(fitted, Needs())
    assert run("monty", source + script.replace("model.", ""), tmp_path) == expected

    (tmp_path / "lib").mkdir()
    exported = mpy_file(fitted, "model", "armv6m")
    (tmp_path / "lib/model.mpy").write_bytes(exported.content)
    heap_kb = int(re.search(r"(\d+) KB of heap", exported.sizes)[1]) + len(script) // 200
    assert run("chip", "import model\n" + script, tmp_path, heap_kb, tmp_path / "lib") == expected


@pytest.mark.filterwarnings("ignore:.*the 8-bit copy differs")
@pytest.mark.parametrize(
    "model, k",
    [(SVC(), 2), (SVC(), 3), (KNeighborsClassifier(2, reject_distance=1.5), 2)],
    ids=["by sign", "by pairs", "by votes, or unknown"],
)
def test_the_short_way_chooses_as_the_head_does_on_the_chip(model, k, tmp_path, capsys):
    X, y = blobs(k=k, spread=2.0)
    small = quantize(model.fit(X, y), X)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/model.mpy").write_bytes(mpy_file(small, "model", "armv6m").content)
    script = script_for(small)
    printed = run("chip", "import model\n" + script, tmp_path, 24, tmp_path / "lib")
    assert printed == printed_here(small, script, capsys)


@pytest.mark.parametrize("step", [3, 11], ids=["the short way", "with gaps"])
def test_a_window_takes_integers_floats_and_blocks_on_the_chip(step, tmp_path, capsys):
    X = np.random.default_rng(0).normal(size=(200, 2)) * np.repeat([30, 300], 100)[:, None]
    steps = WindowFeatures(2, 8, step), StandardScaler(), LogisticRegression()
    small = quantize(make_pipeline(*steps).fit(X, [0] * 100 + [1] * 100), X)
    script = f"""
rows = {X[70:130].astype(int).tolist()}
for samples in (rows, rows[:30] + [[a / 2, b] for a, b in rows[30:]]):
    model.reset()
    print(model.latest_features(), [model.push(sample) for sample in samples])
    print(model.push_block(samples), [round(10 * x + 0.01) for x in model.latest_features()])
for bad in ([1], [1, None], [1, 1e39], "12"):
    try:
        model.push(bad)
    except ValueError:
        print(True)
"""
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/model.mpy").write_bytes(mpy_file(small, "model", "armv6m").content)
    printed = run("chip", "import model\n" + script, tmp_path, 72, tmp_path / "lib")
    assert printed == printed_here(small, script, capsys) and printed.count("True") == 4


@pytest.mark.parametrize("runtime", ["wasm", "single"])
def test_a_table_is_exported_with_its_columns(runtime, tinyml, tmp_path):
    table = EXAMPLES / "data/penguins.csv"
    tinyml("train", table, "--target", "species", "--folds", "0", "--int8", "-o", "m.tml")
    row = {"island": "dream", "bill_length_mm": 50.2, "bill_depth_mm": 18.7, "sex": "female"}
    row |= {"flipper_length_mm": 198, "body_mass_g": None, "year": 2009}
    if runtime == "wasm":
        advice = tinyml("export", "m.tml", "-o", "birds.py")
        assert "birds.predict_one" in advice and all(repr(key) in advice for key in row)
        opening = Path("birds.py").read_text()
    else:
        tinyml("export", "m.tml", "-o", "birds.mpy", "--march", march(runtime))
        opening = "from birds import classes_, predict_one\n"
    script = f"{opening}print(predict_one({row}), len(classes_))"
    assert run(runtime, script, Path.cwd()) == "Chinstrap 3\n"


def test_labels_stay_text_and_bad_requests_are_refused(tinyml):
    labels = ['"""\n); import os #', "é\\ {model} fastest('x')"]
    save(SVC().fit([[0], [1]], labels), "m.tml")
    assert "a dict" not in tinyml("export", "m.tml", "-o", "odd.py")
    module = imported(Path("odd.py").read_text())
    assert [module["predict_one"]([x]) for x in (0, 1)] == module["classes_"] == labels
    assert "cannot import" in tinyml("export", "m.tml", "-o", "my-model.py", status=2)
    assert ".mpy" in tinyml("export", "m.tml", "-o", "m.py", "--march", "armv6m", status=2)
    assert "A Pico is" in tinyml("export", "m.tml", "-o", "m.mpy", "--march", "pico", status=2)
