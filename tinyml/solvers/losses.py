"""The loss of one row's outputs z, and its slope with respect to each of them.

A regressor's target is a number for each output, and a classifier's is a class number. An output
is "on" if it stands for that class, and then y is +1; else y is -1.
"""

from math import exp, log

from tinyml.core.activations import logistic
from tinyml.core.labels import sign_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values

SQUARED = 0  # (1/2) sum (z - target)^2, for regression
LOG = 1  # -log softmax(z)[target]
SIGMOID_SQUARED = 2  # (1/2) sum (logistic(z) - on)^2, the textbook's
SQUARED_HINGE = 3  # sum max(0, 1 - y z)^2


def loss_and_slopes(kind: int, z: "Values", target: "int | Values") -> "tuple[float, list[float]]":
    if not isinstance(target, int):
        errors = [output - wanted for output, wanted in zip(z, target)]
        return 0.5 * sum([error * error for error in errors]), errors
    if kind == LOG:
        return _log_loss(z, target)
    loss, slopes = 0.0, []
    for m, score in enumerate(z):
        on = sign_for(m, len(z), target) > 0
        if kind == SIGMOID_SQUARED:
            a = logistic(score)
            error = a - on
            loss += 0.5 * error * error
            slopes.append(error * a * (1.0 - a))
        else:
            error = min(score - 1.0, 0.0) if on else max(score + 1.0, 0.0)
            loss += error * error
            slopes.append(2.0 * error)
    return loss, slopes


def _log_loss(z: "Values", c: int) -> "tuple[float, list[float]]":
    """A single output z stands for the scores (0, z)."""
    if len(z) == 1:
        wrong = -z[0] if c else z[0]
        return max(wrong, 0.0) + log(1.0 + exp(-abs(wrong))), [logistic(z[0]) - c]
    top = max(z)
    powers = [exp(score - top) for score in z]
    total = sum(powers)
    slopes = [power / total for power in powers]
    slopes[c] -= 1.0
    return log(total) + top - z[c], slopes
