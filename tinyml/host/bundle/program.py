"""A bundle's main.py, which answers lines of numbers, and may learn."""

import inspect
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tinyml.models.listening import Listening
from tinyml.models.picture import Picture
from tinyml.models.predictor import Predictor, as_predictor
from tinyml.base.estimator import Estimator
from tinyml.base.families.streams import StreamFeatures
from tinyml.base.target_scaling import fit_standardized
from tinyml.host.bundle.dialogue import Dialogue, dialogue_for
from tinyml.host.bundle.steps import plan_of, resumable_steps, sensor_step_of
from tinyml.host.data import recipe_of
from tinyml.host.data.recordings.extraction import shape_of
from tinyml.host.data.recordings.feature_sets import is_sound
from tinyml.linear_model import TeachableClassifier
from tinyml.modelfile import load, load_teachable, save
from tinyml.pipeline import make_pipeline
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures

OPENING = """\
{standard_imports}

from tinyml.modelfile import {verbs}
{imports}
{constants}FILE = globals().get("__file__", "").rpartition("main.")[0] + "model.tml"
model = {loading}
{extra}"""
EXPORT_OPENING = """\
{standard_imports}

import model
{imports}
{constants}{functions}"""
MAIN = '''"""Reads comma-separated numbers, a line at a time, and prints the model's answers.

Replace `lines` with your sensor.{about}
"""

{opening}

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
SENSOR_MAIN = '''"""Prints the model's answers for the samples of sensor.py."""

from sensor import samples

{opening}

{loop}
'''
FOR_EACH_ROW = """\
for row in samples():
    answer = model.predict_one(row)
    print({answer})"""
FOR_EACH_SAMPLE = """\
for sample in samples():
    answer = model.push(sample)
    if answer is not None:
        print({answer})"""
FOR_EACH_BLOCK = """\
for block in samples():
    for answer in model.push_block(block):
        print(answer)"""
RETRAIN = '''

def train(X, y):
    """Learn from {examples}, and keep the result."""
    global model
    columns = as_predictor(model).recipe_json  # their names and the settings, for the desktop
    model = None  # to make room
    try:
{fitting}
        as_predictor(fitted).recipe_json = columns
        model = fitted
    finally:
        if model is None:
            model = load(FILE)
    try:
        save(model, FILE)
    except OSError as error:  # a read-only or full disk: it still knows what it learned
        print("error: cannot save", FILE, error)
'''
NO_SETTINGS = (
    "the model's file does not say how it was trained, so train() in main.py uses default "
    "settings and may give another model; edit it, or make the file again with tinyml train"
)
NOT_TEACHABLE = (
    "train() in main.py starts afresh from all the recordings; to add a gesture from a few "
    "examples instead, make the model with train --events --resumable"
)


class Program(NamedTuple):
    """The text of main.py, and notes for the user."""

    text: str
    opening: str  # the part of the text that loads `model`, and defines its helpers
    answer: str  # the expression with which it prints an answer
    notes: Sequence[str] = ()


def program_for(fitted: Predictor, content: bytes, learn: bool) -> Program:
    """With `learn`, it resumes learning if the file's content allows, and else can train anew."""
    if not learn:
        return _program(dialogue_for(fitted, teaches=False), [])
    if isinstance(fitted.stream, Listening):
        raise ValueError("a board cannot train a model that listens: bundle it without --learn")
    if fitted.takes_cells:
        raise ValueError("--learn cannot rebuild a model's own encoders: bundle it without that")
    if isinstance(fitted.stages[0], Picture):
        raise ValueError("a board cannot learn from pictures: bundle the model without --learn")
    if steps := resumable_steps(content):
        return _resuming(fitted, steps)
    return _retraining(fitted)


def program_for_export(fitted: Predictor) -> Program:
    """The same dialogue, with the model in an exported module."""
    dialogue = dialogue_for(fitted, teaches=False)
    opening = EXPORT_OPENING.format(
        standard_imports="\n".join(dialogue.standard_imports),
        imports="".join(f"from model import {it.__name__}\n" for it in dialogue.used),
        constants=dialogue.constants,
        functions=dialogue.functions,
    )
    text = MAIN.format(about=dialogue.about, opening=opening, handle=dialogue.handling)
    return Program(text, opening, dialogue.answer)


def reading_sensor(fitted: Predictor, program: Program) -> str:
    """The text of a main.py that opens the model in the same way, and reads a sensor.py."""
    if not fitted.stream:
        loop = FOR_EACH_ROW
    else:
        loop = FOR_EACH_BLOCK if is_sound(recipe_of(fitted).rate) else FOR_EACH_SAMPLE
    return SENSOR_MAIN.format(opening=program.opening, loop=loop.format(answer=program.answer))


def _resuming(fitted: Predictor, steps: list[type[Estimator]]) -> Program:
    """The file itself gives each step its parameters."""
    if steps[-1] is TeachableClassifier and steps[0] is not WindowFeatures:
        dialogue = dialogue_for(fitted, teaches=True)
        return _program(dialogue, [], loading="load_teachable(FILE)", verbs=[load_teachable, save])
    calls = [f"{step.__name__}({_required_arguments(step, fitted)})" for step in steps]
    loading = f"load(FILE, into=make_pipeline({', '.join(calls)}))"
    return _program(dialogue_for(fitted, teaches=True), [make_pipeline, *steps], loading=loading)


def _required_arguments(step: type[Estimator], fitted: Predictor) -> str:
    """Only a sensor's step has any."""
    if not issubclass(step, StreamFeatures):
        return ""
    stream = fitted.required_stream()
    return ", ".join(map(str, [stream.n_inputs, *(shape_of(stream) or ())]))


def _retraining(fitted: Predictor) -> Program:
    """Its `train` does what the command did: `PipelinePlan.fit`, and then perhaps `quantize`."""
    plan = plan_of(fitted)
    stream = fitted.stream
    steps = [sensor_step_of(fitted, stream), *plan.steps()] if stream else plan.steps()
    calls = [_call(step) for step in steps]
    used: list[Callable[..., object]] = [as_predictor, make_pipeline, *map(type, steps)]
    lines = [f"fitted = make_pipeline({', '.join(calls)})"]
    if plan.standardizes_target():
        lines.append("fit_standardized(fitted, X, y)")
        used.append(fit_standardized)
    else:
        lines.append("fitted.fit(X, y)")
    if fitted.model and fitted.model.integer and not plan.in_integers():
        lines.append("fitted = quantize(fitted, X)")
        used.append(quantize)
    are_events = stream and stream.takes_recordings
    retraining = RETRAIN.format(
        examples=f"{'a list of recordings' if are_events else 'a Matrix of rows'} and their labels",
        fitting="\n".join(" " * 8 + line for line in lines),
    )
    program = _program(dialogue_for(fitted, teaches=False), used, extra=retraining)
    notes = [] if recipe_of(fitted).settings else [NO_SETTINGS]
    return program._replace(notes=[*notes, NOT_TEACHABLE] if are_events else notes)


def _program(
    dialogue: Dialogue,
    for_learning: Sequence[Callable[..., object]],
    *,
    loading: str = "load(FILE)",
    extra: str = "",
    verbs: Sequence[Callable[..., object]] = (),
) -> Program:
    verbs = verbs or ([load, save] if for_learning else [load])
    used = [*for_learning, *dialogue.used]
    opening = OPENING.format(
        standard_imports="\n".join(dialogue.standard_imports),
        verbs=", ".join(verb.__name__ for verb in verbs),
        imports=_imports(used),
        constants=dialogue.constants,
        loading=loading,
        extra=extra + dialogue.functions,
    )
    text = MAIN.format(about=dialogue.about, opening=opening, handle=dialogue.handling)
    return Program(text, opening, dialogue.answer)


def _call(step: Estimator) -> str:
    """The source that constructs a step, with each parameter that is not at its default."""
    arguments = []
    for name, parameter in inspect.signature(type(step)).parameters.items():
        value = getattr(step, name)
        if parameter.default is parameter.empty:
            arguments.append(_literal(value))
        elif repr(value) != repr(parameter.default):
            arguments.append(f"{name}={_literal(value)}")
    return f"{type(step).__name__}({', '.join(arguments)})"


def _literal(value: object) -> str:
    return f'float("{value}")' if value in (math.inf, -math.inf) else ascii(value)


def _imports(used: Sequence[Callable[..., object]]) -> str:
    """What `tinyml.svm._svc` defines is imported from `tinyml.svm`."""
    lines = {f"from {it.__module__.partition('._')[0]} import {it.__name__}\n" for it in used}
    return "".join(sorted(lines))
