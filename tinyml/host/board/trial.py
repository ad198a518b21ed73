"""Running a staged model on the board, and comparing its answers with this computer's.

A board's floats are in single precision, so a feature may round to the next level, and a label near
a boundary may change. Wrong code must be told from that. So the board also sends each row's
features, as its model sees them, and the model's scores are worked out here from those very
features. In integers they must then be the same.
"""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tinyml.models.picture import Picture
from tinyml.models.predictor import Predictor
from tinyml.host.board.link import CHUNK_BYTES, BoardError, Link, literal
from tinyml.host.board.probes import Probe
from tinyml.host.data import recipe_of
from tinyml.host.data.recordings.feature_sets import is_sound

FLOAT_TOLERANCE = 1e-2  # as a share of the largest feature or score
PRINTING_TOLERANCE = 2e-6  # likewise: a board prints seven digits
MOST_DIFFERING = 0.05  # the share of answers in which rounding may tip a comparison
SENSOR_SECONDS = 5

ON_BOARD = """
import gc, sys, time
from array import array
from binascii import a2b_base64

def answers(values, width, pushing):
    for at in range(0, len(values), width):
        row = values[at : at + width]
        start = time.ticks_us()
        label = model.push(row) if pushing else model.predict_one(row)
        took = time.ticks_diff(time.ticks_us(), start)
        if label is not None or not pushing:
            features, scores = workings(model.latest_features() if pushing else row)
            yield label, features, scores, took

def free_heap():
    gc.collect()
    return gc.mem_free()
"""


class Answer(NamedTuple):
    """A label, or a regressor's numbers; and the model's inputs and outputs that led to it."""

    label: object
    features: list[float]
    scores: list[float]
    microseconds: int = 0


@dataclass(frozen=True)
class Trial:
    """What the board did. `differences` has a few words on each answer that is not as expected."""

    answers: list[Answer]
    differences: list[str]
    passed: bool  # whether rounding can explain them
    loading_microseconds: int
    heap_used: int
    heap_left: int


def answers_here(fitted: Predictor, probes: list[Probe]) -> list[Answer]:
    """What the board's `answers` should find."""
    found, width = [], _width(fitted)
    for probe in probes:
        fitted.reset()
        for at in range(0, len(probe), width):
            row = probe[at : at + width]
            label = fitted.push(row) if fitted.stream else fitted.predict_one(row)
            if label is not None or not fitted.stream:
                features = fitted.features_of(fitted.latest_features() if fitted.stream else row, 0)
                found.append(Answer(label, list(features), fitted.outputs_of(features)))
    return found


def run_trial(
    link: Link, opening: str, fitted: Predictor, probes: list[Probe], expected: list[Answer]
) -> Trial:
    """`opening` is code that defines `model` and `workings(row)`."""
    link.start_afresh()
    link.run(ON_BOARD)
    heap_before = link.ask("free_heap()")
    link.run(f"start = time.ticks_us()\n{opening}\ntook = time.ticks_diff(time.ticks_us(), start)")
    answers = [answer for probe in probes for answer in _answers_there(link, fitted, probe)]
    loading, heap_left = link.ask("[took, free_heap()]")
    # Of samples in floats, rounding can change a count, such as that of the zero crossings.
    steady = not fitted.stream or all(probe.typecode == "h" for probe in probes)
    differences, passed = _compare(fitted, answers, expected, steady)
    return Trial(answers, differences, passed, loading, heap_before - heap_left, heap_left)


def sensor_trouble(link: Link, fitted: Predictor) -> str | None:
    """After a trial, what is wrong with the first sample of sensor.py, if one comes soon."""
    try:
        link.run("import sensor; sample = next(iter(sensor.samples()))", SENSOR_SECONDS)
        count = link.ask("len(sample)")
    except BoardError as error:
        return str(error)
    except OSError:  # it may be waiting for a button
        return None
    width = _width(fitted)
    in_blocks = fitted.stream and is_sound(recipe_of(fitted).rate)
    fits = count % width == 0 if in_blocks else count == width
    if isinstance(first := fitted.stages[0], Picture):
        n_pixels = first.frame_height * first.frame_width
        fits = fits or count in (n_pixels * first.n_channels, n_pixels * 3)
    return None if fits else f"it gives {count} numbers, and the model takes {width}"


def _answers_there(link: Link, fitted: Predictor, probe: Probe) -> Iterator[Answer]:
    width, pushing = _width(fitted), bool(fitted.stream)
    if pushing:
        link.run("model.reset()")
    step = width * max(1, CHUNK_BYTES // (width * probe.itemsize))
    for at in range(0, len(probe), step):
        values = f"array({probe.typecode!r}, {literal(probe[at : at + step].tobytes())})"
        for fields in link.ask_each(f"answers({values}, {width}, {pushing})"):
            yield Answer(*fields)


def _width(fitted: Predictor) -> int:
    return fitted.stream.n_inputs if fitted.stream else fitted.n_features_in_


def _compare(
    fitted: Predictor, answers: list[Answer], expected: list[Answer], steady_features: bool
) -> tuple[list[str], bool]:
    """The differences, and whether rounding can explain them."""
    if len(answers) != len(expected):  # then none can be paired with its own
        n_answers = max(len(answers), len(expected))
        return [f"it gave {len(answers)} answers, not {len(expected)}"] * n_answers, False
    in_integers = bool(fitted.model and fitted.model.integer)
    in_bytes = in_integers or (bool(fitted.transforms) and fitted.transforms[-1].typecode == "b")
    largest = max((abs(score) for each in expected for score in each.scores), default=0)
    for_scores = largest * (PRINTING_TOLERANCE if in_integers else FLOAT_TOLERANCE)
    differences, is_sound = [], True
    for number, (there, here) in enumerate(zip(answers, expected), 1):
        features = array("b", map(int, there.features)) if in_bytes else there.features
        for_features = 1 if in_bytes else FLOAT_TOLERANCE * max(map(abs, here.features))
        wrong_label = there.label != here.label and not isinstance(here.label, float | list)
        wrong_feature = steady_features and _worst(there.features, here.features, for_features)
        wrong_score = _worst(there.scores, fitted.outputs_of(features), for_scores)
        if wrong_label:
            differences.append(f"answer {number} is {there.label!r}, not {here.label!r}")
        elif wrong_feature:
            differences.append(f"answer {number} has a feature of {wrong_feature}")
        elif wrong_score:
            differences.append(f"answer {number} has a score of {wrong_score}")
        is_sound &= not (in_integers and wrong_score)
    return differences, is_sound and len(differences) <= MOST_DIFFERING * len(answers)


def _worst(found: Sequence[float], wanted: Sequence[float], tolerance: float) -> str:
    """The pair that differs most, in words; or "" if it is within the tolerance."""
    there, here = max(zip(found, wanted), key=lambda pair: abs(pair[0] - pair[1]))
    return f"{there:.7g}, not {here:.7g}" if abs(there - here) > tolerance else ""
