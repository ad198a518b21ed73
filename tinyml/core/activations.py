"""Activation functions and their slopes. None can overflow: `exp` never sees a positive number."""

from math import exp

from tinyml.core.platform import tanh

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values

ACTIVATIONS = ("identity", "logistic", "tanh", "relu")
IDENTITY, LOGISTIC, TANH, RELU = 0, 1, 2, 3


def logistic(z: float) -> float:
    small = exp(-abs(z))
    return (1.0 if z >= 0 else small) / (1.0 + small)


def softmax(scores: "Values") -> "list[float]":
    top = max(scores)
    powers = [exp(score - top) for score in scores]
    total = sum(powers)
    return [power / total for power in powers]


def activate(kind: int, values: "Floats", count: int) -> None:
    """Replace each of the first `count` inputs z by a = g(z)."""
    if kind == RELU:
        for k in range(count):
            if values[k] < 0.0:
                values[k] = 0.0
    elif kind != IDENTITY:
        g = logistic if kind == LOGISTIC else tanh
        for k in range(count):
            values[k] = g(values[k])


def multiply_by_slope(kind: int, deltas: "Floats", outputs: "Floats", count: int) -> None:
    """Multiply each delta by g'(z), which is found from the output a = g(z)."""
    if kind == RELU:
        for k in range(count):
            if outputs[k] <= 0.0:
                deltas[k] = 0.0
    elif kind != IDENTITY:
        for k in range(count):
            a = outputs[k]
            deltas[k] *= a * (1.0 - a) if kind == LOGISTIC else 1.0 - a * a
