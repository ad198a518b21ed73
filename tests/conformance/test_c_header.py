"""Exported headers: against the suite, on this machine and on a simulated Uno."""

import io
import re
import shutil
import subprocess

import numpy as np
import pytest

from tinyml.models.listening import Listening
from tests.conformance.test_c_port import SANITIZE, content, gcc
from tests.data import EXAMPLES
from tests.runtimes import ROOT, program
from tests.sweep import FULL
from tinyml.host.conformance.judge import fault
from tinyml.host.conformance.runner import SINGLE_EPSILON
from tinyml.host.conformance.suite import read_suite
from tinyml.host.export.c_header import c_header
from tinyml.linear_model import RidgeClassifier
from tinyml.modelfile import load, save
from tinyml.pipeline import make_pipeline
from tinyml.sensors import WindowFeatures
from tinyml.tree import DecisionTreeClassifier

# For each operation: the call, how many values it leaves, and where.
CALLS = {
    "label": ("{m}_predict(x[i])", "0", "y"),
    "outputs": ("{m}_outputs(x[i], y)", "status ? 0 : {M}_N_OUTPUTS", "y"),
    "stream": ("{m}_push_floats(x[i])", "status > 0 ? {M}_N_FEATURES : 0", "{m}_row()"),
}
UNO = ["-mmcu=atmega328p", "-Os", "-std=c99", "-Wall", "-Werror"]


def run(*words):
    done = subprocess.run(words, check=False, capture_output=True, text=True, timeout=120)
    assert not done.returncode, done.stdout + done.stderr
    return done


def export(folder, name, data):
    fitted = load(io.BytesIO(data))
    (folder / f"{name}.h").write_bytes(c_header(fitted, name).content)
    return fitted


def literal(rows):
    return str(rows).replace("[", "{").replace("]", "}").replace("'", "")


def printed(folder, names, statements):
    """The lines from one program with all these headers, which must also be sound C++."""
    source = folder / "main.c"
    includes = "".join(f'#include "{name}.h"\n' for name in names)
    source.write_text(f"#include <stdio.h>\n{includes}int main(void) {{ {statements} }}\n")
    run(program("g++", "apt-get install g++"), "-fsyntax-only", "-Wno-narrowing", source)
    gcc(*SANITIZE, "-O0", source, "-o", folder / "main")
    return run("env", "ASAN_OPTIONS=detect_leaks=0", folder / "main").stdout.splitlines()


def suite_cases():
    """The cases that C can be asked, with their models: all, or a small one for each kind."""
    seen = set()
    for case in read_suite(ROOT / "tests/conformance"):
        if case["op"] not in CALLS or case["expect"] == {"error": "file"}:
            continue
        data, rows = bytes.fromhex(case["args"][0]["bytes"]), case["args"][1]
        if len(data) > 3000 and not FULL:
            continue
        fitted = load(io.BytesIO(data))
        if not {"label": fitted.head, "outputs": fitted.model, "stream": fitted.stream}[case["op"]]:
            continue
        width = fitted.stream.n_inputs if case["op"] == "stream" else fitted.n_features_in_
        if fitted.takes_cells or {len(row) for row in rows} != {width}:
            continue
        if isinstance(fitted.stream, Listening):  # its header gives words: see test_listening.py
            continue
        kinds = {stage.kind for stage in fitted.stages}
        if FULL or (kinds - seen and not isinstance(case["expect"], dict)):
            seen |= kinds
            yield case, data, [[as_c(value) for value in row] for row in rows]


def as_c(value):
    real = float(value["real"] if isinstance(value, dict) else value)
    return {"nan": "NAN", "inf": "INFINITY", "-inf": "-INFINITY"}.get(str(real), real.hex())


def reply_from(lines, op, fitted):
    if "-1" in [line.split()[0] for line in lines]:
        return {"error": "input"}
    if op == "label":
        return [[*fitted.classes_, fitted.head.unknown][int(line)] for line in lines]
    return [[float(word) for word in line.split()[1:]] or None for line in lines]


def test_headers_share_a_program_and_pass_the_suite(tmp_path):
    cases, faults = list(suite_cases()), []
    assert len(cases) >= 15
    for start in range(0, len(cases), 50):
        batch = {f"m{k}": each for k, each in enumerate(cases[start : start + 50])}
        models = {name: export(tmp_path, name, data) for name, (_, data, _) in batch.items()}
        statements = ""
        for name, (case, _, rows) in batch.items():
            call, count, values = (w.format(m=name, M=name.upper()) for w in CALLS[case["op"]])
            statements += f"""for (int i = 0; i < {len(rows)}; i++) {{
                static const float x[][{len(rows[0])}] = {literal(rows)};
                float y[{name.upper()}_N_OUTPUTS + 1] = {{0}};
                (void)y;
                int status = {call};
                printf("%d", status);
                for (int j = 0; j < ({count}); j++) printf(" %.17g", {values}[j]);
                puts("");
            }}"""
        lines = iter(printed(tmp_path, batch, statements))
        for name, (case, _, rows) in batch.items():
            reply = reply_from([next(lines) for _ in rows], case["op"], models[name])
            if wrong := fault(reply, case["expect"], SINGLE_EPSILON):
                faults.append((case["id"], wrong))
    assert not faults


def test_a_sensor_takes_16_bit_samples_and_its_labels_stay_text(tmp_path):
    labels = ['"); */ ??/ \\', "é1 {the_model}"]
    noise = np.random.default_rng(0).normal(size=(8, 32, 2))
    windows = [(w * [50, 900][k % 2]).astype(int).tolist() for k, w in enumerate(noise)]
    samples = [sample for window in windows for sample in window]
    steps = WindowFeatures(2, 32, 32, features=("stats", "spectrum", "shape", "kernels"))
    model = make_pipeline(steps, RidgeClassifier()).fit(
        samples, [y for y in labels * 4 for _ in range(32)]
    )
    export(tmp_path, "s", content(model))
    statements = f"""static const int16_t x[][2] = {literal(samples)};
        for (int i = 0; i < 256; i++)
            if (s_push(x[i]) == S_READY) puts(s_label(s_predict(s_row())));"""
    assert printed(tmp_path, ["s"], statements) == labels * 4


@pytest.fixture
def tree(tmp_path, tinyml):
    """Rows, and the answers of the tree of depth 4 that is in tree.h."""
    X = np.random.default_rng(0).integers(0, 1024, (400, 4)).tolist()
    model = DecisionTreeClassifier(max_depth=4).fit(X, [sum(row) // 700 % 3 for row in X])
    save(model, str(tmp_path / "tree.tml"))
    tinyml("export", tmp_path / "tree.tml", "-o", tmp_path / "tree.h")
    return X[:40], model.predict(X[:40])


def for_uno(folder, source):
    (folder / "uno.c").write_text('#include "tree.h"\n' + source)
    compiler = program("avr-gcc", "apt-get install gcc-avr avr-libc")
    run(compiler, *UNO, folder / "uno.c", "-o", folder / "uno.elf", "-lm")
    return folder / "uno.elf"


def test_a_tree_takes_little_of_an_unos_flash(tmp_path, tree):
    elf = for_uno(tmp_path, "float row[4]; int main(void) { return tree_predict(row); }")
    code, data = map(int, run("avr-size", elf).stdout.splitlines()[1].split()[:2])
    assert code + data <= 2500


def test_a_simulated_uno_gives_the_trees_answers(tmp_path, tree):
    rows, answers = tree
    source = f"""static const float rows[][4] = {literal(rows)};
        static void put(char c) {{ while (!(UCSR0A & 1 << UDRE0)) {{}} UDR0 = c; }}
        int main(void) {{
            UCSR0B = 1 << TXEN0;
            for (int i = 0; i < 40; i++) put(*tree_label(tree_predict(rows[i])));
            put(10);
            __asm__("cli\\nsleep");
        }}"""
    simulator = program("simavr", "apt-get install simavr")
    done = run(simulator, "-m", "atmega328p", "-f", "16000000", for_uno(tmp_path, source))
    assert re.findall(r"\d{40}", done.stdout + done.stderr) == ["".join(map(str, answers))]


def test_the_sketch_builds_with_arduinos_tools(tmp_path, tree):
    sketch = shutil.copytree(EXAMPLES / "arduino_tree", tmp_path / "arduino_tree")
    shutil.copy(tmp_path / "tree.h", sketch)
    (tmp_path / "build").mkdir()
    run(
        program("arduino-builder", "apt-get install arduino-builder arduino-core-avr"),
        *("-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"),
        *("-tools", "/usr/bin", "-fqbn", "arduino:avr:uno", "-build-path", tmp_path / "build"),
        "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=9",  # Debian's core needs it
        sketch / "arduino_tree.ino",
    )
    assert (tmp_path / "build/arduino_tree.ino.hex").exists()
