"""Programs for 32-bit single-precision MicroPython, each with the heap in KB that it must run in.

A scenario puts its files in a folder. It returns its source, and a bundle if it has its own.
Each program checks its own result.
"""

import contextlib
import io
import os
import shutil
from array import array
from collections.abc import Callable
from typing import NamedTuple
from unittest import mock

from tests.data import EXAMPLES, split, watch
from tests.runtimes import compile_mpy, march, program
from tinyml.host.cli import main
from tinyml.modelfile import load, save
from tinyml.preprocessing import Quantizer
from tinyml.quantization import quantize
from tinyml.svm import SVC

READER = """
from array import array

def rows(name):
    with open(name, "rb") as file:
        label, row = array("f", [0]), array("f", range(file.read(1)[0]))
        while file.readinto(label):
            file.readinto(row)
            yield row, int(label[0])

def fill(X, y):
    for i, (row, y[i]) in enumerate(rows("train")):
        X.append(row)

def accuracy(model):
    hits = count = 0
    for row, label in rows("test"):
        hits, count = hits + (model.predict_one(row) == label), count + 1
    return hits / count
"""
TRAIN = """
from tinyml.matrix import Matrix
X, y = Matrix({n}, {d}, "{typecode}"), bytearray({n})
from tinyml.{module} import {name}
model = {name}({params})
fill(X, y)
model.fit(X, y)
assert model.converged_
"""


def write_rows(path, X, y):
    """The width, and then each label and row as floats, as from a sensor's driver."""
    values = array("f", [value for row, label in zip(X, y) for value in (label, *row)])
    path.write_bytes(bytes([len(X[0])]) + values.tobytes())


def training(folder, X, test, y, truth, **fields):
    write_rows(folder / "train", X, y), write_rows(folder / "test", test, truth)
    fields = {"module": "svm", "name": "SVC", "typecode": "f", **fields}
    return READER + TRAIN.format(n=len(y), d=len(X[0]), **fields)


def train_float(folder):
    source = training(folder, *split("breast_cancer"), params="gamma=1/30, cache_bytes=4096")
    return source + "assert accuracy(model) > 0.95\n", None


def train_and_save(folder):
    ending = "X = None\nfrom tinyml.modelfile import save\nsave(model, 'trained.tml')\n"
    return train_float(folder)[0] + ending, None


def train_bytes(folder):
    X, test, y, truth = split("breast_cancer")
    levels = Quantizer().fit(X).transform
    fields = {"typecode": "b", "params": "cache_bytes=4096"}
    source = training(folder, levels(X), levels(test), y, truth, **fields)
    return source + "assert accuracy(model) > 0.94\n", None


def train_network(folder):
    params = "(8,), learning_rate_init=0.05, tol=0.003"
    source = training(
        folder, *split("iris"), module="neural_network", name="MLPClassifier", params=params
    )
    return source + "assert accuracy(model) > 0.94\n", None


def predict_float(folder, convert=lambda model, X: model):
    X, test, y, _ = split("breast_cancer")
    model = convert(SVC(gamma=1 / 30).fit(X, y), X)
    save(model, folder / "m.tml"), write_rows(folder / "test", test, model.predict(test))
    source = "from tinyml.modelfile import load\nassert accuracy(load('m.tml')) == 1\n"
    return READER + source, bundle(folder, runtime="single")


def bundle(folder, *words, runtime="micropython", what="m.tml"):
    """Bundle the folder's model or program into its `out`, with machine code for `runtime`."""
    path = os.path.dirname(program("mpy-cross")) + os.pathsep + os.environ["PATH"]
    arch = march(runtime)
    chip = ["--march", arch] if arch and "--source" not in words else []
    with mock.patch.dict(os.environ, PATH=path), contextlib.redirect_stdout(io.StringIO()):
        assert main(["bundle", str(folder / what), "-o", str(folder / "out"), *chip, *words]) == 0
    return folder / "out"


def watch_bundle(folder):
    options = (
        "--target exercise --series recording --group subject --window 100 --step 25 --folds 0"
    )
    with contextlib.redirect_stdout(io.StringIO()):
        main(
            [
                "train",
                str(EXAMPLES / "data/watch.csv"),
                *options.split(),
                "-o",
                str(folder / "m.tml"),
            ]
        )
    model, samples = load(folder / "m.tml"), watch()[0][:2800]
    answers = [model.push(sample) for sample in samples]
    write_rows(folder / "test", samples, [model.classes_.index(a) if a else -1 for a in answers])
    source = """
from tinyml.modelfile import load
model = load("out/model.tml")
for sample, c in rows("test"):
    assert model.push(sample) == (model.classes_[c] if c >= 0 else None)
"""
    return READER + source, bundle(folder, runtime="single")


def penguin_bundle(folder):
    words = ["train", str(EXAMPLES / "data/penguins.csv"), "--target", "species", "--folds", "0"]
    with contextlib.redirect_stdout(io.StringIO()):
        main([*words, "-o", str(folder / "m.tml")])
    source = """
from tinyml.modelfile import load
row = {"island": "dream", "bill_length_mm": 50.2, "bill_depth_mm": 18.7, "sex": "female",
       "flipper_length_mm": 198, "body_mass_g": None, "year": 2009}
assert load("out/model.tml").predict_one(row) == "Chinstrap"
"""
    return source, bundle(folder, runtime="single")


def flagship(folder):
    compile_mpy(EXAMPLES / "watch.py", folder / "watch.mpy", march("single"))
    shutil.copy(EXAMPLES / "watch.py", folder / "example.py")
    (folder / "data").symlink_to(EXAMPLES / "data")
    return "import watch\nwatch.main()\n", bundle(folder, runtime="single", what="example.py")


def predict_bytes(folder):
    return predict_float(folder, quantize)


class Scenario(NamedTuple):
    write: Callable
    flash_kb: int  # the heap that a test holds it to, with the code in flash
    ram_kb: int | None = None  # the same with the code in RAM, where that is held too

    def prepare(self, folder):
        """Its source, and the bundle that a user would get for it."""
        source, library = self.write(folder)
        (folder / "program.py").write_text(source)
        return source, library or bundle(folder, runtime="single", what="program.py")


SCENARIOS = {
    "Train the breast cancer SVC, with its 50 KB of rows": Scenario(train_float, 112, 128),
    "The same, and save it": Scenario(train_and_save, 116),
    "Load it and predict": Scenario(predict_float, 40, 52),
    "Train it on bytes": Scenario(train_bytes, 76, 96),
    "Load its 8-bit copy and predict": Scenario(predict_bytes, 36, 44),
    "Train a 4-8-3 network on iris": Scenario(train_network, 96, 80),
    "Label raw samples with the watch model's bundle": Scenario(watch_bundle, 64, 72),
    "Label a raw row with the penguin model's bundle": Scenario(penguin_bundle, 48, 56),
    "Run `examples/watch.py`": Scenario(flagship, 96),
}
