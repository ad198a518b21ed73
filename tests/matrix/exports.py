"""A sensor's exported model. Its module has over 255 names, which no twin has by itself."""

import tempfile
from pathlib import Path

from tests.runtimes import ROOT
from tinyml.host.export.py_files import compiled_module
from tinyml.host.export.py_wiring import Needs
from tinyml.modelfile import load

MODEL = ROOT / "tests/samples/v2/events-8.tml"
SCRIPT = """
sizes = [1] * 100 + [900] * 60 + [1] * 100 + [300] * 40 + [1] * 100
samples = [[(i * (7 + 4 * c) % 19 - 9) * size for c in range({})] for i, size in enumerate(sizes)]
answers = [(i, label) for i, label in enumerate(map(model.push, samples)) if label is not None]
"""


def faults(run, compiler, arch):
    fitted = load(MODEL)
    script, here = SCRIPT.format(fitted.stream.n_inputs), {"model": fitted}
    exec(script, here)
    assert here["answers"]
    with tempfile.TemporaryDirectory() as library:
        module = compiled_module(fitted, "model", Needs(True, arch), compiler=compiler)
        Path(library, "model.mpy").write_bytes(module)
        try:
            printed = run(f"import model{script}print(answers)", None, Path(library)).strip()
        except AssertionError as error:
            printed = str(error)
    return [] if printed == str(here["answers"]) else [f"the export gave {printed}"]
