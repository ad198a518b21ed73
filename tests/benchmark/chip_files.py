"""A model on the emulated Cortex-M3, from the files that a user copies to a board.

The code is in RAM, with 160 KB free. Every label is checked against CPython's.
"""

import contextlib
import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from tinyml.models.predictor import as_predictor
from tests.runtimes import chip, compile_mpy, program, smallest_heap
from tinyml.host.bundle import Build, micropython_bundle
from tinyml.host.bundle.compiler import Compiler
from tinyml.host.export.py_files import mpy_file
from tinyml.modelfile import load, save

FREE_KB = 160
ARM, VIPER_ONLY = "armv7m", "xtensawin"  # the chips whose code is tried
SCRIPT = """
import gc, json
from instructions import count

gc.collect()
kept = -gc.mem_alloc()
start = count(__import__, "opening")
gc.collect()
kept += gc.mem_alloc()
from opening import model

labels, predicting, learning = [], [], []
for line in open("rows"):
    row, target = json.loads(line)
    predicting.append(count(model.predict_one, row))
    labels.append(model.predict_one(row))
for line in open("rows"):
    row, target = json.loads(line)
    if target is not None:
        learning.append(count(model.learn_one, row, target))
print(json.dumps([labels, kept, start, predicting, learning]))
"""


class Costs(NamedTuple):
    """The bytes of heap that starting keeps; and the instructions for that, and for each row."""

    labels: list
    kept: int
    start: int
    predicting: list
    learning: list


@contextlib.contextmanager
def compiling():
    """Whichever chip the code was chosen for, it is compiled for the one that can count."""
    path = os.path.dirname(program("mpy-cross")) + os.pathsep + os.environ["PATH"]
    compile_for = Compiler.compile

    def for_arm(compiler, sources, _, mpy_version=None):
        return compile_for(compiler, sources, ARM, mpy_version)

    with mock.patch.dict(os.environ, PATH=path), mock.patch.object(Compiler, "compile", for_arm):
        yield


def write_bundle(model, folder, march=ARM, learn=False):
    """Its main.py, up to where it reads lines, becomes the module `opening`."""
    file = folder / "model.tml"
    save(model, file, resumable=learn)
    with compiling():
        bundle = micropython_bundle(load(file), file.read_bytes(), Build(march=march), learn)
    for name, content in bundle.on_board().items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    _write_opening(folder, bundle.files["main.py"].decode().partition("\ndef lines")[0])


def write_export(model, folder, march=ARM):
    with compiling():
        (folder / "model.mpy").write_bytes(mpy_file(as_predictor(model), "model", march).content)
    _write_opening(folder, "import model")


def _write_opening(folder, source):
    (folder / "start.py").write_text(source)
    compile_mpy(folder / "start.py", folder / "opening.mpy", ARM)


@contextlib.contextmanager
def board(write, model, **options):
    """A folder that `write` has filled, and an empty one in place of the usual library."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as library:
        write(model, Path(folder), **options)
        yield Path(folder), Path(library)


def costs(write, model, rows, targets=None, **options):
    """It learns the rows too, if they have targets."""
    rows = [[float(x) for x in row] for row in rows]
    lines = map(json.dumps, zip(rows, targets or [None] * len(rows)))
    with board(write, model, **options) as (folder, library):
        (folder / "rows").write_text("\n".join(lines))
        return Costs(*json.loads(chip.run(SCRIPT, folder, FREE_KB, library)))


def heap_kb(write, model, row):
    """The smallest in which it starts, and answers one row."""
    source = f"import opening\nopening.model.predict_one({[float(x) for x in row]})"
    with board(write, model) as (folder, library):
        return smallest_heap(source, folder, library, 136, runtime="chip")
