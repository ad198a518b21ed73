"""The score that other sounds pass only so many times an hour.

A few minutes of held-out sound cannot show what happens once an hour, and their highest score is a
matter of luck. So a curve is fitted to many peaks, and followed beyond the highest. The peak of
rank r is passed about r - 1/2 times in t seconds, and a bell-shaped tail gives

    peak = a + b sqrt(ln(t / (r - 1/2)))

The lower peaks steady the fit. But they may be those of silence, far under those of speech, which
would make the line too steep. So it is also fitted to the highest alone, and the lower holds.
"""

from math import log, sqrt

from tinyml.core.buffers import INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values

TAILS = (100, 25)  # the peaks in each fit
FEWEST_PEAKS = 4
SECONDS_A_PEAK = 3  # a tail has no more peaks than this allows


def peaks_of(scores: "Values", reach: int) -> "list[float]":
    """From the highest down, the scores that have no higher peak within `reach` places."""
    left, peaks = list(scores), []
    for _, at in sorted([(-score, at) for at, score in enumerate(scores)]):
        if left[at] > -INFINITY:
            peaks.append(left[at])
            for near in range(max(at - reach, 0), min(at + reach + 1, len(left))):
                left[near] = -INFINITY
    return peaks


def threshold_for(peaks: "Values", seconds: float, per_hour: float) -> float:
    """From the peaks of so many seconds, the highest first."""
    n_allowed = per_hour * seconds / 3600
    most = min(len(peaks), int(seconds / SECONDS_A_PEAK))
    if most < FEWEST_PEAKS or n_allowed >= min(most, TAILS[-1]) / 2:  # there is nothing to extend
        return peaks[min(int(n_allowed), len(peaks) - 1)]
    return min([_extended(peaks[: min(count, most)], seconds, n_allowed) for count in TAILS])


def _extended(tail: "Values", seconds: float, n_allowed: float) -> float:
    """By least squares."""
    rarities = [sqrt(log(seconds / (rank + 0.5))) for rank in range(len(tail))]
    centre, mean = sum(rarities) / len(tail), sum(tail) / len(tail)
    slope = sum([(x - centre) * (peak - mean) for x, peak in zip(rarities, tail)])
    slope /= sum([(x - centre) ** 2 for x in rarities])
    return mean + slope * (sqrt(log(seconds) - log(n_allowed)) - centre)
