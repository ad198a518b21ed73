"""A bundle's main.py, which answers lines of numbers, and may learn."""

import inspect
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tinyml.models.predictor import Predictor
from tinyml.models.window import Window
from tinyml.base.estimator import Estimator
from tinyml.base.target_scaling import fit_standardized
from tinyml.host.bundle.steps import plan_of, resumable_steps
from tinyml.host.data import recipe_of
from tinyml.modelfile import load, save
from tinyml.pipeline import make_pipeline
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures

MAX_FEATURES_LISTED = 64

MAIN = '''"""Reads comma-separated numbers, a line at a time, and prints the model's answers.

Replace `lines` with your sensor.{about}
"""

{standard_imports}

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
    except (ValueError, MemoryError) as error:
        print("error:", error)
'''
PREDICT = """\
        answer = model.predict_one([float(cell) for cell in line.split(",")])
        print({answer})"""
PUSH = """\
        answer = model.push([float(cell) for cell in line.split(",")])
        if answer is not None:
            print({answer})"""
TEACH = """\
        cells, mark, label = line.partition("=")
        if line == "save":
            try:
                save(model, FILE, resumable=True)
            except OSError as error:  # a read-only or full disk: it still knows what it learned
                print("error: cannot save", FILE, error)
            continue
        if mark:
            model.learn_one([float(cell) for cell in cells.split(",")], {kind}(label.strip()))
            continue
"""
RETRAIN = '''

def train(X, y):
    """Learn from a Matrix of rows and their labels, and keep the result."""
    global model
    columns = model._predictor()._columns  # their names and the settings, for the desktop
    model = None  # to make room
    try:
{fitting}
        fitted._predictor()._columns = columns
        model = fitted
    finally:
        if model is None:
            model = load(FILE)
    try:
        save(model, FILE)
    except OSError as error:  # a read-only or full disk: it still knows what it learned
        print("error: cannot save", FILE, error)
'''
DIGITS = '''

def in_full(x):
    """An answer with all its digits. In single precision, `print` shows only seven of nine."""
    if isinstance(x, list):
        return "[" + ", ".join(in_full(value) for value in x) + "]"
    if not isinstance(x, float) or not math.isfinite(x) or x + x * 1e-9 != x:
        return str(x)
    fraction, power = math.frexp(abs(x))
    places = max(1, 9 - power * 3 // 10)
    exact = int(fraction * 2**24) * 10**places << max(power, 0)  # so no float is rounded
    scaled = ((exact >> (23 - min(power, 0))) + 1) // 2
    whole, part = divmod(scaled, 10**places)
    decimals = str(10**places + part)[1:].rstrip("0") or "0"
    return ("-" if x < 0 else "") + str(whole) + "." + decimals
'''
NO_SETTINGS = (
    "the model's file does not say how it was trained, so train() in main.py uses default "
    "settings and may give another model; edit it, or make the file again with tinyml train"
)


class Program(NamedTuple):
    """The text of main.py, the modules that define what it imports, and notes for the user."""

    text: str
    modules: list[str]
    notes: Sequence[str] = ()


def program_for(fitted: Predictor, content: bytes, learn: bool) -> Program:
    """With `learn`, it resumes learning if the file's content allows, and else can train anew."""
    if not learn:
        return Program(_main(fitted), [load.__module__])
    if steps := resumable_steps(content):
        return _resuming(fitted, steps)
    return _retraining(fitted)


def _resuming(fitted: Predictor, steps: list[type[Estimator]]) -> Program:
    """The file itself gives each step its parameters."""
    calls = [
        _window_call(fitted) if step is WindowFeatures else f"{step.__name__}()" for step in steps
    ]
    used: list[Callable[..., object]] = [make_pipeline, *steps]
    text = _main(
        fitted,
        teach=TEACH.format(kind=type(fitted.classes_[0]).__name__ if fitted._head else "float"),
        imports=_imports(used),
        about=' A line that ends in "=LABEL" teaches, and "save" keeps it.',
        loading=f"load(FILE, into=make_pipeline({', '.join(calls)}))",
    )
    return Program(text, _modules(used))


def _retraining(fitted: Predictor) -> Program:
    """Its `train` does what the command did: `Plan.fit`, and then perhaps `quantize`."""
    plan = plan_of(fitted)
    steps = plan.steps()
    calls = [_call(step) for step in steps]
    used: list[Callable[..., object]] = [make_pipeline, *map(type, steps)]
    if fitted._window:
        calls.insert(0, _window_call(fitted))
        used.append(WindowFeatures)
    lines = [f"fitted = make_pipeline({', '.join(calls)})"]
    if plan.standardizes_target():
        lines.append("fit_standardized(fitted, X, y)")
        used.append(fit_standardized)
    else:
        lines.append("fitted.fit(X, y)")
    if fitted._model and fitted._model.integer and not plan.in_integers():
        lines.append("fitted = quantize(fitted, X)")
        used.append(quantize)
    retraining = RETRAIN.format(fitting="\n".join(" " * 8 + line for line in lines))
    text = _main(fitted, imports=_imports(used), extra=retraining)
    return Program(text, _modules(used), [] if recipe_of(fitted).settings else [NO_SETTINGS])


def _main(
    fitted: Predictor,
    *,
    teach: str = "",
    imports: str = "",
    about: str = "",
    loading: str = "load(FILE)",
    extra: str = "",
) -> str:
    features = tuple(recipe_of(fitted).features())
    has_digits = _has_many_digits(fitted)
    answering = PUSH if fitted._window else PREDICT
    return MAIN.format(
        standard_imports="import math\nimport sys" if has_digits else "import sys",
        about=about,
        verbs="load, save" if imports else "load",
        imports=imports,
        features=ascii(features)
        if len(features) <= MAX_FEATURES_LISTED
        else "()  # see tinyml info",
        loading=loading,
        extra=extra + DIGITS if has_digits else extra,
        handle=teach + answering.format(answer="in_full(answer)" if has_digits else "answer"),
    )


def _has_many_digits(fitted: Predictor) -> bool:
    """Whether an answer can be a float that seven digits do not give."""
    return not fitted._head or any(
        isinstance(label, float) and float(f"{label:.7g}") != label for label in fitted.classes_
    )


def _window_call(fitted: Predictor) -> str:
    window = fitted._window
    assert isinstance(window, Window)
    return f"{WindowFeatures.__name__}({window.n_inputs}, {window.length}, {window.step})"


def _call(step: Estimator) -> str:
    """The source that constructs a step, with each parameter that is not at its default."""
    defaults = inspect.signature(type(step)).parameters
    arguments = [
        f"{name}={_literal(value)}"
        for name, value in step.get_params().items()
        if repr(value) != repr(defaults[name].default)
    ]
    return f"{type(step).__name__}({', '.join(arguments)})"


def _literal(value: object) -> str:
    return f'float("{value}")' if value in (math.inf, -math.inf) else ascii(value)


def _imports(used: Sequence[Callable[..., object]]) -> str:
    """What `tinyml.svm._svc` defines is imported from `tinyml.svm`."""
    lines = {f"from {it.__module__.partition('._')[0]} import {it.__name__}\n" for it in used}
    return "".join(sorted(lines))


def _modules(used: Sequence[Callable[..., object]]) -> list[str]:
    return [it.__module__ for it in (load, save, *used)]
