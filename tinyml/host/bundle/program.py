"""A bundle's main.py, which answers lines of numbers, and may learn."""

import io
from importlib import import_module
from typing import NamedTuple

from tinyml.host.data import recipe_of
from tinyml.host.training import MODELS
from tinyml.modelfile import _reader
from tinyml.models import Predictor

MAX_FEATURES_LISTED = 64
_PUBLIC = "svm linear_model kernel_ridge neural_network neighbors tree ensemble "
_PUBLIC += "preprocessing sensors pipeline"
_BY_KIND = {
    16: "logistic",
    17: "svc",
    18: "mlp",
    19: "knn",
    20: "tree",
    24: "mlp",
    25: "svc",
    26: "knn",
    27: "tree",
}
_REGRESSORS = {"logistic": "svr", "svc": "svr", "mlp": "mlp-regressor", "knn": "knn-regressor"}

MAIN = '''"""Reads comma-separated numbers, a line at a time, and prints the model's answers.

Replace `lines` with your sensor.{about}
"""

import sys

from tinyml.modelfile import {verbs}
{imports}
FEATURES = {features}
FILE = globals().get("__file__", "").rpartition("main.")[0] + "model.tml"
model = {loading}
{extra}

def lines():
    while True:
        line = sys.stdin.readline()
        if not line:
            return
        if line.strip():
            yield line.strip()


for line in lines():
    try:
{handle}
    except ValueError as error:
        print("error:", error)
'''
PREDICT = """\
        print(model.predict_one([float(cell) for cell in line.split(",")]))"""
PUSH = """\
        answer = model.push([float(cell) for cell in line.split(",")])
        if answer is not None:
            print(answer)"""
TEACH = """\
        cells, mark, label = line.partition("=")
        if line == "save":
            save(model, FILE, resumable=True)
            continue
        if mark:
            model.learn_one([float(cell) for cell in cells.split(",")], {kind}(label.strip()))
            continue
"""
RETRAIN = '''

def train(X, y):
    """Learn from a Matrix of rows and their labels, and keep the result."""
    global model
    model = None
    model = {pipeline}.fit(X, y)
    save(model, FILE)
'''


class Program(NamedTuple):
    """The text of main.py, and the modules that its learning starts from."""

    text: str
    modules: list[str]


def program_for(fitted: Predictor, content: bytes, learn: bool) -> Program:
    """With `learn`, it resumes learning if the file's content allows, and else can train anew."""
    answering = PUSH if fitted._window else PREDICT
    if not learn:
        return Program(_main(fitted, handle=answering), [])

    resumable = _resumable_steps(content)
    names = resumable or _usual_steps(fitted)
    pipeline = f"make_pipeline({', '.join(_call(name, fitted) for name in names)})"
    homes = {name: _home(name) for name in [*names, "make_pipeline"]}
    imports = "".join(sorted(f"from {home} import {name}\n" for name, home in homes.items()))
    modules = ["tinyml.modelfile", *homes.values()]
    modules += [getattr(import_module(home), name).__module__ for name, home in homes.items()]
    if resumable:
        kind = type(fitted.classes_[0]).__name__ if fitted._head else "float"
        text = _main(
            fitted,
            handle=TEACH.format(kind=kind) + answering,
            imports=imports,
            about=' A line that ends in "=LABEL" teaches, and "save" keeps it.',
            loading=f"load(FILE, into={pipeline})",
        )
    else:
        retraining = RETRAIN.format(pipeline=pipeline)
        text = _main(fitted, handle=answering, imports=imports, extra=retraining)
    return Program(text, modules)


def _main(
    fitted: Predictor,
    *,
    handle: str,
    imports: str = "",
    about: str = "",
    loading: str = "load(FILE)",
    extra: str = "",
) -> str:
    features = tuple(recipe_of(fitted).features())
    return MAIN.format(
        about=about,
        verbs="load, save" if imports else "load",
        imports=imports,
        features=ascii(features)
        if len(features) <= MAX_FEATURES_LISTED
        else "()  # see tinyml info",
        loading=loading,
        extra=extra,
        handle=handle,
    )


def _usual_steps(fitted: Predictor) -> list[str]:
    """The classes that would train a model of this kind."""
    model = recipe_of(fitted).model
    if model not in MODELS:
        model = _BY_KIND[fitted._model.kind]
    if not fitted._head:
        model = _REGRESSORS.get(model, model)
    names = ["StandardScaler", MODELS[model].__name__]
    return ["WindowFeatures", *names] if fitted._window else names


def _call(name: str, fitted: Predictor) -> str:
    """The source that constructs a step."""
    if name != "WindowFeatures":
        return f"{name}()"
    channels, _, length, step = fitted._window.sizes
    return f"{name}({channels}, {length}, {step})"


def _home(name: str) -> str:
    """The public module of a class."""
    return next(
        m for m in ("tinyml." + own for own in _PUBLIC.split()) if name in import_module(m).__all__
    )


def _resumable_steps(content: bytes) -> list[str]:
    """The classes that a resumable file holds; none if it is not one."""
    state = _reader.read(io.BytesIO(content), True)[3]
    known = {
        name for module in _PUBLIC.split() for name in import_module("tinyml." + module).__all__
    }
    names = [
        bytes(array).partition(b"\0")[0][1:].decode("latin-1")
        for code, array in state
        if code == "B"
    ]
    return [name for name in names if name in known]
