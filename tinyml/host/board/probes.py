"""What a board is given to answer: some of the user's data, or else made-up numbers."""

import random
from array import array
from collections.abc import Sequence
from typing import TypeAlias

from tinyml.core.hints import T
from tinyml.models.affine import Affine
from tinyml.models.events import Events
from tinyml.models.listening import Listening
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stream
from tinyml.host.data import Dataset

# A serial line and a board are slow, so they get no more than this:
MAX_ROWS = 200
MAX_VALUES = 30_000
N_MADE_UP_ROWS = 8
INT16_MAX = 32767

# Rows, or one recording's samples, end to end.
Probe: TypeAlias = "array[float] | array[int]"


def probes_from(fitted: Predictor, data: Dataset) -> list[Probe]:
    """Rows or recordings from all over the data."""
    stream, cuts = fitted.stream, data.cuts
    if not (stream and cuts):
        most = min(MAX_ROWS, MAX_VALUES // data.X.n_features)
        return [array("f", [x for i in _spread(range(len(data.X)), most) for x in data.X[i]])]
    longest = MAX_VALUES // stream.n_inputs
    if cuts.window:
        longest = min(longest, MAX_ROWS * cuts.window.step)
    longest += stream.length
    recordings = _spread(cuts.recordings, longest * len(cuts.recordings) // len(cuts.samples))
    return [
        _recording(stream, cuts.samples.flat(each.start, min(each.stop, each.start + longest)))
        for each in recordings
    ]


def made_up_probes(fitted: Predictor) -> list[Probe]:
    """Noise: loud enough to be an event, or rows around those that a scaler was fitted to."""
    generator, stream = random.Random(0), fitted.stream
    if fitted.takes_cells:
        return []
    if stream:
        level = stream.trigger.level if isinstance(stream, Events) else 0
        swing = round(2 * level) + 100
        noise = [generator.randint(-swing, swing) for _ in range(stream.length * stream.n_inputs)]
        return [_recording(stream, noise)]
    scaler = fitted.stages[0]
    if isinstance(scaler, Affine):
        ranges = list(zip(scaler.centres, scaler.scales))
    else:
        ranges = [(0.0, 10.0)] * fitted.n_features_in_
    return [array("f", [generator.gauss(*each) for each in ranges * N_MADE_UP_ROWS])]


def _spread(things: Sequence[T], most: int) -> list[T]:
    """At least one of them, and up to `most`, evenly spaced."""
    count = min(len(things), max(most, 1))
    return [things[i * len(things) // count] for i in range(count)]


def _recording(stream: Stream, values: Sequence[float]) -> Probe:
    """In 16 bits if they fit, as a sensor gives them; and with the rest that ends an event."""
    values = list(values)
    if isinstance(stream, Events):
        trigger = stream.trigger
        values += values[-stream.n_inputs :] * (max(trigger.pause, trigger.tail) + 2 * trigger.span)
    elif isinstance(stream, Listening):
        values += values[-1:] * stream.length
    if all(-INT16_MAX - 1 <= x <= INT16_MAX and x == int(x) for x in values):
        return array("h", map(int, values))
    return array("f", values)
