"""The loss of one row's outputs z, and its slope with respect to each of them.

A classifier's target is a class number. With a single output, class 1 is "on" and class 0 "off".
"""

from math import exp, log

from tinyml.core.activations import logistic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data, Values

SQUARED = 0  # (1/2) sum (z - target)^2, for regression
LOG = 1  # -log softmax(z)[target]
SIGMOID_SQUARED = 2  # (1/2) sum (logistic(z) - on)^2, the textbook's
SQUARED_HINGE = 3  # sum max(0, 1 - y z)^2, where y is 1 if on and else -1


def loss_and_slopes(kind: int, z: "Values", target: "Data") -> "tuple[float, list[float]]":
    if kind == SQUARED:
        errors = [output - wanted for output, wanted in zip(z, target)]
        return 0.5 * sum([error * error for error in errors]), errors
    if kind == LOG:
        if len(z) == 1:
            wrong = -z[0] if target else z[0]
            return max(wrong, 0.0) + log(1.0 + exp(-abs(wrong))), [logistic(z[0]) - target]
        top = max(z)
        powers = [exp(score - top) for score in z]
        total = sum(powers)
        slopes = [power / total for power in powers]
        slopes[target] -= 1.0
        return log(total) + top - z[target], slopes
    on = target - 1 if len(z) == 1 else target
    loss, slopes = 0.0, []
    for m, score in enumerate(z):
        if kind == SIGMOID_SQUARED:
            a = logistic(score)
            error = a - (m == on)
            loss += 0.5 * error * error
            slopes.append(error * a * (1.0 - a))
        else:
            error = min(score - 1.0, 0.0) if m == on else max(score + 1.0, 0.0)
            loss += error * error
            slopes.append(2.0 * error)
    return loss, slopes
