"""A bundle's main.py, which answers lines of numbers, and may learn."""

from typing import NamedTuple

from tinyml.models.predictor import Predictor
from tinyml.models.window import Window
from tinyml.base.estimator import Estimator
from tinyml.host.bundle.steps import resumable_steps, usual_steps
from tinyml.host.data import recipe_of
from tinyml.modelfile import load, save
from tinyml.pipeline import make_pipeline
from tinyml.sensors import WindowFeatures

MAX_FEATURES_LISTED = 64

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
    """The text of main.py, and the modules that define what it imports."""

    text: str
    modules: list[str]


def program_for(fitted: Predictor, content: bytes, learn: bool) -> Program:
    """With `learn`, it resumes learning if the file's content allows, and else can train anew."""
    answering = PUSH if fitted._window else PREDICT
    if not learn:
        return Program(_main(fitted, handle=answering), [load.__module__])

    resumable = resumable_steps(content)
    steps = resumable or usual_steps(fitted)
    pipeline = f"make_pipeline({', '.join(_call(step, fitted) for step in steps)})"
    homes = {step.__name__: step.__module__ for step in steps}
    homes["make_pipeline"] = make_pipeline.__module__
    imports = "".join(sorted(_import_line(name, module) for name, module in homes.items()))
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
    return Program(text, [load.__module__, save.__module__, *homes.values()])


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


def _call(step: type[Estimator], fitted: Predictor) -> str:
    """The source that constructs a step."""
    window = fitted._window
    if step is WindowFeatures and isinstance(window, Window):
        return f"{step.__name__}({window.n_inputs}, {window.length}, {window.step})"
    return f"{step.__name__}()"


def _import_line(name: str, module: str) -> str:
    """What `tinyml.svm._svc` defines is imported from `tinyml.svm`."""
    public, _, _ = module.partition("._")
    return f"from {public} import {name}\n"
