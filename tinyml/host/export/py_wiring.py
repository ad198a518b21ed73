"""The part of an exported module that is generated: its constants, and the names that it offers."""

from collections.abc import Collection
from dataclasses import dataclass

from tinyml.core.buffers import zeros
from tinyml.models.head import PAIRS, SHARES, Head
from tinyml.models.listening_predictor import ListeningPredictor
from tinyml.models.modes import ModesModel
from tinyml.models.predictor import Predictor
from tinyml.models.rounding import Rounding
from tinyml.models.stage import Model, Stage
from tinyml.models.window import Window
from tinyml.host.export.py_constants import Constants

DOCSTRING = '''"""A model that predicts, made by `tinyml export`. It needs no other file.

{methods}classes_             a classifier's labels

A bad row raises ValueError. The model's numbers are at the end, after the code that they need.
"""
'''
ROW_HELP = """\
predict_one(row)     the answer for one row, or for a model of events, for one recording
"""
STREAM_HELP = """\
push(sample)         takes one sample, and returns None or the answer that it completes
push_block(samples)  takes many, and returns the answers that they complete
reset()              forgets the samples so far
"""
STREAM_METHODS = ("push", "push_block", "reset", "latest_features")
WORKINGS = """
def workings(row):
    features = {predictor}.features_of(row, 0)
    return list(features), {predictor}.outputs_of(features)
"""
FAULTS = """
def _predictor():  # so that the module passes for a fitted model
    return predictor
worst_feature, latest_worst_feature = worst_feature_of, latest_worst_feature_of
"""
SHORT_WAY = """
round_row = {round_row}
grid = {grid}
def predict_one(row):
    if not round_row(row, grid, {levels}):
        round_row(checked_row(row, {width}), grid, {levels})
    return {answer}
"""
SHORT_WINDOW = """
held_samples = {window}.samples
def push(sample):
    if take_one(held_samples, sample, {n_before_last}):
        return None
    row = {window}.push(sample)
    return None if row is None else predict_one(row)
def push_block(samples):
    rows = {window}.push_block(samples)
    return tuple(map(predict_one, rows)) if rows else ()
def latest_features():
    return None if {window}.latest is None else list({window}.latest)
reset = {window}.reset
"""
SHORT_WORKINGS = """
def workings(row):
    predict_one(row)
    shared = {model}.apply({levels})
    return list({levels}), [{model}.output(shared, m) * {unit} for m in range({n_outputs})]
"""
LISTENING = """
spotter = Spotter({stream}, {model}, {classes})
push, push_block, reset = spotter.hear, spotter.hear_block, spotter.reset
def latest_features():
    return {stream}.latest and list({stream}.latest)
"""
LISTENING_WORKINGS = """
def workings(row):
    shared = {model}.apply(packed("b", row))
    return row, [{model}.output(shared, m) * {model}.unit for m in range({model}.n_outputs)]
"""


@dataclass(frozen=True)
class Needs:
    """What is asked of an exported module."""

    compiled: bool = False  # whether it is for mpy-cross, and not for a reader
    march: str | None = None
    by_name: bool = False  # whether it takes a row as a dict
    workings: bool = False  # whether it has `workings(row)`, and a detector's worst features


def wiring_for(fitted: Predictor, needs: Needs, fields: Collection[str]) -> tuple[str, set[type]]:
    """Its source, and the classes of the objects that it has ready made, with only these fields."""
    in_machine_code = bool(needs.march) and bool(fitted.model and fitted.model.integer)

    def is_ready(value: object) -> bool:
        is_integer = isinstance(value, Model) and value.integer
        suits = is_integer or isinstance(value, (Rounding, Head)) or not isinstance(value, Stage)
        return in_machine_code and suits

    constants = Constants(needs.compiled, is_ready, fields)
    stream = fitted.stream
    window = stream if isinstance(stream, Window) and stream.step <= stream.length else None
    only_rounds = [type(stage) for stage in fitted.stages[:-2] if stage is not window] == [Rounding]
    if isinstance(fitted, ListeningPredictor):
        offered = _listening(fitted, needs, constants)
    elif in_machine_code and fitted.head and only_rounds and not needs.by_name:
        offered = _short_way(fitted, needs, constants)
        if window:
            constants.imported("tinyml.signal.buffer", "take_one")
            name = constants.of(window, "window")
            offered += SHORT_WINDOW.format(window=name, n_before_last=window.length - 1)
    else:
        offered = _through_predictor(fitted, needs, constants)
    if fitted.head:
        offered += f"classes_ = {constants.of(fitted.classes_, 'classes')}\n"
    row_help = "" if isinstance(fitted, ListeningPredictor) else ROW_HELP
    docstring = DOCSTRING.format(methods=row_help + (STREAM_HELP if fitted.stream else ""))
    parts = [docstring, *sorted(constants.imports), "", *constants.lines, offered]
    return "\n".join(parts), constants.ready_classes


def _through_predictor(fitted: Predictor, needs: Needs, constants: Constants) -> str:
    if constants.is_ready(fitted):
        name, source = constants.of(fitted, "predictor"), ""
    else:
        name, kind = "predictor", constants.imported(type(fitted).__module__, type(fitted).__name__)
        source = f"{name} = {kind}({constants.of(list(fitted.stages), 'stage')})\n"
        for field in ("recipe_json", "column_names"):
            if value := getattr(fitted, field):
                source += f"{name}.{field} = {constants.of(value, field)}\n"
    for method in ("predict_one", *(STREAM_METHODS if fitted.stream else ())):
        source += f"{method} = {name}.{method}\n"
    if needs.workings and isinstance(fitted.model, ModesModel):
        for function in ("worst_feature", "latest_worst_feature"):
            constants.imports.add(f"from tinyml.anomaly import {function} as {function}_of")
        source += FAULTS
    return source + (WORKINGS.format(predictor=name) if needs.workings else "")


def _listening(fitted: ListeningPredictor, needs: Needs, constants: Constants) -> str:
    """A listener needs no predictor, only the spotter inside it."""
    parts = {"stream": fitted.stream, "model": fitted.model, "classes": fitted.classes_}
    names = {role: constants.of(part, role) for role, part in parts.items()}
    constants.imported("tinyml.models.spotter", "Spotter")
    constants.imported("tinyml.core.buffers", "packed")
    return (LISTENING + (LISTENING_WORKINGS if needs.workings else "")).format(**names)


def _short_way(fitted: Predictor, needs: Needs, constants: Constants) -> str:
    """For an 8-bit classifier of rows: round, score and choose, with no predictor."""
    rounding, model, head = fitted.stages[-3:]
    assert isinstance(rounding, Rounding) and isinstance(model, Model) and isinstance(head, Head)
    levels = constants.of(zeros("b", rounding.n_outputs), "levels")
    scorer = constants.of(model, "model")
    shared = f"{scorer}.apply({levels})"
    if head.rule != SHARES and len(head.classes) == 2:
        answer = f"classes_[{scorer}.output({shared}, 0) > 0]"
    elif head.rule != PAIRS and model.n_outputs > 1 and type(model).output is Model.output:
        floor = 0 if head.rule == SHARES else -(1 << 30)
        answers = constants.of((*head.classes, head.unknown), "answers")  # so -1 is for no class
        answer = (
            f'{answers}[integer_ops("integer_io").largest({shared}, {model.n_outputs}, {floor})]'
        )
    else:
        answer = f"{constants.of(head, 'head')}.label({scorer}, {shared})"
    constants.imported("tinyml.core.checks", "checked_row")
    return (SHORT_WAY + (SHORT_WORKINGS if needs.workings else "")).format(
        round_row=constants.of(rounding.round_row, "round_row"),
        grid=constants.of(rounding.grid, "grid"),
        levels=levels,
        width=rounding.n_inputs,
        answer=answer,
        model=scorer,
        unit=model.unit,
        n_outputs=model.n_outputs,
    )
