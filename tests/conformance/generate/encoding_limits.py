"""An encoding's sizes and its place, which even a reader that steps over it must check."""

from tests.conformance.generate.specimens import encoding, linear, scaler, window
from tests.conformance.generate.verdicts import Kind


def add_cases(suite):
    kind = Kind(suite.of("models-2"), "an encoding", encoding)
    kind.basics()
    narrowing = encoding(3), encoding(outputs=[0]), scaler(1), linear(1)
    kind.opens("two encodings before a model", *narrowing, reply=[{"one_of": [3, 1]}, [], None])
    kind.refuses("an encoding after a transform", scaler(), encoding())
    kind.refuses("an encoding after a model", linear(m=2), encoding())
    kind.refuses("an encoding after a window", window(1), encoding(6))
    kind.refuses("a window after an encoding", encoding(), window())
