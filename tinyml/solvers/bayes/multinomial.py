"""Multinomial naive Bayes. A row counts words, which class c draws independently:

    log P(c, x) = log prior_c + sum_j x_j log share_cj        but for a constant
    share_cj    = (tally_cj + alpha) / (sum_j tally_cj + alpha d)

A class's `tally` is the sum of its rows. The scores are linear in x.
"""

from math import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Values


def log_total(tally: "Values", alpha: float) -> float:
    """The logarithm of the denominator of a class's shares."""
    return log(sum(tally) + alpha * len(tally))


def write_weights(
    weights: "Floats", tallies: "Sequence[Values]", log_priors: "Values", alpha: float
) -> None:
    """Fill a linear model's weights. Two classes have one output, the lead of the second.

    What all classes have in common is taken out of each word's weights. That changes no
    probability, and leaves the digits of a float or a byte for what tells the classes apart.
    """
    k, d = len(tallies), len(tallies[0])
    totals = [log_total(tally, alpha) for tally in tallies]
    for j in range(d):
        logs = [log(tally[j] + alpha) - total for tally, total in zip(tallies, totals)]
        common = sum(logs) / k
        _write_column(weights, j, d + 1, [value - common for value in logs])
    _write_column(weights, d, d + 1, log_priors)


def _write_column(weights: "Floats", j: int, width: int, by_class: "Values") -> None:
    by_output = [by_class[1] - by_class[0]] if len(by_class) == 2 else by_class
    for m, value in enumerate(by_output):
        weights[m * width + j] = value
