"""Gaussian naive Bayes. Within class c, feature j is taken to be normal and independent:

    log P(c, x) = log prior_c - sum_j (log deviation_cj + (x_j - mean_cj)^2 / (2 deviation_cj^2))

but for a constant. A deviation is sqrt(variance + epsilon), so that none is 0.

A class's `tally` has three numbers for each feature, in three runs of d: the class's first value,
the offset of the mean from that, and the sum of squared distances from the mean. Counted from the
first value, a column that lies far from 0 keeps its digits, and a constant one stays exact.
"""

from math import log, sqrt

from tinyml.core.buffers import FLOAT_TINY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Values
    from tinyml.models.gaussians import GaussiansModel

TALLY_RUNS = 3
LAST_RESORT = 1e-9  # the smoothing of a variance that would otherwise be 0


def add_row(tally: "Floats", count: int, row: "Values") -> None:
    """Welford's update of a tally of `count` rows."""
    d = len(row)
    for j, x in enumerate(row):
        if not count:
            tally[j] = x
        gap = x - tally[j] - tally[d + j]
        step = gap / (count + 1)
        tally[d + j] += step
        tally[2 * d + j] += gap * (gap - step)


def mean_of(tally: "Values", j: int, origin: float = 0.0) -> float:
    """Feature j's mean, less `origin`."""
    return (tally[j] - origin) + tally[len(tally) // TALLY_RUNS + j]


def variance_of(tally: "Values", count: int, j: int) -> float:
    return tally[2 * len(tally) // TALLY_RUNS + j] / count if count else 0.0


def largest_variance(tallies: "Sequence[Values]", counts: "Sequence[int]") -> float:
    """That of any feature over all the rows: the variance within classes, and that between them."""
    n, largest = sum(counts), 0.0
    seen = [(tally, count) for tally, count in zip(tallies, counts) if count]
    for j in range(len(tallies[0]) // TALLY_RUNS if seen else 0):
        origin = mean_of(seen[0][0], j)
        centre = sum([count / n * mean_of(tally, j, origin) for tally, count in seen])
        variance = 0.0
        for tally, count in seen:
            gap = mean_of(tally, j, origin) - centre
            variance += count / n * (variance_of(tally, count, j) + gap * gap)
        largest = max(largest, variance)
    return largest


def write_model(
    model: "GaussiansModel",
    tallies: "Sequence[Values]",
    counts: "Sequence[int]",
    log_priors: "Values",
    smoothing: float,
) -> None:
    """Fill the model's arrays. Epsilon is `smoothing` times the largest variance."""
    d, largest = model.n_inputs, largest_variance(tallies, counts) or 1.0
    model.n_classes = len(tallies)
    for c, tally in enumerate(tallies):
        bias = log_priors[c]
        for j in range(d):
            variance = variance_of(tally, counts[c], j) + smoothing * largest
            deviation = sqrt(max(variance or LAST_RESORT * largest, FLOAT_TINY))
            model.means[c * d + j] = mean_of(tally, j)
            model.deviations[c * d + j] = deviation
            bias -= log(deviation)
        model.biases[c] = bias
