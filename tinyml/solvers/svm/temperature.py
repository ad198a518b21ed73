"""Calibration by one temperature T (Guo and others, 2017).

    minimise  -sum_i sum_c wanted_ic log softmax(scores_i / T)_c

As in Platt's method, `wanted` gives the true class (n + 1) / (n + 2), for a class of n rows, and
shares the rest among the others. So T stays positive even when the scores separate the classes.
"""

from math import sqrt

from tinyml.core.activations import softmax
from tinyml.core.buffers import view
from tinyml.core.labels import class_sizes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints
    from tinyml.core.progress import Progress


def fit_temperature(scores: "Floats", ids: "Ints", k: int, progress: "Progress") -> float:
    """`scores` has k a row. The loss is convex in 1 / T, so bisection finds where it is flat."""
    sizes = class_sizes(ids, k)
    wanted = 0.0  # the total score that `wanted` expects
    for i, c in enumerate(ids):
        own, doubt = scores[i * k + c], 1.0 / (sizes[c] + 2)
        others = (sum(view(scores, i * k, i * k + k)) - own) / (k - 1)
        wanted += own + doubt * (others - own)
    low, high = 1e-4, 1e4
    for _ in range(16):
        temperature = sqrt(low * high)
        expected = 0.0
        for at in range(0, len(scores), k):
            row = view(scores, at, at + k)
            shares = softmax([score / temperature for score in row])
            expected += sum([share * score for share, score in zip(shares, row)])
        if expected > wanted:  # too sure
            low = temperature
        else:
            high = temperature
        progress.tick()
    return sqrt(low * high)
